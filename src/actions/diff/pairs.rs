//! The cells of two matrices side by side, matched by id and by the names of their revision and role.

use std::cmp::Ordering;

use super::renames::{Renames, row_of};
use crate::matrix::Matrix;
use crate::model::{Axis, Cell, Requirement, natural_order};

/// One cell in the base and in the head. At least one of them has it.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: Option<&'a Cell>,
    pub after: Option<&'a Cell>,
    /// For a cell that is new, the same requirement and role in the base's latest revision of it.
    pub previous_revision: Option<&'a Cell>,
    /// The head's next revision is new, and does not have the requirement.
    pub is_dropped_next: bool,
}

/// All the cells of one id. A side that lacks the id has none.
#[derive(Default)]
pub struct IdCells<'a> {
    pub before: &'a [Cell],
    pub after: &'a [Cell],
}

impl IdCells<'_> {
    /// Its first row, if only one side has it.
    pub fn unpaired<'m>(&self, base: &'m Matrix, head: &'m Matrix) -> Option<&'m Requirement> {
        row_of(base, self.before).xor(row_of(head, self.after))
    }
}

pub struct Pairing<'a> {
    ids: Vec<IdCells<'a>>,
    pub renames: Renames<'a>,
    base: &'a Matrix,
    head: &'a Matrix,
}

impl<'a> Pairing<'a> {
    pub fn new(base: &'a Matrix, head: &'a Matrix) -> Self {
        let mut ids = match_ids(base, head);
        Self {
            renames: Renames::follow(&mut ids, base, head),
            ids,
            base,
            head,
        }
    }

    /// Calls `visit` with the pairs of each id.
    pub fn for_each_id(&self, mut visit: impl FnMut(&[Pair<'a>])) {
        let mut matcher = CellMatcher::new(self.base, self.head);
        for cells in &self.ids {
            visit(matcher.pairs(cells));
        }
    }
}

/// Both matrices are sorted by id, so their ids are merged in one pass.
fn match_ids<'a>(base: &'a Matrix, head: &'a Matrix) -> Vec<IdCells<'a>> {
    let mut old_ids = base.cells_by_id().peekable();
    let mut new_ids = head.cells_by_id().peekable();
    let mut ids = Vec::new();
    loop {
        let order = match (old_ids.peek(), new_ids.peek()) {
            (None, None) => return ids,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(old), Some(new)) => {
                natural_order(&base.requirement(&old[0]).id, &head.requirement(&new[0]).id)
            }
        };
        let mut cells = IdCells::default();
        if order.is_le() {
            cells.before = old_ids.next().unwrap_or_default();
        }
        if order.is_ge() {
            cells.after = new_ids.next().unwrap_or_default();
        }
        ids.push(cells);
    }
}

/// Pairs the cells of one id after another, and reuses its buffers.
struct CellMatcher<'a> {
    /// For each of the head's revisions, its position in the base.
    base_revs: Vec<Option<usize>>,
    /// For each of the head's roles, its position in the base.
    base_roles: Vec<Option<usize>>,
    base_role_count: usize,
    pairs: Vec<Pair<'a>>,
    /// Whether each of the id's cells in the base is in `pairs`.
    is_paired: Vec<bool>,
}

impl<'a> CellMatcher<'a> {
    fn new(base: &Matrix, head: &Matrix) -> Self {
        Self {
            base_revs: positions_in_base(&base.axes.revs, &head.axes.revs),
            base_roles: positions_in_base(&base.axes.roles, &head.axes.roles),
            base_role_count: base.axes.roles.len(),
            pairs: Vec::new(),
            is_paired: Vec::new(),
        }
    }

    fn pairs(&mut self, cells: &IdCells<'a>) -> &[Pair<'a>] {
        self.pairs.clear();
        self.is_paired.clear();
        self.is_paired.resize(cells.before.len(), false);
        for cell in cells.after {
            let mut pair = self.pair_of(cell, cells.before);
            pair.is_dropped_next = self.base_revs.get(cell.rev + 1) == Some(&None)
                && cells.after.iter().all(|other| other.rev != cell.rev + 1);
            self.pairs.push(pair);
        }
        for (cell, &is_paired) in cells.before.iter().zip(&self.is_paired) {
            if !is_paired {
                self.pairs.push(Pair {
                    before: Some(cell),
                    after: None,
                    previous_revision: None,
                    is_dropped_next: false,
                });
            }
        }
        &self.pairs
    }

    /// Pairs the head's `cell` with one of the `old` cells of its id.
    fn pair_of(&mut self, cell: &'a Cell, old: &'a [Cell]) -> Pair<'a> {
        let mut pair = Pair {
            before: None,
            after: Some(cell),
            previous_revision: None,
            is_dropped_next: false,
        };
        let Some(role) = self.base_roles[cell.role] else {
            return pair;
        };
        // Each revision has a cell for every role, so those of one role are evenly spaced.
        let in_role = (role..old.len()).step_by(self.base_role_count);
        let rev = self.base_revs[cell.rev];
        if let Some(index) = in_role.clone().find(|&index| Some(old[index].rev) == rev) {
            self.is_paired[index] = true;
            pair.before = Some(&old[index]);
        } else {
            pair.previous_revision = in_role.map(|index| &old[index]).max_by_key(|old| old.rev);
        }
        pair
    }
}

/// For each value of the `head` axis, the position of the same value in the `base` axis.
fn positions_in_base(base: &Axis, head: &Axis) -> Vec<Option<usize>> {
    if !base.is_named() {
        // Every value that the branch names is compared with the one unnamed value.
        return vec![Some(0); head.len()];
    }
    if !head.is_named() {
        // The branch has dropped the names, and its one value is compared with the last.
        return vec![Some(base.len() - 1)];
    }
    head.names()
        .iter()
        .map(|name| base.position(name))
        .collect()
}
