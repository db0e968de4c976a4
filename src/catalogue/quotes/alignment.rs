//! Which rows a revision has the text of, and which of its sentences no row quotes.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use memchr::memmem;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Matcher, Quote};
use crate::model::texts_with;
use crate::spec::sentences::{fragment_key, is_normative, keywords};
use crate::spec::{Revision, Sentence, context};

/// Rows and sentences are named by their indices.
pub struct Alignment {
    /// Rows with the sentences that they quote whole.
    pub pairs: Vec<(usize, usize)>,
    /// The rows whose text the revision lacks.
    pub lost: Vec<usize>,
    /// The sentences that have no row and are not dismissed, in order.
    pub unquoted: Vec<usize>,
}

impl Matcher<'_> {
    /// Matches the `rows` that claim a revision with its text.
    pub fn align(&self, rows: &[(usize, &Quote)], revision: &Revision) -> Alignment {
        let sentences = &revision.sentences;
        let mut unquoted: Vec<usize> = (0..sentences.len()).collect();
        let pairs = self.pair(rows.iter().copied(), sentences, &unquoted);
        let (paired_rows, mut quoted): (FxHashSet<usize>, FxHashSet<usize>) =
            pairs.iter().copied().unzip();
        let paired_quotes = PairedQuotes::new(rows, &paired_rows);
        let sentence_keys: FxHashSet<&str> =
            sentences.iter().map(|sentence| &*sentence.key).collect();

        let text = SearchedText::new(&revision.text);
        let (mut lost, mut excerpts) = (Vec::new(), Vec::new());
        for &(row, quote) in rows {
            if paired_rows.contains(&row) || self.is_dismissed(&quote.key) {
                continue;
            }
            if sentence_keys.contains(&*quote.key) {
                if !paired_quotes.shares_sentence_with(quote) {
                    lost.push(row);
                }
            } else if let Some(excerpt) = Excerpt::of(quote, &text) {
                excerpts.push(excerpt);
            } else {
                lost.push(row);
            }
        }
        let mut quoted_keywords = quoted_keywords(&excerpts, sentences);
        // Several rows may share a sentence, but each of its keywords needs one.
        quoted_keywords.retain(|&it, known| known.len() == keywords_in_key(&sentences[it]).len());
        quoted.extend(quoted_keywords.into_keys());
        unquoted.retain(|index| {
            let sentence = &sentences[*index];
            !quoted.contains(index)
                && !paired_quotes.stands_for(sentence)
                && !self.is_dismissed(&sentence.key)
        });
        Alignment {
            pairs,
            lost,
            unquoted,
        }
    }
}

/// The texts of the rows that are paired with a sentence, by their keys and links.
struct PairedQuotes<'a>(FxHashMap<(&'a str, Option<&'a str>), Vec<&'a str>>);

impl<'a> PairedQuotes<'a> {
    fn new(rows: &[(usize, &'a Quote)], paired_rows: &FxHashSet<usize>) -> Self {
        let mut texts = FxHashMap::<_, Vec<&str>>::default();
        for (_, quote) in rows.iter().filter(|(row, _)| paired_rows.contains(row)) {
            let alike = texts.entry((&*quote.key, quote.url.as_deref()));
            alike.or_default().push(&quote.text);
        }
        Self(texts)
    }

    fn has(&self, key: &str, url: Option<&str>, text: &str) -> bool {
        let mut alike = self.0.get(&(key, url)).into_iter().flatten();
        alike.any(|known| context::agree(known, text))
    }

    /// A row stands for each repeat of its sentence in the section that it links to. With no link,
    /// it stands for each repeat anywhere.
    fn stands_for(&self, sentence: &Sentence) -> bool {
        let Sentence { key, url, text, .. } = sentence;
        self.has(key, Some(url), text) || self.has(key, None, text)
    }

    /// Whether an unpaired row is a second one for the same sentence. People often write one row
    /// for each role.
    fn shares_sentence_with(&self, quote: &Quote) -> bool {
        quote.url.is_none() || self.has(&quote.key, quote.url.as_deref(), &quote.text)
    }
}

/// A revision's text. Where thousands of rows are lost, searching all of it for each takes too long.
struct SearchedText<'a> {
    text: &'a str,
    /// A bit for the hash of every run of `RUN` bytes in it. A piece with any other run is not there.
    runs: OnceCell<FixedBitSet>,
    searches: Cell<usize>,
}

impl<'a> SearchedText<'a> {
    const RUN: usize = 12;
    /// A piece that differs only at its end has one unknown run, so few bits may be set by chance.
    const BITS_FOR_A_RUN: usize = 32;
    /// Listing the runs is costly, so this many searches do without them.
    const PLAIN_SEARCHES: usize = 200;

    fn new(text: &'a str) -> Self {
        Self {
            text,
            runs: OnceCell::new(),
            searches: Cell::new(0),
        }
    }

    fn find(&self, pieces: &[String]) -> Option<Vec<Range<usize>>> {
        self.searches.set(self.searches.get() + 1);
        if self.searches.get() > Self::PLAIN_SEARCHES {
            let known = self.runs.get_or_init(|| self.hashes(self.text).collect());
            let mut runs = pieces.iter().flat_map(|piece| self.hashes(piece));
            if !runs.all(|run| known.contains(run)) {
                return None;
            }
        }
        find_in_order(self.text, pieces)
    }

    fn hashes(&self, text: &str) -> impl Iterator<Item = usize> {
        let bits = (self.text.len() * Self::BITS_FOR_A_RUN).next_power_of_two();
        let runs = text.as_bytes().windows(Self::RUN);
        runs.map(move |run| FxBuildHasher.hash_one(run) as usize & (bits - 1))
    }
}

/// A quote that is part of a sentence, or runs over several.
struct Excerpt<'a> {
    key: &'a str,
    pieces: Vec<String>,
    may_be_part: bool,
}

