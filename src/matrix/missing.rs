//! The errors for required cells that are missing, suspect or expired, and
//! the annotation that would give it one.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Direction, Matrix};
use crate::claims::annotation::{spell_id, spell_setting};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::model::{Cell, ManualRecord, Status, StatusDetail};

/// An error for each row that has missing or suspect cells among `required`.
pub fn missing<'a>(
    matrix: &'a Matrix,
    required: impl Iterator<Item = &'a Cell>,
) -> Vec<Diagnostic> {
    let cells: Vec<&Cell> = required
        .filter(|cell| {
            matches!(cell.status(), Status::Missing | Status::Suspect) && cell.is_scored()
        })
        // A slip has its own error, and no test would help it.
        .filter(|cell| !matrix.requirement(cell).has_slip)
        .collect();
    without_blameless_parents(matrix, cells)
        .chunk_by(|a, b| a.row == b.row && a.status_detail == b.status_detail)
        .map(|cells| missing_in_row(matrix, cells))
        .collect()
}

/// Leaves out each parent that has a child among `cells` with its status, since that is the one to fix.
fn without_blameless_parents<'a>(matrix: &Matrix, mut cells: Vec<&'a Cell>) -> Vec<&'a Cell> {
    if matrix.hierarchy.is_empty() {
        return cells;
    }
    let listed: FxHashSet<usize> = cells.iter().map(|cell| matrix.index_of(cell)).collect();
    cells.retain(|cell| {
        let mut children = matrix.relatives(cell, Direction::Down);
        let is_to_blame = |child: &Cell| {
            child.status() == cell.status() && listed.contains(&matrix.index_of(child))
        };
        !matches!(cell.status_detail, StatusDetail::OfChildren(..)) || !children.any(is_to_blame)
    });
    cells
}

/// `cells` are of one row, and have one status for one reason.
fn missing_in_row(matrix: &Matrix, cells: &[&Cell]) -> Diagnostic {
    let (name, cell) = (matrix.name(cells), cells[0]);
    let status = cell.status().name();
    let message = match (&cell.status_detail, &cell.record) {
        (StatusDetail::OfChildren(_, reason), _) => format!("{name} is {status} {reason}"),
        (StatusDetail::Suspect(suspect), _) => format!("{name} is {status}: {}", suspect.reason),
        (_, Some(record)) => format!("{name} is missing: it has only a {}", record.summary()),
        _ => format!("{name} is missing: it applies, and has no test and no gap"),
    };
    let newest = cells
        .iter()
        .copied()
        .min_by_key(|it| Reverse(it.rev))
        .unwrap_or(cell);
    let code = match cell.status() {
        Status::Suspect => Code::SuspectCell,
        _ => Code::MissingCell,
    };
    Diagnostic::error(code, message, matrix.how_to_cover(newest))
        .at(&matrix.requirement(cell).id_span())
}

/// A diagnostic for each record that has expired by `today`. It is an error if a cell has
/// nothing else.
pub fn expired<'a>(
    matrix: &Matrix,
    cells: impl Iterator<Item = &'a Cell>,
    today: jiff::civil::Date,
) -> Vec<Diagnostic> {
    let has_expired =
        |record: &Arc<ManualRecord>| !record.has_failed() && record.has_expired(today);
    let cells: Vec<&Cell> = cells
        .filter(|cell| cell.record.as_ref().is_some_and(has_expired))
        .collect();
    let diagnostic = |cells: &[&Cell]| {
        let record = cells[0].record.as_ref()?;
        let rests_on_it =
            |cell: &&Cell| cell.status_detail == StatusDetail::Manual && cell.is_scored();
        let severity = if cells.iter().any(rests_on_it) {
            Severity::Error
        } else {
            Severity::Warning
        };
        let message = format!(
            "the record of {} has expired: {}",
            matrix.name(cells),
            record.summary()
        );
        let help = "verify it again, and add a [[manual]] with the new date";
        Some(
            Diagnostic::error(Code::RecordExpired, message, help)
                .with_severity(severity)
                .at(&record.span),
        )
    };
    let by_record = cells.chunk_by(|a, b| a.row == b.row && a.record == b.record);
    by_record.filter_map(diagnostic).collect()
}

impl Matrix {
    /// The help for a cell that is missing or suspect.
    pub fn how_to_cover(&self, cell: &Cell) -> String {
        if let StatusDetail::Suspect(suspect) = &cell.status_detail {
            return self.how_to_clear(cell, suspect.cause);
        }
        if self.requirement(cell).has_slip {
            return "no test counts until its definition is mended; `reqmatrix check` says how"
                .into();
        }
        if cell.is_rolled_up() {
            let id = self.id_for_shell(cell);
            return format!("start below it: `reqmatrix list --under {id}` shows what is there");
        }
        format!(
            "put `{}` on its test, or record a [[gap]] or a [[waive]]",
            self.annotation_for(&[cell])
        )
    }

    /// The annotation that would cover these cells of one requirement.
    pub fn annotation_for(&self, cells: &[&Cell]) -> String {
        let id = cells.first().map_or("", |cell| &self.requirement(cell).id);
        let mut words = vec!["req:covers".to_owned(), spell_id(id)];
        if self.axes.roles.len() > 1 {
            let roles = cells.iter().map(|cell| cell.role).collect();
            words.push(spell_setting("role", &self.axes.roles.spell(roles)));
        }
        if self.axes.revs.len() > 1 {
            let revs = cells.iter().map(|cell| cell.rev).collect();
            words.push(spell_setting("rev", &self.axes.revs.spell(revs)));
        }
        words.join(" ")
    }
}
