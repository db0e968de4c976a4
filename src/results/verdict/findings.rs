//! Which results are findings, under the rules for gaps.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};

use super::evidence::Shortfall;
use super::index::ObservationIndex;
use super::{CellResult, Evidence, TestResult, Verdict};
use crate::diagnostic::{Code, Diagnostic, Severity, Span, quoted_list};
use crate::matrix::Matrix;
use crate::model::{Cell, Claim, Gap, Outcome, TestId};
use crate::results::Observation;

/// Which tests must have a result.
#[derive(Clone, Copy)]
pub enum Expectation<'a> {
    /// Those of tested cells. A gap's tests may well be left out of an ordinary run.
    Covers,
    /// Those that were just asked for.
    Exactly(&'a BTreeSet<TestId>),
    Nothing,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fault {
    Failed,
    NotRun,
    Skipped,
    /// It passed only on a retry.
    Flaky,
    /// A gap's test passes. A gap that has outlived its cause would hide the next regression.
    GapPasses,
}

/// What is wrong with one test. It is one diagnostic for all the cells of a requirement that share it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Finding {
    severity: Severity,
    fault: Fault,
    test: TestId,
}

/// The cells that share a finding, and what the first one's results show.
struct Occurrences<'a> {
    cells: Vec<&'a Cell>,
    /// The claim that names the test for the first cell.
    cover: Option<&'a Claim>,
    failures: Vec<&'a Observation>,
    absent_cases: &'a [TestId],
    shortfall: Option<Shortfall>,
}

impl Verdict<'_> {
    /// One diagnostic for each requirement and test, however many revisions and roles share it.
    pub fn findings(&self, expectation: Expectation) -> Vec<Diagnostic> {
        let of_records = self.findings_of_records();
        let Some(index) = &self.index else {
            return of_records;
        };
        let mut grouped = BTreeMap::<(&str, Finding), Occurrences>::new();
        for result in self.judged() {
            let id = self.matrix.requirement(result.cell).id.as_str();
            let covers = LazyCell::new(|| covers_by_test(result.cell, self.matrix));
            let mut add = |finding: Finding, failures, absent_cases, shortfall| {
                let cover = covers.get(&finding.test).copied();
                let occurrences = grouped.entry((id, finding)).or_insert(Occurrences {
                    cells: Vec::new(),
                    cover,
                    failures,
                    absent_cases,
                    shortfall,
                });
                occurrences.cells.push(result.cell);
            };
            let is_excused = |test: &TestId| !result.cell.is_scored() && test.is_of_suite();
            for evidence in result.evidence.iter().filter(|it| !is_excused(&it.test)) {
                let failures = unexpected_failures(evidence, result.cell.gap());
                if let Some(finding) = finding_of(evidence, &failures, result, expectation) {
                    add(
                        finding,
                        failures,
                        &evidence.absent_cases[..],
                        evidence.shortfall,
                    );
                }
            }
            for finding in passes_in_gap(result, id, index) {
                add(finding, Vec::new(), &[], None);
            }
        }
        grouped
            .iter()
            .map(|((_, finding), occurrences)| finding.diagnostic(occurrences, self.matrix))
            .chain(of_records)
            .collect()
    }
}

/// For each test, the first claim that covers `cell` with it.
fn covers_by_test<'a>(cell: &'a Cell, matrix: &'a Matrix) -> BTreeMap<TestId, &'a Claim> {
    let mut covers = BTreeMap::new();
    for claim in matrix.claims_on(cell) {
        if let Some(cover) = claim.cover() {
            covers.entry(matrix.test_of(cover, cell)).or_insert(claim);
        }
    }
    covers
}

/// A gap that names no test expects any of its tests to fail.
fn unexpected_failures<'a>(evidence: &Evidence<'a>, gap: Option<&Gap>) -> Vec<&'a Observation> {
    let mut failures = evidence.failures.clone();
    if let Some(Gap {
        expected_failures, ..
    }) = gap
    {
        failures.retain(|failure| {
            !expected_failures.is_empty()
                && !expected_failures
                    .iter()
                    .any(|test| test.contains(&failure.test))
        });
    }
    failures
}

fn finding_of(
    evidence: &Evidence,
    unexpected: &[&Observation],
    result: &CellResult,
    expectation: Expectation,
) -> Option<Finding> {
    let is_gap = result.cell.gap().is_some();
    let must_run = match expectation {
        Expectation::Nothing => false,
        Expectation::Covers => !is_gap,
        Expectation::Exactly(tests) => tests.contains(&evidence.test),
    };
    let (severity, fault) = match evidence.result {
        _ if !unexpected.is_empty() => (Severity::Error, Fault::Failed),
        TestResult::NotRun if must_run => (Severity::Error, Fault::NotRun),
        _ if is_gap => return None,
        TestResult::Skipped if result.result == Some(TestResult::Skipped) => {
            (Severity::Error, Fault::Skipped)
        }
        // Beside a test or a case that passed, one that was skipped leaves the cell verified.
        TestResult::Skipped => (Severity::Warning, Fault::Skipped),
        TestResult::Passed if evidence.has_skipped_case() => (Severity::Warning, Fault::Skipped),
        TestResult::Passed if evidence.is_flaky => (Severity::Warning, Fault::Flaky),
        _ => return None,
    };
    Some(Finding {
        severity,
        fault,
        test: evidence.test.clone(),
    })
}

