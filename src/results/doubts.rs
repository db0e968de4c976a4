//! Passes that prove nothing, since their format writes some other outcome in the same way.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::observe::Identified;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::frameworks::{self, TestFiles};
use crate::model::{Outcome, Owner, TestId};

/// Drops each such pass, and gives a warning for each cause that hit a file with covers.
pub fn drop_unproven_passes(
    results: &mut Vec<Identified>,
    covering_owners: &FxHashSet<&Owner>,
    files: &TestFiles,
) -> Vec<Diagnostic> {
    let mut by_cause = BTreeMap::<(&str, &str), Vec<TestId>>::new();
    results.retain(|Identified { test, record, .. }| {
        let (Some(path), Outcome::Passed) = (test.file(), record.outcome) else {
            return true;
        };
        let Some(doubt) = frameworks::of(path).doubt_of_pass(test, &record.name, files) else {
            return true;
        };
        if covering_owners.contains(test.owner()) {
            by_cause
                .entry((doubt.why, doubt.help))
                .or_default()
                .push(test.clone());
        }
        false
    });
    let warning = |((why, help), tests): ((&str, &str), Vec<TestId>)| {
        let names = quoted_list(tests.iter().map(TestId::as_str));
        let message = format!("no pass counts for {names}, since {why}");
        Diagnostic::warning(Code::BadResults, message, help)
    };
    by_cause.into_iter().map(warning).collect()
}
