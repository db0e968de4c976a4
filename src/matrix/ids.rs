//! Finding requirements by id or by glob.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::glob::{IdGlob, Literal, has_wildcards};
use crate::diagnostic::{Code, Diagnostic, Failure, Speller, quoted_list};
use crate::model::{Requirement, canonical_id, texts_with};

/// The rows of one id, which stand together.
pub type Rows = Range<usize>;

/// An index of the ids. A bare id is one without its `id-prefix`.
pub struct Ids<'a> {
    requirements: &'a [Requirement],
    /// The rows of each id. The other fields refer to an id by its position here.
    rows: Vec<Rows>,
    by_id: FxHashMap<&'a str, usize>,
    /// Only the ids that have a prefix.
    by_bare_id: FxHashMap<&'a str, Vec<usize>>,
    /// The ids that contain each text that an expected glob is sure to have.
    by_literal: FxHashMap<&'a str, Vec<usize>>,
    /// Each id, whole and bare, with its position. Sorted.
    spellings: OnceLock<Vec<(&'a str, usize)>>,
    speller: Speller,
}

/// Why an id or a glob names no requirement.
#[derive(Debug, PartialEq)]
pub enum IdError<'a> {
    Unknown,
    /// It is the bare id of these requirements.
    Ambiguous(Vec<&'a str>),
    /// It is the bare id of the `candidates`, but there is no requirement `prefixed`.
    OutsidePrefix {
        prefixed: String,
        candidates: Vec<&'a str>,
    },
    InvalidGlob(globset::Error),
    UnmatchedGlob,
}

impl<'a> Ids<'a> {
    /// `requirements` must be sorted by id.
    pub fn new(requirements: &'a [Requirement]) -> Self {
        let mut rows: Vec<Rows> = Vec::with_capacity(requirements.len());
        let mut by_id = FxHashMap::with_capacity_and_hasher(requirements.len(), FxBuildHasher);
        let mut by_bare_id = FxHashMap::<&str, Vec<usize>>::default();
        let mut start = 0;
        for (position, same_id) in requirements.chunk_by(|a, b| a.id == b.id).enumerate() {
            let first = &same_id[0];
            by_id.insert(first.id.as_str(), position);
            if first.prefix_len > 0 {
                by_bare_id
                    .entry(first.bare_id())
                    .or_default()
                    .push(position);
            }
            rows.push(start..start + same_id.len());
            start += same_id.len();
        }
        Self {
            requirements,
            rows,
            by_id,
            by_bare_id,
            by_literal: FxHashMap::default(),
            spellings: OnceLock::new(),
            speller: Speller::default(),
        }
    }

    /// Searches the ids once for all of `patterns`. Otherwise each such as `*-ping` searches them all.
    pub fn expecting(mut self, patterns: impl IntoIterator<Item = &'a str>) -> Self {
        let inner_literal = |pattern| match Literal::of(pattern) {
            Literal::Anywhere(literal) => Some(literal),
            Literal::Start(_) => None,
        };
        let literals = BTreeSet::from_iter(patterns.into_iter().filter_map(inner_literal));
        let literals = Vec::from_iter(literals);
        let ids = (0..self.rows.len()).map(|position| self.first_row(position).id.as_str());
        let positions = texts_with(&literals, ids);
        self.by_literal = literals.into_iter().zip(positions).collect();
        self
    }

