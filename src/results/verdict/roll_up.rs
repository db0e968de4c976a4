//! Gives each parent the worst result among its children and its own tests.

use rustc_hash::FxHashMap;

use super::{CellResult, TestResult};
use crate::matrix::{Direction, Matrix};
use crate::model::Cell;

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
        let has_failed_record = self.cell.record.as_ref().is_some_and(|it| it.has_failed());
        let own = self
            .result
            .filter(|_| !self.evidence.is_empty() || has_failed_record);
        if own.is_none_or(|own| of_child <= own) {
            self.set_result(Some(of_child));
            self.worst_child = Some(child);
        }
    }
}
