//! The labels of cells, from the catalogue and from `[[label]]` overrides.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::Matrix;
use super::rank::Rank;
use crate::model::{Cell, Claim, ClaimKind, Label, Labels};

impl Matrix {
    /// The labels of the cell's row. For a key that overrides give, the values of those with the
    /// highest rank take the place of the row's.
    pub fn labels(&self, cell: &Cell) -> Cow<'_, Labels> {
        let requirement = self.requirement(cell);
        let mut highest = BTreeMap::<&String, (Rank, Label)>::new();
        for claim in self.claims_on(cell) {
            let Some(labels) = labels_of(claim) else {
                continue;
            };
            let rank = Rank::of(&claim.target, requirement);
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

fn labels_of(claim: &Claim) -> Option<&Labels> {
    match &claim.kind {
        ClaimKind::Label(labels) => Some(labels),
        _ => None,
    }
}
