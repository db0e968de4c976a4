//! Finds the texts that a sentence may be a rewording of, without comparing every pair.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::mint::{significant_words, stem};
use crate::model::Axis;

/// A text is compared with a sentence only if it has one of this many of its rarest words.
const RAREST_WORDS: usize = 5;

/// Bounds the work for a sentence whose words are all common.
const MAX_CANDIDATES: usize = 300;

/// An index of texts by their words. The caller gives each text a number.
pub struct Similarity<'a> {
    roles: &'a Axis,
    words_of_text: FxHashMap<usize, BTreeSet<String>>,
    texts_with_word: FxHashMap<String, Vec<usize>>,
}

impl<'a> Similarity<'a> {
    pub fn new<'t>(texts: impl Iterator<Item = (usize, &'t str)>, roles: &'a Axis) -> Self {
        let mut words_of_text = FxHashMap::default();
        let mut texts_with_word = FxHashMap::<String, Vec<usize>>::default();
        for (number, text) in texts {
            let words = distinctive_words(text, roles);
            for word in &words {
                texts_with_word
                    .entry(word.clone())
                    .or_default()
                    .push(number);
            }
            words_of_text.insert(number, words);
        }
        Self {
            roles,
            words_of_text,
            texts_with_word,
        }
    }

    /// The texts that may be similar to `sentence`, in the order of their numbers. Each comes with
    /// the percentage of words that the two share.
    pub fn similar_to(&self, sentence: &str) -> Vec<(usize, u32)> {
        let words = distinctive_words(sentence, self.roles);
        self.candidates(&words)
            .into_iter()
            .map(|number| (number, percent_shared(&words, &self.words_of_text[&number])))
            .collect()
    }

    fn candidates(&self, words: &BTreeSet<String>) -> BTreeSet<usize> {
        let mut texts_by_word: Vec<&Vec<usize>> = words
            .iter()
            .filter_map(|word| self.texts_with_word.get(word))
            .collect();
        texts_by_word.sort_by_key(|texts| texts.len());
        texts_by_word
            .into_iter()
            .take(RAREST_WORDS)
            .flatten()
            .copied()
            .take(MAX_CANDIDATES)
            .collect()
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

/// The Dice coefficient of two sets, which must not both be empty.
fn percent_shared(a: &BTreeSet<String>, b: &BTreeSet<String>) -> u32 {
    let shared = a.intersection(b).count();
    (100 * 2 * shared / (a.len() + b.len())) as u32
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
