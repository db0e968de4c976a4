//! A `[[breakdown]]` table: labelled requirement-role pairs, counted by each value of a label.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::config::Breakdown;
use crate::matrix::Matrix;
use crate::model::{Cell, Totals};

/// A requirement in one role, whatever the revision.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pair<'a> {
    id: &'a str,
    role: usize,
}

/// What has one value of one label.
#[derive(Default)]
struct Counts<'a> {
    pairs: BTreeSet<Pair<'a>>,
    cells: Totals,
}

/// The template's variables for one breakdown.
pub fn context<'a>(
    matrix: &'a Matrix,
    breakdown: &Breakdown,
    cells: impl Iterator<Item = &'a Cell>,
) -> Value {
    let keys: Vec<&str> = breakdown.by.strs().collect();
    let mut labelled = BTreeSet::new();
    // By the position of the key in the config, then by value.
    let mut by_value = BTreeMap::<(usize, String), Counts>::new();
    for cell in cells.filter(|cell| cell.is_addressed()) {
        let labels = matrix.labels(cell);
        let pair = Pair {
            id: &matrix.requirement(cell).id,
            role: cell.role,
        };
        for (position, key) in keys.iter().enumerate() {
            let Some(label) = labels.get(*key) else {
                continue;
            };
            labelled.insert(pair);
            for value in label.values() {
                let counts = by_value.entry((position, value.clone())).or_default();
                counts.pairs.insert(pair);
                counts.cells.add(cell);
            }
        }
    }
    let rows: Vec<Value> = by_value
        .into_iter()
        .map(|((position, value), counts)| row(keys[position], value, &counts))
        .collect();
    let ids: BTreeSet<&str> = labelled.iter().map(|pair| pair.id).collect();
    let default_title = || format!("By {}", keys.join(" and "));
    context! {
        title => breakdown.title.clone().unwrap_or_else(default_title),
        requirements => ids.len(),
        pairs => labelled.len(),
        rows,
    }
}

fn row(key: &str, value: String, counts: &Counts) -> Value {
    context! { key, value, pairs => counts.pairs.len(), cells => Serde(counts.cells) }
}
