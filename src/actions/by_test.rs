//! The matrix from the side of the tests.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::matrix::{Matrix, TestPatterns};
use crate::model::{Cell, TestId, TestKey};
use crate::workspace::{LiveTest, Workspace};

pub struct Covering<'a> {
    pub test: &'a TestId,
    /// In the order of the matrix.
    pub cells: Vec<&'a Cell>,
}

/// Whether `cell` would have no test without `test`.
pub fn is_only_cover(test: &TestId, cell: &Cell) -> bool {
    cell.tests.iter().all(|other| test.contains(other))
}

/// The tests that cover any of `cells`, in order.
pub fn covering<'a>(cells: &[&'a Cell], patterns: &TestPatterns) -> Vec<Covering<'a>> {
    let mut by_test = BTreeMap::<&TestId, Vec<&Cell>>::new();
    for &cell in cells {
        for test in cell.tests.iter().filter(|test| patterns.admit(test)) {
            by_test.entry(test).or_default().push(cell);
        }
    }
    by_test
        .into_iter()
        .map(|(test, cells)| Covering { test, cells })
        .collect()
}

/// The live tests that no cover or gap names, in whole or in part.
pub fn unlinked(workspace: &Workspace, patterns: &TestPatterns) -> Vec<LiveTest> {
    let linked = linked_tests(&workspace.matrix);
    let whole: FxHashSet<TestKey> = linked.iter().map(TestId::key).collect();
    let in_part: FxHashSet<TestKey> = linked.iter().flat_map(TestId::parents).collect();
    let mut tests = workspace.live_tests();
    tests.retain(|test| {
        let is_linked = whole.contains(&test.id.key())
            || in_part.contains(&test.id.key())
            || test.id.containers().any(|key| whole.contains(&key));
        !test.is_subtest() && !is_linked && patterns.admit(&test.id)
    });
    tests
}

fn linked_tests(matrix: &Matrix) -> Vec<TestId> {
    let of_cell = |cell| {
        matrix
            .covers(cell)
            .chain(cell.expected_failures().iter().cloned())
    };
    matrix.cells.iter().flat_map(of_cell).collect()
}
