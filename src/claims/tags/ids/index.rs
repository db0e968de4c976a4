//! Looks up an id as a tag spells it, and never picks one of several by a guess.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::parts::{key, parts};
use crate::catalogue::shape::{IdShape, family, leading_word};
use crate::diagnostic::Spanned;
use crate::model::{Requirement, canonical_id};

pub struct IdIndex<'a> {
    /// By the whole id, and by the id without its `id-prefix`.
    by_text: FxHashMap<&'a str, Vec<&'a Requirement>>,
    /// The coded ids, by what their spellings share.
    by_key: FxHashMap<String, Vec<&'a Requirement>>,
    /// The keys that other keys add a number to, as that of `FR-1.2` does to that of `FR-1`.
    subdivided: FxHashSet<String>,
    pub(super) most_parts: usize,
    /// In lower case.
    families: FxHashSet<String>,
    shapes: Vec<IdShape>,
    /// The series that several documents number on their own, such as `FR-`.
    shared_series: FxHashSet<&'a str>,
    prefixes: BTreeSet<&'a str>,
    /// `[tag-prefixes]`.
    short_prefixes: &'a BTreeMap<Spanned<String>, String>,
}

/// Why an id in a tag stands for no requirement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsettled {
    Unknown,
    Ambiguous,
}

impl<'a> IdIndex<'a> {
    /// `requirements` must be sorted by id.
    pub fn new(
        requirements: &'a [Requirement],
        short_prefixes: &'a BTreeMap<Spanned<String>, String>,
    ) -> Self {
        let mut index = Self {
            by_text: FxHashMap::default(),
            by_key: FxHashMap::default(),
            subdivided: FxHashSet::default(),
            most_parts: 0,
            families: FxHashSet::default(),
            shapes: Vec::new(),
            shared_series: FxHashSet::default(),
            prefixes: BTreeSet::new(),
            short_prefixes,
        };
        for rows in requirements.chunk_by(|a, b| a.id == b.id) {
            index.add(&rows[0]);
        }
        index
    }

    fn add(&mut self, requirement: &'a Requirement) {
        let bare = requirement.bare_id();
        let namesakes = self.by_text.entry(bare).or_default();
        namesakes.push(requirement);
        if namesakes.len() > 1 {
            self.shared_series.insert(series(bare));
        }
        if requirement.prefix_len > 0 {
            self.by_text.insert(&requirement.id, vec![requirement]);
            self.prefixes.insert(prefix_of(requirement));
        }
        let shape = IdShape::of(bare);
        self.shapes
            .extend(shape.filter(|shape| !self.shapes.contains(shape)));
        if shape == Some(IdShape::Coded) {
            let key = key(bare);
            self.subdivided
                .extend(key.rsplit_once('.').map(|(whole, _)| whole.to_owned()));
            self.by_key.entry(key).or_default().push(requirement);
            self.families.insert(family(bare).to_lowercase());
            self.most_parts = self.most_parts.max(parts(bare).len());
        }
    }

    /// Whether `written` could mean any requirement.
    pub fn knows(&self, written: &str) -> bool {
        self.bare_id(written).is_some()
    }

