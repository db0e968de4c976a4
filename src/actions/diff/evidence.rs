//! What a branch does to the lock file, the manual records and the parents.

use super::pairs::Pair;
use super::renames::Renames;
use super::{Change, ChangeClass, ChangeDetail, ChangeKind};
use crate::claims::lock::{self, Fingerprint};
use crate::matrix::{Direction, Matrix};
use crate::model::{Cell, Level};
use crate::workspace::Workspace;

pub fn changes(
    base: &Matrix,
    head: &Matrix,
    pair: Pair,
    renames: &Renames,
) -> Vec<(ChangeKind, ChangeDetail)> {
    let Some(after) = pair.after.filter(|cell| cell.is_addressed()) else {
        return Vec::new();
    };
    let before = pair.before.or(pair.previous_revision);
    let all = [
        record_change(before, after),
        before.and_then(|before| parents_change(base, before, head, after, renames)),
        acceptance(base, before, head, after),
        pair.before
            .and_then(|before| lock_edit(base, before, head, after, renames)),
    ];
    all.into_iter().flatten().collect()
}

fn record_change(before: Option<&Cell>, after: &Cell) -> Option<(ChangeKind, ChangeDetail)> {
    let describe = |cell: &Cell| cell.record.as_ref().map(|record| record.describe());
    let detail = ChangeDetail {
        before: before.and_then(describe),
        after: describe(after),
        ..ChangeDetail::default()
    };
    (detail.before != detail.after && after.applies()).then_some((ChangeKind::ManualRecord, detail))
}

fn parents_change(
    base: &Matrix,
    before: &Cell,
    head: &Matrix,
    after: &Cell,
    renames: &Renames,
) -> Option<(ChangeKind, ChangeDetail)> {
    let (old, new) = (
        base.relative_ids(before, Direction::Up),
        head.relative_ids(after, Direction::Up),
    );
    let detail = || ChangeDetail::from_to(&old.join(", "), &new.join(", "));
    let is_same = old.len() == new.len() && old.iter().all(|id| new.contains(&renames.of(id)));
    (!is_same).then(|| (ChangeKind::ParentsChanged, detail()))
}

fn acceptance(
    base: &Matrix,
    before: Option<&Cell>,
    head: &Matrix,
    after: &Cell,
) -> Option<(ChangeKind, ChangeDetail)> {
    let acceptance = head.acceptance(after)?;
    let known = before.and_then(|before| base.recorded_wording(before)?.acceptance.as_deref());
    let detail = || ChangeDetail {
        after: Some(acceptance.describe()),
        ..ChangeDetail::default()
    };
    (known != Some(acceptance)).then(|| (ChangeKind::Accepted, detail()))
}

/// Whether evidence that the base's lock ties to one wording now counts for another, or for any.
fn lock_edit(
    base: &Matrix,
    before: &Cell,
    head: &Matrix,
    after: &Cell,
    renames: &Renames,
) -> Option<(ChangeKind, ChangeDetail)> {
    let old = base.recorded_wording(before)?;
    if head.review.is_none() || !head.is_supported(after) || head.former_wording(after).is_some() {
        return None;
    }
    let new = head.recorded_wording(after);
    let is_explained = new.is_some_and(|new| {
        new.version != old.version || new.acceptance.is_some() && new.acceptance != old.acceptance
    });
    // Tests that are all new were written for the new wording.
    let has_only_new_tests = before.record.is_none()
        && !before.tests.is_empty()
        && !after.tests.is_empty()
        && !after
            .tests
            .iter()
            .any(|test| before.tests.binary_search(test).is_ok());
    let (old_row, new_row) = (base.requirement(before), head.requirement(after));
    let present = Fingerprint::of(new_row);
    let is_as_recorded = old.fingerprint == Fingerprint::of(old_row)
        && old_row.shown_level() == new_row.shown_level()
        && renames.is_same_text(&old_row.wording(), &new_row.wording());
    let is_reworded = old.fingerprint != present && !is_as_recorded;
    let is_reverted = is_reworded && old.acceptance.as_ref().is_some_and(|it| it.was == present);
    let reason = match new {
        _ if is_explained || has_only_new_tests || is_reverted => return None,
        _ if is_reworded => "has changed under its evidence, with no acceptance",
        None if old_row.id == new_row.id => "has lost its entry in the lock file",
        Some(new) if new.acceptance != old.acceptance => "has lost its acceptance in the lock file",
        _ => return None,
    };
    let detail = ChangeDetail {
        reason: Some(format!(
            "{reason}; if its evidence holds, say so with `accept --again`"
        )),
        ..ChangeDetail::default()
    };
    Some((ChangeKind::LockEdited, detail))
}

/// One change for all the requirements, if the branch has deleted the lock file or turned it off.
pub fn lock_removal(base: &Workspace, head: &Workspace) -> Option<Change> {
    let path = lock::path_of(&head.project);
    let is_damaged = head.project.config.has_lock() && head.project.tree.exists(&path);
    let is_removed = base.matrix.review.is_some() && head.matrix.review.is_none() && !is_damaged;
    is_removed.then(|| Change {
        kind: ChangeKind::LockEdited,
        class: ChangeClass::Regression,
        id: path,
        level: Level::Other,
        scope: String::new(),
        cells: Vec::new(),
        detail: ChangeDetail {
            reason: Some("was deleted or turned off, so nothing is suspect any more".into()),
            ..ChangeDetail::default()
        },
        span: None,
        tests: Vec::new(),
        help: Some("restore it, or pass `--allow lock-edited` if that is meant".into()),
    })
}
