//! The markers that are worth trying.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::claims::tags::ids::IdIndex;
use crate::claims::tags::{Sighting, Site, plain_marker};
use crate::config::TagEntry;
use crate::files::paths;
use crate::frameworks::TestFile;
use crate::model::List;

/// The commonest this many markers are tried.
const MAX_CANDIDATES: usize = 60;

pub struct Candidate {
    pub marker: String,
    /// Where it was first seen.
    pub site: Site,
    use_count: usize,
    /// Of the files that have it.
    extensions: BTreeSet<String>,
}

impl Candidate {
    pub fn commonest(files: &[TestFile], index: &IdIndex) -> Vec<Self> {
        let sightings: Vec<_> = files
            .par_iter()
            .map(|file| Sighting::all_in(file, index))
            .collect();
        let mut by_marker = BTreeMap::<String, Self>::new();
        for (file, sightings) in files.iter().zip(sightings) {
            for Sighting { marker, site, .. } in sightings {
                let candidate = by_marker.entry(plain_marker(&marker)).or_insert(Self {
                    marker,
                    site,
                    use_count: 0,
                    extensions: BTreeSet::new(),
                });
                candidate.use_count += 1;
                candidate.extensions.insert(paths::extension(file.path()));
            }
        }
        let mut all: Vec<Self> = by_marker.into_values().collect();
        // A label that is used once says more than a phrase that is.
        all.sort_by_key(|it| Reverse((it.use_count, it.is_label())));
        all.truncate(MAX_CANDIDATES);
        all
    }

    /// Whether it is set off from prose by more than its words, as `@req`, `Req:` and `Req_` are.
    pub fn is_label(&self) -> bool {
        self.site != Site::Comment || self.marker.contains(['@', '\\', ':', '：', '_'])
    }

    pub fn entry(&self) -> TagEntry {
        // A marker with no word, such as `@`, is in nearly every file.
        let is_sign = !self.marker.contains(char::is_alphanumeric);
        let globs = self
            .extensions
            .iter()
            .map(|extension| format!("**/*.{extension}"));
        TagEntry {
            marker: Some(self.marker.clone()),
            paths: is_sign.then(|| List::from_iter(globs)),
            ..TagEntry::default()
        }
    }
}
