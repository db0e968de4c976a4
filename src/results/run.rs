//! What is known of the run that wrote a result file, and which test each of its records is.

use rustc_hash::FxHashSet;

use super::{Manifest, ResultFile};
use crate::config::Project;
use crate::files::paths;
use crate::frameworks::{self, Framework, ResultOrigin, TestFiles};
use crate::model::{Record, ReportedName, Scope, TestId, TestKey};

pub struct Run<'a> {
    tests: Tests<'a>,
    /// What the `run` command noted, if it started the runner.
    manifest: Option<&'a Manifest>,
    runner: Option<&'a str>,
    origin: ResultOrigin<'a>,
    /// The tests that the `run` command asked for.
    pub asked: Vec<TestId>,
    /// The scenario, if the file holds the checks of one.
    pub scenario: Option<TestId>,
}

/// What all the result files of a project are read against.
#[derive(Clone, Copy)]
pub struct Tests<'a> {
    pub project: &'a Project,
    pub files: &'a TestFiles,
    /// The tests that some cell rests on.
    pub covering: &'a FxHashSet<&'a TestId>,
}

impl<'a> Run<'a> {
    pub fn new(
        tests: Tests<'a>,
        file: &ResultFile,
        manifest: Option<&'a Manifest>,
        runner: Option<&'a str>,
    ) -> Self {
        let suite = runner.unwrap_or(tests.project.config.suite_runner());
        let scenario = file.scenario.as_ref();
        let folder = file
            .path
            .parent()
            .and_then(|folder| folder.strip_prefix(tests.project.tree.root()).ok());
        Self {
            tests,
            manifest,
            runner,
            origin: ResultOrigin {
                cwd: manifest.map(|manifest| manifest.cwd.as_str()),
                binary: manifest.and_then(|manifest| manifest.class.as_deref()),
                folder: folder.map(|folder| paths::normalize(&folder.to_string_lossy())),
            },
            asked: manifest
                .iter()
                .flat_map(|manifest| &manifest.tests)
                .map(|printed| tests.parse_id(printed))
                .collect(),
            scenario: scenario
                .map(|scenario| scenario.id(suite, |test| tests.covering.contains(test))),
        }
    }

    /// Every test that a record could belong to.
    pub fn identify(&self, reported: &ReportedName) -> Vec<TestId> {
        let known_from_run = match reported {
            ReportedName::Check(check) => self.check_of_scenario(check),
            ReportedName::Case { class, name, .. } => self
                .case_of_only_test(name)
                .or_else(|| self.test_of_own_runner(class, name)),
            _ => None,
        };
        match known_from_run {
            Some(test) => vec![test],
            None => frameworks::identify(reported, &self.origin, self.tests.files),
        }
    }

    /// The groups of `framework` that a `failed` result says that it ran in.
    pub fn hosts(&self, framework: &dyn Framework, failed: &ReportedName) -> Vec<TestId> {
        framework.hosts(failed, &self.origin, self.tests.files)
    }

    /// The results that a `failed` one counts against, if it is no test's own.
    pub fn scope_of_failure(&self, failed: &ReportedName) -> Option<Scope> {
        if self.has_only_exit_code() {
            return None;
        }
        frameworks::scope_of_failure(failed, &self.origin, self.tests.files)
    }

    /// The results that a hook counts against, if the runner has laid its failure on this `failed` test.
    pub fn scope_of_hook(&self, failed: &Record) -> Option<Scope> {
        frameworks::scope_of_hook(failed, &self.origin, self.tests.files)
    }

    /// Whether all that is known of its one test is how the process ended.
    pub fn has_only_exit_code(&self) -> bool {
        self.manifest
            .is_some_and(|manifest| manifest.exit.is_some())
    }

    fn check_of_scenario(&self, check: &str) -> Option<TestId> {
        let scenario = self.scenario.as_ref()?;
        Some(TestId::of_check(
            scenario.owner_name(),
            Some(scenario.spelling()),
            check,
        ))
    }

    /// A process that was started for one test, file or suite can report only on that.
    fn case_of_only_test(&self, name: &str) -> Option<TestId> {
        let [only] = &self.asked[..] else {
            return None;
        };
        if self.has_only_exit_code() {
            Some(only.clone())
        } else if !only.name().is_empty() {
            None
        } else if only.is_of_suite() {
            Some(TestId::of_suite(only.owner_name(), name))
        } else {
            Some(self.tests.files.id(only.owner_name(), name))
        }
    }

    /// The tests of a `[[runner]]` of the user's own are declared nowhere, so a record is looked for
    /// among the covers, under each of the usual ways to join a class and a name.
    fn test_of_own_runner(&self, class: &str, name: &str) -> Option<TestId> {
        let runner = self.runner?;
        if !self.tests.project.config.is_runner(runner) {
            return None;
        }
        let covering = self.tests.covering;
        let spellings = [
            name.to_owned(),
            format!("{class}.{name}"),
            format!("{class}::{name}"),
            format!("{class}#{name}"),
        ];
        let is_class_covered = covering.contains(&TestId::of_suite(runner, class));
        spellings
            .iter()
            .map(|spelling| TestId::of_suite(runner, spelling))
            .find(|test| covering.contains(test) || (is_class_covered && test.is_check()))
    }

    /// The runner, if it said that a filter of its own left out some of what it was asked for.
    pub fn deselecting_runner(&self) -> Option<&'a str> {
        let manifest = self.manifest?;
        manifest.left_out.then_some(manifest.runner.as_str())
    }

    /// The tests of which only some cases may have run. `reported` are those that have a result.
    pub fn partly_run<'t>(&self, reported: impl Iterator<Item = &'t TestId>) -> FxHashSet<TestKey> {
        let asked: FxHashSet<TestKey> = self.asked.iter().map(TestId::key).collect();
        let mut partly_run = FxHashSet::default();
        // A scenario runs whole, whichever of its checks was wanted.
        if self.scenario.is_none() {
            let containers = self.asked.iter().flat_map(TestId::containers);
            partly_run.extend(containers.filter(|container| !asked.contains(container)));
        }
        for filtered in self.manifest.iter().flat_map(|manifest| &manifest.filtered) {
            let test = self.tests.parse_id(filtered);
            partly_run.extend(test.containers().chain([test.key()]));
        }
        if self.deselecting_runner().is_some() {
            // The runner does not say which case it left out, so any test that has cases may lack one.
            let with_cases = reported.flat_map(TestId::parents);
            partly_run.extend(with_cases.filter(|parent| asked.contains(parent)));
        }
        partly_run
    }
}

impl Tests<'_> {
    /// The id that a manifest has printed as `PATH::NAME` or `RUNNER::NAME`.
    fn parse_id(&self, printed: &str) -> TestId {
        let (owner, spelling) = TestId::split(printed);
        if self.project.config.is_runner(owner) {
            TestId::of_suite(owner, spelling)
        } else {
            self.files.id(owner, spelling)
        }
    }
}
