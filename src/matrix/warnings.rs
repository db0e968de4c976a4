//! Warnings about covers, waivers and notes that the statuses show to be stale or unexplained.

use std::collections::BTreeMap;

use super::Matrix;
use crate::diagnostic::{Code, Diagnostic, count};
use crate::model::{Anchor, Cell, Exemption, Level, Note, Origin, Status, StatusDetail};

pub fn report(matrix: &Matrix, diagnostics: &mut Vec<Diagnostic>) {
    for (cover, cell) in waived_covers(matrix) {
        diagnostics.push(cover_is_waived(matrix, cover, cell));
    }
    let stale: Vec<&Cell> = matrix
        .cells
        .iter()
        .filter(|cell| has_stale_gap_note(matrix, cell))
        .collect();
    for cells in stale.chunk_by(|a, b| a.row == b.row) {
        diagnostics.push(stale_gap_note(matrix, cells));
    }
    diagnostics.extend(unexplained_waivers(matrix));
}

/// The covers whose cells are all waived for good, each with the last of those cells. A frozen
/// set's covers are left out, because they cannot be removed.
fn waived_covers(matrix: &Matrix) -> BTreeMap<u32, &Cell> {
    let mut covers = BTreeMap::new();
    for cell in matrix.cells.iter().filter(|cell| is_always_waived(cell)) {
        for &index in &cell.claims {
            let claim = matrix.claim(index);
            if claim.cover().is_some()
                && claim.origin != Origin::Set
                && claim.anchor() != Anchor::Outdated
            {
                covers.insert(index, cell);
            }
        }
    }
    if covers.is_empty() {
        return covers;
    }
    for cell in matrix.cells.iter().filter(|cell| !is_always_waived(cell)) {
        for index in &cell.claims {
            covers.remove(index);
        }
    }
    covers
}

fn is_always_waived(cell: &Cell) -> bool {
    !cell.applies() && cell.unless().is_none()
}

fn cover_is_waived(matrix: &Matrix, cover: u32, cell: &Cell) -> Diagnostic {
    let id = &matrix.requirement(cell).id;
    let message = format!("this covers `{id}` only where it is waived");
    let help = "one of the two is out of date: remove the waiver or the cover";
    Diagnostic::warning(Code::CoverWaived, message, help)
        .at(&matrix.claim(cover).span)
        .related(matrix.span_of(cell), "waived here")
}

fn has_stale_gap_note(matrix: &Matrix, cell: &Cell) -> bool {
    cell.status() == Status::Tested
        && matrix
            .requirement(cell)
            .notes_on(cell.role)
            .any(Note::admits_gap)
}

/// `cells` are some of one row's.
fn stale_gap_note(matrix: &Matrix, cells: &[&Cell]) -> Diagnostic {
    let name = matrix.name(cells);
    let message = format!("the catalogue notes a gap in {name}, which is tested");
    let help = "fix the note, or record a [[gap]] with its issue";
    Diagnostic::warning(Code::StaleGapNote, message, help).at(&matrix.requirement(cells[0]).span)
}

/// One warning for all the cells that the catalogue waives with no reason.
fn unexplained_waivers(matrix: &Matrix) -> Option<Diagnostic> {
    let cells: Vec<&Cell> = matrix
        .cells
        .iter()
        .filter(|cell| cell.status_detail == StatusDetail::NotApplicable(Exemption::Unexplained))
        .collect();
    let musts: Vec<&Cell> = cells
        .iter()
        .copied()
        .filter(|cell| matrix.requirement(cell).level.strength() == Level::Must)
        .collect();
    let example = musts.first().or(cells.first())?;
    let message = format!(
        "the catalogue waives {} with no reason, {} of them at MUST level",
        count(cells.len(), "cell"),
        musts.len()
    );
    let help = "write `n/a (the reason)`; `reqmatrix list --status n/a` shows them all as \"no reason given\"";
    let span = matrix.requirement(example).id_span();
    Some(Diagnostic::warning(Code::UnexplainedWaiver, message, help).at(&span))
}
