//! Reads the JSON report of RSpec, which the script that `run` gives to minitest writes too.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::{Parsed, Problem};
use crate::model::{Outcome, Record, ReportedName};

#[derive(Deserialize)]
struct Report {
    /// What RSpec printed, which includes each error outside the examples.
    #[serde(default)]
    messages: Vec<String>,
    examples: Vec<Example>,
    summary: Summary,
}

#[derive(Deserialize)]
struct Summary {
    #[serde(default)]
    errors_outside_of_examples_count: usize,
}

#[derive(Deserialize)]
struct Example {
    description: String,
    full_description: String,
    /// Empty if the process ended in the example.
    status: String,
    file_path: Arc<str>,
    line_number: usize,
    pending_message: Option<String>,
    exception: Option<Exception>,
    /// Only the scripts of `run` add this.
    #[serde(default)]
    retried: bool,
}

#[derive(Deserialize)]
struct Exception {
    message: String,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let is_report = text.trim_start().starts_with('{')
        && text.contains("\"examples\"")
        && (text.contains("\"full_description\"") || text.contains("\"summary_line\""));
    is_report.then(|| parse(text))
}

fn parse(text: &str) -> Result<Parsed, String> {
    let report: Report = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut problems = Vec::new();
    if report.summary.errors_outside_of_examples_count > 0 {
        let output = report.messages.join("\n");
        problems.push(Problem::new("the run failed outside its tests", output));
    }
    if report.examples.iter().any(|it| it.status.is_empty()) {
        problems.push(Problem::new("the run broke off in a test", ""));
    }
    let records = report.examples.into_iter().map(into_record).collect();
    Ok(Parsed { records, problems })
}

fn into_record(example: Example) -> Record {
    let outcome = match example.status.as_str() {
        "passed" => Outcome::Passed,
        "failed" => Outcome::Failed,
        "pending" => Outcome::Skipped,
        _ => Outcome::Unfinished,
    };
    let groups = example.full_description.strip_suffix(&example.description);
    let groups = groups.unwrap_or(&example.full_description).trim_end();
    let name = ReportedName::Titled {
        file: example.file_path,
        titles: vec![groups.to_owned(), example.description],
        line: Some(example.line_number),
    };
    let message = example.exception.map(|exception| exception.message);
    let message = message.or(example.pending_message).unwrap_or_default();
    Record {
        was_retried: example.retried,
        ..Record::new(name, outcome, &message)
    }
}
