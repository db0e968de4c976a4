//! Result files to observations: each result under the id of its test.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use serde::Serialize;

use super::age::Ages;
use super::formats::Problem;
use super::guests::Guests;
use super::reach::Destinations;
use super::run::{Run, Tests};
use super::{Manifest, Reach, ResultFile, Shard, collisions, doubts, outside, retries};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Severity, quoted_list};
use crate::files::paths;
use crate::frameworks::{self, Minimum, TestFiles};
use crate::matrix::Matrix;
use crate::model::{Cell, Date, Outcome, Owner, Record, ReportedName, TestId, TestKey};

#[derive(Clone)]
pub struct Observation {
    /// Down to the case or check.
    pub test: TestId,
    pub outcome: Outcome,
    pub message: String,
    pub references: Vec<String>,
    pub properties: Vec<(String, String)>,
    /// It failed before the attempt that `outcome` is of.
    pub was_retried: bool,
    /// The classes, suites and files that covers are on, and in which it failed.
    pub failed_groups: Vec<TestId>,
    pub context: Arc<FileContext>,
}

/// What the results of one file have in common.
pub struct FileContext {
    pub source: Source,
    pub reach: Reach,
    /// The scenario, if the file holds the checks of one.
    pub scenario: Option<TestId>,
    /// The proposal that the scenario's checks cite.
    pub group: Option<String>,
    /// The tests of which only some cases were run.
    pub partly_run: FxHashSet<TestKey>,
    /// The cases that the source spells out for each covering test, if the file could report them.
    pub required_cases: Option<Arc<RequiredCases>>,
}

pub type RequiredCases = FxHashMap<TestKey, Required>;

/// What a whole run of one test reports.
pub struct Required {
    pub named: Vec<TestId>,
    pub minimum: Minimum,
}

/// A file that results were taken from.
#[derive(Clone, Serialize)]
pub struct Source {
    /// From the project root.
    pub path: String,
    /// That of its newest result.
    pub date: Option<Date>,
}

#[derive(Default)]
pub struct Observations {
    /// In the order in which they were read.
    pub all: Vec<Observation>,
    pub sources: Vec<Source>,
    pub diagnostics: Vec<Diagnostic>,
    /// A runner failed outside its tests, and a scored cell may rest on it.
    pub has_runner_failure: bool,
    /// Some results were older than their tests.
    pub has_stale_results: bool,
}

pub fn observe(
    project: &Project,
    matrix: &Matrix,
    test_files: &TestFiles,
    mut files: Vec<ResultFile>,
) -> Observations {
    let covering: FxHashSet<&TestId> = matrix.cells.iter().flat_map(Cell::tests_to_run).collect();
    let scored_cells = matrix.cells.iter().filter(|cell| cell.is_scored());
    let mut observer = Observer {
        tests: Tests {
            project,
            files: test_files,
            covering: &covering,
        },
        matrix,
        covering_owners: covering.iter().map(|test| test.owner()).collect(),
        scored: scored_cells.flat_map(Cell::tests_to_run).collect(),
        required_cases: Arc::new(required_cases(&covering, test_files)),
        guests: Guests::new(matrix, test_files),
        ages: Ages::new(test_files, &files),
        ambiguous: BTreeSet::new(),
        observations: Observations {
            diagnostics: lost_shards(&files),
            ..Observations::default()
        },
    };
    let destinations = Destinations::of(project);
    outside::share_class_failures(&mut files, observer.tests);
    for file in files {
        observer.observe_file(file, &destinations);
    }
    let mut observations = observer.observations;
    for tests in &observer.ambiguous {
        observations.diagnostics.push(ambiguity(tests));
    }
    observations
}

struct Observer<'a> {
    tests: Tests<'a>,
    matrix: &'a Matrix,
    /// The files and suites of the tests that some cell rests on.
    covering_owners: FxHashSet<&'a Owner>,
    /// The tests that a scored cell rests on.
    scored: FxHashSet<&'a TestId>,
    required_cases: Arc<RequiredCases>,
    guests: Guests<'a>,
    ages: Ages<'a>,
    /// Each group of tests that one result could belong to.
    ambiguous: BTreeSet<Vec<TestId>>,
    observations: Observations,
}

/// A record with its test.
pub(super) struct Identified {
    pub test: TestId,
    pub record: Record,
    /// The record is another test's, and counts against this one too.
    is_borrowed: bool,
}

