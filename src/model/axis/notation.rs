//! Reads and writes the notation for a set of revisions or roles: `a`, `a,b`, `a..b`, `all`.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use super::{ALL, Axis, AxisSet, Kind};
use crate::diagnostic::{Code, Diagnostic, Result, closest, did_you_mean};

/// Why a text names no set of an axis's values.
#[derive(Clone, Debug, PartialEq)]
pub enum NotationError {
    UnknownName(String),
    BackwardRange {
        first: String,
        last: String,
    },
    /// A remark names this value or group, and the rest of the text leaves it out.
    NameInRemark(String),
}

impl Axis {
    /// Reads `a`, `a,b`, `a..b`, `a..`, `..b`, `all`, and for roles `both` and the groups. The error
    /// has no span.
    pub fn parse(&self, text: &str) -> Result<AxisSet> {
        self.try_parse(text)
            .map_err(|error| self.explain(&error).into())
    }

    /// Like `parse`, for a caller that needs the error as data.
    pub fn try_parse(&self, text: &str) -> Result<AxisSet, NotationError> {
        // A name may hold a comma or brackets, so the whole text is tried before it is split.
        if let Some(set) = self.lookup(text.trim()) {
            return Ok(set);
        }
        let (list, remarks) = split_remarks(text);
        let list = list.replace(" and ", ",");
        let mut items = list
            .split([',', ';'])
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .peekable();
        if items.peek().is_none() {
            return Err(NotationError::UnknownName(text.to_owned()));
        }
        let mut set = AxisSet::default();
        for item in items {
            set |= self.parse_item(item)?;
        }
        match self.left_out_name(&remarks, set) {
            Some(name) => Err(NotationError::NameInRemark(name.to_owned())),
            None => Ok(set),
        }
    }

    /// A name in `remarks` that `set` lacks. Nothing tells "server (and client)" from "server (not
    /// client)" for sure, and a wrong guess would hide a cell.
    fn left_out_name(&self, remarks: &str, set: AxisSet) -> Option<&str> {
        if remarks.is_empty() {
            return None;
        }
        let mut rest = comparable_words(remarks);
        let mut names = Vec::from_iter(self.vocabulary());
        // "Auth server" does not name the server too.
        names.sort_by_key(|name| Reverse(name.len()));
        let mut left_out = None;
        for name in names {
            let words = comparable_words(name);
            if rest.contains(&words) {
                rest = rest.replace(&words, "  ");
                let is_lacking = self.lookup(name).is_some_and(|it| !(it - set).is_empty());
                left_out = left_out.or(is_lacking.then_some(name));
            }
        }
        // A remark on revisions often tells their history, as "removed in v2" does.
        let only_lists = rest
            .split_whitespace()
            .all(|word| matches!(word, "and" | "or" | "also" | "too"));
        left_out.filter(|_| self.kind == Kind::Roles || only_lists)
    }

    /// The position of the last value that `text` spells out, as `v2..` does `v2`, and `all` none.
    pub fn last_named(&self, text: &str) -> Option<u8> {
        let list = split_remarks(text).0.replace(" and ", ",");
        let names = list.split([',', ';']).flat_map(|item| item.split(".."));
        let positions = names
            .chain([text])
            .filter_map(|name| self.position(name.trim()));
        u8::try_from(positions.max()?).ok()
    }

    fn parse_item(&self, item: &str) -> Result<AxisSet, NotationError> {
        if let Some(set) = self.lookup(item) {
            return Ok(set);
        }
        match self.kind {
            Kind::Roles => self.parse_joined_roles(item),
            Kind::Revisions => self.parse_range(item),
        }
    }

    /// `client/server`, `client + server` or `client & server`.
    fn parse_joined_roles(&self, item: &str) -> Result<AxisSet, NotationError> {
        let mut set = AxisSet::default();
        for role in item.split(['/', '+', '&']).map(str::trim) {
            set |= self
                .lookup(role)
                .ok_or_else(|| NotationError::UnknownName(role.to_owned()))?;
        }
        Ok(set)
    }

    fn parse_range(&self, item: &str) -> Result<AxisSet, NotationError> {
        let Some((first, last)) = item.split_once("..") else {
            return Err(NotationError::UnknownName(item.to_owned()));
        };
        let (first, last) = (first.trim(), last.trim());
        let from = self.range_end(first)?.unwrap_or(0);
        let to = self.range_end(last)?.unwrap_or(self.len() - 1);
        if from > to {
            return Err(NotationError::BackwardRange {
                first: first.to_owned(),
                last: last.to_owned(),
            });
        }
        Ok((from..=to).collect())
    }

    /// `None` for an end that is left open.
    fn range_end(&self, name: &str) -> Result<Option<usize>, NotationError> {
        if name.is_empty() {
            return Ok(None);
        }
        match self.position(name) {
            Some(index) => Ok(Some(index)),
            None => Err(NotationError::UnknownName(name.to_owned())),
        }
    }

    /// The values that one word stands for.
    fn lookup(&self, word: &str) -> Option<AxisSet> {
        if let Some(index) = self.position(word) {
            return Some(AxisSet::only(index));
        }
        for (name, members) in &self.groups {
            if name.eq_ignore_ascii_case(word) {
                return Some(*members);
            }
        }
        let is_everything = word.eq_ignore_ascii_case(ALL)
            || (self.kind == Kind::Roles && word.eq_ignore_ascii_case("both"));
        is_everything.then(|| self.all())
    }

    /// The name or group that `word` is most likely a misspelling of.
    pub fn closest_name(&self, word: &str) -> Option<&str> {
        closest(word, self.vocabulary())
    }

