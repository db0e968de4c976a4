//! Finds the frozen sets that a branch has edited. Only a set's entries are frozen: its comments,
//! order and path may change.

use std::collections::{BTreeMap, BTreeSet};

use super::renames::Renames;
use super::{Change, ChangeClass, ChangeDetail, ChangeKind};
use crate::catalogue::sets::FrozenSet;
use crate::diagnostic::{Span, quoted_list};
use crate::model::Level;
use crate::workspace::Workspace;

/// For each id with its roles, the reason why it is not scored, if it is not.
type Entries<'a> = BTreeMap<(&'a str, String), Option<&'a str>>;

pub fn edited(base: &Workspace, head: &Workspace, renames: &Renames) -> Vec<Change> {
    base.sets
        .iter()
        .filter_map(|set| change_of(set, base, head, renames))
        .collect()
}

fn change_of(
    set: &FrozenSet,
    base: &Workspace,
    head: &Workspace,
    renames: &Renames,
) -> Option<Change> {
    let rev = base.matrix.axes.revs.name(set.rev);
    let candidates: Vec<&FrozenSet> = head
        .sets
        .iter()
        .filter(|new| head.matrix.axes.revs.name(new.rev) == rev)
        .filter(|new| new.kind == set.kind)
        .collect();
    let at_same_path = candidates.iter().find(|new| new.path == set.path);
    // The same file gives more entries when the project takes up a role, and that is no edit.
    if at_same_path.is_some()
        && !base
            .project
            .tree
            .differs_from(&head.project.tree, &set.path)
    {
        return None;
    }
    let old = entries(set, base).into_iter();
    let renamed = old.map(|((id, roles), reason)| ((renames.of(id), roles), reason));
    let before: Entries = renamed.collect();
    if candidates.iter().any(|new| entries(new, head) == before) {
        return None;
    }
    let Some(new) = at_same_path else {
        return Some(set_edited(set, "it was removed".into(), None));
    };
    let ids = quoted_list(differing_ids(&before, &entries(new, head)));
    let span = Span::whole_file(&new.path);
    Some(set_edited(set, format!("it differs in {ids}"), Some(span)))
}

fn entries<'a>(set: &'a FrozenSet, workspace: &Workspace) -> Entries<'a> {
    let mut entries = Entries::new();
    for entry in &set.entries {
        let roles = workspace.matrix.axes.roles.spell(entry.roles);
        let reason = entry.unscored.as_ref().map(|unscored| &*unscored.reason);
        entries.insert((&entry.id, roles), reason);
    }
    entries
}

fn differing_ids<'a>(before: &Entries<'a>, after: &Entries<'a>) -> BTreeSet<&'a str> {
    before
        .keys()
        .chain(after.keys())
        .filter(|key| before.get(key) != after.get(key))
        .map(|(id, _)| *id)
        .collect()
}

fn set_edited(set: &FrozenSet, reason: String, span: Option<Span>) -> Change {
    Change {
        kind: ChangeKind::SetEdited,
        class: ChangeClass::Regression,
        id: set.path.clone(),
        level: Level::Other,
        scope: String::new(),
        cells: Vec::new(),
        detail: ChangeDetail {
            reason: Some(reason),
            ..ChangeDetail::default()
        },
        span,
        tests: Vec::new(),
        help: Some("restore it; what comes after a release belongs to the next revision".into()),
    }
}
