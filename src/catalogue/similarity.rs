//! Finding the sentences that another may be a rewording of, without comparing every pair.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::mint::significant_words;
use crate::model::Axis;

/// A candidate must share one of a sentence's rarest words.
const RAREST_WORDS: usize = 5;
const MOST_CANDIDATES: usize = 300;

pub struct Similarity<'a> {
    roles: &'a Axis,
    words: FxHashMap<usize, BTreeSet<String>>,
    holding: FxHashMap<String, Vec<usize>>,
}

impl<'a> Similarity<'a> {
    pub fn new<'t>(texts: impl Iterator<Item = (usize, &'t str)>, roles: &'a Axis) -> Self {
        let mut similarity = Self {
            roles,
            words: FxHashMap::default(),
            holding: FxHashMap::default(),
        };
        for (index, text) in texts {
            let words = similarity.words_of(text);
            words.iter().for_each(|word| {
                similarity
                    .holding
                    .entry(word.clone())
                    .or_default()
                    .push(index)
            });
            similarity.words.insert(index, words);
        }
        similarity
    }

    /// Keywords and roles are in nearly every sentence, so they would make any two short ones alike.
    fn words_of(&self, text: &str) -> BTreeSet<String> {
        let stems = significant_words(&text.replace(['(', ')'], " "))
            .map(|word| word.trim_end_matches('s').to_owned())
            .collect::<Vec<_>>();
        stems
            .into_iter()
            .filter(|word| self.roles.position(word).is_none())
            .collect()
    }

    /// Some texts, each with the percentage of telling words that it shares with `text`.
    pub fn alike(&self, text: &str) -> Vec<(usize, u32)> {
        let words = self.words_of(text);
        let mut lists: Vec<&Vec<usize>> = words
            .iter()
            .filter_map(|word| self.holding.get(word))
            .collect();
        lists.sort_by_key(|list| list.len());
        let candidates: BTreeSet<usize> = lists
            .into_iter()
            .take(RAREST_WORDS)
            .flatten()
            .copied()
            .take(MOST_CANDIDATES)
            .collect();
        let score = |other: &BTreeSet<String>| {
            (200 * words.intersection(other).count() / (words.len() + other.len())) as u32
        };
        candidates
            .into_iter()
            .map(|index| (index, score(&self.words[&index])))
            .collect()
    }
}
