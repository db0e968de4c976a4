//! The JSON of Jest, which Vitest writes too.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::{Parsed, Problem};
use crate::model::{Outcome, Record, ReportedName};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Report {
    test_results: Vec<File>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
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
    failing: Option<bool>,
    location: Option<Location>,
}

#[derive(Deserialize)]
struct Location {
    line: usize,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let is_it = text.trim_start().starts_with('{')
        && (text.contains("\"testResults\"") || text.contains("\"numTotalTestSuites\""));
    is_it.then(|| {
        serde_json::from_str(text)
            .map(parse)
            .map_err(|error| error.to_string())
    })
}

fn parse(report: Report) -> Parsed {
    let mut parsed = Parsed::default();
    for file in report.test_results {
        if file.status.as_deref() == Some("failed")
            && file
                .assertion_results
                .iter()
                .all(|test| test.status != "failed")
        {
            parsed.problems.push(Problem::new(
                format!("`{}` failed outside its tests", file.name),
                file.message.unwrap_or_default(),
            ));
        }
        for test in file.assertion_results {
            let outcome = match (test.status.as_str(), test.failing) {
                ("failed", _) => Outcome::Failed,
                ("passed", None | Some(false)) => Outcome::Passed,
                _ => Outcome::Skipped,
            };
            let message = test
                .failure_messages
                .filter(|_| outcome == Outcome::Failed)
                .unwrap_or_default()
                .join("\n");
            let titles = test
                .ancestor_titles
                .into_iter()
                .filter(|title| !title.is_empty())
                .chain([test.title])
                .collect();
            let subject = ReportedName::Titled {
                file: file.name.clone(),
                titles,
                line: test.location.map(|location| location.line),
            };
            parsed.records.push(Record::new(subject, outcome, &message));
        }
    }
    parsed
}
