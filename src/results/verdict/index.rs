//! Observations, looked up by the tests that contain them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Evidence;
use super::groups::GroupFailures;
use crate::model::{Cell, Outcome, TestId, TestKey};
use crate::results::Observation;
use crate::results::observe::FileContext;

pub struct ObservationIndex<'a> {
    pub all: &'a [Observation],
    pub in_groups: GroupFailures<'a>,
    /// Positions in `all`: of a test's own results, and of those of its cases or checks.
    own: FxHashMap<TestKey, Vec<usize>>,
    of_cases: FxHashMap<TestKey, Vec<usize>>,
}

impl<'a> ObservationIndex<'a> {
    pub fn new(all: &'a [Observation]) -> Self {
        let mut index = Self {
            all,
            in_groups: GroupFailures::among(all),
            own: FxHashMap::default(),
            of_cases: FxHashMap::default(),
        };
        for (position, observation) in all.iter().enumerate() {
            index
                .own
                .entry(observation.test.key())
                .or_default()
                .push(position);
            for container in observation.test.containers() {
                index.of_cases.entry(container).or_default().push(position);
            }
        }
        index
    }

    /// The results that speak for `test` in `cell`, whose requirement has this `id`.
    pub fn evidence(&self, test: &TestId, cell: &Cell, id: &str) -> Evidence<'a> {
        let lookup = Lookup {
            index: self,
            cell,
            id,
        };
        let key = test.key();
        let mut positions: BTreeSet<usize> = lookup
            .in_reach(&self.own, &key)
            .chain(lookup.in_reach(&self.of_cases, &key))
            .collect();
        // A pass of the cases that were asked for says nothing of the rest. A failure is one all the same.
        positions.retain(|&position| {
            self.has_failed(position) || !self.all[position].context.partly_run.contains(&key)
        });
        if !test.is_of_suite() && !positions.is_empty() {
            let given_up = lookup.files_that_only_skip(&key);
            // The cases that passed before their test skipped the rest do not make it pass.
            positions.retain(|&position| {
                let Observation {
                    outcome, context, ..
                } = &self.all[position];
                *outcome != Outcome::Passed || !given_up.contains(&Arc::as_ptr(context))
            });
            if positions.len() > 1 {
                positions.retain(|&position| !lookup.is_explained_by_cases(position));
            }
            // A parent may check what its cases did, as a mock does on clean-up, so a failure of its own is theirs.
            for parent in test.parents() {
                let failures = lookup
                    .in_reach(&self.own, &parent)
                    .filter(|&position| self.has_failed(position));
                positions
                    .extend(failures.filter(|&position| !lookup.is_explained_by_cases(position)));
            }
        }
        let seen = positions.into_iter().map(|position| &self.all[position]);
        Evidence::new(test.clone(), seen.collect()).requiring_cases(|case| lookup.has_result(case))
    }

    fn has_failed(&self, position: usize) -> bool {
        self.all[position].outcome == Outcome::Failed
    }
}

/// The index as one cell sees it.
struct Lookup<'a> {
    index: &'a ObservationIndex<'a>,
    cell: &'a Cell,
    id: &'a str,
}

impl Lookup<'_> {
    /// The positions under `key` of the results that may count for the cell.
    fn in_reach(
        &self,
        positions: &FxHashMap<TestKey, Vec<usize>>,
        key: &TestKey,
    ) -> impl Iterator<Item = usize> {
        let positions = positions.get(key).into_iter().flatten().copied();
        positions.filter(|&position| {
            self.index.all[position]
                .context
                .reach
                .includes(self.cell, self.id)
        })
    }

    /// The result files in which the test itself was skipped, and never passed.
    fn files_that_only_skip(&self, key: &TestKey) -> BTreeSet<*const FileContext> {
        let files_with = |outcome: Outcome| -> BTreeSet<_> {
            let own = self
                .in_reach(&self.index.own, key)
                .map(|position| &self.index.all[position]);
            let with_outcome = own.filter(|observation| observation.outcome == outcome);
            with_outcome
                .map(|observation| Arc::as_ptr(&observation.context))
                .collect()
        };
        &files_with(Outcome::Skipped) - &files_with(Outcome::Passed)
    }

    fn has_result(&self, test: &TestId) -> bool {
        let key = test.key();
        let mut own = self.in_reach(&self.index.own, &key);
        own.next().is_some() || self.in_reach(&self.index.of_cases, &key).next().is_some()
    }

    /// A runner passes a parent whose cases are all skipped, and fails one whose case fails. Such a
    /// result adds nothing to those of the cases.
    fn is_explained_by_cases(&self, position: usize) -> bool {
        let parent = &self.index.all[position];
        let key = parent.test.key();
        let mut cases = self.in_reach(&self.index.of_cases, &key);
        match parent.outcome {
            Outcome::Passed => cases.next().is_some(),
            Outcome::Failed => cases.any(|case| self.index.has_failed(case)),
            _ => false,
        }
    }
}
