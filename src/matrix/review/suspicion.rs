//! Which cells are suspect, and why.

use crate::matrix::{Direction, Matrix};
use crate::model::{Anchor, Cell, Status, StatusDetail, Suspect, Suspicion, TestId};

/// Makes the cell at `index` suspect if its status rests on an older wording.
pub fn mark_if_suspect(matrix: &mut Matrix, index: usize) {
    let Some(review) = &matrix.review else {
        return;
    };
    let cell = &matrix.cells[index];
    if cell.status_detail == StatusDetail::Missing && review.has_outdated_claims {
        let tests = outdated_tests(matrix, cell);
        if !tests.is_empty() {
            let cell = &mut matrix.cells[index];
            mark(
                cell,
                Suspicion::OldReference,
                "its tests refer to an older wording".into(),
            );
            cell.tests = tests.into();
        }
    } else if (!review.update.changed.is_empty() || !matrix.hierarchy.is_empty())
        && let Some((suspicion, reason)) = suspicion_of(matrix, cell)
    {
        mark(&mut matrix.cells[index], suspicion, reason);
    }
}

fn mark(cell: &mut Cell, cause: Suspicion, reason: String) {
    let is_rolled_up = cell.is_rolled_up();
    cell.status_detail = StatusDetail::Suspect(Box::new(Suspect {
        cause,
        reason,
        is_rolled_up,
    }));
}

fn outdated_tests(matrix: &Matrix, cell: &Cell) -> Vec<TestId> {
    if !matrix.is_left_to_evidence(cell) {
        return Vec::new();
    }
    let outdated = matrix
        .claims_on(cell)
        .filter(|claim| claim.anchor() == Anchor::Outdated);
    let mut tests: Vec<TestId> = outdated
        .filter_map(|claim| Some(matrix.test_of(claim.cover()?, cell)))
        .collect();
    tests.sort_unstable();
    tests.dedup();
    tests
}

fn suspicion_of(matrix: &Matrix, cell: &Cell) -> Option<(Suspicion, String)> {
    let since = match cell.status() {
        _ if !cell.is_addressed() => return None,
        Status::Gap | Status::Missing => return None,
        _ if cell.is_rolled_up() => "since its children were written",
        Status::NotApplicable => "since it was waived",
        _ => "since it was verified",
    };
    if matrix.former_wording(cell).is_some() {
        return Some((Suspicion::Reworded, format!("changed {since}")));
    }
    if let Some(parent) = matrix.reworded_parents(cell).next() {
        let id = &matrix.requirement(parent).id;
        return Some((
            Suspicion::ParentReworded,
            format!("its parent {id} has changed"),
        ));
    }
    let is_outdated = |parent: &&Cell| {
        let (child, parent) = (matrix.node_of(cell), matrix.node_of(parent));
        matrix.hierarchy.anchor(child, parent) == Anchor::Outdated
    };
    let parent = matrix.relatives(cell, Direction::Up).find(is_outdated)?;
    let id = &matrix.requirement(parent).id;
    Some((
        Suspicion::OldReference,
        format!("it refers to an older version of {id}"),
    ))
}

impl Matrix {
    pub fn reworded_parents<'a>(&'a self, cell: &Cell) -> impl Iterator<Item = &'a Cell> + use<'a> {
        let parents = self.relatives(cell, Direction::Up);
        parents.filter(|parent| self.former_wording(parent).is_some())
    }

    /// The help for a suspect cell.
    pub fn how_to_clear(&self, cell: &Cell, suspicion: Suspicion) -> String {
        let (changed, evidence) = match suspicion {
            Suspicion::OldReference => {
                return "check it against the new text, and then bring the reference up to date"
                    .into();
            }
            Suspicion::Reworded => (Some(cell), "its evidence"),
            Suspicion::ParentReworded => (self.reworded_parents(cell).next(), "the children"),
        };
        let id = self.id_for_shell(changed.unwrap_or(cell));
        format!(
            "check {evidence} against the new wording, which `reqmatrix accept --dry-run {id}` shows, and then accept it"
        )
    }
}
