//! The files that the config's globs name, with an account of those that are not there.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Project;
use crate::diagnostic::{Diagnostic, Failure, OrReport, Result};
use crate::files::{Absence, Absent, Globs, Matches, paths};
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
        for glob in globs.map_or(vec![default], |globs| globs.strs().collect()) {
            let Some(matches) = self.find(glob, default).or_report(diagnostics) else {
                continue;
            };
            let matches = self
                .with_opaque_files(matches, glob)
                .or_report(diagnostics)
                .unwrap_or_default();
            let mut matches = self.without_excluded(matches, glob);
            diagnostics.extend(
                self.absence_errors(&matches.absent)
                    .into_iter()
                    .map(|error| self.tree.note_absent(error)),
            );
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
        let errors = self.absence_errors(&matches.absent);
        if errors.is_empty() {
            return Ok(matches.files);
        }
        Err(Failure(
            errors
                .into_iter()
                .map(|error| self.tree.note_absent(error))
                .collect(),
        ))
    }

    /// What one glob of the config names. Only the `default` may name nothing, and it never reaches
    /// what git ignores.
    pub fn find(&self, glob: &str, default: &str) -> Result<Matches> {
        if glob == default {
            return self.tree.find_listed(glob);
        }
        let matches = self
            .tree
            .find(glob)
            .map_err(|failure| failure.at(&self.config_span))?;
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

    /// One error for each reason, which names the paths that are absent for it.
    pub fn absence_errors<'a>(
        &self,
        absent: impl IntoIterator<Item = &'a Absent>,
    ) -> Vec<Diagnostic> {
        let mut by_reason = BTreeMap::<&Absence, Vec<&str>>::new();
        for Absent { path, reason } in absent {
            by_reason.entry(reason).or_default().push(path);
        }
        by_reason
            .into_iter()
            .map(|(reason, paths)| reason.diagnostic(paths))
            .collect()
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
