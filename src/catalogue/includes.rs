//! Includes are not followed, so an included file with requirements has to be in the catalogue itself.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Reader;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::paths;
use crate::model::Level;

#[derive(Clone)]
pub struct Include {
    /// The path as it is written.
    pub target: String,
    pub span: Span,
}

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
        let mut candidates = include.candidates(project);
        let is_settled =
            |path: &Arc<str>| files.binary_search(path).is_ok() || project.excluded.is_match(path);
        if candidates.iter().any(is_settled) {
            continue;
        }
        candidates.retain(|path| project.tree.exists(path));
        if candidates.is_empty() {
            warnings.push(include.not_found());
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
            warnings.extend(has_requirements.then(|| include.not_read(&path)));
        }
    }
    warnings
}

impl Include {
    /// The files that it may mean. Only the tool that builds the document knows where `/a.rst`,
    /// `{parts}/a.adoc` and `partial$a.adoc` start, so those are found by their ends.
    fn candidates(&self, project: &Project) -> Vec<Arc<str>> {
        let target = &self.target;
        let after_variable = target.rsplit_once(['}', '$']).map(|(_, end)| end);
        let Some(end) = after_variable.or(target.strip_prefix('/')) else {
            return vec![paths::join(paths::folder(&self.span.path), target).into()];
        };
        let end = end.trim_start_matches('/');
        let has_end = |path: &&Arc<str>| {
            path.strip_suffix(end)
                .is_some_and(|start| start.is_empty() || start.ends_with('/'))
        };
        project
            .tree
            .files()
            .iter()
            .filter(has_end)
            .cloned()
            .collect()
    }

    fn not_read(&self, path: &str) -> Diagnostic {
        let message = format!("`{path}` is included here, but its requirements are not read");
        let help =
            "includes are not followed: add the file to `catalogue`, or name it under `exclude`";
        Diagnostic::warning(Code::UnreadRequirement, message, help).at(&self.span)
    }

    fn not_found(&self) -> Diagnostic {
        let message = format!(
            "`{}` is included here and cannot be found, so any requirements in it are not read",
            self.target
        );
        let help = "correct the path; if a build makes the file, name it under `exclude`";
        Diagnostic::warning(Code::UnreadRequirement, message, help).at(&self.span)
    }
}
