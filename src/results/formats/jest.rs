//! Reads the JSON report of Jest, which Vitest writes too.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::{Parsed, Problem};
use crate::model::{Date, Outcome, Record, ReportedName, Scope};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<File>,
    /// In milliseconds since 1970.
    start_time: Option<f64>,
    success: Option<bool>,
    was_interrupted: Option<bool>,
    /// Vitest counts each `describe` here, as well as each file.
    num_failed_test_suites: Option<usize>,
    /// Only Jest has this.
    num_runtime_error_test_suites: Option<usize>,
    /// What the reporter that `run` gives to Vitest adds.
    errors_outside_tests: Option<Vec<OutsideError>>,
}

#[derive(Deserialize)]
struct OutsideError {
    file: Option<Arc<str>>,
    /// Those of the suite that failed.
    titles: Vec<String>,
    message: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    /// Its path.
    name: Arc<str>,
    status: Option<String>,
    message: Option<String>,
    assertion_results: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    ancestor_titles: Vec<String>,
    title: String,
    status: String,
    failure_messages: Option<Vec<String>>,
    /// Set for `test.failing`, which passes when its body fails.
    failing: Option<bool>,
    /// How many times Jest ran it.
    invocations: Option<usize>,
    location: Option<Location>,
}

#[derive(Deserialize)]
struct Location {
    line: usize,
}

/// The heading under which Jest prints an error that belongs to no test.
const JEST_FILE_FAILURE: &str = "Test suite failed to run";

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    // The count comes first in a report, so it is there even in one that was cut off early.
    let is_report = text.trim_start().starts_with('{')
        && (text.contains("\"testResults\"") || text.contains("\"numTotalTestSuites\""));
    is_report.then(|| parse(text))
}

fn parse(text: &str) -> Result<Parsed, String> {
    let mut report: Report = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut problems = match report.errors_outside_tests.take() {
        Some(errors) => errors.into_iter().map(OutsideError::into_problem).collect(),
        None => report.inferred_problems(),
    };
    if report.was_interrupted == Some(true) {
        problems.push(Problem::new("the run was interrupted", ""));
    }
    let has_failed_test = report.test_results.iter().any(File::has_failed_test);
    if report.success == Some(false) && problems.is_empty() && !has_failed_test {
        problems.push(Problem::new("the run failed outside its tests", ""));
    }
    let start = report
        .start_time
        .and_then(|time| Timestamp::from_millisecond(time as i64).ok());
    let date = start.and_then(Date::exact);
    let mut records = Vec::new();
    for file in report.test_results {
        let tests = file.assertion_results.into_iter();
        records.extend(tests.map(|test| Record {
            date,
            ..test.into_record(&file.name)
        }));
    }
    Ok(Parsed { records, problems })
}

fn problem_in(file: &Arc<str>, titles: &[String], output: &str) -> Problem {
    let titles: Vec<String> = titles
        .iter()
        .filter(|title| !title.is_empty())
        .cloned()
        .collect();
    let message = match titles.last() {
        Some(suite) => format!("`{suite}` in `{file}` failed outside its tests"),
        None => format!("`{file}` failed outside its tests"),
    };
    let file = file.clone();
    Problem::new(message, output).within(Scope::Titles { file, titles })
}

impl OutsideError {
    fn into_problem(self) -> Problem {
        match &self.file {
            Some(file) => problem_in(file, &self.titles, &self.message),
            None => Problem::new("the run failed outside its tests", self.message),
        }
    }
}

impl Report {
    /// The failures outside tests, from the traces that they leave in a runner's own report.
    fn inferred_problems(&self) -> Vec<Problem> {
        let is_jest = self.num_runtime_error_test_suites.is_some();
        let failed = || {
            self.test_results
                .iter()
                .filter(|file| file.status.as_deref() == Some("failed"))
        };
        let explained: usize = failed().map(File::explained_failure_count).sum();
        let has_hidden_failure = !is_jest
            && self
                .num_failed_test_suites
                .is_some_and(|count| count > explained);
        let mut problems = Vec::new();
        for file in failed() {
            let message = file.message.as_deref().unwrap_or_default();
            // Jest's message has the failures of the tests too. Vitest's has only the file's own.
            let has_own_error = message.contains(JEST_FILE_FAILURE)
                || (!is_jest && self.num_failed_test_suites.is_some() && !message.is_empty());
            if has_own_error || !file.has_failed_test() {
                problems.push(problem_in(&file.name, &[], message));
            } else if has_hidden_failure {
                problems.extend(file.suspect_suites());
            }
        }
        problems
    }
}

