//! `[[breakdown]]`: labelled requirement-role pairs, counted by each value.

use std::collections::{BTreeMap, BTreeSet};

use minijinja::value::Serde;
use minijinja::{Value, context};

use crate::config::Breakdown;
use crate::matrix::Matrix;
use crate::model::{Cell, Totals};

type Pairs<'a> = BTreeSet<(&'a str, usize)>;

pub fn values<'a>(
    matrix: &'a Matrix,
    breakdown: &Breakdown,
    cells: impl Iterator<Item = &'a Cell>,
) -> Value {
    let keys: Vec<&str> = breakdown.by.strs().collect();
    let mut all = Pairs::new();
    let mut by_value = BTreeMap::<(usize, String), (Pairs, Totals)>::new();
    for cell in cells.filter(|cell| cell.is_addressed()) {
        let (labels, pair) = (
            matrix.labels(cell),
            (matrix.requirement(cell).id.as_str(), cell.role),
        );
        for (position, label) in keys
            .iter()
            .enumerate()
            .filter_map(|(position, key)| Some((position, labels.get(*key)?)))
        {
            all.insert(pair);
            for value in label.values() {
                let (pairs, tally) = by_value.entry((position, value.clone())).or_default();
                pairs.insert(pair);
                tally.add(cell);
            }
        }
    }
    let rows = by_value
        .into_iter()
        .map(|((position, value), (pairs, tally))| {
            context! { key => keys[position], value, pairs => pairs.len(), cells => Serde(tally) }
        });
    context! {
        title => breakdown.title.clone().unwrap_or_else(|| format!("By {}", keys.join(" and "))),
        requirements => all.iter().map(|(id, _)| id).collect::<BTreeSet<_>>().len(),
        pairs => all.len(),
        rows => rows.collect::<Vec<_>>(),
    }
}