    /// The rows of `id`, which is tried with the `prefix` in front, then as it is, and then as a
    /// bare id. Under a `prefix`, a bare id never names a requirement that has another prefix.
    pub fn exact(&self, id: &str, prefix: Option<&str>) -> Result<Rows, IdError<'a>> {
        let id = &*canonical_id(id);
        let prefixed = prefix.map(|prefix| format!("{prefix}{id}"));
        let with_prefix = prefixed.as_deref().and_then(|id| self.by_id.get(id));
        if let Some(&position) = with_prefix.or_else(|| self.by_id.get(id)) {
            return Ok(self.rows[position].clone());
        }
        let positions = self.by_bare_id.get(id).ok_or(IdError::Unknown)?;
        match (prefixed, positions.as_slice()) {
            (None, &[only]) => Ok(self.rows[only].clone()),
            (None, _) => Err(IdError::Ambiguous(self.ids_at(positions))),
            (Some(prefixed), _) => Err(IdError::OutsidePrefix {
                prefixed,
                candidates: self.ids_at(positions),
            }),
        }
    }

    /// The rows of each id that `pattern`, an id or a glob, names. Never empty.
    pub fn matching(&self, pattern: &str, prefix: Option<&str>) -> Result<Vec<Rows>, IdError<'a>> {
        if !self.is_glob(pattern) {
            return Ok(vec![self.exact(pattern, prefix)?]);
        }
        let glob = IdGlob::new(pattern).map_err(IdError::InvalidGlob)?;
        let mut matched = Vec::new();
        for position in self.candidates(pattern) {
            let requirement = self.first_row(position);
            if requirement.id.starts_with(prefix.unwrap_or_default())
                && (glob.is_match(&requirement.id) || glob.is_match(requirement.bare_id()))
            {
                matched.push(self.rows[position].clone());
            }
        }
        if matched.is_empty() {
            return Err(IdError::UnmatchedGlob);
        }
        Ok(matched)
    }

    /// The positions of the ids that the glob `pattern` could match, in order.
    fn candidates(&self, pattern: &str) -> Vec<usize> {
        match Literal::of(pattern) {
            Literal::Start(start) => self.starting_with(start),
            Literal::Anywhere(literal) => match self.by_literal.get(literal) {
                Some(positions) => positions.clone(),
                None => (0..self.rows.len()).collect(),
            },
        }
    }

    fn starting_with(&self, start: &str) -> Vec<usize> {
        let spellings = self.spellings.get_or_init(|| {
            let of_id = |position| {
                self.first_row(position)
                    .spellings()
                    .map(|id| (id, position))
            };
            let mut spellings = Vec::from_iter((0..self.rows.len()).flat_map(of_id));
            spellings.sort_unstable();
            spellings
        });
        let from_start = &spellings[spellings.partition_point(|(id, _)| *id < start)..];
        let starting = from_start
            .iter()
            .take_while(|(id, _)| id.starts_with(start));
        let mut positions = Vec::from_iter(starting.map(|(_, position)| *position));
        positions.sort_unstable();
        positions.dedup();
        positions
    }

    /// An id may itself have a wildcard in it, and then stands for itself alone.
    fn is_glob(&self, pattern: &str) -> bool {
        has_wildcards(pattern)
            && !self.by_id.contains_key(pattern)
            && !self.by_bare_id.contains_key(pattern)
    }

    fn first_row(&self, position: usize) -> &'a Requirement {
        &self.requirements[self.rows[position].start]
    }

    fn ids_at(&self, positions: &[usize]) -> Vec<&'a str> {
        let id_at = |&position: &usize| self.first_row(position).id.as_str();
        positions.iter().map(id_at).collect()
    }

    /// The diagnostic for the `error` that `id` gave, without a span, and the id that it suggests.
    pub fn explain(&self, id: &str, error: IdError) -> (Diagnostic, Option<&'a str>) {
        let diagnostic = match error {
            IdError::Unknown => return self.explain_unknown(id),
            IdError::Ambiguous(candidates) => {
                let message = format!("`{id}` could be any of {} requirements", candidates.len());
                Diagnostic::error(Code::AmbiguousId, message, write_one_of(candidates))
            }
            IdError::OutsidePrefix {
                prefixed,
                candidates,
            } => no_requirement(&prefixed, write_one_of(candidates)),
            IdError::InvalidGlob(error) => {
                Diagnostic::error(Code::InvalidValue, error.to_string(), "fix the glob")
            }
            IdError::UnmatchedGlob => Diagnostic::error(
                Code::UnknownId,
                format!("`{id}` matches no requirement"),
                "fix it, or remove it if its requirements are gone",
            ),
        };
        (diagnostic, None)
    }

    fn explain_unknown(&self, id: &str) -> (Diagnostic, Option<&'a str>) {
        if has_wildcards(id) {
            let help =
                "name each id: a glob would also claim the requirements that are added later";
            return (no_requirement(id, help), None);
        }
        let nearest = self.nearest(id);
        let help = match nearest {
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => {
                "see the ids with `reqmatrix list`; in an annotation, a remark goes after ` -- `"
                    .into()
            }
        };
        (no_requirement(id, help), nearest)
    }

    fn nearest(&self, id: &str) -> Option<&'a str> {
        let known = self.by_id.keys().chain(self.by_bare_id.keys());
        self.speller.closest(id, known.copied())
    }
}

