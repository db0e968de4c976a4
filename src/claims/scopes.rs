//! `[[scope]]`: what annotations mean, by path, when they do not say.

use crate::config::{Project, Scope};
use crate::diagnostic::{Diagnostic, OrReport, Result, Spanned};
use crate::files::{Globs, paths};
use crate::model::{Axes, Axis, AxisSet, List, Target};

#[derive(Default)]
pub struct Scopes(Vec<(Globs, Target)>);

impl Scopes {
    pub fn new(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let resolve = |scope: &Scope| -> Result<(Globs, Target)> {
            for glob in scope.paths.iter() {
                if project.tree.find(glob)?.is_empty() {
                    return project.unmatched(glob).fail();
                }
            }
            let (rev, role) = (
                scope.rev.as_ref().map(List::joined),
                scope.role.as_ref().map(List::joined),
            );
            let target = target(Vec::new(), rev.as_deref(), role.as_deref(), &project.axes)?;
            Ok((
                Globs::new(scope.paths.strs())?,
                Target {
                    id_prefix: scope
                        .id_prefix
                        .as_ref()
                        .map(|prefix| prefix.as_str().into()),
                    ..target
                },
            ))
        };
        let resolved = project
            .config
            .scope
            .iter()
            .map(|scope| resolve(scope).map_err(|failure| failure.at(&project.config_span)));
        Self(
            resolved
                .filter_map(|scope| scope.or_report(diagnostics))
                .collect(),
        )
    }

    /// Fills in what `target` leaves unsaid, for a test in the file at `path`.
    pub fn complete(&self, mut target: Target, path: &str) -> Target {
        for (_, defaults) in self
            .0
            .iter()
            .rev()
            .filter(|(globs, _)| globs.is_match(path))
        {
            target.revs = target.revs.or(defaults.revs);
            target.roles = target.roles.or(defaults.roles);
            let prefix = || {
                defaults
                    .id_prefix
                    .as_ref()
                    .map(|prefix| paths::id_prefix(prefix, path).into())
            };
            target.id_prefix = target.id_prefix.or_else(prefix);
        }
        target
    }
}

pub fn target(
    ids: Vec<Spanned<String>>,
    rev: Option<&str>,
    role: Option<&str>,
    axes: &Axes,
) -> Result<Target> {
    let parse = |axis: &Axis, text: Option<&str>| -> Result<Option<AxisSet>> {
        text.map(|text| axis.parse(text)).transpose()
    };
    Ok(Target {
        ids,
        id_prefix: None,
        revs: parse(&axes.revs, rev)?,
        roles: parse(&axes.roles, role)?,
    })
}
