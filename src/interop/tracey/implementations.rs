//! tracey judges each implementation of a specification by its own references. Here each is a role.

use globset::{Glob, GlobSet, GlobSetBuilder};

use super::config::{self, Config, Impl, Spec};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::files::paths;
use crate::model::{Axis, AxisSet, Claim, Requirement};

/// The files of one implementation.
pub struct Files {
    included: GlobSet,
    excluded: GlobSet,
}

impl Files {
    pub fn of(implementation: &Impl) -> Self {
        Self {
            included: glob_set(implementation.sources()),
            excluded: glob_set(implementation.exclude.iter().copied()),
        }
    }

    pub fn contains(&self, path: &str) -> bool {
        self.included.is_match(path) && !self.excluded.is_match(path)
    }
}

/// In tracey a `*` also matches `/`, which is globset's default. A malformed glob matches nothing.
fn glob_set<'a>(globs: impl Iterator<Item = &'a str>) -> GlobSet {
    let mut builder = GlobSetBuilder::new();
    for glob in globs.filter_map(|glob| Glob::new(&paths::normalize(glob)).ok()) {
        builder.add(glob);
    }
    builder.build().unwrap_or_default()
}

/// The project's roles, by the files of the implementations that they are named after.
pub struct Implementations {
    by_sources: Vec<(Files, AxisSet)>,
    by_specification: Vec<(GlobSet, AxisSet)>,
}

impl Implementations {
    /// `None` if there are none to keep apart, or if the project does not name them as its roles.
    pub fn read(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let has_config = project.tree.exists(config::PATH);
        let source = has_config
            .then(|| project.tree.read_lossy(config::PATH))?
            .ok()?;
        let config = Config::parse(&source.text);
        let (names, roles) = (config.rival_names(), &project.axes.roles);
        if names.is_empty() {
            return None;
        }
        if names.iter().any(|name| roles.position(name).is_none()) {
            // A project may keep them apart under names of its own.
            let has_own_roles =
                roles.len() > 1 && project.config.scope.iter().any(|it| it.role.is_some());
            diagnostics.extend((!has_own_roles).then(|| merged(&names)));
            return None;
        }
        let of_sources = |it: &Impl| (Files::of(it), roles_of([it], roles));
        let of_specification = |spec: &Spec| {
            (
                glob_set(spec.include.iter().copied()),
                roles_of(&spec.impls, roles),
            )
        };
        let implemented = config.specs.iter().filter(|spec| !spec.impls.is_empty());
        Some(Self {
            by_sources: config.impls().map(of_sources).collect(),
            by_specification: implemented.map(of_specification).collect(),
        })
    }

    /// Gives a reference the roles of the implementations that have its file, unless a `[[scope]]`
    /// has given it some. `None` if they have all excluded the file, so that tracey does not read it.
    pub fn assign(&self, mut claim: Claim) -> Option<Claim> {
        let path = &*claim.span.path;
        let mut roles = AxisSet::default();
        let mut is_included = false;
        for (files, role) in &self.by_sources {
            is_included |= files.included.is_match(path);
            if files.contains(path) {
                roles |= *role;
            }
        }
        if claim.target.roles.is_none() && is_included {
            if roles.is_empty() {
                return None;
            }
            claim.target.roles = Some(roles);
        }
        Some(claim)
    }

    /// A requirement does not apply to an implementation of only other specifications.
    pub fn narrow(&self, requirement: &mut Requirement) {
        let (mut own, mut others) = (AxisSet::default(), AxisSet::default());
        for (files, roles) in &self.by_specification {
            match files.is_match(&*requirement.span.path) {
                true => own |= *roles,
                false => others |= *roles,
            }
        }
        if !own.is_empty() {
            requirement.roles = requirement.roles.without(others.without(own));
        }
    }
}

fn roles_of<'a>(impls: impl IntoIterator<Item = &'a Impl<'a>>, roles: &Axis) -> AxisSet {
    let names = impls.into_iter().map(Impl::name);
    names.filter_map(|name| roles.position(name)).collect()
}

fn merged(names: &[&str]) -> Diagnostic {
    let message = format!(
        "the implementations {} are read as one, so a test of any counts for all",
        quoted_list(names.iter().copied())
    );
    let help = format!("keep them apart by naming them in reqmatrix.toml:\nroles = {names:?}");
    Diagnostic::warning(Code::MergedImplementations, message, help).in_file(config::PATH)
}