    /// How the catalogue spells what `written` could mean, less any prefix.
    pub fn bare_id(&self, written: &str) -> Option<&'a str> {
        Some(
            self.candidates(self.split_short_prefix(written).1)
                .first()?
                .bare_id(),
        )
    }

    /// Whether `spelling` has the letters and digits of a coded id.
    pub(super) fn knows_code(&self, spelling: &str) -> bool {
        self.by_key.contains_key(&key(spelling))
    }

    pub(super) fn is_subdivided(&self, spelling: &str) -> bool {
        self.subdivided.contains(&key(spelling))
    }

    fn candidates(&self, written: &str) -> &[&'a Requirement] {
        let written = canonical_id(written);
        let respelt = || {
            let is_word = leading_word(&written).len() == written.len();
            is_word.then(|| self.by_key.get(&key(&written)))?
        };
        let found = self.by_text.get(&*written).or_else(respelt);
        found.map_or(&[], Vec::as_slice)
    }

    /// The `id-prefix` that the opening of `written` is short for, and the rest.
    fn split_short_prefix<'w>(&self, written: &'w str) -> (Option<&'a str>, &'w str) {
        // Of two that fit, the longer sorts last.
        for (short, prefix) in self.short_prefixes.iter().rev() {
            if let Some((opening, rest)) = written.split_at_checked(short.len())
                && opening.eq_ignore_ascii_case(short)
            {
                return (Some(prefix), rest);
            }
        }
        (None, written)
    }

    /// The one requirement that `written` means, in a file whose ids have the `prefix`.
    pub fn resolve(
        &self,
        written: &str,
        prefix: Option<&str>,
    ) -> Result<&'a Requirement, Unsettled> {
        let (own_prefix, written) = self.split_short_prefix(written);
        let prefix = own_prefix.or(prefix);
        if let Some(prefix) = prefix
            && let Some(&[only]) = self
                .by_text
                .get(&*format!("{prefix}{written}"))
                .map(Vec::as_slice)
        {
            return Ok(only);
        }
        let is_whole = |it: &Requirement| it.prefix_len == 0 || it.id == written;
        let is_in_reach =
            |it: &&&Requirement| is_whole(it) || prefix.is_none_or(|own| own == prefix_of(it));
        let mut candidates = self.candidates(written).iter().filter(is_in_reach);
        let first = candidates.next().ok_or(Unsettled::Unknown)?;
        // That only one document counts as high as `FR-90` does not show that a test means that one.
        let is_certain = is_whole(first)
            || prefix.is_some()
            || !self.shared_series.contains(series(first.bare_id()));
        if is_certain && candidates.next().is_none() {
            Ok(first)
        } else {
            Err(Unsettled::Ambiguous)
        }
    }

    /// Whether `word` is one of the catalogue's series of coded ids, as `FR` is.
    pub fn is_family(&self, word: &str) -> bool {
        self.families.contains(&word.to_lowercase())
    }

    /// Whether an unknown `word` is like the catalogue's coded ids, as `FR-99` and `8A-FR-1` are.
    pub fn resembles(&self, word: &str) -> bool {
        IdShape::of(word) == Some(IdShape::Coded)
            && (self.is_family(family(word)) || self.split_lead(word).is_some())
    }

    /// Whether `word` is coded, or else has the shape of some id in the catalogue.
    pub fn could_be_id(&self, word: &str) -> bool {
        let is_usual = |shape| shape == IdShape::Coded || self.shapes.contains(&shape);
        IdShape::of(word).is_some_and(is_usual) || self.split_lead(word).is_some()
    }

    /// The `8A-` of `8A-FR-1`, and the coded id after it.
    pub fn split_lead<'w>(&self, word: &'w str) -> Option<(&'w str, &'w str)> {
        let mut splits = word.match_indices('-').map(|(at, _)| word.split_at(at + 1));
        splits.find(|(_, rest)| self.knows_code(rest))
    }

    /// Every id, with and without its prefix.
    pub fn ids(&self) -> impl Iterator<Item = &'a str> {
        self.by_text.keys().copied()
    }

    /// Every `id-prefix` that a requirement has.
    pub fn prefixes(&self) -> &BTreeSet<&'a str> {
        &self.prefixes
    }

    /// Matches wherever an id is spelt in any way, and in some other places.
    pub fn search(&self) -> Regex {
        static ANYWHERE: LazyLock<Regex> = lazy_regex!("");
        let bare = self
            .by_text
            .values()
            .map(|namesakes| namesakes[0].bare_id());
        let patterns: BTreeSet<String> = bare.map(opening_pattern).collect();
        let pattern = Vec::from_iter(patterns).join("|");
        // Thousands of different openings make too large a pattern.
        Regex::new(&format!("(?i){pattern}")).unwrap_or_else(|_| ANYWHERE.clone())
    }
}

fn prefix_of(requirement: &Requirement) -> &str {
    &requirement.id[..requirement.prefix_len]
}

/// `FR-` of `FR-1.2`.
fn series(id: &str) -> &str {
    let numbered = id.strip_suffix(char::is_lowercase).unwrap_or(id);
    numbered.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}

/// Matches the first two parts of `id`.
fn opening_pattern(id: &str) -> String {
    let pattern_of = |part| match &id[part] {
        number if str::starts_with(number, char::is_numeric) => "[0-9]".to_owned(),
        letters => regex::escape(&str::to_lowercase(letters)),
    };
    let patterns: Vec<String> = parts(id).into_iter().take(2).map(pattern_of).collect();
    patterns.join(r"[-_./~:# \u{2010}-\u{2013}]*")
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::diagnostic::Span;
    use crate::model::AxisSet;

    /// Calls `visit` with an index of `ids`. What stands before a `/` is a prefix.
    pub fn with_index<T>(ids: &[&str], visit: impl FnOnce(&IdIndex) -> T) -> T {
        let requirement = |id: &&str| {
            let (none, span) = (AxisSet::default(), Span::whole_file("a.md"));
            Requirement {
                prefix_len: id.find('/').map_or(0, |slash| slash + 1),
                ..Requirement::new((*id).into(), String::new(), none, none, "".into(), span)
            }
        };
        let requirements: Vec<Requirement> = ids.iter().map(requirement).collect();
        let short_prefixes = BTreeMap::from([("8A-".into(), "a/".to_owned())]);
        visit(&IdIndex::new(&requirements, &short_prefixes))
    }

    fn resolve(written: &str, prefix: Option<&str>) -> Result<String, Unsettled> {
        let ids = ["a/FR-1", "a/FR-2", "a/SEC-1", "b/FR-1"];
        with_index(&ids, |index| {
            index.resolve(written, prefix).map(|it| it.id.clone())
        })
    }

    #[test]
    fn a_prefix_settles_an_id_that_several_documents_have() {
        assert_eq!(resolve("FR-1", None), Err(Unsettled::Ambiguous));
        assert_eq!(resolve("fr_1", Some("b/")).unwrap(), "b/FR-1");
        assert_eq!(resolve("a/FR-1", Some("b/")).unwrap(), "a/FR-1");
        assert_eq!(resolve("8a-FR-1", Some("b/")).unwrap(), "a/FR-1");
        assert_eq!(resolve("FR-2", Some("b/")), Err(Unsettled::Unknown));
        assert_eq!(resolve("9C-FR-1", None), Err(Unsettled::Unknown));
    }

    #[test]
    fn an_id_in_a_shared_series_is_ambiguous_even_where_only_one_document_has_it() {
        assert_eq!(resolve("FR-2", None), Err(Unsettled::Ambiguous));
        assert_eq!(resolve("SEC-1", None).unwrap(), "a/SEC-1");
    }
}
