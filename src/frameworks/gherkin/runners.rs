//! Runs chosen scenarios with cucumber-js, behave or pytest-bdd.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::behave;
use super::bindings::Bound;
use super::pickles::Pickles;
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::python::pytest::Pytest;
use crate::frameworks::runner::{
    Batch, Capture, Job, Runner, chunks, gives_own_results, regex_literal,
};
use crate::frameworks::test_files::default_home;
use crate::frameworks::{TestFiles, javascript};
use crate::model::TestId;

pub const TESTS_FAILED: i32 = 1;

#[derive(Clone, Copy, PartialEq)]
pub enum FeatureRunner {
    PytestBdd,
    Behave,
    CucumberJs,
}

impl FeatureRunner {
    /// The runner whose step definitions lie around the file.
    fn detect(path: &str, files: &TestFiles) -> Option<Self> {
        if Bound::of_project(files).0.contains_key(path) {
            Some(Self::PytestBdd)
        } else if behave::base(path, files).is_some() {
            Some(Self::Behave)
        } else {
            cucumber_package(path, files).map(|_| Self::CucumberJs)
        }
    }
}

impl Runner for FeatureRunner {
    fn name(&self) -> &'static str {
        match self {
            Self::PytestBdd => "pytest-bdd",
            Self::Behave => "behave",
            Self::CucumberJs => "cucumber-js",
        }
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        Self::detect(path, files).map(|detected| detected == *self)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        let home = match self {
            Self::PytestBdd => {
                let bound = Bound::of_project(files);
                let first = bound.0.get(path)?.values().flatten().min()?;
                Pytest.home(first.owner_name(), files)
            }
            Self::Behave => behave::home(path, files),
            Self::CucumberJs => files.folders_with(path, &["package.json"]).next(),
        };
        Some(home.unwrap_or_else(|| default_home(path)))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        match self {
            Self::PytestBdd => pytest_batches(job, files),
            Self::Behave => Ok(behave::batches(job, files)),
            Self::CucumberJs => Ok(cucumber_batches(job, files)),
        }
    }
}

/// The lines that select `test`: its own, or those of its rows.
pub fn lines(test: &TestId, files: &TestFiles) -> Vec<usize> {
    let pickles = Pickles::of(test.owner_name(), files);
    pickles.inside(test).iter().map(|it| it.line).collect()
}

/// An argument such as `features/a.feature:12` for each of those lines.
pub fn locations(test: &TestId, job: &Job, files: &TestFiles) -> Vec<String> {
    let path = job.path_argument(test.owner_name());
    let lines = lines(test, files).into_iter();
    lines.map(|line| format!("{path}:{line}")).collect()
}

fn cucumber_package(path: &str, files: &TestFiles) -> Option<String> {
    files.folders_with(path, &["package.json"]).find(|folder| {
        let manifest = files.source(&paths::join(folder, "package.json"));
        manifest.is_some_and(|manifest| manifest.text.contains("\"@cucumber/cucumber\""))
    })
}

fn cucumber_batches(job: &Job, files: &TestFiles) -> Vec<Batch> {
    let command = job.command(&[&javascript::program("cucumber-js", job)], &[]);
    // cucumber-js adds the `paths` of its config to those that it is given, so names narrow them.
    let arguments = |test: &TestId| {
        let pickles = Pickles::of(test.owner_name(), files);
        let names = pickles.inside(test).into_iter();
        let names = names.map(|pickle| format!("--name=^{}$", regex_literal(&pickle.name)));
        names.chain(locations(test, job, files)).collect::<Vec<_>>()
    };
    let batch = |tests: &[TestId]| {
        let selection: BTreeSet<String> = tests.iter().flat_map(arguments).collect();
        let (selection, capture) = (Vec::from_iter(selection), Capture::Options(message_options));
        Batch {
            failure_code: Some(TESTS_FAILED),
            ..job.batch(command.clone(), selection, capture, tests)
        }
    };
    let size = |test: &TestId| arguments(test).join(" ").len();
    chunks(&job.tests, size).into_iter().map(batch).collect()
}

fn message_options(folder: &Path) -> io::Result<Vec<String>> {
    let path = std::path::absolute(folder.join("cucumber.ndjson"))?;
    Ok(vec![format!("--format=\"message\":\"{}\"", path.display())])
}

/// pytest runs the tests that bind the scenarios, each with all its rows.
fn pytest_batches(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let bound = Bound::of_project(files);
    let mut scenarios = BTreeMap::<&TestId, Vec<&TestId>>::new();
    for test in &job.tests {
        let pickles = Pickles::of(test.owner_name(), files);
        let scenario = pickles.of_scenario(test).first().map(|it| &it.scenario);
        let functions = scenario.and_then(|it| bound.0.get(test.owner_name())?.get(it));
        for function in functions.into_iter().flatten() {
            scenarios.entry(function).or_default().push(test);
        }
    }
    let of_pytest = Job {
        cwd: job.cwd.clone(),
        tests: scenarios.keys().copied().cloned().collect(),
        placeholders: job.placeholders.clone(),
        ..*job
    };
    let mut batches = Pytest.batches(&of_pytest, files)?;
    for batch in &mut batches {
        let wanted = batch.tests.iter().filter_map(|it| scenarios.get(it));
        batch.tests = wanted.flatten().copied().cloned().collect();
    }
    Ok(batches)
}
