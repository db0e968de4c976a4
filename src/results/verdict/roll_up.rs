//! Gives each parent the worst result among its children and its own tests.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{CellResult, TestResult};
use crate::matrix::{Direction, Matrix};
use crate::model::Cell;

/// The cells that are not among `selected`, and that some of those take their status from.
pub fn unselected_below<'a>(matrix: &'a Matrix, selected: &[&'a Cell]) -> Vec<&'a Cell> {
    let mut pending: Vec<&Cell> = selected
        .iter()
        .copied()
        .filter(|it| it.is_rolled_up())
        .collect();
    if pending.is_empty() {
        return pending;
    }
    let mut known: FxHashSet<usize> = selected.iter().map(|it| matrix.index_of(it)).collect();
    let mut below = Vec::new();
    while let Some(parent) = pending.pop() {
        for child in matrix.relatives(parent, Direction::Down) {
            if known.insert(matrix.index_of(child)) {
                below.push(child);
                pending.extend(child.is_rolled_up().then_some(child));
            }
        }
    }
    below.sort_by_key(|cell| matrix.index_of(cell));
    below
}

/// `results` must have every child of each parent in it.
pub fn set_results<'a>(matrix: &'a Matrix, results: &mut [CellResult<'a>]) {
    if matrix.hierarchy.is_empty() {
        return;
    }
    let indexes = results.iter().map(|it| matrix.index_of(it.cell));
    let positions: FxHashMap<usize, usize> = indexes.zip(0..).collect();
    let position_of = |cell: &Cell| positions.get(&matrix.index_of(cell)).copied();
    for parent in matrix.rolled_up() {
        let Some(position) = position_of(parent) else {
            continue;
        };
        let result_of = |child: &'a Cell| Some((results[position_of(child)?].result?, child));
        let children = matrix
            .relatives(parent, Direction::Down)
            .filter_map(result_of);
        if let Some((result, child)) = children.min_by_key(|(result, _)| *result) {
            results[position].take_in(result, &matrix.requirement(child).id);
        }
    }
}

impl<'a> CellResult<'a> {
    fn take_in(&mut self, of_child: TestResult, child: &'a str) {
        let own = self.result.filter(|_| self.has_own_evidence());
        if own.is_none_or(|own| of_child <= own) {
            self.result = Some(of_child);
            self.worst_child = Some(child);
        }
    }
}
