//! `[[scope]]`: the revisions, roles and id prefix that the annotations in some files have by default.

use super::target::parse_list;
use crate::config::{Project, Scope};
use crate::diagnostic::{Diagnostic, OrReport, Result};
use crate::files::{Globs, paths};
use crate::model::{AxisSet, Target};

/// In the order of the config.
#[derive(Default)]
pub struct Scopes(Vec<Defaults>);

struct Defaults {
    paths: Globs,
    revs: Option<AxisSet>,
    last_named_rev: Option<u8>,
    roles: Option<AxisSet>,
    /// It may have placeholders, which are filled from the file's path.
    id_prefix: Option<String>,
}

impl Scopes {
    /// A scope that has an error is reported and left out.
    pub fn new(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut scopes = Vec::new();
        for scope in project.config.scope.iter() {
            let defaults =
                Defaults::new(scope, project).map_err(|failure| failure.at(&project.config_span));
            scopes.extend(defaults.or_report(diagnostics));
        }
        Self(scopes)
    }

    /// The position of the scope whose revisions hold in the file at `path`.
    pub fn giving_revs(&self, path: &str) -> Option<usize> {
        (self.0.iter()).rposition(|it| it.revs.is_some() && it.paths.is_match(path))
    }

    /// Fills in what `target` does not say, for a test in the file at `path`. The last scope that
    /// has a value gives it.
    pub fn complete(&self, mut target: Target, path: &str) -> Target {
        for defaults in self.0.iter().rev() {
            if !defaults.paths.is_match(path) {
                continue;
            }
            if target.revs.is_none() {
                target.revs = defaults.revs;
                target.last_named_rev = defaults.last_named_rev;
            }
            target.roles = target.roles.or(defaults.roles);
            if target.id_prefix.is_none()
                && let Some(prefix) = &defaults.id_prefix
            {
                target.id_prefix = Some(paths::id_prefix(prefix, path).into());
            }
        }
        target
    }
}

impl Defaults {
    fn new(scope: &Scope, project: &Project) -> Result<Self> {
        let config = &project.config_span;
        Ok(Self {
            revs: parse_list(&project.axes.revs, scope.rev.as_deref(), config)?,
            last_named_rev: (scope.rev.as_ref())
                .and_then(|rev| project.axes.revs.last_named(&rev.joined())),
            roles: parse_list(&project.axes.roles, scope.role.as_ref(), config)?,
            paths: project.matcher_of(&scope.paths)?,
            id_prefix: scope.id_prefix.as_deref().cloned(),
        })
    }
}
