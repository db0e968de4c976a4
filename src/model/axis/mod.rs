//! Revisions and roles: the two dimensions of the matrix.

mod notation;
mod set;

use std::collections::BTreeMap;

pub use notation::NotationError;
pub use set::AxisSet;

use super::List;
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned, limits};

/// The word for every value of an axis. No revision or role may have it as its name.
const ALL: &str = "all";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Revisions,
    Roles,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Revisions => "revision",
            Self::Roles => "role",
        }
    }
}

/// The project's revisions, or its roles. With no names it has one unnamed value.
#[derive(Clone, Debug)]
pub struct Axis {
    kind: Kind,
    names: Vec<String>,
    /// Names for several values at once. Only roles have them.
    groups: Vec<(String, AxisSet)>,
}

#[derive(Clone, Debug)]
pub struct Axes {
    pub revs: Axis,
    pub roles: Axis,
}

/// `[role-groups]` in the config: the name of each group, and its members.
type RoleGroups = BTreeMap<Spanned<String>, List>;

impl Axes {
    /// An error points at the name that causes it, in the file of `config_span`.
    pub fn from_config(
        revisions: &List,
        roles: &List,
        groups: &RoleGroups,
        config_span: &Span,
    ) -> Result<Self> {
        let mut roles = Axis::new(Kind::Roles, roles, config_span)?;
        roles.groups = roles.resolve_groups(groups, config_span)?;
        let revs = Axis::new(Kind::Revisions, revisions, config_span)?;
        Ok(Self { revs, roles })
    }

    /// Axes from names that are written in no file.
    #[cfg(test)]
    pub fn new(
        revisions: Vec<String>,
        roles: Vec<String>,
        groups: BTreeMap<String, Vec<String>>,
    ) -> Result<Self> {
        let groups = groups
            .into_iter()
            .map(|(name, members)| (name.into(), List::from_iter(members)));
        Self::from_config(
            &List::from_iter(revisions),
            &List::from_iter(roles),
            &groups.collect(),
            &Span::whole_file("reqmatrix.toml"),
        )
    }

    /// "2025-06-18..2026-07-28 as server", leaving out an unnamed axis.
    pub fn describe(&self, revs: AxisSet, roles: AxisSet) -> String {
        let mut words = self.revs.spell(revs);
        let roles = self.roles.spell(roles);
        if !roles.is_empty() {
            words += " as ";
            words += &roles;
        }
        words.trim().to_owned()
    }

    /// Like `describe`, for any pairs of a revision and a role. Roles that have the same revisions
    /// are described together.
    pub fn describe_cells(&self, cells: impl IntoIterator<Item = (usize, usize)>) -> String {
        let mut revs_by_role = BTreeMap::<usize, AxisSet>::new();
        for (rev, role) in cells {
            *revs_by_role.entry(role).or_default() |= AxisSet::only(rev);
        }
        let mut roles_by_revs = BTreeMap::<AxisSet, AxisSet>::new();
        for (role, revs) in revs_by_role {
            *roles_by_revs.entry(revs).or_default() |= AxisSet::only(role);
        }
        roles_by_revs
            .into_iter()
            .map(|(revs, roles)| self.describe(revs, roles))
            .collect::<Vec<_>>()
            .join("; ")
    }
}

impl Axis {
    fn new(kind: Kind, names: &List, config_span: &Span) -> Result<Self> {
        let noun = kind.noun();
        if names.len() > limits::AXIS_VALUES {
            let what = format!("the number of {noun}s");
            return limits::exceeded(what, limits::AXIS_VALUES, "drop some")
                .at(config_span)
                .fail();
        }
        let mut axis = Self {
            kind,
            names: Vec::new(),
            groups: Vec::new(),
        };
        for name in names.iter() {
            if let Some(fault) = axis.fault_of_new_name(name) {
                let message = format!("the {noun} `{name}` {fault}");
                return Diagnostic::error(Code::InvalidValue, message, "give each its own name")
                    .at(&config_span.of(name))
                    .fail();
            }
            axis.names.push(name.value.clone());
        }
        Ok(axis)
    }

    fn fault_of_new_name(&self, name: &str) -> Option<&'static str> {
        if name.trim().is_empty() {
            Some("is empty")
        } else if name.eq_ignore_ascii_case(ALL) {
            Some("is reserved")
        } else if self.position(name).is_some() {
            Some("is listed twice")
        } else {
            None
        }
    }

    fn resolve_groups(
        &self,
        groups: &RoleGroups,
        config_span: &Span,
    ) -> Result<Vec<(String, AxisSet)>> {
        let mut resolved = Vec::new();
        for (group, members) in groups {
            if self.position(group).is_some() {
                let message = format!("`{group}` is both a role and a role group");
                return Diagnostic::error(Code::InvalidValue, message, "remove one of the two")
                    .at(&config_span.of(group))
                    .fail();
            }
            let mut roles = AxisSet::default();
            for member in members.iter() {
                // An empty group declares a role that the project does not play.
                if groups.get(member).is_some_and(|group| group.is_empty()) {
                    continue;
                }
                let index = self
                    .index(member)
                    .map_err(|failure| failure.at(&config_span.of(member)))?;
                roles |= AxisSet::only(index);
            }
            resolved.push((group.value.clone(), roles));
        }
        Ok(resolved)
    }

    pub fn len(&self) -> usize {
        self.names.len().max(1)
    }

    pub fn is_named(&self) -> bool {
        !self.names.is_empty()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Every word that stands for some values: the names, then the groups.
    pub fn vocabulary(&self) -> impl Iterator<Item = &str> {
        self.names
            .iter()
            .chain(self.groups.iter().map(|(name, _)| name))
            .map(String::as_str)
    }

    pub fn name(&self, index: usize) -> Option<&str> {
        self.names.get(index).map(String::as_str)
    }

    pub fn all(&self) -> AxisSet {
        AxisSet::below(self.len())
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.names
            .iter()
            .position(|known| known.eq_ignore_ascii_case(name))
    }

    /// Like `position`, where an unknown name is an error. The error has no span.
    pub fn index(&self, name: &str) -> Result<usize> {
        self.position(name)
            .ok_or_else(|| self.unknown_name(name).into())
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::{Axes, List, RoleGroups, Span};

    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Config {
        revisions: List,
        roles: List,
        groups: RoleGroups,
    }

    /// The message of the config's error, and the config from where the error points.
    fn error_in(text: &str) -> (String, &str) {
        let config: Config = toml::from_str(text).unwrap();
        let file = Span::whole_file("reqmatrix.toml");
        let axes = Axes::from_config(&config.revisions, &config.roles, &config.groups, &file);
        let error = axes.unwrap_err().0.remove(0);
        (error.message, &text[error.span.unwrap().range().start..])
    }

    #[test]
    fn an_error_points_at_the_name_that_causes_it() {
        for (config, message, rest) in [
            (
                "revisions = ['a', 'b', 'a']",
                "the revision `a` is listed twice",
                "'a']",
            ),
            (
                "roles = ['a', 'All']",
                "the role `All` is reserved",
                "'All']",
            ),
            ("roles = ['a', '']", "the role `` is empty", "'']"),
            (
                "roles = 'a'\n[groups]\na = []",
                "`a` is both a role and a role group",
                "a = []",
            ),
            (
                "roles = 'a'\n[groups]\ng = ['a', 'b']",
                "unknown role `b`",
                "'b']",
            ),
        ] {
            assert_eq!(error_in(config), (message.to_owned(), rest));
        }
    }
}
