//! Gives each parent the worst status of its children.

use super::{Direction, Matrix};
use crate::model::{Cell, ClaimKind, Status, StatusDetail, StatusOverride};

/// More children than this are only counted.
const MOST_NAMED: usize = 5;

/// Each cell must have the status that its own claims give it.
pub fn set_statuses(matrix: &mut Matrix) {
    let role_count = matrix.axes.roles.len();
    let cells_of = |node: usize| node * role_count..(node + 1) * role_count;
    for index in matrix.hierarchy.tangled().into_iter().flat_map(cells_of) {
        let cell = &mut matrix.cells[index];
        if cell.is_addressed() {
            cell.status_detail = StatusDetail::Missing;
        }
    }
    for position in 0..matrix.hierarchy.bottom_up.len() {
        for index in cells_of(matrix.hierarchy.bottom_up[position]) {
            if let Some(status) = status_of_children(matrix, &matrix.cells[index]) {
                matrix.cells[index].status_detail = status;
            }
        }
    }
}

/// `None` if no child applies, or if the cell's status is not theirs to decide.
fn status_of_children(matrix: &Matrix, cell: &Cell) -> Option<StatusDetail> {
    let children = || {
        matrix
            .relatives(cell, Direction::Down)
            .filter(|it| it.applies())
    };
    let worst = children().map(Cell::status).max()?;
    if !is_left_to_evidence(matrix, cell) {
        return None;
    }
    let named = children().filter(|child| child.status() == worst);
    let ids: Vec<&str> = named.map(|it| &*matrix.requirement(it).id).collect();
    let mut reason = format!("through {}", ids[..ids.len().min(MOST_NAMED)].join(", "));
    if ids.len() > MOST_NAMED {
        reason += &format!(" and {} more", ids.len() - MOST_NAMED);
    }
    Some(StatusDetail::OfChildren(worst, reason.into()))
}

/// Whether no override, waiver or error has decided the cell.
fn is_left_to_evidence(matrix: &Matrix, cell: &Cell) -> bool {
    let decides = |index: u32| match &matrix.claim(index).kind {
        ClaimKind::Override(status) => !matches!(**status, StatusOverride::Applies { .. }),
        _ => false,
    };
    cell.status() != Status::NotApplicable
        && !cell.decided_by.is_some_and(decides)
        && !matrix.requirement(cell).has_slip
}
