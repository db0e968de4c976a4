//! Reads the JSON report of Jest, which Vitest writes too.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::{Parsed, Problem};
use crate::model::{Outcome, Record, ReportedName, Scope};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<File>,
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
    location: Option<Location>,
}

#[derive(Deserialize)]
struct Location {
    line: usize,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    // The count comes first in a report, so it is there even in one that was cut off early.
    let is_report = text.trim_start().starts_with('{')
        && (text.contains("\"testResults\"") || text.contains("\"numTotalTestSuites\""));
    is_report.then(|| parse(text))
}

fn parse(text: &str) -> Result<Parsed, String> {
    let report: Report = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut parsed = Parsed::default();
    for file in report.test_results {
        if file.failed_outside_tests() {
            parsed.problems.push(
                Problem::new(
                    format!("`{}` failed outside its tests", file.name),
                    file.message.unwrap_or_default(),
                )
                .within(Scope::Titles {
                    file: file.name.clone(),
                    titles: Vec::new(),
                }),
            );
        }
        for test in file.assertion_results {
            parsed.records.push(test.into_record(&file.name));
        }
    }
    Ok(parsed)
}

impl File {
    fn failed_outside_tests(&self) -> bool {
        let has_failed_test = self
            .assertion_results
            .iter()
            .any(|test| test.status == "failed");
        self.status.as_deref() == Some("failed") && !has_failed_test
    }
}

impl Test {
    fn outcome(&self) -> Outcome {
        match self.status.as_str() {
            "failed" => Outcome::Failed,
            // An expected failure does not show that anything works.
            "passed" if self.failing != Some(true) => Outcome::Passed,
            _ => Outcome::Skipped,
        }
    }

    fn into_record(self, file: &Arc<str>) -> Record {
        let outcome = self.outcome();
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
        Record::new(name, outcome, &message)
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
