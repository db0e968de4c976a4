//! Revisions and roles: the two dimensions of the matrix, and the notation for sets of them.

use std::collections::BTreeMap;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::diagnostic::{Code, Diagnostic, Result, closest, did_you_mean, limits};

/// Some of an axis's values, by position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AxisSet(u128);

impl AxisSet {
    pub fn only(index: usize) -> Self {
        Self(1 << index)
    }

    fn below(end: usize) -> Self {
        Self(
            1u128
                .checked_shl(end as u32)
                .map_or(u128::MAX, |bit| bit - 1),
        )
    }

    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many members come before `index`.
    pub fn rank(self, index: usize) -> usize {
        (self & Self::below(index)).len()
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let index = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
            rest &= rest - 1;
            Some(index)
        })
    }
}

impl BitAnd for AxisSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for AxisSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for AxisSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for AxisSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for AxisSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices
            .into_iter()
            .fold(Self::default(), |set, index| set | Self::only(index))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Revisions,
    Roles,
}

/// The project's revisions, or its roles. With no names it has one unnamed value.
#[derive(Clone, Debug)]
pub struct Axis {
    kind: Kind,
    names: Vec<String>,
    groups: Vec<(String, AxisSet)>,
}

#[derive(Clone, Debug)]
pub struct Axes {
    pub revs: Axis,
    pub roles: Axis,
}

impl Axes {
    pub fn new(
        revisions: Vec<String>,
        roles: Vec<String>,
        groups: BTreeMap<String, Vec<String>>,
    ) -> Result<Self> {
        let mut roles = Axis::new(Kind::Roles, roles)?;
        let mut resolved = Vec::new();
        for (group, members) in &groups {
            if roles.position(group).is_some() {
                let message = format!("`{group}` is both a role and a role group");
                return Diagnostic::error(Code::InvalidValue, message, "remove one of the two")
                    .focus(group)
                    .fail();
            }
            let played = members
                .iter()
                .filter(|member| !groups.get(*member).is_some_and(Vec::is_empty));
            resolved.push((
                group.clone(),
                played
                    .map(|member| roles.index(member))
                    .collect::<Result<AxisSet>>()?,
            ));
        }
        roles.groups = resolved;
        Ok(Self {
            revs: Axis::new(Kind::Revisions, revisions)?,
            roles,
        })
    }

    /// "2025-06-18..2026-07-28 as server", leaving out an unnamed axis.
    pub fn describe(&self, revs: AxisSet, roles: AxisSet) -> String {
        let roles = self.roles.spell(roles);
        let roles = if roles.is_empty() {
            roles
        } else {
            format!("as {roles}")
        };
        format!("{} {roles}", self.revs.spell(revs))
            .trim()
            .to_owned()
    }

    /// Like `describe` for any cells, with roles that share their revisions said once.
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
    fn new(kind: Kind, names: Vec<String>) -> Result<Self> {
        let axis = Self {
            kind,
            names,
            groups: Vec::new(),
        };
        let noun = axis.noun();
        if axis.names.len() > limits::AXIS_VALUES {
            return limits::exceeded(
                format!("the number of {noun}s"),
                limits::AXIS_VALUES,
                "drop some",
            )
            .fail();
        }
        for (index, name) in axis.names.iter().enumerate() {
            if name.trim().is_empty()
                || name.eq_ignore_ascii_case("all")
                || axis.position(name) != Some(index)
            {
                let message = format!("the {noun} `{name}` is empty, reserved or listed twice");
                return Diagnostic::error(Code::InvalidValue, message, "give each its own name")
                    .focus(name)
                    .fail();
            }
        }
        Ok(axis)
    }

    fn noun(&self) -> &'static str {
        if self.kind == Kind::Revisions {
            "revision"
        } else {
            "role"
        }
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

