//! The findings that need no test result: manual records that failed or expired, and suspect cells.

use super::Verdict;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::matrix::{self, Matrix};
use crate::model::{Cell, Status};

impl Verdict<'_> {
    pub(super) fn findings_of_records(&self) -> Vec<Diagnostic> {
        let cells = self.judged().map(|result| result.cell);
        let mut findings = failed(self.matrix, cells.clone());
        findings.extend(matrix::expired(self.matrix, cells.clone(), self.today));
        if self.has_results() {
            findings.extend(suspects(self.matrix, cells));
        }
        findings
    }
}

/// A gap expects its failure, so there it is no finding.
fn failed<'a>(matrix: &Matrix, cells: impl Iterator<Item = &'a Cell>) -> Vec<Diagnostic> {
    let has_failed = |cell: &&Cell| {
        cell.gap().is_none() && cell.record.as_ref().is_some_and(|it| it.has_failed())
    };
    let cells: Vec<&Cell> = cells.filter(has_failed).collect();
    let diagnostic = |cells: &[&Cell]| {
        let record = cells[0].record.as_ref()?;
        let message = format!("{} has a {}", matrix.name(cells), record.describe());
        let help = "fix it and add a [[manual]] that passes, or record a [[gap]] with its issue";
        Some(Diagnostic::error(Code::RecordFailed, message, help).at(&record.span))
    };
    let by_record = cells.chunk_by(|a, b| a.row == b.row && a.record == b.record);
    by_record.filter_map(diagnostic).collect()
}

/// One warning for all of them, since `check` has the details.
fn suspects<'a>(matrix: &Matrix, cells: impl Iterator<Item = &'a Cell>) -> Option<Diagnostic> {
    let suspect = cells.filter(|cell| cell.status() == Status::Suspect);
    let mut ids: Vec<&str> = suspect.map(|cell| &*matrix.requirement(cell).id).collect();
    ids.dedup();
    (!ids.is_empty()).then(|| {
        let message = format!("what is suspect cannot pass: {}", quoted_list(ids));
        let help = "`reqmatrix accept --dry-run --status suspect` shows what changed";
        Diagnostic::warning(Code::SuspectCell, message, help)
    })
}
