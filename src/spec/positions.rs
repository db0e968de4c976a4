//! Maps a part of a passage's text back to the bytes of the file that it was read from.
//!
//! A passage has lost its markup and its line breaks, but its words are still those of the file,
//! in the same order. Walking through both texts in step gives each word its place.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::Passage;

/// Letters and digits. An underscore may be emphasis, which the passage has lost.
static WORD: LazyLock<Regex> = lazy_regex!(r"[^\W_]+");

/// In `[the schema](https://example.com/schema)`, the second `schema` is not part of the text.
/// Matching the link's target as a whole keeps it from being taken for a word.
static WORD_OR_LINK_TARGET: LazyLock<Regex> = lazy_regex!(r"\]\([^)\s]*\)|[^\W_]+");

struct Word {
    in_passage: Range<usize>,
    in_file: Range<usize>,
}

pub struct WordPositions<'a> {
    passage: &'a Passage,
    file: &'a str,
    /// The words of the passage, up to the first that the file spells differently.
    words: Vec<Word>,
}

impl<'a> WordPositions<'a> {
    pub fn new(passage: &'a Passage, file: &'a str) -> Self {
        let start = passage.range.start;
        let written = file.get(passage.range.clone()).unwrap_or_default();
        let mut written_words = WORD_OR_LINK_TARGET.find_iter(written);
        let mut words = Vec::new();
        for word in WORD.find_iter(&passage.text) {
            let Some(same) = written_words.find(|other| other.as_str() == word.as_str()) else {
                break;
            };
            words.push(Word {
                in_passage: word.range(),
                in_file: start + same.start()..start + same.end(),
            });
        }
        Self {
            passage,
            file,
            words,
        }
    }

    /// Where `part` of the passage's text is in the file. If that is not known, the whole passage.
    pub fn in_file(&self, part: Range<usize>) -> Range<usize> {
        let words = &self.words[self.words_before(part.start)..self.words_before(part.end)];
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            return self.passage.range.clone();
        };
        let mut range = first.in_file.start..last.in_file.end;
        // Include the punctuation at both ends, such as a backtick and a full stop.
        let text = &self.passage.text;
        let leading = &text[part.start..first.in_passage.start];
        if self.file[..range.start].ends_with(leading) {
            range.start -= leading.len();
        }
        let trailing = text.get(last.in_passage.end..part.end).unwrap_or_default();
        if self.file[range.end..].starts_with(trailing) {
            range.end += trailing.len();
        }
        range
    }

    fn words_before(&self, offset: usize) -> usize {
        self.words
            .partition_point(|word| word.in_passage.start < offset)
    }
}

#[cfg(test)]
mod tests {
    use super::WordPositions;
    use crate::files::{Source, Tree};
    use crate::spec::{lists, passages};

    /// The bytes of the file that each normative sentence is mapped to.
    fn spans<'a>(path: &str, file: &'a str) -> Vec<&'a str> {
        let passages = passages(&Tree::new(".".as_ref()), &Source::new(path, file));
        let mut spans = Vec::new();
        for statement in lists::statements(&passages) {
            let positions = WordPositions::new(statement.passage, file);
            spans.push(&file[positions.in_file(statement.range)]);
        }
        spans
    }

    #[test]
    fn sentences_with_the_same_first_words_have_their_own_spans() {
        let file = "The server MUST **log**\nit. See [this](/The/server).\nThe server MUST stop.\n";
        assert_eq!(
            spans("a.md", file),
            ["The server MUST **log**\nit.", "The server MUST stop."]
        );
    }

    #[test]
    fn a_span_is_inside_its_item_cell_or_callout() {
        let file = "Clients MUST:\n\n- `retry` once\n\n<Note>\n    Ünïcode MAY appear.\n</Note>\n\n\
                    | a | b |\n|---|---|\n| It is late | It MUST stop. |\n";
        assert_eq!(
            spans("a.mdx", file),
            ["`retry` once", "Ünïcode MAY appear.", "It MUST stop."]
        );
    }

    #[test]
    fn a_sentence_of_an_rfc_starts_on_its_own_line() {
        let file = "   A peer may be slow.\n   A peer MUST wait.  It MAY\n   log this.\n";
        assert_eq!(
            spans("rfc1.txt", file),
            ["A peer MUST wait.", "It MAY\n   log this."]
        );
    }

    #[test]
    fn a_word_that_markup_splits_gives_the_whole_passage() {
        let file = "*Un*known. It MUST stop.";
        assert_eq!(spans("a.md", file), ["Un*known. It MUST stop."]);
    }
}
