//! Which results are findings, under the rules for gaps.

use std::collections::{BTreeMap, BTreeSet};

use super::index::ObservationIndex;
use super::{CellResult, Evidence, TestResult, Verdict};
use crate::diagnostic::{Code, Diagnostic, Severity, quoted_list};
use crate::model::{Cell, ClaimKind, Gap, Outcome, TestId};
use crate::results::Observation;

/// Which tests must have a result.
#[derive(Clone, Copy)]
pub enum Expectation<'a> {
    /// Those of tested cells. A gap's tests may well be left out of an ordinary run.
    Covers,
    /// Those that were just asked for.
    Exactly(&'a BTreeSet<TestId>),
}

/// What is wrong with one test of one cell.
struct Finding<'a> {
    severity: Severity,
    code: Code,
    test: TestId,
    failures: Vec<&'a Observation>,
}

/// What the findings of one diagnostic share, after the requirement's id.
type Key<'a> = (&'a str, Severity, Code, TestId);

impl Verdict<'_> {
    /// One diagnostic for each requirement and test, however many revisions and roles share it.
    pub fn findings(&self, expectation: Expectation) -> Vec<Diagnostic> {
        let (matrix, Some(observed)) = (self.matrix, &self.observed) else {
            return Vec::new();
        };
        let mut grouped = BTreeMap::<Key, (Vec<&Cell>, Vec<&Observation>)>::new();
        for judged in self.cells.iter().filter(|judged| judged.cell.is_scored()) {
            let id = &*matrix.requirement(judged.cell).id;
            for Finding {
                severity,
                code,
                test,
                failures,
            } in judge(judged, id, observed, expectation)
            {
                let entry = grouped.entry((id, severity, code, test));
                entry.or_insert((Vec::new(), failures)).0.push(judged.cell);
            }
        }
        let diagnose = |((_, severity, code, test), (cells, failures)): (
            Key,
            (Vec<&Cell>, Vec<&Observation>),
        )| {
            let (cell, name) = (cells[0], matrix.name(&cells));
            let (message, help) = match code {
                Code::TestFailed if cell.gap().is_some() => (
                    format!(
                        "{name} fails in a way that its gap does not expect: {}",
                        quoted_list(failures.iter().map(|it| it.test.as_str()))
                    ),
                    "fix it, or add it to the gap's tests",
                ),
                Code::TestFailed => (
                    format!("{name} fails in `{test}`"),
                    "fix it, or record a [[gap]] with its issue",
                ),
                Code::GapPasses => (
                    format!("{name} is a gap, but `{test}` passes"),
                    "if the gap is closed, remove its entry",
                ),
                Code::TestSkipped => (
                    format!(
                        "{name} is not verified by `{test}`, which was skipped, or a case of which was"
                    ),
                    "run it where its conditions hold",
                ),
                _ => (
                    format!("{name} is not verified by `{test}`, which has no result"),
                    "check that a test or case of this name exists and is built; a [[runner]] can set features, tags and env",
                ),
            };
            let covers_it = |kind: &ClaimKind| matches!(kind, ClaimKind::Cover(cover) if matrix.test_of(cover, cell) == test);
            let cover = matrix
                .claims_on(cell)
                .find(|claim| code != Code::GapPasses && covers_it(&claim.kind));
            let span = cover.map_or(matrix.span_of(cell).clone(), |claim| {
                claim.span_of_id(matrix.requirement(cell))
            });
            let diagnostic = Diagnostic::error(code, message, help)
                .with_severity(severity)
                .at(&span);
            let output = |it: &&Observation| {
                if it.test == test {
                    it.message.clone()
                } else {
                    format!("{}: {}", it.test.spelling(), it.message)
                }
            };
            Diagnostic {
                detail: failures
                    .iter()
                    .take(5)
                    .map(output)
                    .reduce(|a, b| a + "\n" + &b),
                ..diagnostic
            }
        };
        grouped.into_iter().map(diagnose).collect()
    }
}

fn judge<'a>(
    judged: &CellResult<'a>,
    id: &str,
    observed: &ObservationIndex<'a>,
    expectation: Expectation,
) -> Vec<Finding<'a>> {
    let gap = judged.cell.gap();
    let mut findings = Vec::new();
    for evidence in &judged.evidence {
        let must_run = match expectation {
            Expectation::Covers => gap.is_none(),
            Expectation::Exactly(tests) => tests.contains(&evidence.test),
        };
        let is_expected = |failure: &&Observation| {
            gap.is_some_and(|gap| {
                gap.expected_failures.is_empty()
                    || gap
                        .expected_failures
                        .iter()
                        .any(|test| test.contains(&failure.test))
            })
        };
        let failures: Vec<&Observation> = evidence
            .failures
            .iter()
            .copied()
            .filter(|failure| !is_expected(failure))
            .collect();
        let found = match evidence.result {
            _ if !failures.is_empty() => Some((Severity::Error, Code::TestFailed)),
            TestResult::NotRun if must_run => Some((Severity::Error, Code::TestNotRun)),
            // Beside a test that passed, one that was skipped leaves the cell verified.
            TestResult::Skipped if gap.is_none() && judged.result == Some(TestResult::Skipped) => {
                Some((Severity::Error, Code::TestSkipped))
            }
            TestResult::Skipped if gap.is_none() => Some((Severity::Warning, Code::TestSkipped)),
            TestResult::Passed if gap.is_none() && evidence.has_skipped_case() => {
                Some((Severity::Warning, Code::TestSkipped))
            }
            _ => None,
        };
        findings.extend(found.map(|(severity, code)| Finding {
            severity,
            code,
            test: evidence.test.clone(),
            failures,
        }));
    }
    findings.extend(
        gap.into_iter()
            .flat_map(|gap| stale(gap, judged, id, observed)),
    );
    findings
}

/// A gap that has outlived its cause would hide the next regression.
fn stale<'a>(
    gap: &Gap,
    judged: &CellResult<'a>,
    id: &str,
    observed: &ObservationIndex<'a>,
) -> Vec<Finding<'a>> {
    let passes = |severity: Severity, test: &TestId| Finding {
        severity,
        code: Code::GapPasses,
        test: test.clone(),
        failures: Vec::new(),
    };
    let is_clean = |it: &Evidence| {
        it.result == TestResult::Passed
            && it.seen.iter().all(|seen| seen.outcome != Outcome::Warned)
    };
    if gap.expected_failures.is_empty() {
        let first = judged
            .evidence
            .first()
            .filter(|_| judged.result == Some(TestResult::Passed));
        return first
            .map(|evidence| passes(Severity::Warning, &evidence.test))
            .into_iter()
            .collect();
    }
    let evidence = gap
        .expected_failures
        .iter()
        .map(|test| observed.evidence(test, judged.cell, id));
    evidence
        .filter(is_clean)
        .map(|evidence| passes(Severity::Error, &evidence.test))
        .collect()
}
