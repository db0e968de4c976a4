//! Passes that prove nothing, since their format writes some other outcome in the same way.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::observe::Identified;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::frameworks::{self, Refusal, TestFiles};
use crate::model::{Outcome, Owner, TestId};

const LOST_VERDICT: Refusal = Refusal {
    why: "CTest cut off the output that has the verdict",
    help: "give `ctest` the option `--test-output-size-passed 100000000`, and remove any `CTEST_CUSTOM_MAXIMUM_PASSED_TEST_OUTPUT_SIZE`",
};

/// Takes away each such pass, and gives a warning for each cause that hit a file with covers.
pub fn drop_unproven_passes(
    results: &mut Vec<Identified>,
    covering_owners: &FxHashSet<&Owner>,
    files: &TestFiles,
) -> Vec<Diagnostic> {
    let mut by_cause = BTreeMap::<(&str, &str), Vec<TestId>>::new();
    let mut note = |test: &TestId, doubt: &'static Refusal| {
        if covering_owners.contains(test.owner()) {
            by_cause
                .entry((doubt.why, doubt.help))
                .or_default()
                .push(test.clone());
        }
    };
    results.retain_mut(|Identified { test, record, .. }| {
        let Some(path) = test.file() else {
            return true;
        };
        // The record stays, so that the test's other cases cannot pass in its place. A file that is
        // one test has its exit code for a verdict.
        if record.has_lost_verdict && !test.name().is_empty() {
            record.outcome = Outcome::Unfinished;
            note(test, &LOST_VERDICT);
        }
        if record.outcome != Outcome::Passed {
            return true;
        }
        let doubt = frameworks::of(path).doubt_of_pass(test, &record.name, files);
        doubt.inspect(|doubt| note(test, doubt)).is_none()
    });
    let warning = |((why, help), tests): ((&str, &str), Vec<TestId>)| {
        let names = quoted_list(tests.iter().map(TestId::as_str));
        let message = format!("no pass counts for {names}, since {why}");
        Diagnostic::warning(Code::BadResults, message, help)
    };
    by_cause.into_iter().map(warning).collect()
}