impl Identified {
    fn new(test: TestId, record: Record) -> Self {
        Self {
            test,
            record,
            is_borrowed: false,
        }
    }
}

impl Observer<'_> {
    fn observe_file(&mut self, mut file: ResultFile, destinations: &Destinations) {
        let source = Source {
            path: self.tests.project.tree.path_to(&file.path),
            date: file.date(),
        };
        let mut parsed = std::mem::take(&mut file.parsed);
        let manifest = file.origin.process.as_deref();
        let destination = destinations.holding(&file.path);
        let runner = manifest
            .map(|manifest| manifest.runner.as_str())
            .or(destination.map(|to| to.entry.name.as_str()));
        let run = Run::new(self.tests, &file, manifest, runner);
        outside::count_against_tests(&mut parsed, &run);
        let has_broken_off = Manifest::is_file_name(&file.path) && !parsed.problems.is_empty();
        self.report_problems(parsed.problems, &run);
        let mut results = self.results_of(parsed.records, &run);
        if has_broken_off {
            // Otherwise a pass in another configuration would stand in for this one.
            results.extend(run.asked.iter().cloned().map(unfinished));
        }
        let stale = self
            .ages
            .drop_outdated(&mut results, &file, &self.covering_owners);
        self.observations.has_stale_results |= !stale.is_empty();
        self.observations.diagnostics.extend(stale);
        if !results.is_empty() && !has_broken_off {
            self.observations.sources.push(source.clone());
        }

        let diagnostics = &mut self.observations.diagnostics;
        let axes = &self.tests.project.axes;
        let scenario = file.scenario.as_ref();
        let context = Arc::new(FileContext {
            source,
            reach: Reach::of(&file, manifest, destination, axes, diagnostics),
            group: scenario.and_then(|scenario| scenario.group.clone()),
            partly_run: run.partly_run(results.iter().map(|result| &result.test)),
            scenario: run.scenario.clone(),
            required_cases: (!run.has_only_exit_code()).then(|| self.required_cases.clone()),
        });
        diagnostics.extend(run.deselecting_runner().map(deselection));
        for Identified {
            test,
            record,
            is_borrowed,
        } in results
        {
            let failed_groups = match record.outcome {
                Outcome::Failed if !is_borrowed => {
                    self.guests.groups_failed_by(&test, &record.name, &run)
                }
                _ => Vec::new(),
            };
            self.observations.all.push(Observation {
                failed_groups,
                test,
                outcome: record.outcome,
                message: record.message,
                references: record.references,
                properties: record.properties,
                was_retried: record.was_retried,
                context: context.clone(),
            });
        }
    }

    /// The records of one file with their tests. No pass is left that another test could have earned.
    fn results_of(&mut self, records: Vec<Record>, run: &Run) -> Vec<Identified> {
        let mut results = Vec::with_capacity(records.len());
        if let (Some(scenario), []) = (&run.scenario, &records[..]) {
            results.push(unfinished(scenario.clone()));
        }
        for record in records {
            self.identify(record, run, &mut results);
        }
        let files = self.tests.files;
        let unproven = doubts::drop_unproven_passes(&mut results, &self.covering_owners, files);
        self.observations.diagnostics.extend(unproven);
        retries::merge_attempts(&mut results, self.tests.files);
        let shared_failures = self.failures_of_lookalikes(&results);
        let warnings = collisions::void_doubtful_passes(
            &mut results,
            &self.covering_owners,
            self.matrix,
            self.tests.files,
        );
        self.observations.diagnostics.extend(warnings);
        results.extend(shared_failures);
        results
    }

    /// A problem outside the tests is an error, unless the run was of unscored tests alone.
    fn report_problems(&mut self, problems: Vec<Problem>, run: &Run) {
        let is_unscored =
            |test: &TestId| self.tests.covering.contains(test) && !self.scored.contains(test);
        let matters = run.asked.is_empty() || !run.asked.iter().all(is_unscored);
        for Problem {
            message, output, ..
        } in problems
        {
            let help =
                "fix what failed, be it the runner, the build or a hook, and run the tests again";
            let severity = if matters {
                Severity::Error
            } else {
                Severity::Warning
            };
            let diagnostic = Diagnostic::error(Code::RunnerFailed, message, help)
                .with_severity(severity)
                .detail(output);
            // Every file of a process carries the problem of that process.
            if !self.observations.diagnostics.contains(&diagnostic) {
                self.observations.diagnostics.push(diagnostic);
            }
            self.observations.has_runner_failure |= matters;
        }
    }

    fn identify(&mut self, record: Record, run: &Run, results: &mut Vec<Identified>) {
        let candidates = run.identify(&record.name);
        if let [only] = &candidates[..] {
            let inner = frameworks::run_by(only, self.tests.files);
            results.extend(inner.map(|test| Identified::new(test, record.clone())));
            return results.push(Identified::new(only.clone(), record));
        }
        if candidates
            .iter()
            .any(|test| self.covering_owners.contains(test.owner()))
        {
            // Whichever test failed, none of them may pass on its other results.
            if record.outcome == Outcome::Failed {
                results.extend(candidates.iter().cloned().map(unfinished));
            }
            self.ambiguous.insert(candidates);
        }
        results.push(Identified::new(unknown_test(&record.name), record));
    }

    /// Each result that is no pass, again for each test that runs under the same name.
    fn failures_of_lookalikes(&self, results: &[Identified]) -> Vec<Identified> {
        let mut result_counts = FxHashMap::<&TestId, usize>::default();
        for result in results {
            *result_counts.entry(&result.test).or_default() += 1;
        }
        let mut shared = Vec::new();
        for Identified { test, record, .. } in results
            .iter()
            .filter(|result| result.record.outcome != Outcome::Passed)
        {
            let Some(path) = test.file() else { continue };
            let lookalikes =
                frameworks::of(path).lookalikes(test, result_counts[test], self.tests.files);
            shared.extend(lookalikes.into_iter().map(|test| Identified {
                test,
                record: record.clone(),
                is_borrowed: true,
            }));
        }
        shared
    }
}