    /// The error as a diagnostic with no span.
    pub fn explain(&self, error: &NotationError) -> Diagnostic {
        match error {
            NotationError::UnknownName(name) => self.unknown_name(name),
            NotationError::BackwardRange { first, last } => Diagnostic::error(
                Code::UnknownRevision,
                format!("the range `{first}..{last}` runs backwards"),
                format!("write the older revision first: `{last}..{first}`"),
            ),
            NotationError::NameInRemark(name) => Diagnostic::error(
                Code::InvalidValue,
                format!(
                    "`{name}` is named only in a remark, so it is not clear whether it is meant"
                ),
                format!(
                    "if it is, list `{name}` outside the brackets; if not, take it out of the remark"
                ),
            ),
        }
    }

    pub(super) fn unknown_name(&self, name: &str) -> Diagnostic {
        let code = match self.kind {
            Kind::Revisions => Code::UnknownRevision,
            Kind::Roles => Code::UnknownRole,
        };
        let message = format!("unknown {} `{name}`", self.kind.noun());
        Diagnostic::error(code, message, self.help_for_unknown(name))
    }

    fn help_for_unknown(&self, name: &str) -> String {
        if !self.is_named() {
            let noun = self.kind.noun();
            return format!(
                "list the project's {noun}s in reqmatrix.toml: `{noun}s = [\"{name}\"]`"
            );
        }
        let mut help = did_you_mean(name, self.vocabulary());
        if self.kind == Kind::Roles && self.closest_name(name).is_none() {
            help += &format!(
                "; for a role that the project does not play, add `\"{name}\" = []` under [role-groups]"
            );
        }
        help
    }

    /// The shortest text that `parse` reads as `set`. It never uses `all` or an open range, which
    /// would take in a value that is added later.
    pub fn spell(&self, set: AxisSet) -> String {
        let mut runs: Vec<RangeInclusive<usize>> = Vec::new();
        for index in set.iter().filter(|&index| index < self.names.len()) {
            match runs.last_mut() {
                Some(run) if self.kind == Kind::Revisions && run.end() + 1 == index => {
                    *run = *run.start()..=index;
                }
                _ => runs.push(index..=index),
            }
        }
        let items: Vec<String> = runs.iter().map(|run| self.spell_run(run)).collect();
        items.join(",")
    }

    fn spell_run(&self, run: &RangeInclusive<usize>) -> String {
        let (first, last) = (&self.names[*run.start()], &self.names[*run.end()]);
        if run.start() == run.end() {
            first.clone()
        } else {
            format!("{first}..{last}")
        }
    }
}

/// What `text` has outside round brackets, and what it has inside them. Neither has backticks.
fn split_remarks(text: &str) -> (String, String) {
    let (mut kept, mut remarks) = (String::new(), String::new());
    let mut depth = 0usize;
    for c in text.chars() {
        match c {
            '(' => {
                depth += 1;
                remarks.push(' ');
            }
            ')' if depth > 0 => depth -= 1,
            '`' => {}
            _ if depth == 0 => kept.push(c),
            _ => remarks.push(c),
        }
    }
    (kept, remarks)
}

/// The words of `text` in lower case and in the singular, each with a space on either side.
fn comparable_words(text: &str) -> String {
    let mut words = String::new();
    for word in text.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        match word.strip_suffix("ies") {
            Some(stem) => words.extend([" ", stem, "y "]),
            None if word.is_empty() => {}
            None => words.extend([" ", word.strip_suffix('s').unwrap_or(word), " "]),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::NotationError;
    use crate::model::Axes;

    fn axes() -> Axes {
        let names = |names: &str| names.split_whitespace().map(str::to_owned).collect();
        let groups = [
            ("peer".into(), names("client server")),
            ("proxy".into(), names("")),
        ];
        Axes::new(
            names("v1 v2 v3 v4"),
            names("client server host"),
            groups.into(),
        )
        .unwrap()
    }

    #[test]
    fn revisions_are_read_as_lists_and_ranges() {
        let revs = axes().revs;
        for (text, spelt) in [
            ("V2", "v2"),
            ("all", "v1..v4"),
            ("v3..", "v3..v4"),
            (".. v2; v4", "v1..v2,v4"),
            ("`v1` (old (very)) and v3", "v1,v3"),
        ] {
            assert_eq!(revs.spell(revs.try_parse(text).unwrap()), spelt, "{text}");
        }
    }

    #[test]
    fn roles_are_read_as_lists_and_groups() {
        let roles = axes().roles;
        for (text, spelt) in [
            ("both", "client,server,host"),
            ("peer", "client,server"),
            ("host / client", "client,host"),
            ("proxy", ""),
        ] {
            assert_eq!(roles.spell(roles.try_parse(text).unwrap()), spelt, "{text}");
        }
    }

    #[test]
    fn an_error_holds_the_part_that_is_wrong() {
        let Axes { revs, roles } = axes();
        let unknown = |name: &str| Err(NotationError::UnknownName(name.into()));
        assert_eq!(revs.try_parse("v1, v2..v9"), unknown("v9"));
        assert_eq!(revs.try_parse("both"), unknown("both"));
        assert_eq!(revs.try_parse("(later)"), unknown("(later)"));
        assert_eq!(roles.try_parse("client+sever"), unknown("sever"));
        assert_eq!(
            revs.try_parse("v3..v1"),
            Err(NotationError::BackwardRange {
                first: "v3".into(),
                last: "v1".into()
            })
        );
    }
}
