//! Finds ids in names and prose, however they are spelt: `FR-001`, `fr_001` or `TestFR001`.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::claims::tags::wording::words;

pub struct IdFinder {
    /// The positions of the ids that have these words.
    by_words: FxHashMap<Vec<String>, Vec<usize>>,
    /// The numbers of words that ids have.
    lengths: BTreeSet<usize>,
}

impl IdFinder {
    pub fn new<'a>(ids: impl Iterator<Item = &'a str>) -> Self {
        let mut by_words = FxHashMap::<Vec<String>, Vec<usize>>::default();
        for (position, id) in ids.enumerate() {
            by_words
                .entry(words(id).collect())
                .or_default()
                .push(position);
        }
        Self {
            lengths: by_words.keys().map(Vec::len).collect(),
            by_words,
        }
    }

    /// The positions of the ids that have the same words as another.
    pub fn namesakes(&self) -> impl Iterator<Item = usize> {
        self.by_words
            .values()
            .filter(|ids| ids.len() > 1)
            .flatten()
            .copied()
    }

    /// For each mention in `text`, the positions of the ids that it could mean.
    ///
    /// Numbers are everywhere, so an id that starts with one counts only after a word such as
    /// "requirement", or in the list of ids that follows that word.
    pub fn find(&self, text: &str) -> Vec<&[usize]> {
        let words: Vec<String> = words(text).collect();
        let mut mentions = Vec::new();
        let mut is_in_list = false;
        let mut index = 0;
        while let Some(word) = words.get(index) {
            let may_be_id = is_in_list || !word.starts_with(char::is_numeric);
            if may_be_id && let Some((length, ids)) = self.longest_id(&words[index..]) {
                mentions.push(ids);
                // An id that is all punctuation has no words.
                index += length.max(1);
            } else {
                is_in_list = false;
                index += 1;
            }
            is_in_list |= word.starts_with("req");
        }
        mentions
    }

    /// The longest id that `words` start with, so that `6.2.1` is not taken for `6.2`. Gives the
    /// number of its words, and the positions of all the ids that have them.
    fn longest_id(&self, words: &[String]) -> Option<(usize, &[usize])> {
        let mut lengths = self.lengths.range(..=words.len()).rev();
        lengths.find_map(|&length| Some((length, self.by_words.get(&words[..length])?.as_slice())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mention_is_of_every_id_with_its_words() {
        let finder = IdFinder::new(["FR-1", "fr_1", "FR-1-a"].into_iter());
        assert_eq!(
            finder.find("TestFR1, fr_1_a and FR-12"),
            [&[0, 1][..], &[2]]
        );
    }

    #[test]
    fn a_number_is_an_id_only_in_a_list_of_requirements() {
        let finder = IdFinder::new(["1.1", "1.2", "1.3"].into_iter());
        assert_eq!(
            finder.find("1.3. Requirements: 1.1, 1.2 in 1.3 s"),
            [[0], [1]]
        );
    }
}
