//! Settles the statuses from the bottom up: a parent takes the worst of its children's, and a cell
//! whose evidence is of an older wording becomes suspect before its parents look at it.

use super::review::mark_if_suspect;
use super::{Direction, Matrix};
use crate::model::{Cell, ClaimKind, Status, StatusDetail, StatusOverride};

/// More children than this are only counted.
const MOST_NAMED: usize = 5;

/// Each cell must have the status that its own claims give it.
pub fn set_statuses(matrix: &mut Matrix) {
    if matrix.hierarchy.is_empty() {
        return (0..matrix.cells.len()).for_each(|index| mark_if_suspect(matrix, index));
    }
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
            mark_if_suspect(matrix, index);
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
    if !matrix.is_left_to_evidence(cell) {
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

impl Matrix {
    /// Whether no override, waiver or error has decided the cell.
    pub(super) fn is_left_to_evidence(&self, cell: &Cell) -> bool {
        let decides = |index: u32| match &self.claim(index).kind {
            ClaimKind::Override(status) => !matches!(**status, StatusOverride::Applies { .. }),
            _ => false,
        };
        cell.status() != Status::NotApplicable
            && !cell.decided_by.is_some_and(decides)
            && !self.requirement(cell).has_slip
    }
}
