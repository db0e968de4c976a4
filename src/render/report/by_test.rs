//! A report from the side of the tests, for the page and the workbook.

use rustc_hash::FxHashSet;

use super::{Extras, Report};
use crate::model::{Axes, Outcome, TestId, TestKey};
use crate::results::Observation;
use crate::results::verdict::{CellResult, Evidence, Scoped, TestResult};

/// Each test that the cell rests on, with what the results say of it if there are any.
pub fn tests_of<'a>(cell_result: &'a CellResult) -> Vec<(&'a TestId, Option<&'a Evidence<'a>>)> {
    let with_results = cell_result.evidence.iter().map(|it| (&it.test, Some(it)));
    let mut tests = Vec::from_iter(with_results);
    if tests.is_empty() {
        tests.extend(cell_result.cell.tests_to_run().map(|test| (test, None)));
    }
    tests
}

/// The cases or checks that failed, warned or never ended, in that order. A test that was skipped has
/// those that say why.
pub fn problems<'a>(evidence: &Evidence<'a>) -> Vec<&'a Observation> {
    let with = |outcome: Outcome| evidence.seen.iter().filter(move |it| it.outcome == outcome);
    let outcomes = [Outcome::Failed, Outcome::Warned, Outcome::Unfinished];
    let skips = with(Outcome::Skipped)
        .filter(|it| evidence.result == TestResult::Skipped && !it.message.is_empty());
    outcomes
        .into_iter()
        .flat_map(with)
        .chain(skips)
        .copied()
        .collect()
}

/// What `case` adds to the name of its `test`.
pub fn case_name<'a>(case: &'a TestId, test: &TestId) -> &'a str {
    match case.as_str().strip_prefix(test.as_str()) {
        Some(rest) if test.contains(case) => rest.trim_start_matches(['#', '/', ':', ' ', '>']),
        _ => case.spelling(),
    }
}

/// The revisions and roles that results count for, unless they count for all.
pub fn scope(scoped: &Scoped, axes: &Axes) -> String {
    let names = [(&axes.revs, scoped.revs), (&axes.roles, scoped.roles)];
    let narrow = names.into_iter().filter(|(axis, set)| *set != axis.all());
    Vec::from_iter(narrow.map(|(axis, set)| axis.spell(set))).join(" ")
}

/// The tests that trace to no requirement.
pub struct Untraced<'a> {
    pub with_results: Vec<Scoped<'a>>,
    pub others: Vec<&'a TestId>,
}

impl<'a> Untraced<'a> {
    pub fn new(report: &Report<'a>, extras: &Extras<'a>) -> Self {
        let with_results = report.unmatched();
        let tests = with_results.iter().map(|it| &it.evidence.test);
        let keys = tests.flat_map(|test| test.parents().chain([test.key()]));
        let has_result: FxHashSet<TestKey> = keys.collect();
        let all = extras.unlinked.iter().map(|test| &test.id);
        Self {
            others: all.filter(|it| !has_result.contains(&it.key())).collect(),
            with_results,
        }
    }
}