/// An error for each test that the cell's gap expects to fail and that passes. If the gap names no
/// test, a warning when the whole cell passes.
fn passes_in_gap(result: &CellResult, id: &str, index: &ObservationIndex) -> Vec<Finding> {
    let Some(gap) = result.cell.gap() else {
        return Vec::new();
    };
    let finding = |severity: Severity, test: &TestId| Finding {
        severity,
        fault: Fault::GapPasses,
        test: test.clone(),
    };
    if let ([], [first, ..], Some(TestResult::Passed)) = (
        &gap.expected_failures[..],
        &result.evidence[..],
        result.result,
    ) {
        return vec![finding(Severity::Warning, &first.test)];
    }
    let passing = gap
        .expected_failures
        .iter()
        .filter(|test| passes_cleanly(&index.evidence(test, result.cell, id)));
    passing.map(|test| finding(Severity::Error, test)).collect()
}

/// A scenario with a warning still has something for its gap to track.
fn passes_cleanly(evidence: &Evidence) -> bool {
    evidence.result == TestResult::Passed
        && evidence
            .seen
            .iter()
            .all(|observation| observation.outcome != Outcome::Warned)
}

impl Finding {
    fn diagnostic(&self, occurrences: &Occurrences, matrix: &Matrix) -> Diagnostic {
        let Occurrences {
            cells,
            cover,
            failures,
            absent_cases,
            shortfall,
        } = occurrences;
        let (name, test) = (matrix.name(cells), &self.test);
        let diagnostic = match self.fault {
            Fault::Failed if cells[0].gap().is_some() => {
                let failed = quoted_list(failures.iter().map(|failure| failure.test.as_str()));
                let message =
                    format!("{name} fails in a way that its gap does not expect: {failed}");
                Diagnostic::error(
                    Code::TestFailed,
                    message,
                    "fix it, or add it to the gap's tests",
                )
            }
            Fault::Failed => Diagnostic::error(
                Code::TestFailed,
                format!("{name} fails in `{test}`"),
                "fix it, or record a [[gap]] with its issue",
            ),
            Fault::GapPasses => Diagnostic::error(
                Code::GapPasses,
                format!("{name} is a gap, but `{test}` passes"),
                "if the gap is closed, remove its entry",
            ),
            Fault::Skipped => {
                let message = format!(
                    "{name} is not verified by `{test}`, which was skipped, or a case of which was"
                );
                Diagnostic::error(
                    Code::TestSkipped,
                    message,
                    "run it where its conditions hold",
                )
            }
            Fault::Flaky => Diagnostic::error(
                Code::TestFlaky,
                format!("{name} rests on `{test}`, which is flaky: it passed only on a retry"),
                "find why it failed at first",
            ),
            Fault::NotRun if !absent_cases.is_empty() => {
                let cases = quoted_list(absent_cases.iter().map(TestId::spelling));
                Diagnostic::error(
                    Code::TestNotRun,
                    format!("{name} is not verified by `{test}`, which has no result for {cases}"),
                    "run the whole test, with no filter on its cases",
                )
            }
            Fault::NotRun => {
                let (lack, help) = match shortfall {
                    Some(Shortfall { reported, required }) => (
                        format!(
                            "results for {reported} of its cases, and needs at least {required}"
                        ),
                        "run the whole test, with no filter on its cases, and check that its table has rows",
                    ),
                    None => (
                        "no result".to_owned(),
                        "check that a test or case of this name exists and is built; a [[runner]] can set features, tags and env",
                    ),
                };
                let message = format!("{name} is not verified by `{test}`, which has {lack}");
                Diagnostic::error(Code::TestNotRun, message, help)
            }
        };
        Diagnostic {
            detail: self.output_of(failures),
            ..diagnostic
                .with_severity(self.severity)
                .at(&self.span(cells[0], *cover, matrix))
        }
    }

    /// The requirement's id in the cover that names the test, or else in whatever decided the cell.
    fn span(&self, cell: &Cell, cover: Option<&Claim>, matrix: &Matrix) -> Span {
        let requirement = matrix.requirement(cell);
        let cover = cover.filter(|_| self.fault != Fault::GapPasses);
        let decisive = cell.decided_by.map(|claim| &matrix.claims[claim as usize]);
        cover.or(decisive).map_or_else(
            || requirement.id_span(),
            |claim| claim.span_of_id(requirement),
        )
    }

    fn output_of(&self, failures: &[&Observation]) -> Option<String> {
        const MOST_FAILURES: usize = 5;
        let mut lines = Vec::new();
        for failure in failures.iter().take(MOST_FAILURES) {
            let case = if failure.test == self.test {
                String::new()
            } else {
                format!("{}: ", failure.test.spelling())
            };
            lines.push(case + &failure.message);
        }
        (!lines.is_empty()).then(|| lines.join("\n"))
    }
}
