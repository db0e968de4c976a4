//! The labels of cells, from the catalogue and from `[[label]]` overrides.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use super::Matrix;
use super::rank::Rank;
use crate::catalogue::shape::is_coded;
use crate::model::{Cell, Claim, ClaimKind, Label, Labels};

impl Matrix {
    /// The labels of the cell's row. For a key that overrides give, the values of those with the
    /// highest rank take the place of the row's.
    pub fn labels(&self, cell: &Cell) -> Cow<'_, Labels> {
        let requirement = self.requirement(cell);
        if !self.has_label_claims {
            return Cow::Borrowed(&requirement.labels);
        }
        let mut highest = BTreeMap::<&String, (Rank, Label)>::new();
        for &index in &cell.claims {
            let Some(labels) = labels_of(self.claim(index)) else {
                continue;
            };
            let rank = self.rank(index, cell);
            for (key, label) in labels {
                match highest.get_mut(key) {
                    Some((known_rank, _)) if *known_rank > rank => {}
                    Some((known_rank, known)) if *known_rank == rank => known.add(label.values()),
                    _ => {
                        highest.insert(key, (rank, label.clone()));
                    }
                }
            }
        }
        let mut labels = Cow::Borrowed(&requirement.labels);
        for (key, (_, label)) in highest {
            labels.to_mut().insert(key.clone(), label);
        }
        labels
    }

    /// The values of each label's key, anywhere in the project.
    pub fn known_labels(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let of_rows = self.requirements.iter().map(|row| &row.labels);
        let of_overrides = self.claims.iter().filter_map(labels_of);
        let mut known = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (key, label) in of_rows.chain(of_overrides).flatten() {
            let values = label.values().iter().map(String::as_str);
            known.entry(key).or_default().extend(values);
        }
        known
    }
}

/// The values of the labels of `key`, in any letter case. A cell such as `HAZ-1, HAZ-2` has two.
pub fn values_of<'a>(labels: &'a Labels, key: &'a str) -> impl Iterator<Item = &'a str> {
    let of_key = labels.iter().filter(|(known, _)| is_same_word(known, key));
    of_key
        .flat_map(|(_, label)| label.values())
        .flat_map(|it| items(it))
}

pub fn is_same_word(a: &str, b: &str) -> bool {
    lower_case(a).eq(lower_case(b))
}

pub fn lower_case(word: &str) -> impl Iterator<Item = char> {
    word.chars().flat_map(char::to_lowercase)
}

/// The items of a list. Commas and semicolons part them, except in brackets and numbers. So do
/// spaces, slashes and "and", where only ids such as `HAZ-1` stand between those.
pub fn items(text: &str) -> Vec<&str> {
    static ITEM: LazyLock<Regex> =
        lazy_regex!(r"(?:\([^()]*\)|\b\d{1,3}(?:,\d{3})+\b|[^,;，；、|])+");
    let mut items = Vec::new();
    for item in ITEM.find_iter(text).map(|found| found.as_str().trim()) {
        let words = item
            .split([' ', '/', '&'])
            .filter(|it| !matches!(*it, "" | "and"));
        if words.clone().all(is_coded) {
            items.extend(words);
        } else {
            items.push(item);
        }
    }
    items
}

fn labels_of(claim: &Claim) -> Option<&Labels> {
    match &claim.kind {
        ClaimKind::Label(labels) => Some(labels),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::items;

    #[test]
    fn a_cell_lists_its_values_in_the_ways_that_people_type() {
        for text in ["H-1, H-2", "H-1;H-2,", "H-1 H-2", "H-1/H-2", "H-1 and H-2"] {
            assert_eq!(items(text), ["H-1", "H-2"]);
        }
        for text in ["Very high", "I/O", "Burn (skin, eye)", "1,000"] {
            assert_eq!(items(text), [text]);
        }
    }
}
