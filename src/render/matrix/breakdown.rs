//! A `[[breakdown]]` table: labelled requirement-role pairs, counted by each value of a label.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::config::Breakdown;
use crate::matrix::Matrix;
use crate::matrix::labels::values_of;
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
    spellings: BTreeSet<String>,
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
            // `High` and `high` are one value, and one cell counts for it once.
            let values = values_of(&labels, key).map(|it| (it.to_lowercase(), it));
            for (folded, value) in BTreeMap::from_iter(values) {
                labelled.insert(pair);
                let counts = by_value.entry((position, folded)).or_default();
                counts.spellings.insert(value.to_owned());
                counts.pairs.insert(pair);
                counts.cells.add(cell);
            }
        }
    }
    let rows: Vec<Value> = by_value
        .into_iter()
        .map(|((position, _), counts)| row(keys[position], &counts))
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

fn row(key: &str, counts: &Counts) -> Value {
    let value = counts.spellings.first().cloned();
    context! { key, value, pairs => counts.pairs.len(), cells => Serde(counts.cells) }
}
