//! What a branch does to conformance: two matrices compared cell by cell.

mod base;
mod cells;
mod pairs;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::Serialize;

pub use base::Base;
pub use pairs::touched;

use crate::catalogue::sets::FrozenSet;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, Span, quoted_list};
use crate::matrix::Filter;
use crate::model::{Cell, Level, Selection, TestId, Totals};
use crate::workspace::Workspace;
use pairs::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    SetEdited,
    BecameMissing,
    NewMissing,
    NewWaiver,
    NewGap,
    Removed,
    LevelChanged,
    Reworded,
    NowUnscored,
    Inherited,
    NowTested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeClass {
    Regression,
    Review,
    Progress,
}

impl ChangeKind {
    pub const REGRESSIONS: [Self; 3] = [Self::SetEdited, Self::BecameMissing, Self::NewMissing];

    pub fn code(self) -> Code {
        match self {
            Self::SetEdited => Code::SetEdited,
            Self::BecameMissing => Code::BecameMissing,
            Self::NewMissing => Code::NewMissing,
            Self::NewWaiver => Code::NewWaiver,
            Self::NewGap => Code::NewGap,
            Self::Removed => Code::Removed,
            Self::LevelChanged => Code::LevelChanged,
            Self::Reworded => Code::Reworded,
            Self::NowUnscored => Code::NowUnscored,
            Self::Inherited => Code::Inherited,
            Self::NowTested => Code::NowTested,
        }
    }

    fn class(self) -> ChangeClass {
        match self {
            Self::NowTested => ChangeClass::Progress,
            _ if Self::REGRESSIONS.contains(&self) => ChangeClass::Regression,
            _ => ChangeClass::Review,
        }
    }
}

/// One thing that happened to one requirement, in however many revisions and roles.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    pub class: ChangeClass,
    /// The requirement, or the path of a frozen set.
    pub id: String,
    pub level: Level,
    /// "v2..v3 as server".
    pub scope: String,
    pub cells: Vec<(Option<String>, Option<String>)>,
    pub what: ChangeDetail,
    /// The line of the working tree that is responsible, if one is left.
    pub span: Option<Span>,
    pub tests: Vec<TestId>,
    pub help: Option<String>,
}

/// The particulars, which cells must share to be one change.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ChangeDetail {
    /// A status, a level or a text.
    pub before: Option<String>,
    pub after: Option<String>,
    pub reason: Option<String>,
    pub issue: Option<String>,
}

pub struct Diff {
    /// Regressions, then what needs a look, then progress. Within each kind, MUST comes first.
    pub changes: Vec<Change>,
    pub before: Totals,
    pub after: Totals,
    /// The branch's errors, and the warnings that the base did not have.
    pub diagnostics: Vec<Diagnostic>,
    pub base_has_catalogue: bool,
}

pub fn compare(
    base: &Workspace,
    head: &Workspace,
    selection: &Selection,
    allowed: &[ChangeKind],
) -> Result<Diff> {
    let (in_base, in_head) = filters(selection, base, head)?;
    let was_selected = |cell: &&Cell| in_base.admits(&base.matrix, cell);
    let is_selected = |cell: &&Cell| in_head.admits(&head.matrix, cell);
    let base_has_catalogue = !base.matrix.requirements.is_empty();

    let mut changes = edited_sets(base, head);
    if base_has_catalogue {
        let selected = |pair: &Pair| {
            pair.before.filter(was_selected).is_some() || pair.after.filter(is_selected).is_some()
        };
        let mut comparer = cells::Comparer::new(base, head);
        pairs::for_each_id(&base.matrix, &head.matrix, |pairs| {
            changes.extend(comparer.changes(pairs.iter().filter(|pair| selected(pair))))
        });
    }
    changes
        .iter_mut()
        .filter(|change| allowed.contains(&change.kind))
        .for_each(|change| change.class = ChangeClass::Review);
    changes.sort_by_key(|change| (change.class, change.kind, change.level.strength()));

    let known: FxHashSet<(Code, &str)> = base
        .diagnostics
        .iter()
        .map(|it| (it.code, &*it.message))
        .collect();
    let is_news = |it: &&Diagnostic| it.is_error() || !known.contains(&(it.code, &it.message));
    Ok(Diff {
        changes,
        before: base.matrix.cells.iter().filter(was_selected).collect(),
        after: head.matrix.cells.iter().filter(is_selected).collect(),
        diagnostics: head.diagnostics.iter().filter(is_news).cloned().collect(),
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

/// A set's entries are what is frozen: its comments, order and path may change.
fn edited_sets(base: &Workspace, head: &Workspace) -> Vec<Change> {
    fn content<'a>(
        set: &'a FrozenSet,
        workspace: &'a Workspace,
    ) -> BTreeMap<(&'a str, String), Option<&'a str>> {
        let entries = set.entries.iter();
        entries
            .map(|it| {
                (
                    (&*it.id, workspace.matrix.axes.roles.spell(it.roles)),
                    it.unscored.as_ref().map(|why| &*why.reason),
                )
            })
            .collect()
    }
    let edited = |set: &FrozenSet| {
        let rev = base.matrix.axes.revs.name(set.rev);
        let successors = || {
            head.sets.iter().filter(|it| {
                head.matrix.axes.revs.name(it.rev) == rev && it.has_runner == set.has_runner
            })
        };
        let before = content(set, base);
        // A role that the project has just taken up was in the file all along.
        let is_same_file = !base
            .project
            .tree
            .differs_from(&head.project.tree, &set.path)
            && successors().any(|it| it.path == set.path);
        if is_same_file || successors().any(|it| content(it, head) == before) {
            return None;
        }
        let now = successors().find(|it| it.path == set.path);
        let reason = now.map_or("it was removed".to_owned(), |now| {
            let after = content(now, head);
            let differing = before
                .keys()
                .chain(after.keys())
                .filter(|key| before.get(key) != after.get(key))
                .map(|(id, _)| *id);
            format!(
                "it differs in {}",
                quoted_list(differing.collect::<BTreeSet<_>>())
            )
        });
        Some(Change {
            kind: ChangeKind::SetEdited,
            class: ChangeClass::Regression,
            id: set.path.clone(),
            level: Level::Other,
            scope: String::new(),
            cells: Vec::new(),
            what: ChangeDetail {
                reason: Some(reason),
                ..ChangeDetail::default()
            },
            span: now.map(|now| Span::whole_file(&now.path)),
            tests: Vec::new(),
            help: Some(
                "restore it; what comes after a release belongs to the next revision".into(),
            ),
        })
    };
    base.sets.iter().filter_map(edited).collect()
}

impl Change {
    pub fn severity(&self) -> Option<Severity> {
        [Some(Severity::Error), Some(Severity::Warning), None][self.class as usize]
    }
}
