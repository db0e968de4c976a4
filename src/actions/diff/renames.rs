//! Tells a requirement that has a new id from one that was removed and another that was added.

use std::borrow::Cow;
use std::hash::Hash;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::IdCells;
use crate::catalogue::shape::is_coded;
use crate::matrix::Matrix;
use crate::model::{Cell, Requirement};

/// A word that could be an id, with any prefix.
static WORD: LazyLock<Regex> = lazy_regex!(r"[A-Za-z0-9]+(?:[-_.~/][A-Za-z0-9]+)*");

/// The new id for each old one, whole and bare.
#[derive(Default)]
pub struct Renames<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Renames<'a> {
    /// Joins each removed id among `ids` to an added one that has the same text.
    pub fn follow(ids: &mut [IdCells<'a>], base: &'a Matrix, head: &'a Matrix) -> Self {
        // When a folder is renamed, only the prefix changes, and the text need not be unique.
        join(ids, base, head, |row| Some((row.bare_id(), &row.text)));
        let unpaired = ids.iter().filter_map(|cells| cells.unpaired(base, head));
        let unpaired: FxHashSet<&str> = unpaired.map(Requirement::bare_id).collect();
        // A text may cite ids that have changed too.
        let without_ids = |row: &'a Requirement| {
            let blank = |word: &str| (is_coded(word) && unpaired.contains(word)).then_some("");
            (!row.text.is_empty()).then(|| with_words_replaced(&row.text, blank))
        };
        join(ids, base, head, without_ids);

        let mut renames = Self::default();
        for cells in ids {
            if let (Some(old), Some(new)) = (row_of(base, cells.before), row_of(head, cells.after))
                && old.id != new.id
            {
                renames.0.insert(&old.id, &new.id);
                renames.0.entry(old.bare_id()).or_insert(new.bare_id());
            }
        }
        renames
    }

    /// What an `id` of the base is in the head.
    pub fn of<'s>(&'s self, id: &'s str) -> &'s str {
        self.0.get(id).copied().unwrap_or(id)
    }

    /// Whether the two texts differ in nothing but the ids that they cite.
    pub fn is_same_text(&self, old: &str, new: &str) -> bool {
        let renamed = |word: &str| self.0.get(word).copied();
        old == new || !self.0.is_empty() && with_words_replaced(old, renamed) == new
    }
}

pub fn row_of<'a>(matrix: &'a Matrix, cells: &[Cell]) -> Option<&'a Requirement> {
    Some(matrix.requirement(cells.first()?))
}

/// Pairs the removed and the added ids whose first rows have the same `key`, in their order.
fn join<'a, K: Eq + Hash>(
    ids: &mut [IdCells<'a>],
    base: &'a Matrix,
    head: &'a Matrix,
    key: impl Fn(&'a Requirement) -> Option<K>,
) {
    let key_of = |cells: &IdCells| key(cells.unpaired(base, head)?);
    let mut removed = FxHashMap::<K, Vec<usize>>::default();
    // In reverse, so that `pop` gives the first of several that are alike.
    for (index, cells) in ids.iter().enumerate().rev() {
        if cells.after.is_empty()
            && let Some(key) = key_of(cells)
        {
            removed.entry(key).or_default().push(index);
        }
    }
    for index in 0..ids.len() {
        if ids[index].before.is_empty()
            && let Some(old) = key_of(&ids[index]).and_then(|key| removed.get_mut(&key)?.pop())
        {
            ids[index].before = std::mem::take(&mut ids[old].before);
        }
    }
}

fn with_words_replaced<'t, 'n>(
    text: &'t str,
    replacement: impl Fn(&str) -> Option<&'n str>,
) -> Cow<'t, str> {
    WORD.replace_all(text, |word: &Captures| {
        replacement(&word[0]).unwrap_or(&word[0]).to_owned()
    })
}
