//! Finds the texts that a sentence may be a rewording of, without comparing every pair.

use std::collections::BTreeSet;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::mint::{significant_words, stem};
use crate::model::Axis;

/// A text is compared with a sentence only if it has one of this many of its rarest words.
const RAREST_WORDS: usize = 5;

/// Bounds the work for a sentence whose words are all common.
const MAX_CANDIDATES: usize = 300;

/// An index of texts by their words. The caller gives each text a number, and each word gets one
/// here, because numbers are quick to compare.
pub struct Similarity<'a> {
    roles: &'a Axis,
    word_numbers: FxHashMap<String, u32>,
    /// The caller's number of each text, and where its words are in `words`.
    texts: Vec<(usize, Range<usize>)>,
    /// The words of one text after another, which keeps them in the CPU's cache.
    words: Vec<u32>,
    /// For each word, positions in `texts`.
    texts_with_word: Vec<Vec<u32>>,
}

impl<'a> Similarity<'a> {
    pub fn new<'t>(texts: impl Iterator<Item = (usize, &'t str)>, roles: &'a Axis) -> Self {
        let mut index = Self {
            roles,
            word_numbers: FxHashMap::default(),
            texts: Vec::new(),
            words: Vec::new(),
            texts_with_word: Vec::new(),
        };
        texts.for_each(|(number, text)| index.add(number, text));
        index
    }

    fn add(&mut self, number: usize, text: &str) {
        let start = self.words.len();
        for word in distinctive_words(text, self.roles) {
            let word = *self.word_numbers.entry(word).or_insert_with(|| {
                self.texts_with_word.push(Vec::new());
                self.texts_with_word.len() as u32 - 1
            });
            self.texts_with_word[word as usize].push(self.texts.len() as u32);
            self.words.push(word);
        }
        self.texts.push((number, start..self.words.len()));
    }

    /// The texts that may be similar to `sentence`, in the order in which they were given. Each comes
    /// with the percentage of words that the two share, which is their Dice coefficient.
    pub fn similar_to(&self, sentence: &str) -> Vec<(usize, u32)> {
        let words = distinctive_words(sentence, self.roles);
        let numbers = words.iter().filter_map(|word| self.word_numbers.get(word));
        let known: Vec<u32> = numbers.copied().collect();
        let is_known = FixedBitSet::from_iter(known.iter().map(|&word| word as usize));
        let score = |position: u32| {
            let (number, own) = self.texts[position as usize].clone();
            let own = &self.words[own];
            let shared = own
                .iter()
                .filter(|word| is_known.contains(**word as usize))
                .count();
            (
                number,
                (100 * 2 * shared / (own.len() + words.len())) as u32,
            )
        };
        self.candidates(&known).into_iter().map(score).collect()
    }

    fn candidates(&self, words: &[u32]) -> Vec<u32> {
        let texts_of = |&word: &u32| &self.texts_with_word[word as usize];
        let mut texts_by_word = Vec::from_iter(words.iter().map(texts_of));
        texts_by_word.sort_by_key(|texts| texts.len());
        let texts = texts_by_word.into_iter().take(RAREST_WORDS).flatten();
        let mut candidates: Vec<u32> = texts.copied().take(MAX_CANDIDATES).collect();
        // They are a few sorted runs, which the stable sort only has to merge.
        candidates.sort();
        candidates.dedup();
        candidates
    }
}

/// Keywords and roles are left out. Nearly every sentence has them, so they would make any two
/// short sentences similar.
fn distinctive_words(text: &str, roles: &Axis) -> BTreeSet<String> {
    significant_words(&text.replace(['(', ')'], " "))
        .map(|word| stem(&word).to_owned())
        .filter(|word| roles.position(word).is_none())
        .collect()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Similarity;
    use crate::model::Axes;

    #[test]
    fn texts_are_scored_by_their_words_apart_from_roles_and_keywords() {
        let axes = Axes::new(Vec::new(), vec!["server".into()], BTreeMap::new()).unwrap();
        let texts = [
            "Servers MUST log errors.",
            "Servers MUST wait.",
            "Errors MAY vary.",
        ];
        let similarity = Similarity::new(texts.into_iter().enumerate(), &axes.roles);
        assert_eq!(
            similarity.similar_to("A server SHOULD log each error."),
            [(0, 100), (2, 50)]
        );
    }
}
