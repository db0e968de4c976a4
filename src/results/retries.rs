//! Retries that a runner writes as several results of one test, as Gradle's test-retry plugin does.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::observe::Identified;
use crate::frameworks::{self, TestFiles};
use crate::model::{Outcome, ReportedName, TestId};

/// Drops the failed attempts of each test that then passed in the same suite, and marks that pass.
pub fn merge_attempts(results: &mut Vec<Identified>, files: &TestFiles) {
    let mut failures = FxHashMap::<TestId, Vec<usize>>::default();
    let mut is_attempt = vec![false; results.len()];
    for position in 0..results.len() {
        let Identified { test, record, .. } = &results[position];
        if record.outcome == Outcome::Failed {
            failures.entry(test.clone()).or_default().push(position);
        } else if record.outcome == Outcome::Passed
            && let Some(earlier) = failures.remove(test)
            && earlier
                .iter()
                .all(|&at| is_retry(&results[at], &results[position], files))
        {
            earlier.into_iter().for_each(|at| is_attempt[at] = true);
            results[position].record.was_retried = true;
        }
    }
    let mut is_attempt = is_attempt.into_iter();
    results.retain(|_| is_attempt.next() != Some(true));
}

fn is_retry(failed: &Identified, passed: &Identified, files: &TestFiles) -> bool {
    let (ReportedName::Case { suites, name, .. }, ReportedName::Case { suites: later, .. }) =
        (&failed.record.name, &passed.record.name)
    else {
        return false;
    };
    // Two `<testsuite>`s of one name are two runs, such as on two platforms.
    Arc::ptr_eq(suites, later)
        && failed.record.name == passed.record.name
        && (failed.test.file())
            .is_some_and(|path| frameworks::of(path).is_reported_once(&failed.test, name, files))
}
