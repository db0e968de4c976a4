//! What a branch does to conformance: two matrices compared cell by cell. The base is the project
//! at an earlier commit, and the head is the working directory or a later commit.

mod base;
mod cells;
mod change;
mod covers;
mod evidence;
mod inherited;
mod labels;
mod moved;
mod pairs;
mod renames;
mod sets;
mod touched;
mod untraced;

use rustc_hash::{FxHashMap, FxHashSet};

pub use base::Base;
pub use change::{Change, ChangeClass, ChangeDetail, ChangeKind};
pub use touched::touched;
pub use untraced::ChangedFiles;

use crate::diagnostic::{Code, Diagnostic, Failure, Result};
use crate::matrix::Filter;
use crate::model::{Cell, Selection, Totals};
use crate::workspace::Workspace;
use cells::CellDiff;
use pairs::Pairing;

pub struct Diff {
    /// Regressions, then what needs a look, then progress. Within each kind, MUST comes first.
    pub changes: Vec<Change>,
    pub before: Totals,
    pub after: Totals,
    /// The branch's errors, and the warnings that the base did not have.
    pub diagnostics: Vec<Diagnostic>,
    pub base_has_catalogue: bool,
}

/// Compares the cells that are selected on either side. A regression of an `allowed` kind is only
/// listed for review.
pub fn compare(
    base: &Workspace,
    head: &Workspace,
    selection: &Selection,
    allowed: &[ChangeKind],
) -> Result<Diff> {
    let (in_base, in_head) = filters(selection, base, head)?;
    let was_selected = |cell: &Cell| in_base.admits(&base.matrix, cell);
    let is_selected = |cell: &Cell| in_head.admits(&head.matrix, cell);
    let base_has_catalogue = !base.matrix.requirements.is_empty();

    let pairing = Pairing::new(&base.matrix, &head.matrix);
    let mut changes = sets::edited(base, head, &pairing.renames);
    changes.extend(evidence::lock_removal(base, head));
    if base_has_catalogue {
        let mut cell_diff = CellDiff::new(base, head, &pairing.renames);
        pairing.for_each_id(|pairs| {
            let selected = pairs.iter().copied().filter(|pair| {
                pair.before.is_some_and(was_selected) || pair.after.is_some_and(is_selected)
            });
            changes.extend(cell_diff.changes(selected));
        });
    }
    for change in &mut changes {
        if allowed.contains(&change.kind) {
            change.class = ChangeClass::Review;
        }
    }
    changes.sort_by_key(|change| (change.class, change.kind, change.level.strength()));
    Ok(Diff {
        changes,
        before: totals(base, &in_base),
        after: totals(head, &in_head),
        diagnostics: errors_and_new_warnings(base, head),
        base_has_catalogue,
    })
}

/// The selection in the base, and in the head. A value need only be known to one of them, since
/// the branch may have added or removed it.
fn filters(selection: &Selection, base: &Workspace, head: &Workspace) -> Result<(Filter, Filter)> {
    let (in_base, unknown_in_base) = Filter::lenient(selection, &base.matrix);
    let (in_head, unknown_in_head) = Filter::lenient(selection, &head.matrix);
    let mut errors = Vec::new();
    for value in unknown_in_head {
        if unknown_in_base
            .iter()
            .any(|other| other.is_same_value(&value))
        {
            errors.extend(value.error.0);
        }
    }
    if errors.is_empty() {
        Ok((in_base, in_head))
    } else {
        Err(Failure(errors))
    }
}

fn totals(workspace: &Workspace, filter: &Filter) -> Totals {
    let matrix = &workspace.matrix;
    matrix
        .cells
        .iter()
        .filter(|cell| filter.admits(matrix, cell))
        .collect()
}

/// Spans are not compared, so that a warning is not new just because its line has moved.
fn errors_and_new_warnings(base: &Workspace, head: &Workspace) -> Vec<Diagnostic> {
    let in_base: FxHashSet<(Code, &str)> = base
        .diagnostics
        .iter()
        .map(|old| (old.code, old.message.as_str()))
        .collect();
    // A slip that the base has too is not the branch's doing, and `check` fails on it anyway.
    let mut old_slips = FxHashMap::<&str, usize>::default();
    for old in &base.slips {
        *old_slips.entry(&old.message).or_default() += 1;
    }
    let mut is_old_slip = |new: &Diagnostic| {
        let left = old_slips.get_mut(&*new.message).filter(|left| **left > 0);
        left.map(|left| *left -= 1).is_some()
    };
    head.diagnostics
        .iter()
        .filter(|new| new.is_error() || !in_base.contains(&(new.code, &new.message)))
        .chain(head.slips.iter().filter(|new| !is_old_slip(new)))
        .cloned()
        .collect()
}