    pub fn index(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| self.unknown(name).into())
    }

    /// Reads `a`, `a,b`, `a..b`, `a..`, `..b`, `all`, and for roles `both` and the groups.
    pub fn parse(&self, text: &str) -> Result<AxisSet> {
        // Names are any strings, so the whole text is tried before it is taken apart.
        if let Some(set) = self.lookup(text.trim()) {
            return Ok(set);
        }
        let bare = without_remarks(text).replace(" and ", ",");
        let mut parts = bare
            .split([',', ';'])
            .map(str::trim)
            .filter(|part| !part.is_empty())
            .peekable();
        if parts.peek().is_none() {
            return self.unknown(text).fail();
        }
        parts.try_fold(AxisSet::default(), |set, part| {
            Ok(set | self.parse_part(part)?)
        })
    }

    fn parse_part(&self, part: &str) -> Result<AxisSet> {
        if let Some(set) = self.lookup(part) {
            return Ok(set);
        }
        if self.kind == Kind::Roles {
            let mut roles = part.split(['/', '+', '&']).map(str::trim);
            return roles.try_fold(AxisSet::default(), |set, role| {
                Ok(set | self.lookup(role).ok_or_else(|| self.unknown(role))?)
            });
        }
        let Some((first, last)) = part.split_once("..") else {
            return self.unknown(part).fail();
        };
        let end = |name: &str, open: usize| {
            if name.is_empty() {
                Ok(open)
            } else {
                self.index(name)
            }
        };
        let (from, to) = (end(first.trim(), 0)?, end(last.trim(), self.len() - 1)?);
        if from > to {
            let help = format!(
                "write the older revision first: `{}..{}`",
                last.trim(),
                first.trim()
            );
            let message = format!("the range `{part}` runs backwards");
            return Diagnostic::error(Code::UnknownRevision, message, help)
                .focus(part)
                .fail();
        }
        Ok((from..=to).collect())
    }

    fn lookup(&self, word: &str) -> Option<AxisSet> {
        let group = || {
            self.groups
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(word))
                .map(|(_, set)| *set)
        };
        let everything = word.eq_ignore_ascii_case("all")
            || self.kind == Kind::Roles && word.eq_ignore_ascii_case("both");
        self.position(word)
            .map(AxisSet::only)
            .or_else(group)
            .or(everything.then(|| self.all()))
    }

    fn unknown(&self, word: &str) -> Diagnostic {
        let noun = self.noun();
        let mut help = did_you_mean(word, self.vocabulary());
        if !self.is_named() {
            help =
                format!("list the project's {noun}s in reqmatrix.toml: `{noun}s = [\"{word}\"]`");
        } else if self.kind == Kind::Roles && closest(word, self.vocabulary()).is_none() {
            help += &format!(
                "; for a role that the project does not play, add `\"{word}\" = []` under [role-groups]"
            );
        }
        let code = if self.kind == Kind::Revisions {
            Code::UnknownRevision
        } else {
            Code::UnknownRole
        };
        Diagnostic::error(code, format!("unknown {noun} `{word}`"), help).focus(word)
    }

    /// The shortest text that `parse` reads as `set`, and that would not take in a value added later.
    pub fn spell(&self, set: AxisSet) -> String {
        let mut runs: Vec<(usize, usize)> = Vec::new();
        for index in set.iter().filter(|&index| index < self.names.len()) {
            match runs.last_mut() {
                Some((_, last)) if self.kind == Kind::Revisions && *last + 1 == index => {
                    *last = index
                }
                _ => runs.push((index, index)),
            }
        }
        let spell_run = |&(first, last): &(usize, usize)| match first == last {
            true => self.names[first].clone(),
            false => format!("{}..{}", self.names[first], self.names[last]),
        };
        runs.iter().map(spell_run).collect::<Vec<_>>().join(",")
    }
}

fn without_remarks(text: &str) -> String {
    let mut depth = 0usize;
    let outside = |c: &char| {
        let was_outside = depth == 0;
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        was_outside && depth == 0 && *c != '`'
    };
    text.chars().filter(outside).collect()
}
