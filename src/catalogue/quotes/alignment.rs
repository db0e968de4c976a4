//! Which rows a revision has the text of, and which of its sentences no row quotes.

use memchr::memmem;
use rustc_hash::FxHashSet;

use super::{Matcher, Quote};
use crate::spec::sentences::{fragment_key, is_normative};
use crate::spec::{Revision, Sentence};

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

        let mut lost = Vec::new();
        for &(row, quote) in rows {
            if paired_rows.contains(&row) || self.is_dismissed(&quote.key) {
                continue;
            }
            if sentence_keys.contains(&*quote.key) {
                if !paired_quotes.shares_sentence_with(quote) {
                    lost.push(row);
                }
            } else if let Some(excerpted) = excerpted_sentences(quote, revision) {
                quoted.extend(excerpted);
            } else {
                lost.push(row);
            }
        }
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

/// The key and the link of each row that is paired with a sentence.
struct PairedQuotes<'a>(FxHashSet<(&'a str, Option<&'a str>)>);

impl<'a> PairedQuotes<'a> {
    fn new(rows: &[(usize, &'a Quote)], paired_rows: &FxHashSet<usize>) -> Self {
        let paired = rows.iter().filter(|(row, _)| paired_rows.contains(row));
        Self(
            paired
                .map(|(_, quote)| (&*quote.key, quote.url.as_deref()))
                .collect(),
        )
    }

    /// A row stands for each repeat of its sentence in the section that it links to. With no link,
    /// it stands for each repeat anywhere.
    fn stands_for(&self, sentence: &Sentence) -> bool {
        self.0.contains(&(&sentence.key, Some(&sentence.url)))
            || self.0.contains(&(&sentence.key, None))
    }

    /// Whether an unpaired row is a second one for the same sentence. People often write one row
    /// for each role.
    fn shares_sentence_with(&self, quote: &Quote) -> bool {
        quote.url.is_none() || self.0.contains(&(&quote.key, quote.url.as_deref()))
    }
}

/// For a quote that is part of a sentence, or runs over several: the normative sentences that it
/// stands for. `None` if the revision does not have its text.
fn excerpted_sentences(quote: &Quote, revision: &Revision) -> Option<Vec<usize>> {
    let pieces = pieces_between_ellipses(&quote.text);
    if !contains_in_order(&revision.text, &pieces) {
        return None;
    }
    // A quote that reads as a whole sentence must be one. Otherwise, words that the specification
    // adds in front of it would go unnoticed.
    let is_fragment = pieces.len() > 1
        || !quote.text.ends_with('.')
        || quote.text.starts_with(char::is_lowercase);
    let may_be_part = is_fragment && is_normative(&quote.text);
    let mut excerpted = Vec::new();
    for (index, sentence) in revision.sentences.iter().enumerate() {
        // A key has lost its full stop, and the last piece may have one.
        let is_part = may_be_part && contains_in_order(&format!("{}.", sentence.key), &pieces);
        if is_part || quote.key.contains(&sentence.key) {
            excerpted.push(index);
        }
    }
    Some(excerpted)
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

fn contains_in_order(text: &str, pieces: &[String]) -> bool {
    let mut rest = text.as_bytes();
    for piece in pieces {
        let Some(start) = memmem::find(rest, piece.as_bytes()) else {
            return false;
        };
        rest = &rest[start + piece.len()..];
    }
    true
}
