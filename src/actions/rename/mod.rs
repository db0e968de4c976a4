//! Changes an id everywhere or nowhere. The edits are first made to a copy of the project, and
//! nothing is written unless that has the same matrix as before.

mod citations;
mod columns;
mod compare;
mod leftovers;
mod names;
mod obstacle;
mod parents;
mod places;
mod settings;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::catalogue::Catalogue;
use crate::claims::lock::{Fingerprint, Lock};
use crate::config::Project;
use crate::diagnostic::{Failure, Result, Span};
use crate::files::{Draft, paths};
use crate::model::Requirement;
use crate::workspace::{Purpose, Workspace};
use compare::Comparison;
pub use names::Names;
use obstacle::Obstacle;

/// What the user says of the places that have the new id already.
#[derive(Clone, Copy, PartialEq)]
pub enum Progress {
    NotBegun,
    /// They have written it there themselves, as they must in a workbook or in a test's name.
    EditedByHand,
}

pub struct Renaming {
    pub names: Names,
    pub draft: Draft,
    /// The project as it will be. Its lock has the new id.
    pub renamed: Workspace,
    /// Mentions of the old id that mean nothing to reqmatrix, and so stay. They are in the edited text.
    pub leftovers: Vec<Span>,
}

pub fn plan(project: Project, old: &str, new: &str, progress: Progress) -> Result<Renaming> {
    let (names, before) = open_under_old_id(project, old, new, progress)?;
    let draft = places::edits(&before, &names)?;
    let (renamed, mut obstacles) = open_edited(&before, &draft, &names)?;
    let comparison = Comparison {
        before: &before,
        after: &renamed,
        draft: &draft,
        names: &names,
        progress,
    };
    obstacles.extend(comparison.obstacles());
    obstacles.sort_by(|a, b| a.0.cmp(&b.0));
    obstacles.dedup_by(|a, b| a.0 == b.0);
    if !obstacles.is_empty() {
        let errors = obstacles
            .iter()
            .map(|(span, it)| it.diagnostic(span, &names));
        return Err(Failure(errors.collect()));
    }
    let renamed = renamed
        .without_errors()
        .map_err(|failure| draft.before_edits(failure))?;
    if draft.is_empty() && !names.is_in(&before) {
        return names::nothing_to_do(&names).fail();
    }
    Ok(Renaming {
        leftovers: leftovers::find(&renamed.project, &names, &draft),
        names,
        draft,
        renamed,
    })
}

/// The user may have changed the id in the catalogue already. The requirement is then
/// given its old id back, so that the references to that can be found.
fn open_under_old_id(
    project: Project,
    old: &str,
    new: &str,
    progress: Progress,
) -> Result<(Names, Workspace)> {
    let mut names = None;
    let workspace = Workspace::open_adjusted(project, Purpose::Matrix, |catalogue, lock| {
        let found = Names::find(catalogue, lock.as_deref(), old, new, progress);
        if let Ok(names) = &found {
            catalogue.rename(&names.new, &names.old);
        }
        names = Some(found);
    })?;
    match names.unwrap_or(Err(Failure::default())) {
        Ok(names) => Ok((names, workspace)),
        // An error in the catalogue may be why the id is not there.
        Err(failure) if workspace.broken_files.is_empty() => Err(failure),
        Err(failure) => Err(workspace.without_errors().err().unwrap_or(failure)),
    }
}

/// Also gives each definition that the edits do not reach. The project is read as if
/// they did, so that one run lists all that the user has to do.
fn open_edited(
    before: &Workspace,
    draft: &Draft,
    names: &Names,
) -> Result<(Workspace, Vec<(Span, Obstacle)>)> {
    let tree = Arc::new(draft.over(&before.project.tree));
    let mut obstacles = Vec::new();
    let adjust = |catalogue: &mut Catalogue, lock: Option<&mut Lock>| {
        let unedited = catalogue.requirements.iter();
        let unedited = unedited.filter(|row| row.id == names.old);
        obstacles.extend(unedited.map(|row| of_definition(row, draft)));
        catalogue.rename(&names.old, &names.new);
        if let Some(lock) = lock {
            lock.rename(&names.old, &names.new);
            for (old, new) in rows_with_new_text(before, catalogue, names) {
                lock.replace_fingerprint(&new.id, Fingerprint::of(old), Fingerprint::of(new));
            }
        }
    };
    let opened = Project::open(tree, &before.project.config_span.path)
        .and_then(|project| Workspace::open_adjusted(project, Purpose::Matrix, adjust));
    let workspace = opened.map_err(|failure| draft.before_edits(failure))?;
    Ok((workspace, obstacles))
}

fn of_definition(row: &Requirement, draft: &Draft) -> (Span, Obstacle) {
    match paths::stem(&row.span.path) == row.bare_id() {
        true => (Span::whole_file(&row.span.path), Obstacle::InFileName),
        false => (draft.original(&row.id_span()), Obstacle::Uneditable),
    }
}

/// A text that cites the id has a new fingerprint, though it says what it did.
fn rows_with_new_text<'a>(
    before: &'a Workspace,
    after: &'a Catalogue,
    names: &'a Names,
) -> Vec<(&'a Requirement, &'a Requirement)> {
    let key = |row: &'a Requirement| (names.of(&row.id), row.revs);
    let old_rows = before.matrix.requirements.iter();
    let old_rows: FxHashMap<_, _> = old_rows.map(|row| (key(row), row)).collect();
    let pair = |new: &'a Requirement| {
        let old = old_rows.get(&key(new)).filter(|old| old.text != new.text)?;
        Some((*old, new))
    };
    after.requirements.iter().filter_map(pair).collect()
}
