//! What the results say of one test.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use crate::frameworks::Minimum;
use crate::model::{Outcome, TestId};
use crate::results::Observation;

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestResult {
    Failed,
    Partial,
    NotRun,
    Skipped,
    /// Nothing failed, but the evidence is of an older wording. Only a cell has this result.
    Suspect,
    Passed,
}

impl TestResult {
    pub const ALL: [Self; 6] = [
        Self::Failed,
        Self::Partial,
        Self::NotRun,
        Self::Skipped,
        Self::Suspect,
        Self::Passed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Partial => "partial",
            Self::NotRun => "not-run",
            Self::Skipped => "skipped",
            Self::Suspect => "suspect",
            Self::Passed => "passed",
        }
    }

    /// The result of several parts, such as the cases of a test. The worst evidence wins.
    pub fn combined(parts: impl IntoIterator<Item = Self>) -> Self {
        let parts: Vec<Self> = parts.into_iter().collect();
        let has = |result: Self| parts.contains(&result);
        if has(Self::Partial) || has(Self::Failed) && has(Self::Passed) {
            return Self::Partial;
        }
        [Self::Failed, Self::NotRun, Self::Passed, Self::Skipped]
            .into_iter()
            .find(|result| has(*result))
            .unwrap_or(Self::NotRun)
    }

    /// What one outcome adds to the result of `test`. A warning or a row of a log counts for more
    /// where a requirement rests on that one check.
    fn of(outcome: Outcome, test: &TestId) -> Option<Self> {
        match outcome {
            Outcome::Passed => Some(Self::Passed),
            Outcome::Failed => Some(Self::Failed),
            Outcome::Warned if test.is_check() => Some(Self::Failed),
            Outcome::Warned | Outcome::Skipped => Some(Self::Skipped),
            Outcome::Unfinished => Some(Self::NotRun),
            Outcome::Info => test.is_check().then_some(Self::Skipped),
        }
    }
}

/// Cases or checks, by how they ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Counts {
    pub passed: usize,
    pub failed: usize,
    pub warnings: usize,
    pub skipped: usize,
    pub unfinished: usize,
    /// Rows of a log, which are not graded.
    pub info: usize,
}

impl Counts {
    pub fn add(&mut self, outcome: Outcome) {
        let counter = match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::Warned => &mut self.warnings,
            Outcome::Skipped => &mut self.skipped,
            Outcome::Unfinished => &mut self.unfinished,
            Outcome::Info => &mut self.info,
        };
        *counter += 1;
    }
}

/// How many cases of a test have a result, and how many must.
#[derive(Clone, Copy)]
pub struct Shortfall {
    pub reported: usize,
    pub required: usize,
}

#[derive(Serialize)]
pub struct Evidence<'a> {
    pub test: TestId,
    pub result: TestResult,
    #[serde(flatten)]
    pub counts: Counts,
    /// Some of it passed only on a retry.
    #[serde(rename = "flaky", skip_serializing_if = "std::ops::Not::not")]
    pub is_flaky: bool,
    /// The cases that the source spells out, and that have no result.
    #[serde(skip)]
    pub absent_cases: Vec<TestId>,
    /// It has fewer cases than its source calls for.
    #[serde(skip)]
    pub shortfall: Option<Shortfall>,
    /// The opening of the first failure's message.
    pub error: Option<String>,
    /// The parts of the specification that its checks cite.
    pub references: Vec<&'a str>,
    #[serde(skip)]
    pub failures: Vec<&'a Observation>,
    /// Every result that speaks for the test.
    #[serde(skip)]
    pub seen: Vec<&'a Observation>,
}

