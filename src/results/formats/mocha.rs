//! Reads what Mocha's `json` reporter writes.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::Parsed;
use crate::model::{Date, Outcome, Record, ReportedName};

#[derive(Deserialize)]
struct Report {
    stats: Stats,
    passes: Vec<Test>,
    pending: Vec<Test>,
    /// Hooks are among them.
    failures: Vec<Test>,
}

#[derive(Deserialize)]
struct Stats {
    start: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Test {
    title: String,
    /// The titles of its suites and its own, with spaces between them.
    full_title: String,
    file: Option<String>,
    #[serde(default)]
    current_retry: usize,
    #[serde(default)]
    err: serde_json::Value,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let first_key = text.trim_start().strip_prefix('{')?.trim_start();
    let is_report = first_key.starts_with("\"stats\"") && text.contains("\"passes\"");
    is_report.then(|| parse(text))
}

fn parse(text: &str) -> Result<Parsed, String> {
    let mut report: Report = serde_json::from_str(text).map_err(|error| error.to_string())?;
    // A test that fails after it has ended is in both lists.
    report.passes.retain(|test| test.error().is_empty());
    let date = report.stats.start.as_deref().and_then(Date::parse);
    let suites: Arc<[String]> = Arc::new([ReportedName::MOCHA_SUITE.to_owned()]);
    let mut records = Vec::new();
    for (tests, outcome) in [
        (report.passes, Outcome::Passed),
        (report.pending, Outcome::Skipped),
        (report.failures, Outcome::Failed),
    ] {
        records.extend(tests.iter().map(|test| Record {
            date,
            was_retried: test.current_retry > 0,
            ..Record::new(test.name(&suites), outcome, test.error())
        }));
    }
    Ok(records.into())
}

impl Test {
    fn error(&self) -> &str {
        let texts = ["stack", "message"].map(|key| self.err[key].as_str());
        texts.into_iter().flatten().next().unwrap_or_default()
    }

    /// The report does not keep the titles of suites apart, and nor does the `xunit` reporter. So a
    /// test gets the name that it has there.
    fn name(&self, suites: &Arc<[String]>) -> ReportedName {
        let class = self
            .full_title
            .strip_suffix(&self.title)
            .unwrap_or_default();
        ReportedName::Case {
            suites: suites.clone(),
            class: class.strip_suffix(' ').unwrap_or(class).to_owned(),
            name: self.title.clone(),
            file: self.file.clone(),
        }
    }
}
