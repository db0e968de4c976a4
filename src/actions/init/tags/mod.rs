//! Learns how a project's tests name its requirements.
//!
//! `candidate` collects what stands before the ids. The reader of tags then counts what each would
//! give, and `judge` says which are claims.

mod candidate;
mod judge;
mod toml;
mod unread;
mod usage;

use std::cmp::Reverse;
use std::sync::Arc;

use rayon::prelude::*;

use crate::claims::source_files;
use crate::claims::tags::Tags;
use crate::config::{Project, TagEntry, TagPlace, TagVerb};
use crate::diagnostic::{Result, count};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::Requirement;
use candidate::Candidate;
use unread::UnreadTitles;
use usage::Usage;

/// The commonest this many are offered, of those that may not be claims.
const MAX_OFFERED: usize = 5;

/// One way of naming requirements that the project has.
pub struct Convention {
    entry: TagEntry,
    tag_count: usize,
    id_count: usize,
    /// If not, it is written as a comment, for the user to decide.
    is_on: bool,
    /// Its tags are on tests that do not count.
    is_idle: bool,
}

#[derive(Default)]
pub struct Conventions {
    all: Vec<Convention>,
    unread: UnreadTitles,
}

impl Conventions {
    pub fn learn(project: &Project, requirements: &[Requirement]) -> Result<Self> {
        let places = [TagPlace::Name, TagPlace::Comment].map(|place| TagEntry {
            place: Some(place),
            ..TagEntry::default()
        });
        let unmarked = Tags::new(project, &places, requirements)?;
        let files = files_with_ids(project, &unmarked);
        let candidates = Candidate::commonest(&files, &unmarked.index);
        let count = |entries: &[TagEntry]| -> Result<Vec<Usage>> {
            Ok(Usage::count(
                &Tags::new(project, entries, requirements)?,
                &files,
            ))
        };

        let entries: Vec<TagEntry> = candidates.iter().map(Candidate::entry).collect();
        let mut conventions = judge::markers(&candidates, &count(&entries)?, &unmarked.index);
        conventions.sort_by_key(|it| {
            (
                !it.is_on,
                it.entry.verb != TagVerb::Covers,
                Reverse(it.tag_count),
            )
        });
        let on_count = conventions.partition_point(|convention| convention.is_on);
        conventions.truncate(on_count + MAX_OFFERED);

        // A line that has a tag is no mention, so the places are counted beside the chosen markers.
        let chosen = conventions[..on_count].iter().map(|it| it.entry.clone());
        let usages = count(&Vec::from_iter(places.iter().cloned().chain(chosen)))?;
        for (entry, usage) in places.iter().cloned().zip(usages) {
            let is_on = entry.place == Some(TagPlace::Name);
            let position = if is_on { 0 } else { conventions.len() };
            if usage.on_tests.tag_count > 0 {
                conventions.insert(position, usage.on_tests.convention(entry, is_on));
            }
        }
        Ok(Self {
            all: conventions,
            unread: UnreadTitles::among(&files, &unmarked.index),
        })
    }

    /// Whether the tests say already what they cover.
    pub fn has_covers(&self) -> bool {
        self.all
            .iter()
            .any(|it| it.is_on && it.entry.verb == TagVerb::Covers)
    }

    /// A line for each.
    pub fn describe(&self) -> impl Iterator<Item = String> {
        let lines = self.all.iter().map(|convention| {
            let place = match (&convention.entry.marker, convention.entry.place) {
                (Some(marker), _) => format!("after `{marker}`"),
                (None, Some(TagPlace::Name)) => "in the names of tests".to_owned(),
                (None, _) => "in the comments of tests".to_owned(),
            };
            let remark = match convention.entry.verb {
                _ if !convention.is_on => ", which count only if you turn that on in the config",
                _ if convention.is_idle => ", on tests that do not count; `generate` says why",
                TagVerb::Covers => "",
                _ => ", on the code that implements them",
            };
            format!("{} {place}{remark}", convention.counts())
        });
        lines.chain(self.unread.describe())
    }
}

impl Convention {
    /// "12 tags of 5 requirements".
    fn counts(&self) -> String {
        let noun = if self.is_on { "tag" } else { "mention" };
        format!(
            "{} of {}",
            count(self.tag_count, noun),
            count(self.id_count, "id")
        )
    }
}

/// The code that spells some id of the catalogue.
fn files_with_ids(project: &Project, tags: &Tags) -> Vec<TestFile> {
    let test_files = TestFiles::new(project.tree.clone(), &project.config);
    let read = |path: &Arc<str>| {
        let source = project.tree.read_lossy(path).ok()?;
        tags.skim(path, &source.text)?;
        Some(TestFile::new(Arc::new(source), &test_files))
    };
    let sources = source_files(project, &mut Vec::new()).own;
    let code = sources.par_iter().filter(|path| frameworks::is_code(path));
    code.filter_map(read).collect()
}
