//! `[[tag]]`: the ids that a project already puts on its tests, in its own way.
//!
//! `rules` says what to look for. `places` finds the tags of one file, with their tests, and `ids`
//! reads the ids in each. `claims` makes claims of them, and `misses` tells of those that make none.

mod claims;
pub mod ids;
mod misses;
pub mod places;
mod rules;
mod sightings;
pub mod wording;

pub use claims::TagClaims;
pub use misses::Miss;
pub use rules::{Markers, Rule, plain_marker};
pub use sightings::{Sighting, Site};

use regex::bytes::Regex;

use crate::config::{Project, TagEntry, TagPlace};
use crate::diagnostic::{Diagnostic, Result};
use crate::frameworks::{FileType, TestFile};
use crate::model::Requirement;
use ids::IdIndex;
use places::{MarkerAt, Tag};

pub struct Tags<'a> {
    /// In the order of the config.
    pub rules: Vec<Rule<'a>>,
    pub index: IdIndex<'a>,
    markers: Markers,
    /// Matches in each file that spells an id in any way. It is made only if a rule has no marker.
    any_id: Option<Regex>,
}

impl<'a> Tags<'a> {
    pub fn new(
        project: &'a Project,
        entries: impl IntoIterator<Item = &'a TagEntry>,
        requirements: &'a [Requirement],
    ) -> Result<Self> {
        let rules = entries.into_iter().map(|entry| Rule::new(entry, project));
        let rules: Vec<Rule> = rules.collect::<Result<_>>()?;
        let index = IdIndex::new(requirements, &project.config.tag_prefixes);
        let has_mentions = rules.iter().any(|rule| rule.entry.marker.is_none());
        Ok(Self {
            markers: Markers::new(&rules).map_err(|failure| failure.at(&project.config_span))?,
            any_id: has_mentions.then(|| index.search()),
            rules,
            index,
        })
    }

    /// The markers in a file. `None` if it can have no tag, and so need not be tokenised.
    pub fn skim(&self, path: &str, text: &str) -> Option<Vec<MarkerAt>> {
        let is_prose = FileType::of(path) == FileType::Prose;
        let applies: Vec<bool> = self
            .rules
            .iter()
            .map(|rule| rule.reads(path, is_prose))
            .collect();
        if !applies.contains(&true) {
            return None;
        }
        let markers = self.markers.find(text, &applies);
        let mut unmarked = self.rules.iter().zip(&applies);
        let reads_mentions =
            unmarked.any(|(rule, &applies)| applies && rule.entry.marker.is_none());
        let has_id = || {
            self.any_id
                .as_ref()
                .is_some_and(|it| it.is_match(text.as_bytes()))
        };
        (!markers.is_empty() || reads_mentions && has_id()).then_some(markers)
    }

    /// The tags of a `file` that has these `markers`.
    pub fn in_file<'f>(&self, file: &'f TestFile, markers: &[MarkerAt]) -> Vec<Tag<'f>> {
        let mut tags = places::comments::marked(self, file, markers);
        tags.extend(places::code::marked(self, file, markers));
        if let Some(rule) = self.rule_for(TagPlace::Comment, file) {
            tags.extend(places::comments::mentioned(self, file, rule, &tags));
        }
        if let Some(rule) = self.rule_for(TagPlace::Name, file) {
            tags.extend(places::names::named(self, file, rule));
        }
        tags
    }

    fn rule_for(&self, place: TagPlace, file: &TestFile) -> Option<usize> {
        let is_prose = FileType::of(file.path()) == FileType::Prose;
        let fits =
            |rule: &Rule| rule.entry.place == Some(place) && rule.reads(file.path(), is_prose);
        self.rules.iter().position(fits)
    }

    /// The warnings for the tags that count for nothing.
    pub fn explain(&self, misses: Vec<Miss>) -> Vec<Diagnostic> {
        misses::explain(misses, &self.index)
    }
}
