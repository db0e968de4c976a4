//! The `[[tag]]` entries of the config, and the search for their markers.

use std::ops::Range;

use regex::bytes::Regex;
use rustc_hash::FxHashMap;

use super::places::MarkerAt;
use super::wording;
use crate::config::{Project, TagEntry};
use crate::diagnostic::{Result, limits};
use crate::files::Globs;

pub struct Rule<'a> {
    pub entry: &'a TagEntry,
    paths: Option<Globs>,
    /// Its marker is there for requirements alone, as `@verifies` is and `@Tag` is not.
    pub is_dedicated: bool,
}

impl<'a> Rule<'a> {
    pub fn new(entry: &'a TagEntry, project: &Project) -> Result<Self> {
        let paths = entry.paths.as_ref().map(|globs| project.matcher_of(globs));
        Ok(Self {
            entry,
            paths: paths.transpose()?,
            is_dedicated: entry
                .marker
                .as_ref()
                .is_some_and(|it| wording::claims_proof(it)),
        })
    }

    pub fn marker(&self) -> &'a str {
        self.entry
            .marker
            .as_ref()
            .map_or("", |marker| marker.trim())
    }

    /// Documents speak of tags more often than they have any, so they are read only when named.
    pub fn reads(&self, path: &str, is_prose: bool) -> bool {
        self.paths
            .as_ref()
            .map_or(!is_prose, |globs| globs.is_match(path))
    }
}

/// Finds every marker in one search. Letter case and Markdown's emphasis make no difference.
pub struct Markers {
    search: Option<Regex>,
    /// The positions of the rules, by their `plain_marker`.
    rules: FxHashMap<String, Vec<usize>>,
}

impl Markers {
    pub fn new(rules: &[Rule]) -> Result<Self> {
        let mut by_marker = FxHashMap::<String, Vec<usize>>::default();
        let mut markers = Vec::new();
        for (position, rule) in rules.iter().enumerate() {
            if !rule.marker().is_empty() {
                by_marker
                    .entry(plain_marker(rule.marker()))
                    .or_default()
                    .push(position);
                markers.push(rule.marker());
            }
        }
        // Of those that match at one place, the first is taken.
        markers.sort_by_key(|marker| std::cmp::Reverse(marker.len()));
        let patterns: Vec<String> = markers.into_iter().map(pattern).collect();
        let search = (!patterns.is_empty()).then(|| Regex::new(&patterns.join("|")));
        let Ok(search) = search.transpose() else {
            return limits::exceeded("the size of the tags' markers", "a pattern", "shorten them")
                .fail();
        };
        Ok(Self {
            search,
            rules: by_marker,
        })
    }

    /// `applies` says of each rule whether it holds in this file.
    pub fn find(&self, text: &str, applies: &[bool]) -> Vec<MarkerAt> {
        // A search that ignores case has too many spellings to skip ahead to.
        let lower_case = text.as_bytes().to_ascii_lowercase();
        let found = self
            .search
            .iter()
            .flat_map(|search| search.find_iter(&lower_case));
        let marker_at = |range: Range<usize>| {
            let rules = self.rules.get(&plain_marker(text.get(range.clone())?))?;
            let rules: Vec<usize> = rules
                .iter()
                .copied()
                .filter(|&rule| applies[rule])
                .collect();
            (!rules.is_empty()).then_some(MarkerAt { range, rules })
        };
        let whole = found
            .map(|found| found.range())
            .filter(|range| stands_alone(text, range));
        whole.filter_map(marker_at).collect()
    }
}

/// Finds the marker in a text whose ASCII letters are in lower case.
fn pattern(marker: &str) -> String {
    let character = |c: char| match c {
        ':' => r"\**:".to_owned(),
        _ => regex::escape(&c.to_ascii_lowercase().to_string()),
    };
    let word = |word: &str| word.chars().map(character).collect::<String>();
    let words: Vec<String> = marker.split_whitespace().map(word).collect();
    words.join(r"[ \t*]+")
}

/// What is the same in each way of writing a marker.
pub fn plain_marker(marker: &str) -> String {
    marker.replace([' ', '\t', '*'], "").to_ascii_lowercase()
}

/// Whether the marker at `range` is no part of a longer word, as `Tag` is of `Tags` and `@` is of
/// an address.
fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric();
    let (before, marker, after) = (
        &text[..range.start],
        &text[range.clone()],
        &text[range.end..],
    );
    let joins_before = before.trim_end_matches(['-', '_']).ends_with(is_word)
        && marker.starts_with(|c: char| is_word(c) || c == '@');
    let joins_after = marker.ends_with(|c: char| c.is_ascii_alphanumeric())
        && after.trim_start_matches(['-', '_']).starts_with(is_word);
    !joins_before && !joins_after
}
