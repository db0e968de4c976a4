//! Reads `checks.json`, in which the MCP conformance suite writes the results of one scenario.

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

/// `None` if the file has another name. An error says what is wrong with the file.
pub fn read(text: &str, path: &Path) -> Option<Result<Vec<Record>, String>> {
    path.ends_with(FILE).then(|| parse(text))
}

fn parse(text: &str) -> Result<Vec<Record>, String> {
    if text.trim().is_empty() {
        return Err("it is empty".into());
    }
    let checks: Vec<Check> = serde_json::from_str(text).map_err(|error| error.to_string())?;
    if checks.is_empty() {
        return Err("it holds no checks".into());
    }
    Ok(checks.into_iter().map(Check::into_record).collect())
}

impl Check {
    fn into_record(self) -> Record {
        let outcome = match self.status {
            Status::Success => Outcome::Passed,
            Status::Failure => Outcome::Failed,
            Status::Warning => Outcome::Warned,
            Status::Skipped => Outcome::Skipped,
            Status::Info => Outcome::Info,
        };
        let message = match outcome {
            Outcome::Passed | Outcome::Info => String::new(),
            _ => self.error_message.or(self.description).unwrap_or_default(),
        };
        let references = self.spec_references.unwrap_or_default();
        Record {
            references: references
                .into_iter()
                .map(|reference| reference.id)
                .collect(),
            ..Record::new(ReportedName::Check(self.id), outcome, &message)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_check_that_did_not_pass_has_a_message() {
        let text = r#"[
            {"id": "a", "status": "SUCCESS", "description": "d", "specReferences": [{"id": "SEP-1"}]},
            {"id": "b", "status": "FAILURE", "description": "d", "errorMessage": "e"},
            {"id": "c", "status": "WARNING", "description": "d"},
            {"id": "d", "status": "SKIPPED"},
            {"id": "e", "status": "INFO", "description": "d"}
        ]"#;
        let records = parse(text).unwrap();
        let outcomes: Vec<(Outcome, &str)> = records
            .iter()
            .map(|record| (record.outcome, &*record.message))
            .collect();
        assert_eq!(
            outcomes,
            [
                (Outcome::Passed, ""),
                (Outcome::Failed, "e"),
                (Outcome::Warned, "d"),
                (Outcome::Skipped, ""),
                (Outcome::Info, "")
            ]
        );
        assert!(matches!(&records[0].name, ReportedName::Check(id) if id == "a"));
        assert_eq!(records[0].references, ["SEP-1"]);
    }

    #[test]
    fn a_file_without_checks_is_an_error() {
        assert_eq!(parse(" \n").unwrap_err(), "it is empty");
        assert_eq!(parse("[]").unwrap_err(), "it holds no checks");
    }

    #[test]
    fn a_file_with_another_name_is_not_read() {
        assert!(read("[]", Path::new("run/other-checks.json")).is_none());
    }
}
