//! What fails in a class, suite or file that a cover is on, beside the tests that the cell lists.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Evidence;
use crate::matrix::Matrix;
use crate::model::{Cell, TestId, TestKey};
use crate::results::{Observation, guests};

pub struct GroupFailures<'a>(FxHashMap<&'a TestId, Vec<&'a Observation>>);

impl<'a> GroupFailures<'a> {
    pub fn among(observations: &'a [Observation]) -> Self {
        let mut by_group = FxHashMap::<_, Vec<_>>::default();
        for observation in observations {
            for group in &observation.failed_groups {
                by_group.entry(group).or_default().push(observation);
            }
        }
        Self(by_group)
    }

    /// One for each test that failed in a group of `cell`, and that the cell does not list.
    pub fn evidence(&self, cell: &Cell, matrix: &Matrix) -> Vec<Evidence<'a>> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let id = &matrix.requirement(cell).id;
        let listed: FxHashSet<TestKey> = cell.tests_to_run().map(TestId::key).collect();
        let is_listed = |test: &TestId| {
            let mut keys = test.containers().chain([test.key()]);
            keys.any(|key| listed.contains(&key))
        };
        let groups = guests::groups_of(cell, matrix).into_keys();
        let mut seen = FxHashSet::default();
        let mut by_test = BTreeMap::<&TestId, Vec<&Observation>>::new();
        for &failure in groups.filter_map(|group| self.0.get(group)).flatten() {
            if failure.context.reach.includes(cell, id)
                && !is_listed(&failure.test)
                && seen.insert(std::ptr::from_ref(failure))
            {
                by_test.entry(&failure.test).or_default().push(failure);
            }
        }
        let evidence = |(test, failures): (&TestId, _)| Evidence::new(test.clone(), failures);
        by_test.into_iter().map(evidence).collect()
    }
}
