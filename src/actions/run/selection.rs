//! Which cells a run is for, and so which tests it asks for.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::actions::diff::{self, Base, ChangedFiles};
use crate::diagnostic::{Code, Diagnostic, Result, count};
use crate::model::{Cell, Selection, TestId};
use crate::results::Shard;
use crate::workspace::Workspace;

pub struct Selected<'a> {
    pub cells: Vec<&'a Cell>,
    pub tests: BTreeSet<TestId>,
}

impl<'a> Selected<'a> {
    /// Fails if no test covers the selection, since running nothing would look like a success.
    pub fn new(workspace: &'a Workspace, selection: &Selection) -> Result<Self> {
        let matrix = &workspace.matrix;
        let mut cells = matrix.select(selection)?;
        // The tests of a parent are those of its children.
        cells.extend(matrix.cells_below(&cells));
        cells.sort_by_key(|cell| matrix.index_of(cell));
        let selected = Self::of_cells(cells);
        if selected.is_empty() {
            let message = format!(
                "no test covers the selection, which has {}",
                count(selected.cells.len(), "cell")
            );
            let help = "widen the selection, or annotate a test with `req:covers`";
            return Diagnostic::error(Code::EmptySelection, message, help).fail();
        }
        Ok(selected)
    }

    /// Whether there is neither a test to run nor a manual record to judge.
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty() && self.cells.iter().all(|cell| cell.record.is_none())
    }

    fn of_cells(cells: Vec<&'a Cell>) -> Self {
        let tests = cells
            .iter()
            .flat_map(|cell| cell.tests_to_run())
            .cloned()
            .collect();
        Self { cells, tests }
    }

    /// Keeps the cells that have changed since the `base`, or whose tests or implementations have.
    /// Where the branch changes files that lead to no test, all are kept, and those files are given.
    pub fn touched_since(mut self, base: &Base, workspace: &Workspace) -> (Self, Vec<Arc<str>>) {
        let touched = diff::touched(&base.workspace, workspace);
        let files = ChangedFiles::between(&base.workspace, workspace);
        let has_tests = touched.iter().any(|it| it.tests_to_run().next().is_some());
        let untraced = if has_tests { files.untraced } else { files.all };
        if !untraced.is_empty() {
            return (self, untraced);
        }
        let position = |cell: &Cell| (cell.row, cell.rev, cell.role);
        let touched: BTreeSet<_> = touched.into_iter().map(position).collect();
        self.cells.retain(|cell| touched.contains(&position(cell)));
        (Self::of_cells(self.cells), Vec::new())
    }

    /// Keeps one shard's tests, and the cells that have any of them.
    pub fn in_shard(mut self, shard: Shard) -> Self {
        let tests = shard.share(self.tests);
        self.cells
            .retain(|cell| cell.tests_to_run().any(|test| tests.contains(test)));
        Self {
            cells: self.cells,
            tests,
        }
    }
}
