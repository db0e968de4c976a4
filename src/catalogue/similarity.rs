//! Finds the texts that a sentence may be a rewording of, without comparing every pair.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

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
    word_numbers: FxHashMap<String, usize>,
    words_of_text: FxHashMap<usize, Vec<usize>>,
    texts_with_word: Vec<Vec<usize>>,
}

impl<'a> Similarity<'a> {
    pub fn new<'t>(texts: impl Iterator<Item = (usize, &'t str)>, roles: &'a Axis) -> Self {
        let mut index = Self {
            roles,
            word_numbers: FxHashMap::default(),
            words_of_text: FxHashMap::default(),
            texts_with_word: Vec::new(),
        };
        for (number, text) in texts {
            for word in distinctive_words(text, roles) {
                index.add(word, number);
            }
        }
        index
    }

    fn add(&mut self, word: String, text: usize) {
        let word = *self.word_numbers.entry(word).or_insert_with(|| {
            self.texts_with_word.push(Vec::new());
            self.texts_with_word.len() - 1
        });
        self.texts_with_word[word].push(text);
        self.words_of_text.entry(text).or_default().push(word);
    }

    /// The texts that may be similar to `sentence`, in the order of their numbers. Each comes with
    /// the percentage of words that the two share, which is their Dice coefficient.
    pub fn similar_to(&self, sentence: &str) -> Vec<(usize, u32)> {
        let words = distinctive_words(sentence, self.roles);
        let numbers = words.iter().filter_map(|word| self.word_numbers.get(word));
        let known: Vec<usize> = numbers.copied().collect();
        let is_known: FxHashSet<usize> = known.iter().copied().collect();
        let score = |text: usize| {
            let own = &self.words_of_text[&text];
            let shared = own.iter().filter(|word| is_known.contains(word)).count();
            (text, (100 * 2 * shared / (own.len() + words.len())) as u32)
        };
        self.candidates(&known).into_iter().map(score).collect()
    }

    fn candidates(&self, words: &[usize]) -> Vec<usize> {
        let mut texts_by_word = Vec::from_iter(words.iter().map(|&it| &self.texts_with_word[it]));
        texts_by_word.sort_by_key(|texts| texts.len());
        let texts = texts_by_word.into_iter().take(RAREST_WORDS).flatten();
        let mut candidates: Vec<usize> = texts.copied().take(MAX_CANDIDATES).collect();
        candidates.sort_unstable();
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