/// The first row of `id`, whole or bare, among `requirements` that are sorted by id.
pub fn requirement_named<'a>(
    requirements: &'a [Requirement],
    id: &str,
) -> Result<&'a Requirement, Failure> {
    let ids = Ids::new(requirements);
    match ids.exact(id, None) {
        Ok(rows) => Ok(&requirements[rows.start]),
        Err(error) => ids.explain(id, error).0.fail(),
    }
}

fn no_requirement(id: &str, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(
        Code::UnknownId,
        format!("there is no requirement `{id}`"),
        help,
    )
}

fn write_one_of(candidates: Vec<&str>) -> String {
    let candidates = quoted_list(candidates);
    format!("write one of {candidates}, or set `id-prefix` in a [[scope]]")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::tests::requirement;

    /// In order. What stands before a `/` is a prefix, and `ping` has two rows.
    const IDS: [&str; 8] = [
        "a/FR-1", "a/FR-2", "b/FR-1", "list[0]", "ping", "ping", "ping-id", "pong",
    ];

    fn lookup(pattern: &str, prefix: Option<&str>) -> Result<Vec<&'static str>, String> {
        let requirements = IDS.map(requirement);
        let ids = Ids::new(&requirements).expecting([pattern, "*ng"]);
        let unprepared = Ids::new(&requirements).matching(pattern, prefix);
        assert_eq!(ids.matching(pattern, prefix), unprepared);
        match unprepared {
            Ok(matched) => Ok(matched.into_iter().flatten().map(|row| IDS[row]).collect()),
            Err(error) => Err(ids.explain(pattern, error).0.message),
        }
    }

    #[test]
    fn an_id_is_found_whole_bare_or_under_a_prefix() {
        assert_eq!(lookup("ping", None).unwrap(), ["ping", "ping"]);
        assert_eq!(lookup("FR-2", None).unwrap(), ["a/FR-2"]);
        assert_eq!(lookup("FR-1", Some("b/")).unwrap(), ["b/FR-1"]);
        assert_eq!(lookup("a/FR-1", Some("b/")).unwrap(), ["a/FR-1"]);
        assert_eq!(lookup("list[0]", None).unwrap(), ["list[0]"]);
    }

    #[test]
    fn a_bare_id_names_one_requirement_or_none() {
        assert_eq!(
            lookup("FR-1", None).unwrap_err(),
            "`FR-1` could be any of 2 requirements"
        );
        assert_eq!(
            lookup("FR-2", Some("b/")).unwrap_err(),
            "there is no requirement `b/FR-2`"
        );
    }

    #[test]
    fn a_glob_matches_whole_and_bare_ids() {
        assert_eq!(lookup("*", None).unwrap(), IDS);
        assert_eq!(lookup("*-id", None).unwrap(), ["ping-id"]);
        assert_eq!(lookup("p?ng", None).unwrap(), ["ping", "ping", "pong"]);
        assert_eq!(lookup("{pong,FR-2}", None).unwrap(), ["a/FR-2", "pong"]);
        assert_eq!(lookup("{a,b}/FR-1", None).unwrap(), ["a/FR-1", "b/FR-1"]);
        assert_eq!(lookup("[!]]ing-id", None).unwrap(), ["ping-id"]);
        assert_eq!(lookup("FR-[1]", None).unwrap(), ["a/FR-1", "b/FR-1"]);
        assert_eq!(lookup("FR-*", Some("a/")).unwrap(), ["a/FR-1", "a/FR-2"]);
        assert_eq!(
            lookup("pon*ng", None).unwrap_err(),
            "`pon*ng` matches no requirement"
        );
    }

    #[test]
    fn only_the_first_unknown_ids_get_a_suggestion() {
        let requirements = IDS.map(requirement);
        let ids = Ids::new(&requirements);
        assert_eq!(ids.exact("p*", None), Err(IdError::Unknown));
        for _ in 0..Speller::MOST_LOOKUPS {
            assert_eq!(ids.explain("pnig", IdError::Unknown).1, Some("ping"));
        }
        assert_eq!(ids.explain("pnig", IdError::Unknown).1, None);
    }
}
