//! Which new wordings a selection would accept, and what a person needs to see before that.

mod history;

use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::matrix::Matrix;
use crate::model::{Cell, StatusDetail, Suspicion};
use crate::workspace::Workspace;
use history::History;
pub use history::OldWording;

/// One wording that is to be accepted.
pub struct Rewording<'a> {
    /// They are of one row, and never none.
    pub cells: Vec<&'a Cell>,
    /// `None` if neither the catalogue nor git has it.
    pub old: Option<OldWording>,
}

pub struct Proposal<'a> {
    pub rewordings: Vec<Rewording<'a>>,
    /// A warning for each selected requirement that would stay suspect.
    pub warnings: Vec<Diagnostic>,
}

/// Which of the selected cells that have evidence are to be accepted.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Changed,
    All,
}

pub fn propose<'a>(
    workspace: &'a Workspace,
    selected: &[&'a Cell],
    scope: Scope,
) -> Result<Proposal<'a>> {
    let matrix = &workspace.matrix;
    let is_changed = |cell: &&Cell| {
        matrix.former_wording(cell).is_some() || scope == Scope::All && matrix.is_supported(cell)
    };
    let changed: Vec<&Cell> = selected.iter().copied().filter(is_changed).collect();
    let chosen: FxHashSet<usize> = changed.iter().map(|cell| matrix.index_of(cell)).collect();
    let cells = with_every_role(matrix, &changed, &chosen)?;

    let mut history = History::new(workspace);
    let is_alike = |a: &&Cell, b: &&Cell| {
        a.row == b.row && matrix.former_wording(a) == matrix.former_wording(b)
    };
    let rewording = |cells: &[&'a Cell]| Rewording {
        old: matrix
            .former_wording(cells[0])
            .and_then(|it| history.find(it)),
        cells: cells.to_vec(),
    };
    Ok(Proposal {
        rewordings: cells.chunk_by(is_alike).map(rewording).collect(),
        warnings: left_suspect(matrix, selected, &cells),
    })
}

/// A wording is recorded for all roles at once. So the evidence of every role is shown, and a role
/// that is suspect must have been selected.
fn with_every_role<'a>(
    matrix: &'a Matrix,
    changed: &[&'a Cell],
    chosen: &FxHashSet<usize>,
) -> Result<Vec<&'a Cell>> {
    let mut cells = Vec::new();
    for of_revision in changed.chunk_by(|a, b| (a.row, a.rev) == (b.row, b.rev)) {
        for cell in matrix.in_each_role(of_revision[0]) {
            if suspicion(cell) == Some(Suspicion::Reworded)
                && !chosen.contains(&matrix.index_of(cell))
            {
                let message = format!(
                    "this would accept {} too, which is not selected",
                    matrix.name(&[cell])
                );
                let help = "a wording is accepted for all roles at once: leave out `--role`";
                return Diagnostic::error(Code::NotAccepted, message, help).fail();
            }
            cells.extend(matrix.is_supported(cell).then_some(cell));
        }
    }
    Ok(cells)
}

fn suspicion(cell: &Cell) -> Option<Suspicion> {
    match &cell.status_detail {
        StatusDetail::Suspect(suspect) => Some(suspect.cause),
        _ => None,
    }
}

fn left_suspect(matrix: &Matrix, selected: &[&Cell], accepted: &[&Cell]) -> Vec<Diagnostic> {
    let accepted: FxHashSet<usize> = accepted.iter().map(|cell| matrix.index_of(cell)).collect();
    let mut warnings = Vec::new();
    let mut last_row = None;
    for &cell in selected.iter().filter(|cell| suspicion(cell).is_some()) {
        let mut parents = matrix.reworded_parents(cell);
        let (reason, help) = match parents.find(|it| !accepted.contains(&matrix.index_of(it))) {
            Some(parent) => (
                format!("its parent `{}` has changed", matrix.requirement(parent).id),
                matrix.how_to_clear(parent, Suspicion::Reworded),
            ),
            None if suspicion(cell) == Some(Suspicion::OldReference) => (
                cell.reason().unwrap_or_default().to_owned(),
                matrix.how_to_cover(cell),
            ),
            None => continue,
        };
        if last_row.replace(cell.row) != Some(cell.row) {
            let requirement = matrix.requirement(cell);
            let message = format!("`{}` stays suspect, since {reason}", requirement.id);
            warnings.push(
                Diagnostic::warning(Code::NotAccepted, message, help).at(&requirement.id_span()),
            );
        }
    }
    warnings
}