impl<'a> Evidence<'a> {
    pub fn new(test: TestId, seen: Vec<&'a Observation>) -> Self {
        let mut counts = Counts::default();
        for observation in &seen {
            counts.add(observation.outcome);
        }
        let result_of = |observation: &Observation| TestResult::of(observation.outcome, &test);
        let failures: Vec<&Observation> = seen
            .iter()
            .copied()
            .filter(|observation| result_of(observation) == Some(TestResult::Failed))
            .collect();
        let result = TestResult::combined(seen.iter().copied().filter_map(result_of));
        let error = failures
            .iter()
            .find_map(|failure| headline(&failure.message));
        let mut cited = BTreeSet::new();
        let references = seen
            .iter()
            .flat_map(|observation| &observation.references)
            .map(String::as_str)
            .filter(|id| cited.insert(*id))
            .collect();
        Self {
            test,
            result,
            counts,
            is_flaky: seen.iter().any(|observation| {
                observation.was_retried && observation.outcome == Outcome::Passed
            }),
            absent_cases: Vec::new(),
            shortfall: None,
            error,
            references,
            failures,
            seen,
        }
    }

    /// A test has not passed until each case that its source spells out has a result.
    pub fn requiring_cases(mut self, has_result: impl Fn(&TestId) -> bool) -> Self {
        let mut lists = self
            .seen
            .iter()
            .map(|observation| &observation.context.required_cases);
        // One result that stands for the whole test, such as an exit code, is enough.
        if self.result != TestResult::Passed || lists.clone().any(Option::is_none) {
            return self;
        }
        let required = lists
            .next()
            .and_then(|list| list.as_ref()?.get(&self.test.key()));
        let Some(required) = required else {
            return self;
        };
        // A case that is skipped never starts the cases inside it.
        let skipped: BTreeSet<_> = self.cases_with(Outcome::Skipped).map(TestId::key).collect();
        let is_absent = |case: &&TestId| {
            !has_result(case) && !case.parents().any(|parent| skipped.contains(&parent))
        };
        self.absent_cases = required.named.iter().filter(is_absent).cloned().collect();
        self.shortfall = self.shortfall_from(required.minimum);
        if !self.absent_cases.is_empty() || self.shortfall.is_some() {
            self.result = TestResult::NotRun;
        }
        self
    }

    fn shortfall_from(&self, minimum: Minimum) -> Option<Shortfall> {
        let reported = self.case_count();
        let required = match minimum {
            Minimum::Unknown => 0,
            Minimum::One => 1,
            Minimum::Rows(_) if reported == 0 => 0,
            Minimum::Rows(count) => count,
        };
        (reported < required).then_some(Shortfall { reported, required })
    }

    /// How many cases have a result. Two may have one name, but only in one result file, since
    /// another file may be of the same case in another configuration.
    fn case_count(&self) -> usize {
        let depth = self.test.name().case.len();
        let mut by_name = BTreeMap::<&TestId, BTreeMap<_, usize>>::new();
        for case in self
            .seen
            .iter()
            .filter(|it| it.test.name().case.len() > depth)
        {
            let by_file = by_name.entry(&case.test).or_default();
            *by_file.entry(Arc::as_ptr(&case.context)).or_default() += 1;
        }
        by_name
            .values()
            .filter_map(|by_file| by_file.values().max())
            .sum()
    }

    /// Whether a case of it was skipped in every configuration. A scenario's checks often are, by design.
    pub fn has_skipped_case(&self) -> bool {
        if self.counts.skipped == 0 {
            return false;
        }
        let passed: BTreeSet<&TestId> = self.cases_with(Outcome::Passed).collect();
        self.cases_with(Outcome::Skipped)
            .any(|case| !passed.contains(case))
    }

    fn cases_with(&self, outcome: Outcome) -> impl Iterator<Item = &TestId> {
        let cases = self
            .seen
            .iter()
            .filter(|observation| observation.context.scenario.is_none());
        cases
            .filter(move |observation| observation.outcome == outcome)
            .map(|observation| &observation.test)
    }
}

/// The first line that says what went wrong. A Rust panic opens with a line that says only where it
/// happened, so that is passed over.
fn headline(message: &str) -> Option<String> {
    let text = anstream::adapter::strip_str(message).to_string();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines
        .clone()
        .find(|line| !line.starts_with("thread '"))
        .or(lines.next())?;
    Some(crate::diagnostic::shorten(line, 300))
}
