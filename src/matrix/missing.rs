//! The error for a required cell that has no test, and the annotation that would give it one.

use rustc_hash::FxHashSet;

use super::{Direction, Matrix};
use crate::claims::annotation::{spell_id, spell_setting};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Cell, Status, StatusDetail};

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
    without_blameless_parents(matrix, cells)
        .chunk_by(|a, b| a.row == b.row)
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
        !cell.is_rolled_up() || !children.any(is_to_blame)
    });
    cells
}

fn missing_in_row(matrix: &Matrix, cells: &[&Cell]) -> Diagnostic {
    let name = matrix.name(cells);
    let message = match &cells[0].status_detail {
        StatusDetail::OfChildren(_, reason) => format!("{name} is missing {reason}"),
        _ => format!("{name} is missing: it applies, and has no test and no gap"),
    };
    Diagnostic::error(Code::MissingCell, message, matrix.how_to_cover(cells[0]))
        .at(&matrix.requirement(cells[0]).id_span())
}

impl Matrix {
    /// The help for a missing cell.
    pub fn how_to_cover(&self, cell: &Cell) -> String {
        if cell.is_rolled_up() {
            let id = shell_escape::escape((&self.requirement(cell).id).into());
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
