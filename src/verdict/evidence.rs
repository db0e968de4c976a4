//! What the results say of one test.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model::TestId;
use crate::project::Config;
use crate::results::Outcome;
use crate::runner::{Observation, Scope, runtime_name};
use crate::scan::language::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TestResult {
    Failed,
    Partial,
    NotRun,
    Skipped,
    Passed,
}

impl TestResult {
    pub const ALL: [Self; 5] = [
        Self::Failed,
        Self::Partial,
        Self::NotRun,
        Self::Skipped,
        Self::Passed,
    ];

    pub fn name(self) -> &'static str {
        ["failed", "partial", "not-run", "skipped", "passed"][self as usize]
    }

    /// The worst evidence wins.
    pub fn of(passed: bool, failed: bool, absent: bool, skipped: bool) -> Self {
        match (failed, passed) {
            (true, true) => Self::Partial,
            (true, false) => Self::Failed,
            _ if absent => Self::NotRun,
            (_, true) => Self::Passed,
            _ if skipped => Self::Skipped,
            _ => Self::NotRun,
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
        *match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::Warned => &mut self.warnings,
            Outcome::Skipped => &mut self.skipped,
            Outcome::Unfinished => &mut self.unfinished,
            Outcome::Info => &mut self.info,
        } += 1;
    }
}

#[derive(Serialize)]
pub struct Evidence<'a> {
    pub test: TestId,
    pub result: TestResult,
    #[serde(flatten)]
    pub counts: Counts,
    /// The opening of the first failure's message.
    pub error: Option<String>,
    pub references: Vec<&'a str>,
    #[serde(skip)]
    pub failures: Vec<&'a Observation>,
    #[serde(skip)]
    pub seen: Vec<&'a Observation>,
}

impl<'a> Evidence<'a> {
    /// `strict` makes a warning a failure, as it is for a requirement that rests on that one check.
    pub fn new(test: TestId, seen: Vec<&'a Observation>, strict: bool) -> Self {
        let mut counts = Counts::default();
        seen.iter()
            .for_each(|observation| counts.add(observation.outcome));
        let fails = |it: &&Observation| {
            it.outcome == Outcome::Failed || strict && it.outcome == Outcome::Warned
        };
        let failures: Vec<&Observation> = seen.iter().copied().filter(fails).collect();
        let result = TestResult::of(
            counts.passed > 0,
            !failures.is_empty(),
            counts.unfinished > 0,
            counts.skipped + counts.warnings > 0 || strict && counts.info > 0,
        );
        let error = failures
            .iter()
            .find_map(|failure| headline(&failure.message));
        let mut cited = BTreeSet::new();
        let references = seen
            .iter()
            .flat_map(|it| &it.references)
            .map(String::as_str)
            .filter(|id| cited.insert(*id))
            .collect();
        Self {
            test,
            result,
            counts,
            error,
            references,
            failures,
            seen,
        }
    }

    /// Whether a case of it was skipped in every configuration. A scenario's checks often are, by design.
    pub fn has_skipped_case(&self) -> bool {
        let with = |outcome: Outcome| {
            self.seen
                .iter()
                .filter(move |it| it.outcome == outcome && it.scope.scenario.is_none())
        };
        self.counts.skipped > 0 && {
            let passed: BTreeSet<&TestId> = with(Outcome::Passed).map(|it| &it.test).collect();
            with(Outcome::Skipped).any(|it| !passed.contains(&it.test))
        }
    }
}

/// The first line that says what went wrong. Rust's first says only where, and in which thread.
fn headline(message: &str) -> Option<String> {
    let text = anstream::adapter::strip_str(message).to_string();
    let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines
        .clone()
        .find(|line| !line.starts_with("thread '"))
        .or(lines.next())?;
    Some(crate::diagnostic::shorten(line, 300))
}

/// Observations, ready to be looked up by test.
pub struct Observed<'a> {
    config: &'a Config,
    pub all: &'a [Observation],
    /// In order of name, and within a name as they were read.
    sorted: Vec<&'a Observation>,
    by_check: FxHashMap<&'a str, Vec<&'a Observation>>,
}

