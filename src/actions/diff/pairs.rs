//! The cells of two matrices side by side, matched by id and by the names of their revision and role.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::matrix::Matrix;
use crate::model::{Axis, Cell, Verb, natural_order};
use crate::workspace::Workspace;

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: Option<&'a Cell>,
    pub after: Option<&'a Cell>,
    /// For a cell that is new, the same requirement and role in the base's latest revision of it.
    pub forerunner: Option<&'a Cell>,
}

/// For each value of `to`, the value of `from` that it continues. An axis that has just been named continues
/// its one unnamed value.
fn continued(from: &Axis, to: &Axis) -> Vec<Option<usize>> {
    let continues = |at: usize| match (from.is_named(), to.name(at)) {
        (false, _) => Some(0),
        (true, Some(name)) => from.position(name),
        (true, None) => Some(from.len() - 1),
    };
    (0..to.len()).map(continues).collect()
}

/// The cells of each id, before and after. Both matrices are sorted by id, so one pass meets them together.
fn by_id<'a>(base: &'a Matrix, head: &'a Matrix) -> Vec<[&'a [Cell]; 2]> {
    let ids = |matrix: &'a Matrix| {
        matrix
            .cells
            .chunk_by(|a, b| a.row == b.row || matrix.requirement(a).id == matrix.requirement(b).id)
            .peekable()
    };
    let (mut olds, mut news, mut both) = (ids(base), ids(head), Vec::new());
    loop {
        let order = match (olds.peek(), news.peek()) {
            (None, None) => return both,
            (Some(old), Some(new)) => {
                natural_order(&base.requirement(&old[0]).id, &head.requirement(&new[0]).id)
            }
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
        };
        both.push(
            [
                olds.next_if(|_| order.is_le()),
                news.next_if(|_| order.is_ge()),
            ]
            .map(Option::unwrap_or_default),
        );
    }
}

/// An id that went and one that came are one requirement if only their prefix differs, as when a folder is renamed.
fn follow_renames<'a>(ids: &mut [[&'a [Cell]; 2]], base: &'a Matrix, head: &'a Matrix) {
    let key = |matrix: &'a Matrix, cells: &[Cell]| {
        cells
            .first()
            .map(|cell| matrix.requirement(cell))
            .map(|row| (row.bare_id(), &*row.text))
    };
    let mut gone = FxHashMap::<_, Vec<usize>>::default();
    for (at, [old, _]) in ids
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, [_, new])| new.is_empty())
    {
        gone.entry(key(base, old)).or_default().push(at);
    }
    for at in 0..ids.len() {
        let [old, new] = ids[at];
        if let Some(from) = old
            .is_empty()
            .then(|| gone.get_mut(&key(head, new))?.pop())
            .flatten()
        {
            ids[at][0] = std::mem::take(&mut ids[from][0]);
        }
    }
}

pub fn for_each_id<'a>(base: &'a Matrix, head: &'a Matrix, mut visit: impl FnMut(&[Pair<'a>])) {
    let (revs, roles) = (
        continued(&base.axes.revs, &head.axes.revs),
        continued(&base.axes.roles, &head.axes.roles),
    );
    let mut ids = by_id(base, head);
    follow_renames(&mut ids, base, head);
    let (mut pairs, mut is_paired) = (Vec::new(), Vec::new());
    for [old, new] in ids {
        is_paired.clear();
        is_paired.resize(old.len(), false);
        pairs.clear();
        for cell in new {
            let role = roles[cell.role];
            let in_role = || (role.unwrap_or(old.len())..old.len()).step_by(base.axes.roles.len());
            let at = in_role()
                .find(|&at| Some(old[at].rev) == revs[cell.rev])
                .inspect(|&at| is_paired[at] = true);
            let forerunner = at
                .is_none()
                .then(|| in_role().map(|at| &old[at]).max_by_key(|old| old.rev))
                .flatten();
            pairs.push(Pair {
                before: at.map(|at| &old[at]),
                after: Some(cell),
                forerunner,
            });
        }
        let gone = old
            .iter()
            .zip(&is_paired)
            .filter(|(_, is_paired)| !**is_paired);
        pairs.extend(gone.map(|(cell, _)| Pair {
            before: Some(cell),
            after: None,
            forerunner: None,
        }));
        visit(&pairs);
    }
}

/// The cells whose requirement, status or covers changed, or the file of a test or an implementation.
pub fn touched<'a>(base: &'a Workspace, head: &'a Workspace) -> Vec<&'a Cell> {
    let mut changed = FxHashMap::<&str, bool>::default();
    let mut has_changed = |path: &'a str| {
        *changed
            .entry(path)
            .or_insert_with(|| base.project.tree.differs_from(&head.project.tree, path))
    };
    let implementations = |matrix: &'a Matrix, cell: &'a Cell| {
        matrix
            .links(cell)
            .into_iter()
            .filter(|(verb, _)| *verb == Verb::Implements)
            .map(|(_, path)| path)
    };
    let mut touched = Vec::new();
    for_each_id(&base.matrix, &head.matrix, |pairs| {
        for (before, after) in pairs
            .iter()
            .filter_map(|pair| Some((pair.before, pair.after?)))
        {
            let is_same = before.is_some_and(|before| {
                let (then, now) = (
                    base.matrix.requirement(before),
                    head.matrix.requirement(after),
                );
                let files = after.tests.iter().map(|test| test.owner_name());
                (&then.text, then.level, &before.status_detail, &before.tests)
                    == (&now.text, now.level, &after.status_detail, &after.tests)
                    && !files
                        .chain(implementations(&head.matrix, after))
                        .chain(implementations(&base.matrix, before))
                        .any(&mut has_changed)
            });
            touched.extend((!is_same).then_some(after));
        }
    });
    touched
}
