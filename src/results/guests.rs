//! The classes, suites and files that covers are on, and the tests that run in them unlisted.
//!
//! Such a cover lists the live tests that are written in its group. A runner may run more there: tests
//! that are inherited or included, or whose titles are computed. These are the group's guests.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::Run;
use crate::frameworks::{self, Framework, Guest, ItemKind, TestFiles};
use crate::matrix::Matrix;
use crate::model::{Anchor, Cell, Claim, Cover, ReportedName, TestId, TestKey};

pub struct Guests<'a> {
    files: &'a TestFiles,
    /// The groups that covers are on, by file and spelling.
    groups: FxHashMap<(&'a str, &'a str), &'a TestId>,
    /// The frameworks of those groups, by name.
    frameworks: BTreeMap<&'static str, &'static dyn Framework>,
    by_group: FxHashMap<&'a TestId, Vec<Guest>>,
    groups_by_guest: FxHashMap<TestKey, Vec<&'a TestId>>,
}

/// The groups that the covers of `cell` are on, each with the first of its tests.
pub fn groups_of<'a>(cell: &'a Cell, matrix: &'a Matrix) -> BTreeMap<&'a TestId, &'a TestId> {
    let mut groups = BTreeMap::new();
    for (group, test) in matrix.claims_on(cell).filter_map(membership) {
        groups.entry(group).or_insert(test);
    }
    groups
}

fn membership(claim: &Claim) -> Option<(&TestId, &TestId)> {
    match claim.cover()? {
        Cover::Member { test, group } if claim.anchor() != Anchor::Outdated => Some((group, test)),
        _ => None,
    }
}

impl<'a> Guests<'a> {
    pub fn new(matrix: &'a Matrix, files: &'a TestFiles) -> Self {
        let groups = matrix.claims.iter().filter_map(membership);
        let mut guests = Self {
            files,
            groups: groups
                .map(|(group, _)| ((group.owner_name(), group.spelling()), group))
                .collect(),
            frameworks: BTreeMap::new(),
            by_group: FxHashMap::default(),
            groups_by_guest: FxHashMap::default(),
        };
        let paths: FxHashSet<&str> = guests.groups.keys().map(|&(path, _)| path).collect();
        for file in paths.into_iter().filter_map(|path| files.get(path)) {
            let framework = file.framework;
            guests.frameworks.insert(framework.name(), framework);
            for guest in file.guests(files) {
                for group in guests.groups_around(&guest.host) {
                    let groups = guests.groups_by_guest.entry(guest.test.key());
                    groups.or_default().push(group);
                    guests
                        .by_group
                        .entry(group)
                        .or_default()
                        .push(guest.clone());
                }
            }
        }
        guests
    }

    pub fn is_empty(&self) -> bool {
        self.by_group.is_empty()
    }

    pub fn of(&self, group: &TestId) -> &[Guest] {
        self.by_group.get(group).map_or(&[], Vec::as_slice)
    }

    /// The groups that a failure of `test` counts against, which `run` has `reported` so.
    pub(super) fn groups_failed_by(
        &self,
        test: &TestId,
        reported: &ReportedName,
        run: &Run,
    ) -> Vec<TestId> {
        let of_framework = |&framework| run.hosts(framework, reported);
        let hosts: Vec<TestId> = self.frameworks.values().flat_map(of_framework).collect();
        let mut groups = BTreeSet::new();
        groups.extend(hosts.iter().flat_map(|host| self.groups_around(host)));
        // The result does not say where it ran, so it counts wherever it may have.
        if hosts.is_empty() {
            for key in test.parents().chain([test.key()]) {
                groups.extend(self.groups_by_guest.get(&key).into_iter().flatten());
            }
            let around = self.groups_around(test);
            if !around.is_empty() && !self.is_placed(test) {
                groups.extend(around);
            }
        }
        groups.into_iter().cloned().collect()
    }

    /// Whether the source shows which groups hold `test`. Its name may be that of another suite too.
    fn is_placed(&self, test: &TestId) -> bool {
        let file = test.file().and_then(|path| self.files.get(path));
        let kind = file.and_then(|file| Some(file.find(test.spelling())?.kind));
        matches!(kind, Some(ItemKind::Test | ItemKind::Skipped(_)))
    }

    /// The groups that have the name of `inner`, or a name that opens it.
    fn groups_around(&self, inner: &TestId) -> Vec<&'a TestId> {
        let Some(path) = inner.file() else {
            return Vec::new();
        };
        let (spelling, notation) = (inner.spelling(), frameworks::of(path).notation());
        let cuts = spelling.match_indices(notation.separator).map(|(at, _)| at);
        let ends: BTreeSet<usize> = cuts.chain([0, spelling.len()]).collect();
        let group = |end: usize| self.groups.get(&(path, &spelling[..end])).copied();
        ends.into_iter().filter_map(group).collect()
    }
}
