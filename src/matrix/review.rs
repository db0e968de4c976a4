//! What a decided matrix shows to be out of date, unexplained or missing.

use std::collections::BTreeMap;

use super::Matrix;
use crate::diagnostic::{Code, Diagnostic, count};
use crate::model::{Cell, Claim, ClaimKind, Exemption, Level, Note, Origin, Status, StatusDetail};

pub(super) fn warn(matrix: &Matrix, diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.extend(waived_covers(matrix));
    diagnostics.extend(stale_gap_notes(matrix));
    diagnostics.extend(unexplained_waivers(matrix));
}

fn waived_covers(matrix: &Matrix) -> Vec<Diagnostic> {
    let is_written_cover =
        |claim: &Claim| matches!(claim.kind, ClaimKind::Cover(_)) && claim.origin != Origin::Set;
    let covers = |cell: &Cell| -> Vec<u32> {
        cell.claims
            .iter()
            .copied()
            .filter(|&claim| is_written_cover(&matrix.claims[claim as usize]))
            .collect()
    };
    let is_waived = |cell: &&Cell| !cell.applies() && cell.unless().is_none();
    let mut waived = BTreeMap::<u32, &Cell>::new();
    waived.extend(
        matrix
            .cells
            .iter()
            .filter(is_waived)
            .flat_map(|cell| covers(cell).into_iter().map(move |claim| (claim, cell))),
    );
    if !waived.is_empty() {
        for claim in matrix
            .cells
            .iter()
            .filter(|cell| !is_waived(cell))
            .flat_map(|cell| &cell.claims)
        {
            waived.remove(claim);
        }
    }
    let warning = |(claim, cell): (u32, &Cell)| {
        let message = format!(
            "this covers `{}` only where it is waived",
            matrix.requirement(cell).id
        );
        Diagnostic::warning(
            Code::CoverWaived,
            message,
            "one of the two is out of date: remove the waiver or the cover",
        )
        .at(&matrix.claims[claim as usize].span)
        .related(matrix.span_of(cell), "waived here")
    };
    waived.into_iter().map(warning).collect()
}

fn stale_gap_notes(matrix: &Matrix) -> Vec<Diagnostic> {
    let is_stale = |cell: &&Cell| {
        cell.status() == Status::Tested
            && matrix
                .requirement(cell)
                .notes_on(cell.role)
                .any(Note::admits_gap)
    };
    by_row(matrix.cells.iter().filter(is_stale), |cells| {
        let message = format!(
            "the catalogue notes a gap in {}, which is tested",
            matrix.name(cells)
        );
        Diagnostic::warning(
            Code::StaleGapNote,
            message,
            "fix the note, or record a [[gap]] with its issue",
        )
        .at(&matrix.requirement(cells[0]).span)
        .focus("gap")
    })
}

fn unexplained_waivers(matrix: &Matrix) -> Option<Diagnostic> {
    let cells: Vec<&Cell> = matrix
        .cells
        .iter()
        .filter(|cell| cell.status_detail == StatusDetail::NotApplicable(Exemption::Unexplained))
        .collect();
    let is_must = |cell: &&&Cell| matrix.requirement(cell).level.strength() == Level::Must;
    let example = cells.iter().find(is_must).or(cells.first())?;
    let musts = cells.iter().filter(is_must).count();
    let message = format!(
        "the catalogue waives {} with no reason, {musts} of them at MUST level",
        count(cells.len(), "cell")
    );
    let help = "write `n/a (the reason)`; `reqmatrix list --status n/a` shows them all as \"no reason given\"";
    let requirement = matrix.requirement(example);
    Some(
        Diagnostic::warning(Code::UnexplainedWaiver, message, help)
            .at(&requirement.span)
            .focus(requirement.bare_id()),
    )
}

/// An error for each row that has missing cells among `required`.
pub fn missing<'a>(
    matrix: &'a Matrix,
    required: impl Iterator<Item = &'a Cell>,
) -> Vec<Diagnostic> {
    by_row(
        required.filter(|cell| cell.status() == Status::Missing && cell.is_scored()),
        |cells| {
            let requirement = matrix.requirement(cells[0]);
            let message = format!(
                "{} is missing: it applies, and has no test and no gap",
                matrix.name(cells)
            );
            Diagnostic::error(Code::MissingCell, message, matrix.how_to_cover(cells[0]))
                .at(&requirement.span)
                .focus(requirement.bare_id())
        },
    )
}

fn by_row<'a>(
    cells: impl Iterator<Item = &'a Cell>,
    diagnose: impl Fn(&[&Cell]) -> Diagnostic,
) -> Vec<Diagnostic> {
    cells
        .collect::<Vec<_>>()
        .chunk_by(|a, b| a.row == b.row)
        .map(diagnose)
        .collect()
}

impl Matrix {
    pub fn how_to_cover(&self, cell: &Cell) -> String {
        format!(
            "put `{}` on its test, or record a [[gap]] or a [[waive]]",
            self.annotation_for(&[cell])
        )
    }

    /// The annotation that would cover these cells of one requirement.
    pub fn annotation_for(&self, cells: &[&Cell]) -> String {
        let quoted = |word: &str| {
            if word.contains([' ', '=']) {
                format!("\"{word}\"")
            } else {
                word.to_owned()
            }
        };
        let id = cells.first().map_or("", |cell| &self.requirement(cell).id);
        let mut annotation = format!(
            "req:covers {}",
            if id.contains(',') {
                format!("\"{id}\"")
            } else {
                quoted(id)
            }
        );
        let (roles, revs) = (
            cells.iter().map(|cell| cell.role).collect(),
            cells.iter().map(|cell| cell.rev).collect(),
        );
        for (key, set, axis) in [
            ("role", roles, &self.axes.roles),
            ("rev", revs, &self.axes.revs),
        ] {
            annotation
                .extend((axis.len() > 1).then(|| format!(" {key}={}", quoted(&axis.spell(set)))));
        }
        annotation
    }
}
