//! Cells counted by result.

use serde::Serialize;

use super::{CellResult, TestResult};
use crate::model::{Cell, Status, is_zero};

/// Scored cells that apply, by result. Nothing else leaves the denominator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    pub total: usize,
    pub passed: usize,
    pub partial: usize,
    pub failed: usize,
    pub skipped: usize,
    pub not_run: usize,
    /// Gaps whose tests pass. They are still gaps, so they are not passes.
    pub passed_in_gap: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub suspect: usize,
    /// Those among `passed` that rest on a manual record.
    #[serde(skip_serializing_if = "is_zero")]
    pub manual: usize,
}

impl Score {
    /// Counts a `result`, which is that of `cell` if it has one.
    pub(super) fn add(&mut self, result: TestResult, cell: Option<&Cell>) {
        let status = cell.map(Cell::status);
        if result == TestResult::Passed && status == Some(Status::Manual) {
            self.manual += 1;
        }
        let counter = match result {
            TestResult::Passed if status == Some(Status::Gap) => &mut self.passed_in_gap,
            TestResult::Passed => &mut self.passed,
            TestResult::Partial => &mut self.partial,
            TestResult::Failed => &mut self.failed,
            TestResult::Skipped => &mut self.skipped,
            TestResult::Suspect => &mut self.suspect,
            TestResult::NotRun => &mut self.not_run,
        };
        *counter += 1;
        self.total += 1;
    }

    pub fn add_cell(&mut self, CellResult { cell, result, .. }: &CellResult) {
        if let (Some(result), true) = (result, cell.is_scored()) {
            self.add(*result, Some(cell));
        }
    }
}

impl<'a, 'b> FromIterator<&'a CellResult<'b>> for Score {
    fn from_iter<I: IntoIterator<Item = &'a CellResult<'b>>>(cells: I) -> Self {
        let mut score = Self::default();
        for cell in cells {
            score.add_cell(cell);
        }
        score
    }
}
