//! An include brings in no requirements, so a file that has some has to be in the catalogue itself.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Reader;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::include::{Include, candidates};
use crate::model::Level;

/// A warning for each included file that may have requirements and is not among the sorted `files`.
pub fn unread(
    includes: Vec<Include>,
    files: &[Arc<str>],
    reader: &Reader,
    project: &Project,
) -> Vec<Diagnostic> {
    let (mut waiting, mut seen) = (VecDeque::from(includes), FxHashSet::default());
    let mut warnings = Vec::new();
    while let Some(include) = waiting.pop_front() {
        let mut candidates = candidates(&project.tree, &include.span.path, &include.target);
        let is_settled =
            |path: &Arc<str>| files.binary_search(path).is_ok() || project.excluded.is_match(path);
        if candidates.iter().any(is_settled) {
            continue;
        }
        candidates.retain(|path| project.tree.exists(path));
        if candidates.is_empty() {
            warnings.push(not_found(&include));
        }
        candidates.retain(|path| seen.insert(path.clone()));
        for path in candidates {
            let has_requirements = if reader.is_readable(&path) {
                let mut content = reader.read_file(&path);
                waiting.extend(content.includes.drain(..));
                !content.is_empty()
            } else {
                let source = project.tree.read_lossy(&path);
                source.is_ok_and(|source| Level::has_keyword(&source.text))
            };
            warnings.extend(has_requirements.then(|| not_read(&include, &path)));
        }
    }
    warnings
}

fn not_read(include: &Include, path: &str) -> Diagnostic {
    let message = format!("`{path}` is included here, but its requirements are not read");
    let help = "includes are not followed: add the file to `catalogue`, or name it under `exclude`";
    Diagnostic::warning(Code::UnreadRequirement, message, help).at(&include.span)
}

fn not_found(include: &Include) -> Diagnostic {
    let message = format!(
        "`{}` is included here and cannot be found, so any requirements in it are not read",
        include.target
    );
    let help = "correct the path; if a build makes the file, name it under `exclude`";
    Diagnostic::warning(Code::UnreadRequirement, message, help).at(&include.span)
}
