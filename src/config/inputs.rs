//! The files that the config's globs name, and errors for those that are missing.

use std::sync::Arc;

use super::{DEFAULT_SOURCES, Project};
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, Severity, Spanned};
use crate::files::{Absent, Globs, Matches, paths};
use crate::model::List;

impl Project {
    /// The files that a list of globs in the config names, sorted. `default` is the glob to use if
    /// the config has no list. A file that git lists but that is not on disk is an error. One that
    /// the `default` leaves out because git ignores it gets a warning, if it `is_input`.
    pub fn files(
        &self,
        globs: Option<&List>,
        default: &str,
        is_input: impl Fn(&str) -> bool,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<str>> {
        let default_globs = List::from_iter([default]);
        let mut files = Vec::new();
        for glob in globs.unwrap_or(&default_globs).iter() {
            let Some(matches) = self.find(glob, default).or_report(diagnostics) else {
                continue;
            };
            let matches = self
                .with_opaque_files(matches, glob)
                .or_report(diagnostics)
                .unwrap_or_default();
            let matches = self.without_excluded(matches, glob);
            diagnostics.extend(self.absence_errors(matches.absent));
            files.extend(matches.files);
        }
        files.sort();
        files.dedup();
        if globs.is_none_or(|globs| globs.strs().any(|glob| glob == default)) {
            diagnostics.extend(self.ignored_files_warning(default, &files, is_input));
        }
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

    /// What one glob of the config names. A glob that names nothing is an error, except for the
    /// `default`, which also leaves out the files that git ignores.
    pub fn find(&self, glob: &Spanned<String>, default: &str) -> Result<Matches> {
        if glob.as_str() == default {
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

    /// The error for a glob of the config that names no file.
    pub fn unmatched(&self, glob: &Spanned<String>) -> Diagnostic {
        let message = format!("`{glob}` matches no file");
        let help = "paths are relative to the config, and only `**` crosses folders; fix the glob or remove it";
        Diagnostic::error(Code::UnmatchedGlob, message, help).at(&self.config_span.of(glob))
    }

    /// Applies `exclude` to the matches of `glob`. If that would drop them all, the glob was
    /// written to reach into an excluded folder, and they are kept.
    pub fn without_excluded(&self, mut matches: Matches, glob: &str) -> Matches {
        let is_excluded = |path: &str| self.excluded.is_match(path);
        let reaches_into_excluded = glob != DEFAULT_SOURCES
            && matches.files.iter().all(|path| is_excluded(path))
            && matches
                .absent
                .iter()
                .all(|absent| is_excluded(&absent.path));
        if !reaches_into_excluded {
            matches.files.retain(|path| !is_excluded(path));
            matches.absent.retain(|absent| !is_excluded(&absent.path));
        }
        matches
    }

    /// Adds the files in folders that `glob` reaches and whose contents git does not list: nested
    /// repositories, and links to ignored folders.
    fn with_opaque_files(&self, mut matches: Matches, glob: &str) -> Result<Matches> {
        for folder in &matches.opaque {
            matches
                .files
                .extend(self.tree.unlisted_files(folder, glob)?);
        }
        matches.files.sort();
        matches.files.dedup();
        Ok(matches)
    }

    fn absence_errors(&self, absent: Vec<Absent>) -> Vec<Diagnostic> {
        let as_errors = absent.into_iter().map(|absent| (absent, Severity::Error));
        self.tree.report_absent(as_errors.collect())
    }

    /// Warns if a default folder, such as `catalogue`, has inputs besides the sorted `files`, which
    /// means that git ignores them.
    fn ignored_files_warning(
        &self,
        default: &str,
        files: &[Arc<str>],
        is_input: impl Fn(&str) -> bool,
    ) -> Option<Diagnostic> {
        let folder = Globs::literal_prefix(default);
        let mut ignored = self.tree.unlisted_files(&folder, default).ok()?;
        ignored.retain(|path| {
            let is_hidden = path.split('/').any(|name| name.starts_with('.'));
            files.binary_search(path).is_err()
                && !is_hidden
                && !self.excluded.is_match(path)
                && is_input(path)
        });
        let first = ignored.first()?;
        if paths::sorted_below(files, &folder, |path| path).is_empty() {
            let message = format!("git ignores the files in `{folder}`, so they are not read");
            let help = format!(
                "commit them, or read them all the same with `{folder} = \"{folder}\"` in the config"
            );
            return Some(Diagnostic::warning(Code::Git, message, help));
        }
        let mut message = format!("git ignores `{first}`, so it is not read");
        if ignored.len() > 1 {
            message += &format!("; nor are {} more in `{folder}`", ignored.len() - 1);
        }
        let help = format!(
            "add it with `git add --force`; or, in the config, list it under `{folder}` beside \"{default}\" \
             to read it, or under `exclude` to do without"
        );
        Some(Diagnostic::warning(Code::Git, message, help))
    }
}
