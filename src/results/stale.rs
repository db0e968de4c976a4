//! Results that are not of the project as it is now. They are reported, and count for nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::fingerprint::Change;
use super::formats::Parsed;
use super::{Fingerprint, ResultFile, shown};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, count, quoted_list};
use crate::model::Date;

/// Empties those of `files` that `run` kept for another tree, with an error for each such run.
/// A change counts unless `is_beyond_tests` says that no test could depend on that path.
pub fn drop_other_trees(
    files: &mut [ResultFile],
    project: &Project,
    is_beyond_tests: &dyn Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut trees: Vec<Arc<Fingerprint>> = Vec::new();
    for tree in files.iter().filter_map(|file| file.origin.tree.as_ref()) {
        if !trees.iter().any(|known| Arc::ptr_eq(known, tree)) {
            trees.push(tree.clone());
        }
    }
    let mut errors = Vec::new();
    let parted = discard(files, |file| {
        file.origin.tree.is_none() && file.origin.was_started_by_run()
    });
    if !parted.is_empty() {
        errors.push(parted_from_run(common_folder(&parted)));
    }
    if trees.is_empty() {
        return errors;
    }
    let now = Fingerprint::of(project);
    for tree in trees {
        let mut changes = tree.changes(&now);
        changes.retain(|change| !is_beyond_tests(&change.path));
        if changes.is_empty() {
            continue;
        }
        let dropped = discard(files, |file| {
            let own = file.origin.tree.as_ref();
            own.is_some_and(|own| Arc::ptr_eq(own, &tree))
        });
        errors.push(other_tree(common_folder(&dropped), &changes));
    }
    errors
}

/// Gives the paths of the files that it empties. They stay in the list, to show that their shard is here.
fn discard(files: &mut [ResultFile], is_stale: impl Fn(&ResultFile) -> bool) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for file in files.iter_mut().filter(|file| is_stale(file)) {
        file.parsed = Parsed::default();
        file.scenario = None;
        paths.push(file.path.clone());
    }
    paths
}

fn parted_from_run(results: &Path) -> Diagnostic {
    let message = format!(
        "the results in `{}` do not count: they have been parted from the note of the tree that they ran on",
        shown(results)
    );
    let help = "keep the whole folder that `run --out` wrote";
    Diagnostic::error(Code::StaleResults, message, help)
}

/// A warning that files were edited, by a test or by anyone else, while the tests ran.
pub fn changed_during_run(tree: &Fingerprint) -> Option<Diagnostic> {
    let edited: Vec<&str> = tree.edited_during_run().collect();
    if edited.is_empty() {
        return None;
    }
    let message = format!("{} changed during the run", quoted_list(edited));
    let help = "run the tests again if that could matter to them; `report` refuses the results if it is code";
    Some(Diagnostic::warning(Code::StaleResults, message, help))
}

fn common_folder(files: &[PathBuf]) -> &Path {
    let mut folders = files.iter().take(1).flat_map(|first| first.ancestors());
    folders
        .find(|folder| files.iter().all(|file| file.starts_with(folder)))
        .unwrap_or(Path::new(""))
}

fn other_tree(results: &Path, changes: &[Change]) -> Diagnostic {
    const SHOWN: usize = 20;
    let mut lines: Vec<String> = changes
        .iter()
        .take(SHOWN)
        .map(|change| format!("{:<7} {}", change.kind.name(), change.path))
        .collect();
    if changes.len() > SHOWN {
        lines.push(format!("and {} more", changes.len() - SHOWN));
    }
    let message = format!(
        "the results in `{}` do not count: they are of a tree that differs in {}",
        shown(results),
        count(changes.len(), "file")
    );
    let help = "remove these results and run the tests again, or report from the commit that they ran on; \
                a file that a tool writes belongs in .gitignore";
    Diagnostic::error(Code::StaleResults, message, help).detail(lines.join("\n"))
}

/// The error for results of `date` in `result_file`, whose test file at `path` was `changed` later.
pub(super) fn older_than_test(
    result_file: &Path,
    date: Date,
    path: &str,
    changed: Timestamp,
) -> Diagnostic {
    let message = format!(
        "the results of `{path}` in `{}` do not count: they are of {date}, and it was changed at {}",
        shown(result_file),
        Date::Exact(changed)
    );
    let help = "run the tests again, and remove the results of earlier runs";
    Diagnostic::error(Code::StaleResults, message, help)
}

/// The error for results of `date` in `result_file`, where the code at `path` was `changed` later.
pub(super) fn older_than_code(
    result_file: &Path,
    date: Date,
    path: &str,
    changed: Timestamp,
) -> Diagnostic {
    let message = format!(
        "the results in `{}` do not count: they are of {date}, and `{path}` was changed at {}",
        shown(result_file),
        Date::Exact(changed)
    );
    let help = "run the tests again, or report from the commit that they ran on";
    Diagnostic::error(Code::StaleResults, message, help)
}
