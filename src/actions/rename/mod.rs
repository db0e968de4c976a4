//! Changes an id everywhere or nowhere. The edits are first made to a copy of the project, and
//! nothing is written unless that has the same matrix as before.

mod compare;
mod leftovers;
mod names;
mod parents;
mod places;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::catalogue::Catalogue;
use crate::claims::lock::{Fingerprint, Lock};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span};
use crate::files::Draft;
use crate::model::Requirement;
use crate::workspace::{Purpose, Workspace};
pub use names::Names;

pub struct Renaming {
    pub names: Names,
    pub draft: Draft,
    /// The project as it will be. Its lock has the new id.
    pub renamed: Workspace,
    /// Mentions of the old id that mean nothing to reqmatrix, and so stay. They are in the edited text.
    pub leftovers: Vec<Span>,
}

pub fn plan(project: Project, old: &str, new: &str) -> Result<Renaming> {
    let (names, before) = open_under_old_id(project, old, new)?;
    let draft = places::edits(&before, &names)?;
    let (renamed, mut obstacles) = open_edited(&before, &draft, &names)?;
    obstacles.extend(compare::differences(&before, &renamed, &draft, &names));
    if !obstacles.is_empty() {
        return Err(Failure(obstacles));
    }
    let renamed = renamed
        .without_errors()
        .map_err(|failure| draft.before_edits(failure))?;
    if draft.is_empty() && !names.is_in(&before) {
        return names::nothing_to_do(&names).fail();
    }
    Ok(Renaming {
        leftovers: leftovers::find(&renamed.project, &names),
        names,
        draft,
        renamed,
    })
}

/// The user may have changed the id in the catalogue already, as they must in a workbook. The
/// requirement is then given its old id back, so that the references to that can be found.
fn open_under_old_id(project: Project, old: &str, new: &str) -> Result<(Names, Workspace)> {
    let mut names = None;
    let workspace = Workspace::open_adjusted(project, Purpose::Matrix, |catalogue, lock| {
        let found = Names::find(catalogue, lock.as_deref(), old, new);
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

/// Also gives an error for each definition that the edits do not reach. The project is read as if
/// they did, so that one run lists all that the user has to do.
fn open_edited(
    before: &Workspace,
    draft: &Draft,
    names: &Names,
) -> Result<(Workspace, Vec<Diagnostic>)> {
    let tree = Arc::new(draft.over(&before.project.tree));
    let mut obstacles = Vec::new();
    let adjust = |catalogue: &mut Catalogue, lock: Option<&mut Lock>| {
        let unedited = catalogue.requirements.iter();
        let unedited = unedited.filter(|row| row.id == names.old);
        obstacles.extend(unedited.map(|row| cannot_edit(&draft.original(&row.id_span()), names)));
        catalogue.rename(&names.old, &names.new);
        if let Some(lock) = lock {
            lock.rename(&names.old, &names.new);
            lock.replace_fingerprints(&changed_fingerprints(before, catalogue, names));
        }
    };
    let opened = Project::open(tree, &before.project.config_span.path)
        .and_then(|project| Workspace::open_adjusted(project, Purpose::Matrix, adjust));
    let workspace = opened.map_err(|failure| draft.before_edits(failure))?;
    Ok((workspace, obstacles))
}

fn cannot_edit(span: &Span, names: &Names) -> Diagnostic {
    let message = format!("`{}` cannot be changed here", names.old);
    let help = format!(
        "write `{}` here yourself, and run this command again to change the rest",
        names.new_bare()
    );
    Diagnostic::error(Code::NotRenamed, message, help).at(span)
}

/// A text that cites the id has a new fingerprint, though it says what it did.
fn changed_fingerprints<'a>(
    before: &'a Workspace,
    after: &'a Catalogue,
    names: &'a Names,
) -> FxHashMap<Fingerprint, Fingerprint> {
    let key = |row: &'a Requirement| (names.of(&row.id), row.revs);
    let old_rows = before.matrix.requirements.iter();
    let old_rows: FxHashMap<_, _> = old_rows.map(|row| (key(row), row)).collect();
    let pair = |new: &'a Requirement| {
        let old = old_rows.get(&key(new)).filter(|old| old.text != new.text)?;
        Some((Fingerprint::of(old), Fingerprint::of(new)))
    };
    after.requirements.iter().filter_map(pair).collect()
}
