//! A scenario's `checks.json`.

use std::path::Path;

use serde::Deserialize;

use crate::model::{Outcome, Record, ReportedName};

pub const FILE: &str = "checks.json";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Check {
    id: String,
    status: Status,
    description: Option<String>,
    error_message: Option<String>,
    spec_references: Option<Vec<Reference>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Success,
    Failure,
    Warning,
    Skipped,
    Info,
}

#[derive(Deserialize)]
struct Reference {
    id: String,
}

pub fn read(text: &str, path: &Path) -> Option<Result<Vec<Record>, String>> {
    path.ends_with(FILE)
        .then(|| match serde_json::from_str::<Vec<Check>>(text) {
            _ if text.trim().is_empty() => Err("it is empty".into()),
            Ok(checks) if checks.is_empty() => Err("it holds no checks".into()),
            Ok(checks) => Ok(checks.into_iter().map(record).collect()),
            Err(error) => Err(error.to_string()),
        })
}

fn record(check: Check) -> Record {
    let outcome = match check.status {
        Status::Success => Outcome::Passed,
        Status::Failure => Outcome::Failed,
        Status::Warning => Outcome::Warned,
        Status::Skipped => Outcome::Skipped,
        Status::Info => Outcome::Info,
    };
    let message = check
        .error_message
        .or(check.description)
        .filter(|_| !matches!(outcome, Outcome::Passed | Outcome::Info));
    let references = check
        .spec_references
        .into_iter()
        .flatten()
        .map(|reference| reference.id)
        .collect();
    Record {
        references,
        ..Record::new(
            ReportedName::Check(check.id),
            outcome,
            &message.unwrap_or_default(),
        )
    }
}
