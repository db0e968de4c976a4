//! Finding requirements by id or by glob.

use std::cell::{Cell, OnceCell};
use std::ops::Range;

use globset::Glob;
use memchr::memmem;
use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Result, closest, quoted_list};
use crate::model::{Requirement, Target};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];
/// Each suggestion compares every id, so a run with thousands of bad ids gets only some.
const SUGGESTIONS: usize = 25;

/// The rows of one id, which stand together.
pub type Rows = Range<usize>;

pub struct Ids<'a> {
    requirements: &'a [Requirement],
    rows: Vec<Rows>,
    by_id: FxHashMap<&'a str, usize>,
    by_bare_id: FxHashMap<&'a str, Vec<usize>>,
    /// Every id in one string, and where each starts, so that a glob's literal is found in one search.
    joined: OnceCell<(String, Vec<usize>)>,
    suggestions_left: Cell<usize>,
}

impl<'a> Ids<'a> {
    pub fn new(requirements: &'a [Requirement]) -> Self {
        let mut rows: Vec<Rows> = Vec::with_capacity(requirements.len());
        let mut by_id = FxHashMap::with_capacity_and_hasher(requirements.len(), Default::default());
        let mut by_bare_id = FxHashMap::<&str, Vec<usize>>::default();
        for same in requirements.chunk_by(|a, b| a.id == b.id) {
            by_id.insert(same[0].id.as_str(), rows.len());
            if same[0].prefix_len > 0 {
                by_bare_id
                    .entry(same[0].bare_id())
                    .or_default()
                    .push(rows.len());
            }
            let start = rows.last().map_or(0, |last| last.end);
            rows.push(start..start + same.len());
        }
        Self {
            requirements,
            rows,
            by_id,
            by_bare_id,
            joined: OnceCell::new(),
            suggestions_left: Cell::new(SUGGESTIONS),
        }
    }

    fn first(&self, index: usize) -> &'a Requirement {
        &self.requirements[self.rows[index].start]
    }

    pub fn is_glob(&self, pattern: &str) -> bool {
        pattern.contains(WILDCARDS)
            && !self.by_id.contains_key(pattern)
            && !self.by_bare_id.contains_key(pattern)
    }

    /// Under a `prefix`, a bare id never reaches another folder's requirement.
    pub fn exact(&self, id: &str, prefix: Option<&str>) -> Result<Rows> {
        let prefixed = prefix.map(|prefix| format!("{prefix}{id}"));
        if let Some(&index) = prefixed
            .as_deref()
            .and_then(|id| self.by_id.get(id))
            .or_else(|| self.by_id.get(id))
        {
            return Ok(self.rows[index].clone());
        }
        match self.by_bare_id.get(id).map(Vec::as_slice) {
            Some(&[only]) if prefix.is_none() => Ok(self.rows[only].clone()),
            Some(candidates) => {
                let help = format!(
                    "write one of {}, or set `id-prefix` in a [[scope]]",
                    quoted_list(candidates.iter().map(|&index| &*self.first(index).id))
                );
                let (code, message) = match prefixed {
                    Some(prefixed) => (
                        Code::UnknownId,
                        format!("there is no requirement `{prefixed}`"),
                    ),
                    None => (
                        Code::AmbiguousId,
                        format!("`{id}` could be any of {} requirements", candidates.len()),
                    ),
                };
                Diagnostic::error(code, message, help).focus(id).fail()
            }
            None => Diagnostic::error(
                Code::UnknownId,
                format!("there is no requirement `{id}`"),
                self.suggest(id),
            )
            .focus(id)
            .fail(),
        }
    }

    /// The ids that `pattern`, an id or a glob, names. Never empty.
    pub fn matching(&self, pattern: &str, prefix: Option<&str>) -> Result<Vec<Rows>> {
        if !self.is_glob(pattern) {
            return Ok(vec![self.exact(pattern, prefix)?]);
        }
        let invalid = |error: globset::Error| {
            Diagnostic::error(Code::InvalidValue, error.to_string(), "fix the glob").focus(pattern)
        };
        let glob = Glob::new(pattern).map_err(invalid)?;
        // `ping-*` and `*-ping` are the usual forms, and are not worth an automaton each.
        let ends = pattern
            .split_once('*')
            .filter(|(head, tail)| !head.contains(WILDCARDS) && !tail.contains(WILDCARDS));
        let matcher = OnceCell::new();
        let is_match = |id: &str| match ends {
            Some((head, tail)) => id
                .strip_prefix(head)
                .is_some_and(|rest| rest.ends_with(tail)),
            None => matcher.get_or_init(|| glob.compile_matcher()).is_match(id),
        };
        let fits = |&index: &usize| {
            let requirement = self.first(index);
            let in_scope = prefix.is_none_or(|prefix| requirement.id.starts_with(prefix));
            in_scope && (is_match(&requirement.id) || is_match(requirement.bare_id()))
        };
        let plain = &pattern[..pattern.find(['[', '{', '\\']).unwrap_or(pattern.len())];
        let literal = plain
            .split(WILDCARDS)
            .max_by_key(|piece| piece.len())
            .unwrap_or_default();
        let rows: Vec<Rows> = self
            .containing(literal)
            .into_iter()
            .filter(fits)
            .map(|index| self.rows[index].clone())
            .collect();
        if rows.is_empty() {
            let help = "fix it, or remove it if its requirements are gone";
            return Diagnostic::error(
                Code::UnknownId,
                format!("`{pattern}` matches no requirement"),
                help,
            )
            .focus(pattern)
            .fail();
        }
        Ok(rows)
    }

    fn containing(&self, literal: &str) -> Vec<usize> {
        let (joined, starts) = self.joined.get_or_init(|| {
            let (mut joined, mut starts) = (String::new(), Vec::new());
            for index in 0..self.rows.len() {
                starts.push(joined.len());
                joined.extend([&self.first(index).id, "\n"]);
            }
            (joined, starts)
        });
        let hits = memmem::find_iter(joined.as_bytes(), literal).filter(|&at| at < joined.len());
        let mut indices: Vec<usize> = hits
            .map(|at| starts.partition_point(|&start| start <= at) - 1)
            .collect();
        indices.dedup();
        indices
    }

    fn suggest(&self, id: &str) -> String {
        if id.contains(WILDCARDS) {
            return "name each id: a glob would also claim the requirements that are added later"
                .into();
        }
        let left = self
            .suggestions_left
            .replace(self.suggestions_left.get().saturating_sub(1));
        let nearest = (left > 0)
            .then(|| closest(id, self.by_id.keys().chain(self.by_bare_id.keys()).copied()))
            .flatten();
        match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => {
                "see the ids with `reqmatrix list`; in an annotation, a remark goes after ` -- `"
                    .into()
            }
        }
    }
}

/// Whether an override names the id exactly, then how many of revision and role it names.
pub type Rank = (bool, usize);

pub fn rank(target: &Target, requirement: &Requirement) -> Rank {
    let exact = target
        .ids
        .iter()
        .any(|id| **id == requirement.id || **id == requirement.bare_id());
    (
        exact,
        usize::from(target.revs.is_some()) + usize::from(target.roles.is_some()),
    )
}
