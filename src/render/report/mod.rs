//! The matrix with its results. Each format has a file.

mod badge;
mod by_test;
mod columns;
mod csv;
mod document;
mod html;
mod markdown;
mod notes;
mod recognise;
mod scenarios;
mod sources;
mod state;
mod text;
#[cfg(feature = "cli")]
mod workbook;

use std::collections::BTreeMap;

pub use badge::badge;
pub use csv::csv;
pub use html::{html, html_files};
pub use markdown::markdown;
pub use recognise::is_report;
pub use sources::without_sources;
pub use text::{last_line_of_run, text};
#[cfg(feature = "cli")]
pub use workbook::{Workbook, workbook};

use crate::diagnostic::{Diagnostic, count};
use crate::model::{Cell, Selection, Totals};
use crate::results::Source;
use crate::results::verdict::{Audit, CellResult, Extent, Scoped, Score, Verdict};
use crate::workspace::{LiveTest, Workspace};
use document::Document;

pub struct Report<'a> {
    pub workspace: &'a Workspace,
    pub verdict: &'a Verdict<'a>,
    /// The files that the results were taken from.
    pub sources: &'a [Source],
    pub extent: Extent,
    pub selection: &'a Selection,
    /// Why some results are not among those, such as that a file was cut off.
    pub unread: &'a [String],
}

/// What the page and the workbook show besides the cells.
pub struct Extras<'a> {
    /// The tests that cover nothing. A report on a selection has none.
    pub unlinked: &'a [LiveTest],
    pub findings: &'a [Diagnostic],
}

impl<'a> Report<'a> {
    pub fn json(&self) -> String {
        super::json::document(Document::new(self))
    }

    /// "Selection: status tested (3 of 10 cells)". `None` if the report has none.
    fn selection_line(&self) -> Option<String> {
        let (selected, all) = (self.verdict.cells.len(), self.workspace.matrix.cells.len());
        let cells = count(all, "cell");
        (!self.selection.is_empty()).then(|| {
            format!(
                "Selection: {} ({selected} of {cells})",
                self.selection.describe()
            )
        })
    }

    fn cells(&self) -> impl Iterator<Item = &'a Cell> {
        let results = self.verdict.cells.iter();
        results.map(|cell_result| cell_result.cell)
    }

    fn totals(&self) -> Totals {
        self.cells().collect()
    }

    /// `None` if there are no results.
    fn score(&self) -> Option<Score> {
        let verdict = self.verdict;
        verdict
            .has_results()
            .then(|| verdict.cells.iter().collect())
    }

    fn scores_by<K: Ord>(&self, key: impl Fn(&Cell) -> K) -> BTreeMap<K, Score> {
        let mut scores = BTreeMap::<K, Score>::new();
        for cell_result in &self.verdict.cells {
            let score = scores.entry(key(cell_result.cell)).or_default();
            score.add_cell(cell_result);
        }
        scores
    }

    /// Whether the cell is listed among the audit's scenarios, and so needs no line of its own.
    fn is_shown_as_scenario(&self, cell_result: &CellResult, audit: Option<&Audit>) -> bool {
        audit.is_some() && self.verdict.scenario_of(cell_result).is_some()
    }

    fn unmatched(&self) -> Vec<Scoped<'a>> {
        if self.extent == Extent::Whole {
            self.verdict.unmatched()
        } else {
            Vec::new()
        }
    }
}
