//! Results that are not of the project as it is now. They are reported, and count for nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;

use super::fingerprint::Change;
use super::{Fingerprint, ResultFile, shown};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, count};
use crate::model::Date;

/// Takes out of `files` those that `run` kept for another tree, with an error for each such run.
/// A change counts unless `is_beyond_tests` says that no test could depend on that path.
pub fn drop_other_trees(
    files: &mut Vec<ResultFile>,
    project: &Project,
    is_beyond_tests: &dyn Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut trees: Vec<Arc<Fingerprint>> = Vec::new();
    for tree in files.iter().filter_map(|file| file.origin.tree.as_ref()) {
        if !trees.iter().any(|known| Arc::ptr_eq(known, tree)) {
            trees.push(tree.clone());
        }
    }
    if trees.is_empty() {
        return Vec::new();
    }
    let now = Fingerprint::of(project);
    let mut errors = Vec::new();
    for tree in trees {
        let mut changes = tree.changes(&now, &project.tree);
        changes.retain(|change| !is_beyond_tests(&change.path));
        if changes.is_empty() {
            continue;
        }
        let is_of_tree = |file: &mut ResultFile| {
            let own = file.origin.tree.as_ref();
            own.is_some_and(|own| Arc::ptr_eq(own, &tree))
        };
        let dropped: Vec<PathBuf> = files
            .extract_if(.., is_of_tree)
            .map(|file| file.path)
            .collect();
        errors.push(other_tree(common_folder(&dropped), &changes));
    }
    errors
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
    let help = "run the tests again, or report from the commit that they ran on; \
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