impl<'a> Excerpt<'a> {
    /// `None` if the revision does not have its text.
    fn of(quote: &'a Quote, whole: &SearchedText) -> Option<Self> {
        let (text, _) = context::split(&quote.text);
        let pieces = pieces_between_ellipses(text);
        whole.find(&pieces)?;
        // A quote that reads as a whole sentence must be one. Otherwise, words that the specification
        // adds in front of it would go unnoticed.
        let is_fragment =
            pieces.len() > 1 || !text.ends_with('.') || text.starts_with(char::is_lowercase);
        Some(Self {
            key: &quote.key,
            may_be_part: is_fragment && is_normative(text),
            pieces,
        })
    }

    /// What the key of a sentence has, if this is part of that sentence.
    fn longest_piece(&self) -> &str {
        let longest = self.pieces.iter().max_by_key(|piece| piece.len());
        longest.map_or("", |piece| piece.trim_end_matches('.'))
    }

    /// The positions of the keywords of `sentence` that it has. `None` if it has none of its text.
    fn keywords_of(&self, sentence: &Sentence) -> Option<Vec<usize>> {
        let parts = match self.key.contains(&sentence.key) {
            true => vec![0..usize::MAX; 1],
            false if self.may_be_part => parts_of(sentence, &self.pieces),
            false => return None,
        };
        let is_quoted = |it: &Range<usize>| {
            let mut parts = parts.iter();
            parts.any(|part| part.start <= it.start && it.end <= part.end)
        };
        let keywords = keywords_in_key(sentence).into_iter().enumerate();
        let quoted = keywords.filter(|(_, it)| is_quoted(it));
        (!parts.is_empty()).then(|| quoted.map(|(position, _)| position).collect())
    }
}

/// For each sentence that some of the `excerpts` stand for, the positions of the keywords that they have.
fn quoted_keywords(
    excerpts: &[Excerpt],
    sentences: &[Sentence],
) -> FxHashMap<usize, FxHashSet<usize>> {
    let mut quoted = FxHashMap::<usize, FxHashSet<usize>>::default();
    if excerpts.is_empty() {
        return quoted;
    }
    let keys = Vec::from_iter(sentences.iter().map(|sentence| &*sentence.key));
    let pieces = Vec::from_iter(excerpts.iter().map(Excerpt::longest_piece));
    let mut pairs = BTreeSet::new();
    for (sentence, around) in (0..).zip(texts_with(&keys, excerpts.iter().map(|it| it.key))) {
        pairs.extend(around.into_iter().map(|excerpt| (excerpt, sentence)));
    }
    for (excerpt, around) in (0..).zip(texts_with(&pieces, keys.iter().copied())) {
        pairs.extend(around.into_iter().map(|sentence| (excerpt, sentence)));
    }
    for (excerpt, sentence) in pairs {
        if let Some(keywords) = excerpts[excerpt].keywords_of(&sentences[sentence]) {
            quoted.entry(sentence).or_default().extend(keywords);
        }
    }
    quoted
}

/// The bytes of the sentence's key that the `pieces` are, or none.
fn parts_of(sentence: &Sentence, pieces: &[String]) -> Vec<Range<usize>> {
    // A key has lost its full stop, and the last piece may have one.
    let key = format!("{}.", sentence.key);
    let mut parts = find_in_order(&key, pieces).unwrap_or_default();
    // In "Lamps … MUST … flicker", the keyword that is meant is the last before the next piece.
    for later in (1..parts.len()).rev().filter(|&it| !pieces[it].is_empty()) {
        let piece = &pieces[later - 1];
        if let Some(start) = key.get(..parts[later].start).and_then(|it| it.rfind(piece)) {
            parts[later - 1] = start..start + piece.len();
        }
    }
    parts
}

/// The bytes of the sentence's key that each keyword has, with its NOT.
fn keywords_in_key(sentence: &Sentence) -> Vec<Range<usize>> {
    let (text, _) = context::split(&sentence.text);
    let in_key = |keyword: Range<usize>| {
        let start = fragment_key(&text[..keyword.start]).len();
        let negation = if text[keyword.end..].starts_with(" NOT") {
            "NOT".len()
        } else {
            0
        };
        start..start + keyword.len() + negation
    };
    keywords(text).into_iter().map(in_key).collect()
}

/// The key of each piece of `text`.
fn pieces_between_ellipses(text: &str) -> Vec<String> {
    text.replace("[...]", "…")
        .replace("[…]", "…")
        .replace("...", "…")
        .split('…')
        .map(fragment_key)
        .collect()
}

fn find_in_order(text: &str, pieces: &[String]) -> Option<Vec<Range<usize>>> {
    let mut end = 0;
    let find = |piece: &String| {
        let start = end + memmem::find(&text.as_bytes()[end..], piece.as_bytes())?;
        end = start + piece.len();
        Some(start..end)
    };
    pieces.iter().map(find).collect()
}

#[cfg(test)]
mod tests {
    use super::SearchedText;

    #[test]
    fn a_text_gives_the_same_answers_however_often_it_is_searched() {
        let text = SearchedText::new("TheserverMUSTanswereachping.");
        let find = |pieces: [&str; 2]| text.find(&pieces.map(str::to_owned));
        for _ in 0..SearchedText::PLAIN_SEARCHES {
            assert_eq!(
                find(["serverMUSTanswer", "ping"]),
                Some(vec![3..19, 23..27])
            );
            assert_eq!(find(["serverMUSTignore", "ping"]), None);
            assert_eq!(find(["ping", "serverMUSTanswer"]), None);
        }
    }
}
