//! One of several shares of a run.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashSet;

use crate::model::{TestId, TestKey};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const HELP: &str = "write I/N, with I from 1 to N";
        let (index, count) = text.split_once('/').ok_or(HELP)?;
        let shard = Self {
            index: index.parse().or(Err(HELP))?,
            count: count.parse().or(Err(HELP))?,
        };
        if (1..=shard.count).contains(&shard.index) {
            Ok(shard)
        } else {
            Err(HELP)
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Shard {
    /// This shard's part of `tests`. Neighbours stay together, which keeps builds and processes
    /// few. All the cases of one test do too, so that it runs whole in one shard.
    pub fn share(self, tests: BTreeSet<TestId>) -> BTreeSet<TestId> {
        let selected: FxHashSet<TestKey> = tests.iter().map(TestId::key).collect();
        let families: BTreeSet<TestKey> =
            tests.iter().map(|test| family(test, &selected)).collect();
        let shard_of =
            |position: usize| position as u128 * self.count as u128 / families.len() as u128 + 1;
        let own = families
            .iter()
            .enumerate()
            .filter(|(position, _)| shard_of(*position) == self.index as u128);
        let own: FxHashSet<&TestKey> = own.map(|(_, family)| family).collect();
        tests
            .into_iter()
            .filter(|test| own.contains(&family(test, &selected)))
            .collect()
    }
}

/// The whole file or suite if that is `selected`, and else the test without any case.
fn family(test: &TestId, selected: &FxHashSet<TestKey>) -> TestKey {
    let whole_owner = TestKey::Named(test.owner().clone(), Default::default());
    if selected.contains(&whole_owner) || test.name().path.is_empty() {
        return whole_owner;
    }
    test.parents().last().unwrap_or_else(|| test.key())
}
