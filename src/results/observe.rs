//! Result files to observations: each result under the id of its test.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::formats::Problem;
use super::reach::Destinations;
use super::{Manifest, Reach, ResultFile, Shard, collisions};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Severity, quoted_list};
use crate::files::paths;
use crate::frameworks::{self, ResultOrigin, TestFiles};
use crate::matrix::Matrix;
use crate::model::{Cell, Outcome, Owner, Record, ReportedName, TestId, TestKey};

#[derive(Clone)]
pub struct Observation {
    /// Down to the case or check.
    pub test: TestId,
    pub outcome: Outcome,
    pub message: String,
    pub references: Vec<String>,
    pub context: Arc<FileContext>,
}

/// What the results of one file have in common.
pub struct FileContext {
    pub reach: Reach,
    /// The scenario, if the file holds the checks of one.
    pub scenario: Option<TestId>,
    /// The proposal that the scenario's checks cite.
    pub group: Option<String>,
    /// The tests of which only some cases were run.
    pub partly_run: FxHashSet<TestKey>,
}

#[derive(Default)]
pub struct Observations {
    /// In the order in which they were read.
    pub all: Vec<Observation>,
    pub diagnostics: Vec<Diagnostic>,
    /// A runner failed outside its tests, and a scored cell may rest on it.
    pub has_runner_failure: bool,
}

pub fn observe(
    project: &Project,
    matrix: &Matrix,
    test_files: &TestFiles,
    files: Vec<ResultFile>,
) -> Observations {
    let covering: FxHashSet<&TestId> = matrix.cells.iter().flat_map(Cell::tests_to_run).collect();
    let mut observer = Observer {
        project,
        matrix,
        test_files,
        scored: matrix
            .cells
            .iter()
            .filter(|cell| cell.is_scored())
            .flat_map(Cell::tests_to_run)
            .collect(),
        covering_owners: covering.iter().map(|test| test.owner()).collect(),
        covering,
        ambiguous: BTreeSet::new(),
        found: Observations {
            diagnostics: lost_shards(&files),
            ..Observations::default()
        },
    };
    let destinations = Destinations::of(project);
    for file in files {
        observer.observe_file(file, &destinations);
    }
    observer
        .found
        .diagnostics
        .extend(observer.ambiguous.iter().map(|tests| ambiguity(tests)));
    observer.found
}

struct Observer<'a> {
    project: &'a Project,
    matrix: &'a Matrix,
    test_files: &'a TestFiles,
    /// The tests that some cell rests on, their files and suites, and those of a scored cell.
    covering: FxHashSet<&'a TestId>,
    covering_owners: FxHashSet<&'a Owner>,
    scored: FxHashSet<&'a TestId>,
    /// Each group of tests that one result could belong to.
    ambiguous: BTreeSet<Vec<TestId>>,
    found: Observations,
}

/// What is known of how one result file came about.
struct Run<'a> {
    manifest: Option<&'a Manifest>,
    /// The tests that `run` asked for.
    asked: Vec<TestId>,
    runner: Option<&'a str>,
    scenario: Option<TestId>,
    origin: ResultOrigin<'a>,
}

/// A record with its test.
pub(super) struct Identified {
    pub test: TestId,
    pub record: Record,
}

