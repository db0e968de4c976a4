//! The lines of a paragraph as one string, since markup may run from one line to the next.

use std::ops::Range;

use super::{Span, Style};
use crate::files::markup::InlineBuilder;
use crate::files::markup::line::Line;

pub struct Joined {
    pub text: String,
    /// The bytes of `text` that each line has, and its offset in the file.
    lines: Vec<(Range<usize>, usize)>,
}

impl Joined {
    pub fn new(file: &str, pieces: &[Line]) -> Self {
        let (mut text, mut lines) = (String::new(), Vec::new());
        let mut previous: Option<&Line> = None;
        for piece in pieces.iter().filter(|piece| !piece.is_blank()) {
            // A field of CSV is cut at each doubled quote, and its pieces belong together.
            let is_glued = |last: &Line| file.get(last.end()..piece.start) == Some("\"");
            if previous.is_some_and(|last| !is_glued(last)) {
                text.push('\n');
            }
            lines.push((text.len()..text.len() + piece.text.len(), piece.start));
            text.push_str(piece.text);
            previous = Some(piece);
        }
        Self { text, lines }
    }

    /// Pushes `part` of the text, line by line, so that each piece is as it is in the file.
    pub fn push(&self, inline: &mut InlineBuilder, part: Range<usize>) {
        let mut at = part.start;
        while at < part.end {
            let (line, _) = self.line_at(at);
            let end = line.end.min(part.end).max(at + 1);
            let start = self.in_file(at);
            let length = if at == line.end { 0 } else { end - at };
            inline.push(&self.text[at..end], start..start + length);
            at = end;
        }
    }

    /// Pushes `mark` in place of the byte of markup at `at`.
    pub fn push_as(&self, inline: &mut InlineBuilder, mark: &str, at: usize) {
        let start = self.in_file(at);
        inline.push(mark, start..start + 1);
    }

    fn line_at(&self, at: usize) -> &(Range<usize>, usize) {
        &self.lines[self.lines.partition_point(|(line, _)| line.start <= at) - 1]
    }

    fn in_file(&self, at: usize) -> usize {
        let (line, start) = self.line_at(at);
        start + (at - line.start)
    }
}

/// What a closing delimiter must have around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Closing {
    Anywhere,
    /// No white space before it, and no letter or digit after it.
    EndOfWord,
}

pub struct Scanner<'a> {
    pub text: &'a str,
    /// The last search for each delimiter. Without this, many that never close take quadratic time.
    searches: Vec<Search>,
}

struct Search {
    wanted: (&'static str, Closing),
    /// From where it started to the delimiter, or to the end of the text.
    passed: Range<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            searches: Vec::new(),
        }
    }

    pub fn char_at(&self, at: usize) -> Option<char> {
        self.text[at..].chars().next()
    }

    pub fn char_before(&self, at: usize) -> Option<char> {
        self.text[..at].chars().next_back()
    }

    /// The end of the characters from `at` on that pass `test`.
    pub fn skip(&self, at: usize, test: impl Fn(char) -> bool) -> usize {
        self.text.len() - self.text[at..].trim_start_matches(test).len()
    }

    pub fn find(
        &mut self,
        delimiter: &'static str,
        closing: Closing,
        from: usize,
    ) -> Option<usize> {
        let wanted = (delimiter, closing);
        let known = self.searches.iter().find(|search| {
            search.wanted == wanted && (search.passed.start..=search.passed.end).contains(&from)
        });
        let found = match known {
            Some(search) => search.passed.end,
            None => {
                let found = self.search(delimiter, closing, from);
                self.searches.retain(|search| search.wanted != wanted);
                self.searches.push(Search {
                    wanted,
                    passed: from..found,
                });
                found
            }
        };
        (found < self.text.len()).then_some(found)
    }

    fn search(&self, delimiter: &str, closing: Closing, from: usize) -> usize {
        let ends_word = |at: usize| {
            !self.char_before(at).is_some_and(char::is_whitespace)
                && !self
                    .char_at(at + delimiter.len())
                    .is_some_and(char::is_alphanumeric)
        };
        let closes = |&at: &usize| {
            self.text.as_bytes()[at..].starts_with(delimiter.as_bytes())
                && (closing == Closing::Anywhere || ends_word(at))
        };
        (from..self.text.len())
            .find(closes)
            .unwrap_or(self.text.len())
    }

    /// The span between `delimiter` at `at` and the next one.
    pub fn pair(
        &mut self,
        at: usize,
        delimiter: &'static str,
        closing: Closing,
        style: Style,
    ) -> Option<Span> {
        let first = self.text[at..].strip_prefix(delimiter)?.chars().next()?;
        if closing == Closing::EndOfWord && first.is_whitespace() {
            return None;
        }
        let start = at + delimiter.len();
        let end = self.find(delimiter, closing, start)?;
        let has_text = !self.text[start..end].trim_start().is_empty();
        has_text.then(|| Span::new(style, start..end, end + delimiter.len()))
    }

    /// The punctuation after the backslash at `at`. A backslash before a letter stays, as in a path.
    pub fn escape(&self, at: usize) -> Option<Span> {
        self.char_at(at + 1).filter(char::is_ascii_punctuation)?;
        Some(Span::new(Style::Literal, at + 1..at + 2, at + 2))
    }
}
