//! Counts the cells that have passed, are tested, or have links.

use serde::Serialize;

use crate::matrix::Matrix;
use crate::model::{Cell, Status, Verb};
use crate::results::verdict::TestResult;

#[derive(Clone, Copy, PartialEq)]
pub enum RateKind {
    Pass,
    Tested,
    Linked,
}

impl RateKind {
    /// The name of its function in an expression.
    pub fn function(self) -> &'static str {
        match self {
            Self::Pass => "pass_rate",
            Self::Tested => "tested_rate",
            Self::Linked => "linked_rate",
        }
    }
}

/// The details of one call of a rate function.
#[derive(Clone, Serialize)]
pub struct Rate {
    #[serde(skip)]
    kind: RateKind,
    pub function: &'static str,
    pub count: usize,
    pub total: usize,
    /// The verbs of a `linked_rate`.
    pub verbs: Vec<Verb>,
    /// How many cells have links of some of the verbs, but not of all.
    pub partial: usize,
    /// The cells that fall short. For a `linked_rate`, every cell.
    pub rows: Vec<RateRow>,
}

#[derive(Clone, Serialize)]
pub struct RateRow {
    pub id: String,
    /// The cell's revision and role.
    pub scope: String,
    pub state: &'static str,
    pub error: Option<String>,
    /// The files of each verb.
    pub links: Vec<Vec<String>>,
}

/// What the test results say of one cell.
pub struct CellResult {
    pub result: Option<TestResult>,
    /// The first error message among its tests.
    pub error: Option<String>,
}

impl Rate {
    pub(super) fn new(kind: RateKind, verbs: Vec<Verb>) -> Self {
        Self {
            kind,
            function: kind.function(),
            count: 0,
            total: 0,
            verbs,
            partial: 0,
            rows: Vec::new(),
        }
    }

    /// `None` if no cell was added.
    pub(super) fn share(&self) -> Option<f64> {
        (self.total > 0).then(|| self.count as f64 / self.total as f64)
    }

    pub(super) fn add(&mut self, matrix: &Matrix, cell: &Cell, result: &CellResult) {
        match self.kind {
            RateKind::Pass => self.add_result(matrix, cell, result),
            RateKind::Tested => self.add_status(matrix, cell),
            RateKind::Linked => self.add_links(matrix, cell),
        }
    }

    /// A cell that has no result is left out of the total.
    fn add_result(&mut self, matrix: &Matrix, cell: &Cell, cell_result: &CellResult) {
        let Some(result) = cell_result.result else {
            return;
        };
        self.total += 1;
        let state = match result {
            // A gap is known not to be met, whatever its tests say.
            TestResult::Passed if cell.status() == Status::Gap => "gap",
            TestResult::Passed => {
                self.count += 1;
                return;
            }
            _ => result.name(),
        };
        self.rows.push(RateRow {
            error: cell_result.error.clone(),
            ..RateRow::new(matrix, cell, state)
        });
    }

    fn add_status(&mut self, matrix: &Matrix, cell: &Cell) {
        self.total += 1;
        match cell.status() {
            Status::Tested => self.count += 1,
            status => self.rows.push(RateRow::new(matrix, cell, status.name())),
        }
    }

    fn add_links(&mut self, matrix: &Matrix, cell: &Cell) {
        let links = files_by_verb(matrix, cell, &self.verbs);
        self.total += 1;
        let state = if links.iter().all(|files| !files.is_empty()) {
            self.count += 1;
            "complete"
        } else if links.iter().any(|files| !files.is_empty()) {
            self.partial += 1;
            "partial"
        } else {
            "nothing"
        };
        self.rows.push(RateRow {
            links,
            ..RateRow::new(matrix, cell, state)
        });
    }
}

impl RateRow {
    fn new(matrix: &Matrix, cell: &Cell, state: &'static str) -> Self {
        Self {
            id: matrix.requirement(cell).id.clone(),
            scope: matrix.describe([cell]),
            state,
            error: None,
            links: Vec::new(),
        }
    }
}

/// For each of `verbs`, the files that link to the cell with it.
fn files_by_verb(matrix: &Matrix, cell: &Cell, verbs: &[Verb]) -> Vec<Vec<String>> {
    let links = matrix.links(cell);
    let mut files = Vec::new();
    for wanted in verbs {
        let with_verb = links.iter().filter(|(verb, _)| verb == wanted);
        files.push(with_verb.map(|(_, file)| file.to_string()).collect());
    }
    files
}
