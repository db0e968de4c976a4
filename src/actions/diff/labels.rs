//! What a branch does to a requirement's labels, such as its safety class.

use std::collections::BTreeSet;

use super::renames::Renames;
use super::{ChangeDetail, ChangeKind};
use crate::matrix::Matrix;
use crate::model::{Cell, Label, Requirement};

pub struct LabelDiff<'a> {
    base: &'a Matrix,
    head: &'a Matrix,
    /// A key that the base has nowhere is a new column, and no change to any one requirement.
    keys_in_base: BTreeSet<&'a str>,
}

impl<'a> LabelDiff<'a> {
    pub fn new(base: &'a Matrix, head: &'a Matrix) -> Self {
        Self {
            base,
            head,
            keys_in_base: base.known_labels().into_keys().collect(),
        }
    }

    pub fn changes(
        &self,
        before: &Cell,
        after: &Cell,
        renames: &Renames,
    ) -> Vec<(ChangeKind, ChangeDetail)> {
        let (old, new) = (self.base.labels(before), self.head.labels(after));
        if old == new || !after.is_addressed() {
            return Vec::new();
        }
        let change = |key: &&str| {
            let values = [(&old, self.base, before), (&new, self.head, after)];
            let [was, is] = values.map(|(labels, matrix, cell)| {
                let label = labels.get(*key);
                let label = label.filter(|it| !lists_parents(it, matrix.requirement(cell)));
                label.map(|label| label.values().join(", "))
            });
            let [old_text, new_text] = [&was, &is].map(|it| it.as_deref().unwrap_or_default());
            (!renames.is_same_text(old_text, new_text)).then(|| ChangeDetail {
                label: Some((*key).to_owned()),
                before: was,
                after: is,
                ..ChangeDetail::default()
            })
        };
        let details = self.keys_in_base.iter().filter_map(change);
        details.map(|it| (ChangeKind::LabelChanged, it)).collect()
    }
}

/// A change of parents is reported as that.
fn lists_parents(label: &Label, row: &Requirement) -> bool {
    let words = |texts: &[String]| -> String {
        let characters = texts.iter().flat_map(|text| text.chars());
        characters.filter(|c| c.is_alphanumeric()).collect()
    };
    !row.parents.is_empty() && words(label.values()) == words(&row.parents)
}