impl File {
    fn failed_tests(&self) -> impl Iterator<Item = &Test> {
        self.assertion_results
            .iter()
            .filter(|test| test.status == "failed")
    }

    fn has_failed_test(&self) -> bool {
        self.failed_tests().next().is_some()
    }

    /// How many of Vitest's failed suites this failed file accounts for. Two suites may share a
    /// title, so one counts again after any test that lies outside it.
    fn explained_failure_count(&self) -> usize {
        let (mut count, mut counted): (usize, &[String]) = (1, &[]);
        for test in &self.assertion_results {
            let titles = &test.ancestor_titles[..];
            let shared = counted
                .iter()
                .zip(titles)
                .take_while(|(a, b)| a == b)
                .count();
            counted = &titles[..shared];
            if test.status == "failed" {
                count += titles.len() - shared;
                counted = titles;
            }
        }
        count
    }

    /// Vitest does not say which suite failed with no failed test in it, so each such one may have.
    fn suspect_suites(&self) -> Vec<Problem> {
        let with_failure: FxHashSet<&[String]> =
            self.failed_tests().flat_map(Test::suites).collect();
        let mut seen = FxHashSet::default();
        let outermost_clean = self
            .assertion_results
            .iter()
            .filter_map(|test| test.suites().find(|suite| !with_failure.contains(suite)));
        let why = "Vitest counts a failed suite that it does not name, which may be this one";
        outermost_clean
            .filter(|suite| seen.insert(*suite))
            .map(|suite| problem_in(&self.name, suite, why))
            .collect()
    }
}

impl Test {
    /// The titles of each suite around it, from the outermost in.
    fn suites(&self) -> impl Iterator<Item = &[String]> {
        (1..=self.ancestor_titles.len()).map(|depth| &self.ancestor_titles[..depth])
    }

    /// Vitest keeps the errors of the earlier attempts on a test that passed.
    fn was_retried(&self) -> bool {
        let has_errors = self
            .failure_messages
            .as_ref()
            .is_some_and(|errors| !errors.is_empty());
        self.invocations.is_some_and(|count| count > 1) || (self.status == "passed" && has_errors)
    }

    fn outcome(&self) -> Outcome {
        match self.status.as_str() {
            "failed" => Outcome::Failed,
            // An expected failure does not show that anything works.
            "passed" if self.failing != Some(true) => Outcome::Passed,
            _ => Outcome::Skipped,
        }
    }

    fn into_record(self, file: &Arc<str>) -> Record {
        let (outcome, was_retried) = (self.outcome(), self.was_retried());
        let message = match self.failure_messages {
            Some(messages) if outcome == Outcome::Failed => messages.join("\n"),
            _ => String::new(),
        };
        let mut titles = self.ancestor_titles;
        titles.retain(|title| !title.is_empty());
        titles.push(self.title);
        let name = ReportedName::Titled {
            file: file.clone(),
            titles,
            line: self.location.map(|location| location.line),
        };
        Record {
            was_retried,
            ..Record::new(name, outcome, &message)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::results::formats::testing::describe;

    #[test]
    fn each_status_has_its_outcome() {
        let report = r#"{"testResults": [{"name": "a.js", "status": "failed", "assertionResults": [
            {"ancestorTitles": ["", "s"], "title": "a", "status": "passed", "location": {"line": 3}},
            {"ancestorTitles": [], "title": "b", "status": "failed", "failureMessages": ["x", "y"]},
            {"ancestorTitles": [], "title": "c", "status": "pending", "failureMessages": ["x"]},
            {"ancestorTitles": [], "title": "d", "status": "passed", "failing": true}
        ]}]}"#;
        assert_eq!(
            describe("r.json", report),
            [
                "Passed a.js:3 s > a",
                "Failed a.js b: x\ny",
                "Skipped a.js c",
                "Skipped a.js d"
            ]
        );
    }

    #[test]
    fn a_file_that_fails_with_no_failed_test_is_a_problem() {
        let report = r#"{"testResults": [
            {"name": "a.js", "status": "failed", "message": "bad syntax", "assertionResults": []}
        ]}"#;
        assert_eq!(
            describe("r.json", report),
            ["problem `a.js` failed outside its tests: bad syntax"]
        );
    }

    #[test]
    fn a_report_that_is_cut_off_is_an_error() {
        assert_eq!(
            describe("r.json", r#"{"numTotalTestSuites": 1"#),
            ["error: EOF while parsing an object at line 1 column 24"]
        );
    }
}