impl Observer<'_> {
    fn observe_file(&mut self, mut file: ResultFile, destinations: &Destinations) {
        let parsed = std::mem::take(&mut file.parsed);
        // The manifest of a whole run names no runner, and says nothing of its results.
        let manifest = file
            .manifest
            .as_deref()
            .filter(|manifest| !manifest.runner.is_empty());
        let destination = destinations.holding(&file.path);
        let runner = manifest
            .map(|manifest| manifest.runner.as_str())
            .or(destination.map(|to| to.entry.name.as_str()));
        let run = self.run_of(&file, manifest, runner);
        self.report_problems(parsed.problems, &run);

        let mut results = Vec::with_capacity(parsed.records.len());
        if let (Some(scenario), []) = (&run.scenario, &parsed.records[..]) {
            results.push(unfinished(scenario.clone()));
        }
        for record in parsed.records {
            self.identify(record, &run, &mut results);
        }
        let shared_failures = self.failures_of_lookalikes(&results);
        let warnings = collisions::void_doubtful_passes(
            &mut results,
            &self.covering_owners,
            self.matrix,
            self.test_files,
        );
        self.found.diagnostics.extend(warnings);
        results.extend(shared_failures);

        let context = Arc::new(FileContext {
            reach: Reach::of(
                &file,
                manifest,
                destination,
                &self.project.axes,
                &mut self.found.diagnostics,
            ),
            group: file
                .scenario
                .as_ref()
                .and_then(|scenario| scenario.group.clone()),
            partly_run: self.partly_run(&run, &results),
            scenario: run.scenario,
        });
        self.found.all.extend(
            results
                .into_iter()
                .map(|Identified { test, record }| Observation {
                    test,
                    outcome: record.outcome,
                    message: record.message,
                    references: record.references,
                    context: context.clone(),
                }),
        );
    }

    fn run_of<'r>(
        &self,
        file: &ResultFile,
        manifest: Option<&'r Manifest>,
        runner: Option<&'r str>,
    ) -> Run<'r> {
        let config = &self.project.config;
        let asked = manifest
            .iter()
            .flat_map(|manifest| &manifest.tests)
            .map(|printed| match TestId::split(printed) {
                (suite, spelling) if config.is_runner(suite) => TestId::of_suite(suite, spelling),
                (path, spelling) => self.test_files.id(path, spelling),
            });
        let suite = runner.unwrap_or(config.suite_runner());
        let folder = file
            .path
            .parent()
            .and_then(|folder| folder.strip_prefix(self.project.tree.root()).ok());
        Run {
            manifest,
            asked: asked.collect(),
            runner,
            scenario: file
                .scenario
                .as_ref()
                .map(|scenario| scenario.id(suite, |test| self.covering.contains(test))),
            origin: ResultOrigin {
                cwd: manifest.map(|manifest| manifest.cwd.as_str()),
                binary: manifest.and_then(|manifest| manifest.class.as_deref()),
                folder: folder.map(|folder| paths::normalize(&folder.to_string_lossy())),
            },
        }
    }

    fn report_problems(&mut self, problems: Vec<Problem>, run: &Run) {
        let is_unscored =
            |test: &TestId| self.covering.contains(test) && !self.scored.contains(test);
        let matters = run.asked.is_empty() || !run.asked.iter().all(is_unscored);
        for Problem { message, output } in problems {
            let help = "install the runner or fix the build; its tests prove nothing until then";
            let severity = if matters {
                Severity::Error
            } else {
                Severity::Warning
            };
            self.found.diagnostics.push(
                Diagnostic::error(Code::RunnerFailed, message, help)
                    .with_severity(severity)
                    .detail(output),
            );
            self.found.has_runner_failure |= matters;
        }
    }

    fn identify(&mut self, record: Record, run: &Run, results: &mut Vec<Identified>) {
        let candidates = match self.test_named_by_run(&record.name, run) {
            Some(test) => vec![test],
            None => frameworks::identify(&record.name, &run.origin, self.test_files),
        };
        if let [only] = &candidates[..] {
            return results.push(Identified {
                test: only.clone(),
                record,
            });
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
        results.push(Identified {
            test: unknown_test(&record.name),
            record,
        });
    }

    /// The test of a result that needs no framework: a scenario's check, the one test of a process,
    /// or a test of a runner of the user's own.
    fn test_named_by_run(&self, reported: &ReportedName, run: &Run) -> Option<TestId> {
        if let (ReportedName::Check(check), Some(scenario)) = (reported, &run.scenario) {
            return Some(TestId::of_check(
                scenario.owner_name(),
                Some(scenario.spelling()),
                check,
            ));
        }
        let (ReportedName::Case { class, name, .. }, Some(runner)) = (reported, run.runner) else {
            return None;
        };
        match &run.asked[..] {
            [only] if run.manifest.is_some_and(|manifest| manifest.exit.is_some()) => {
                return Some(only.clone());
            }
            [suite] if suite.name().is_empty() && suite.is_of_suite() => {
                return Some(TestId::of_suite(suite.owner_name(), name));
            }
            [file] if file.name().is_empty() => {
                return Some(self.test_files.id(file.owner_name(), name));
            }
            _ if !self.project.config.is_runner(runner) => return None,
            _ => {}
        }
        let spellings = [
            name.clone(),
            format!("{class}.{name}"),
            format!("{class}::{name}"),
            format!("{class}#{name}"),
        ];
        let is_class_covered = self.covering.contains(&TestId::of_suite(runner, class));
        let mut tests = spellings
            .iter()
            .map(|spelling| TestId::of_suite(runner, spelling));
        tests.find(|test| self.covering.contains(test) || is_class_covered && test.is_check())
    }

    /// Each result that is no pass, again for each test that runs under the same name.
    fn failures_of_lookalikes(&self, results: &[Identified]) -> Vec<Identified> {
        let mut result_counts = FxHashMap::<&TestId, usize>::default();
        for result in results {
            *result_counts.entry(&result.test).or_default() += 1;
        }
        let mut shared = Vec::new();
        for Identified { test, record } in results
            .iter()
            .filter(|result| result.record.outcome != Outcome::Passed)
        {
            let Some(path) = test.file() else { continue };
            let lookalikes =
                frameworks::of(path).lookalikes(test, result_counts[test], self.test_files);
            shared.extend(lookalikes.into_iter().map(|test| Identified {
                test,
                record: record.clone(),
            }));
        }
        shared
    }

    fn partly_run(&mut self, run: &Run, results: &[Identified]) -> FxHashSet<TestKey> {
        let asked: FxHashSet<TestKey> = run.asked.iter().map(TestId::key).collect();
        let mut partly_run = FxHashSet::default();
        // A scenario runs whole, whichever of its checks was wanted.
        if run.scenario.is_none() {
            partly_run.extend(
                run.asked
                    .iter()
                    .flat_map(TestId::containers)
                    .filter(|container| !asked.contains(container)),
            );
        }
        if let Some(manifest) = run.manifest.filter(|manifest| manifest.left_out) {
            // The runner does not say which case it left out, so any test that has cases may lack one.
            let with_cases = results.iter().flat_map(|result| result.test.parents());
            partly_run.extend(with_cases.filter(|parent| asked.contains(parent)));
            self.found.diagnostics.push(deselection(&manifest.runner));
        }
        partly_run
    }
}

fn unfinished(test: TestId) -> Identified {
    Identified {
        test,
        record: Record::new(ReportedName::case("", ""), Outcome::Unfinished, ""),
    }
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
    let mut present = BTreeMap::<usize, BTreeSet<usize>>::new();
    for shard in files.iter().filter_map(|file| {
        file.manifest
            .as_ref()?
            .shard
            .as_ref()?
            .parse::<Shard>()
            .ok()
    }) {
        present.entry(shard.count).or_default().insert(shard.index);
    }
    let mut warnings = Vec::new();
    for (count, indices) in present
        .into_iter()
        .filter(|(count, indices)| indices.len() < *count)
    {
        let message = format!(
            "the results of only {} of {count} shards are here",
            indices.len()
        );
        warnings.push(Diagnostic::warning(
            Code::BadResults,
            message,
            "pass the `--out` folder of every shard",
        ));
    }
    warnings
}
