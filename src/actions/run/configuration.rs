//! The ways in which tests can be run: the config's `[[runner]]` entries, then the built-in defaults.

use crate::config::RunnerEntry;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, did_you_mean};
use crate::files::{Globs, paths};
use crate::frameworks;
use crate::frameworks::runner::Runner;
use crate::matrix::Filter;
use crate::model::{Cell, Owner, Selection};
use crate::workspace::Workspace;

pub struct Configuration<'a> {
    pub entry: &'a RunnerEntry,
    /// `None` for a command of the user's own.
    pub built_in: Option<&'static dyn Runner>,
    pub is_in_config: bool,
    paths: Option<Globs>,
    cells: Filter,
}

impl<'a> Configuration<'a> {
    pub fn all(workspace: &'a Workspace, defaults: &'a [RunnerEntry]) -> Result<Vec<Self>> {
        let entries = workspace.project.config.runner.iter();
        let configured = entries.map(|entry| {
            Ok(Self {
                is_in_config: true,
                ..Self::new(entry, workspace)?
            })
        });
        configured
            .chain(defaults.iter().map(|entry| Self::new(entry, workspace)))
            .collect()
    }

    fn new(entry: &'a RunnerEntry, workspace: &Workspace) -> Result<Self> {
        let (project, config_span) = (&workspace.project, &workspace.project.config_span);
        let built_in = frameworks::built_in_runner(entry);
        if built_in.is_none() && entry.command.is_none() && entry.results.is_none() {
            let help = format!(
                "give it a `command`, or {}",
                did_you_mean(&entry.name, frameworks::runners().map(Runner::name))
            );
            let message = format!("`{}` is not a built-in runner", entry.name);
            return Diagnostic::error(Code::InvalidValue, message, help)
                .at(&config_span.of(&entry.name))
                .fail();
        }
        let mut unmatched = Vec::new();
        for glob in entry.paths.iter().flat_map(|paths| paths.iter()) {
            if project
                .tree
                .find(glob)
                .map_err(|failure| failure.at(&config_span.of(glob)))?
                .is_empty()
            {
                unmatched.push(project.unmatched(glob));
            }
        }
        if !unmatched.is_empty() {
            return Err(Failure(unmatched));
        }
        let selection = Selection {
            id: entry.id.clone(),
            rev: entry.rev.clone(),
            role: entry.role.clone(),
            ..Selection::default()
        };
        Ok(Self {
            entry,
            built_in,
            is_in_config: false,
            paths: entry
                .paths
                .as_ref()
                .map(|paths| Globs::new(paths.strs()))
                .transpose()?,
            cells: Filter::from_config(&selection, &workspace.matrix, config_span)?,
        })
    }

    /// Whether the entry's `id`, `rev` and `role` take in the cell.
    pub fn admits(&self, workspace: &Workspace, cell: &Cell) -> bool {
        self.cells.admits(&workspace.matrix, cell)
    }

    /// The folder from which it would run the tests of `owner`, if it can run them.
    pub fn home(&self, owner: &Owner, workspace: &Workspace) -> Option<String> {
        let cwd = self.entry.cwd.as_deref().map(paths::normalize);
        let is_listed = |path: &str| self.paths.as_ref().map(|paths| paths.is_match(path));
        match (self.built_in, owner) {
            (None, _) if self.entry.command.is_none() => None,
            (None, Owner::Suite(name)) if **name == *self.entry.name => {
                Some(cwd.unwrap_or_default())
            }
            (None, Owner::File(path)) if is_listed(path) == Some(true) => {
                Some(cwd.unwrap_or_default())
            }
            (Some(runner), Owner::File(path)) if frameworks::is_runner_for(runner, path) => {
                let files = &workspace.test_files;
                let fits = is_listed(path)
                    .or_else(|| runner.suits(path, files))
                    .unwrap_or(self.is_in_config);
                if fits {
                    cwd.or_else(|| runner.home(path, files))
                } else {
                    None
                }
            }
            _ => None,
        }
    }
}