fn required_cases(covering: &FxHashSet<&TestId>, files: &TestFiles) -> RequiredCases {
    let cases_of = |test: &TestId| {
        let file = files.get(test.file()?)?;
        let named = file.required_cases(test.spelling());
        let minimum = file.minimum_of_cases(test.spelling());
        let is_known = !named.is_empty() || minimum != Minimum::Unknown;
        is_known.then(|| (test.key(), Required { named, minimum }))
    };
    covering.iter().copied().filter_map(cases_of).collect()
}

fn unfinished(test: TestId) -> Identified {
    let record = Record::new(ReportedName::case("", ""), Outcome::Unfinished, "");
    Identified::new(test, record)
}

/// The id of a result that belongs to no known test.
fn unknown_test(reported: &ReportedName) -> TestId {
    let (owner, spelling) = match reported {
        ReportedName::Case { class, name, .. } => (class.as_str(), name.clone()),
        ReportedName::InPackage { package, name } => (package.as_str(), name.clone()),
        ReportedName::Titled { file, titles, .. } => (paths::file_name(file), titles.join(" > ")),
        ReportedName::Check(check) => ("", check.clone()),
    };
    TestId::undeclared(Owner::Unknown(owner.into()), &spelling)
}

fn ambiguity(tests: &[TestId]) -> Diagnostic {
    let message = format!(
        "a result could belong to any of {}, so it counts for none",
        quoted_list(tests.iter().map(TestId::as_str))
    );
    Diagnostic::warning(
        Code::AmbiguousResult,
        message,
        "rename one of them, or have the runner report each test's file",
    )
}

fn deselection(runner: &str) -> Diagnostic {
    let message = format!(
        "`{runner}` deselected some of what it was asked for, so no test with cases ran whole"
    );
    Diagnostic::warning(
        Code::BadResults,
        message,
        "lift the filter, as `args = [\"-m\", \"\"]` in a [[runner]] does",
    )
}

/// A warning for each sharded run of which some shards' results are not among `files`.
fn lost_shards(files: &[ResultFile]) -> Vec<Diagnostic> {
    let mut indices_by_count = BTreeMap::<usize, BTreeSet<usize>>::new();
    for shard in files.iter().filter_map(shard_of) {
        indices_by_count
            .entry(shard.count)
            .or_default()
            .insert(shard.index);
    }
    let mut warnings = Vec::new();
    for (count, indices) in indices_by_count {
        let present = indices.len();
        if present < count {
            warnings.push(Diagnostic::warning(
                Code::BadResults,
                format!("the results of only {present} of {count} shards are here"),
                "pass the `--out` folder of every shard",
            ));
        }
    }
    warnings
}

fn shard_of(file: &ResultFile) -> Option<Shard> {
    file.origin.run.as_ref()?.shard.as_ref()?.parse().ok()
}
