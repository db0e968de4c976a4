//! Reads the JSON report of Playwright Test, and the parts of its JUnit XML that are its own.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::{Parsed, Problem};
use crate::model::{Date, Outcome, Record, ReportedName};

#[derive(Deserialize)]
struct Report {
    config: Config,
    /// One for each file.
    suites: Vec<Suite>,
    /// Those outside any test, as of a file that fails to load or of a global teardown.
    #[serde(default)]
    errors: Vec<Error>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    root_dir: String,
}

#[derive(Deserialize)]
struct Suite {
    title: String,
    /// From the `root_dir`.
    file: String,
    #[serde(default)]
    specs: Vec<Spec>,
    #[serde(default)]
    suites: Vec<Suite>,
}

/// One declared test.
#[derive(Deserialize)]
struct Spec {
    title: String,
    file: String,
    line: usize,
    /// One for each project and each repetition.
    tests: Vec<Test>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    expected_status: String,
    results: Vec<Attempt>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attempt {
    status: Option<String>,
    start_time: Option<String>,
    #[serde(default)]
    errors: Vec<Error>,
}

#[derive(Deserialize)]
struct Error {
    #[serde(default)]
    message: String,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let first_key = text.trim_start().strip_prefix('{')?.trim_start();
    let is_report = first_key.starts_with("\"config\"") && text.contains("\"forbidOnly\"");
    is_report.then(|| parse(text))
}

/// serde_json limits how deep a report nests, and so how deep its suites do.
fn parse(text: &str) -> Result<Parsed, String> {
    let report: Report = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut records = Vec::new();
    for suite in &report.suites {
        let file = File {
            path: format!("{}/{}", report.config.root_dir, suite.file).into(),
            from_root: &suite.file,
        };
        file.add_records(suite, &[], &mut records);
    }
    let problem = |error: &Error| Problem::new("the run failed outside its tests", &error.message);
    let problems = report.errors.iter().map(problem).collect();
    Ok(Parsed { records, problems })
}

struct File<'a> {
    path: Arc<str>,
    from_root: &'a str,
}

impl File<'_> {
    /// `titles` lead to the tests that lie directly in `suite`.
    fn add_records(&self, suite: &Suite, titles: &[String], records: &mut Vec<Record>) {
        let with = |title: &String| [titles, std::slice::from_ref(title)].concat();
        for spec in &suite.specs {
            let name = ReportedName::Titled {
                file: self.path.clone(),
                titles: with(&spec.title),
                // A helper in another file may have declared it.
                line: (spec.file == self.from_root).then_some(spec.line),
            };
            records.extend(spec.tests.iter().map(|test| test.record(name.clone())));
        }
        for inner in &suite.suites {
            if inner.title.is_empty() {
                self.add_records(inner, titles, records);
            } else {
                self.add_records(inner, &with(&inner.title), records);
            }
        }
    }
}

impl Test {
    fn record(&self, name: ReportedName) -> Record {
        let status_of = |attempt: &Attempt| attempt.status.clone().unwrap_or_default();
        // When one test of a serial suite is retried, the others may be skipped in that attempt.
        let mut ran = self
            .results
            .iter()
            .filter(|attempt| status_of(attempt) != "skipped");
        let last = ran.next_back().or(self.results.last());
        let errors = last.iter().flat_map(|attempt| &attempt.errors);
        let errors: Vec<&str> = errors.map(|error| error.message.as_str()).collect();
        let status = last.map(status_of).unwrap_or_default();
        let (outcome, message) = match (status.as_str(), self.expected_status.as_str()) {
            ("passed", "passed") => (Outcome::Passed, String::new()),
            ("passed", _) => (
                Outcome::Failed,
                "it is expected to fail, and passed".to_owned(),
            ),
            ("failed", "failed") => (Outcome::Skipped, "it is expected to fail".to_owned()),
            ("failed" | "timedOut", _) => (Outcome::Failed, errors.join("\n")),
            ("skipped", "skipped") => (Outcome::Skipped, String::new()),
            // It was only listed, was interrupted, or came after a failure.
            _ => (Outcome::Unfinished, String::new()),
        };
        Record {
            date: last.and_then(|attempt| Date::parse(attempt.start_time.as_ref()?)),
            was_retried: ran.any(|attempt| status_of(attempt) != "passed"),
            ..Record::new(name, outcome, &message)
        }
    }
}

/// Whether a JUnit `<property>` of the case called `name` says that it is expected to fail. Playwright
/// writes such a case as a pass, and gives its file as both its suite and its class.
pub fn expects_failure(property: &str, name: &ReportedName) -> bool {
    property == "fail"
        && matches!(name, ReportedName::Case { suites, class, .. } if suites.last() == Some(class))
}

/// A JUnit case's `name` without the `[project] ` that an option puts before it. Playwright gives the
/// project as the suite's `hostname`.
pub fn without_project(name: String, hostname: Option<&str>) -> String {
    let rest = hostname.and_then(|project| name.strip_prefix(&format!("[{project}] ")));
    rest.map(str::to_owned).unwrap_or(name)
}