impl<'a> Observed<'a> {
    pub fn new(config: &'a Config, all: &'a [Observation]) -> Self {
        let mut sorted: Vec<&Observation> = all.iter().collect();
        sorted.sort_by(|a, b| a.test.cmp(&b.test));
        let mut by_check = FxHashMap::<&str, Vec<&Observation>>::default();
        for observation in all.iter().filter(|it| it.scope.scenario.is_some()) {
            observation
                .test
                .name()
                .split_once('#')
                .inspect(|(_, check)| by_check.entry(check).or_default().push(observation));
        }
        Self {
            config,
            all,
            sorted,
            by_check,
        }
    }

    /// What stands between the name of `test` and that of a case or check of it.
    fn mark(&self, test: &TestId) -> &'static str {
        match test.split() {
            (_, "") => "::",
            (source, _) if self.config.is_runner(source) => "#",
            (source, _) => Language::of(source).case_marks.0,
        }
    }

    fn starting_with(&self, prefix: &str) -> &[&'a Observation] {
        let from = &self.sorted[self.sorted.partition_point(|it| it.test.as_str() < prefix)..];
        &from[..from.partition_point(|it| it.test.as_str().starts_with(prefix))]
    }

    fn named(&self, test: &TestId) -> impl Iterator<Item = &'a Observation> {
        self.starting_with(test.as_str())
            .iter()
            .copied()
            .take_while(move |it| it.test == *test)
    }

    fn cases_of(&self, test: &TestId, mark: &str) -> impl Iterator<Item = &'a Observation> {
        let length = test.name().len();
        self.starting_with(&format!("{test}{mark}"))
            .iter()
            .copied()
            .filter(move |it| !it.strangers.contains(&length))
    }

    /// Whether `observation` is of `test`, or of a case or check of it.
    pub fn is_of(&self, observation: &Observation, test: &TestId) -> bool {
        let rest = observation
            .test
            .as_str()
            .strip_prefix(runtime_name(test).as_str());
        let any_check = test.name().strip_prefix(TestId::ANY).is_some_and(|check| {
            check.starts_with('#') && observation.test.name().ends_with(check)
        });
        any_check || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(self.mark(test)))
    }

    pub fn evidence(&self, test: &TestId, counts_here: impl Fn(&Scope) -> bool) -> Evidence<'a> {
        let (name, mark) = (runtime_name(test), self.mark(test));
        let is_check = mark == "#" && test.name().contains('#');
        let mut seen: Vec<&Observation> = match test.name().strip_prefix("*#").filter(|_| is_check)
        {
            Some(check) => self.by_check.get(check).cloned().unwrap_or_default(),
            None => self
                .named(&name)
                .chain(self.cases_of(&name, mark))
                .collect(),
        };
        // A pass of the cases that were asked for says nothing of the rest. A failure is one all the same.
        seen.retain(|it| {
            counts_here(&it.scope)
                && (it.outcome == Outcome::Failed || !it.scope.partial.contains(&name))
        });
        // A parent passes when its cases are skipped, and fails when one fails, so the cases speak for it.
        let is_spoken_for = |parent: &Observation| {
            let mut cases = self
                .cases_of(&parent.test, mark)
                .filter(|case| counts_here(&case.scope));
            match parent.outcome {
                Outcome::Passed => cases.next().is_some(),
                Outcome::Failed => cases.any(|case| case.outcome == Outcome::Failed),
                _ => false,
            }
        };
        if seen.len() > 1 && mark != "#" {
            seen.retain(|it| !is_spoken_for(it));
        }
        // A parent may check what its cases did, as a mock does on clean-up, so a failure of its own is theirs.
        let is_stranger = |name: &&str| seen.iter().any(|it| it.strangers.contains(&name.len()));
        let parents = Language::of(test.source())
            .lineage(name.name())
            .skip(1)
            .filter(|name| !name.is_empty());
        let parents: Vec<TestId> = parents
            .filter(|parent| mark != "#" && !seen.is_empty() && !is_stranger(parent))
            .map(|parent| TestId::new(test.source(), parent))
            .collect();
        let fails_itself = |it: &&Observation| {
            it.outcome == Outcome::Failed && counts_here(&it.scope) && !is_spoken_for(it)
        };
        seen.extend(
            parents
                .iter()
                .flat_map(|parent| self.named(parent))
                .filter(fails_itself),
        );
        seen.sort_by_key(|it| std::ptr::from_ref(*it));
        Evidence::new(test.clone(), seen, is_check)
    }
}
