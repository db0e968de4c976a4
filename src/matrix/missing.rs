//! The error for a required cell that has no test, and the annotation that would give it one.

use super::Matrix;
use crate::claims::annotation::{spell_id, spell_setting};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Cell, Status};

/// An error for each row that has missing cells among `required`.
pub fn missing<'a>(
    matrix: &'a Matrix,
    required: impl Iterator<Item = &'a Cell>,
) -> Vec<Diagnostic> {
    let cells: Vec<&Cell> = required
        .filter(|cell| cell.status() == Status::Missing && cell.is_scored())
        // A slip has its own error, and no test would help it.
        .filter(|cell| !matrix.requirement(cell).has_slip)
        .collect();
    cells
        .chunk_by(|a, b| a.row == b.row)
        .map(|cells| missing_in_row(matrix, cells))
        .collect()
}

fn missing_in_row(matrix: &Matrix, cells: &[&Cell]) -> Diagnostic {
    let name = matrix.name(cells);
    let message = format!("{name} is missing: it applies, and has no test and no gap");
    Diagnostic::error(Code::MissingCell, message, matrix.how_to_cover(cells[0]))
        .at(&matrix.requirement(cells[0]).id_span())
}

impl Matrix {
    /// The help for a missing cell.
    pub fn how_to_cover(&self, cell: &Cell) -> String {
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
