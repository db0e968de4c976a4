//! Counts the tags that each rule would read.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::Convention;
use crate::claims::binding::Unbound;
use crate::claims::tags::Tags;
use crate::claims::tags::places::Tag;
use crate::config::TagEntry;
use crate::frameworks::TestFile;

#[derive(Clone, Default)]
pub struct Usage {
    pub on_tests: Tally,
    /// On tests that are skipped, or that no runner would collect.
    pub on_idle_tests: Tally,
    pub in_product: Tally,
}

#[derive(Clone, Default)]
pub struct Tally {
    pub tag_count: usize,
    /// Without their prefixes.
    pub ids: BTreeSet<String>,
}

impl Usage {
    /// One for each rule.
    pub fn count(tags: &Tags, files: &[TestFile]) -> Vec<Self> {
        let in_file = |file| {
            let markers = tags
                .skim(TestFile::path(file), file.text())
                .unwrap_or_default();
            let found = tags.in_file(file, &markers).into_iter();
            found.map(move |tag| (tag.is_in_product(file), tag))
        };
        let found: Vec<(bool, Tag)> = files.par_iter().flat_map_iter(in_file).collect();
        let mut usages = vec![Self::default(); tags.rules.len()];
        for (is_in_product, tag) in found {
            let usage = &mut usages[tag.rules[0]];
            let tally = match tag.tests {
                Ok(_) => &mut usage.on_tests,
                Err(_) if is_in_product => &mut usage.in_product,
                Err(Unbound::Skipped { .. } | Unbound::Refused { .. }) => &mut usage.on_idle_tests,
                Err(_) => continue,
            };
            let ids = tag.list.ids.into_iter().map(|id| id.value);
            let known: Vec<String> = ids
                .filter_map(|id| Some(tags.index.bare_id(&id)?.to_owned()))
                .collect();
            tally.tag_count += usize::from(!known.is_empty());
            tally.ids.extend(known);
        }
        usages
    }
}

impl Tally {
    pub fn convention(&self, entry: TagEntry, is_on: bool) -> Convention {
        Convention {
            entry,
            tag_count: self.tag_count,
            id_count: self.ids.len(),
            is_on,
            is_idle: false,
        }
    }
}
