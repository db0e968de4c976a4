//! The files that the config's globs name, with an account of those that are not there.

use std::sync::Arc;

use super::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, Severity, Spanned};
use crate::files::{Absent, Globs, Matches, paths};
use crate::model::List;

impl Project {
    /// The files that a list of globs in the config names, sorted. All of them must be there.
    pub fn files(
        &self,
        globs: Option<&List>,
        default: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<str>> {
        let mut files = Vec::new();
        for glob in globs
            .cloned()
            .unwrap_or_else(|| List::from_iter([default]))
            .iter()
        {
            let Some(matches) = self.find(glob, default).or_report(diagnostics) else {
                continue;
            };
            let matches = self
                .with_opaque_files(matches, glob)
                .or_report(diagnostics)
                .unwrap_or_default();
            if globs.is_none() && matches.is_empty() {
                diagnostics.extend(self.ignored_folder_warning(default));
            }
            let mut matches = self.without_excluded(matches, glob);
            diagnostics.extend(self.absence_errors(matches.absent));
            files.append(&mut matches.files);
        }
        files.sort();
        files.dedup();
        files
    }

    /// The files that `glob` names. Fails if any is absent, unless it is `excluded`.
    pub fn every_file(&self, glob: &str, excluded: &Globs) -> Result<Vec<Arc<str>>> {
        let mut matches = self.with_opaque_files(self.tree.find(glob)?, glob)?;
        matches
            .absent
            .retain(|absent| !excluded.is_match(&absent.path));
        if matches.absent.is_empty() {
            Ok(matches.files)
        } else {
            Err(Failure(self.absence_errors(matches.absent)))
        }
    }

    /// What one glob of the config names. Only the `default` may name nothing, and it never reaches
    /// what git ignores.
    pub fn find(&self, glob: &Spanned<String>, default: &str) -> Result<Matches> {
        if **glob == default {
            return self.tree.find_listed(glob);
        }
        let matches = self
            .tree
            .find(glob)
            .map_err(|failure| failure.at(&self.config_span.of(glob)))?;
        if matches.is_empty() && matches.opaque.is_empty() {
            self.unmatched(glob).fail()
        } else {
            Ok(matches)
        }
    }

    /// Adds the files of the nested repositories and linked, ignored folders that `glob` reaches.
    fn with_opaque_files(&self, mut matches: Matches, glob: &str) -> Result<Matches> {
        for path in &matches.opaque {
            matches.files.extend(self.tree.unlisted_files(path, glob)?);
        }
        matches.files.sort();
        matches.files.dedup();
        Ok(matches)
    }

    /// Applies `exclude`, unless `glob` points wholly inside it and so was written to reach in there.
    pub fn without_excluded(&self, mut matches: Matches, glob: &str) -> Matches {
        let mut paths = matches
            .files
            .iter()
            .chain(matches.absent.iter().map(|absent| &absent.path));
        if glob == "**" || !paths.all(|path| self.excluded.is_match(path)) {
            matches.files.retain(|path| !self.excluded.is_match(path));
            matches
                .absent
                .retain(|absent| !self.excluded.is_match(&absent.path));
        }
        matches
    }

    fn absence_errors(&self, absent: Vec<Absent>) -> Vec<Diagnostic> {
        self.tree.report_absent(
            absent
                .into_iter()
                .map(|absent| (absent, Severity::Error))
                .collect(),
        )
    }

    /// The default folders are read only as far as git lists them, and that must not go unnoticed.
    fn ignored_folder_warning(&self, default: &str) -> Option<Diagnostic> {
        let folder = Globs::literal_prefix(default);
        let unlisted = self.tree.unlisted_files(&folder, default).ok()?;
        unlisted
            .iter()
            .find(|path| !paths::file_name(path).starts_with('.'))?;
        let message = format!("git ignores the files in `{folder}`, so they are not read");
        let help = format!(
            "commit them, or read them all the same with `{folder} = \"{folder}\"` in the config"
        );
        Some(Diagnostic::warning(Code::Git, message, help))
    }

    /// Whether the matrix, as it was last generated, links to `path` or to a file below it.
    pub fn matrix_links_to(&self, path: &str) -> bool {
        let linked = self
            .linked_from_matrix
            .get_or_init(|| self.read_matrix_links());
        linked
            .binary_search_by(|link| link.as_str().cmp(path))
            .is_ok()
            || !paths::sorted_below(linked, path, |link| link).is_empty()
    }

    fn read_matrix_links(&self) -> Vec<String> {
        let pattern = self.outputs_pattern();
        let mut linked = Vec::new();
        for page in self
            .tree
            .files()
            .iter()
            .filter(|path| pattern.is_match(path))
        {
            let text = self.tree.read_output(page).unwrap_or_default();
            let targets = text
                .split("](")
                .skip(1)
                .filter_map(|rest| rest.split([')', ' ']).next());
            let targets = targets
                .map(|target| percent_encoding::percent_decode_str(target).decode_utf8_lossy());
            linked.extend(targets.map(|target| {
                self.tree
                    .shortest(&paths::join(paths::folder(page), &target))
            }));
        }
        linked.sort();
        linked.dedup();
        linked
    }
}
