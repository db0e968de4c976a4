//! Reads what the runners of Gherkin write.

pub mod json;
pub mod messages;

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Outcome, Record, ReportedName};

/// How one step or hook ended.
struct Step<'a> {
    /// In any case of letters.
    status: &'a str,
    message: String,
}

/// The result of a scenario, which passes only if it has steps and all of them pass.
fn record(name: ReportedName, steps: &[Step]) -> Record {
    let has = |step: &Step, statuses: &[&str]| {
        (statuses.iter()).any(|status| status.eq_ignore_ascii_case(step.status))
    };
    let has_failed = |step: &&Step| !has(step, &["passed", "skipped", "untested", "unknown", ""]);
    if let Some(step) = steps.iter().find(has_failed) {
        let message = match step.message.as_str() {
            "" => format!("a step or hook ended as {}", step.status.to_lowercase()),
            message => message.to_owned(),
        };
        return Record::new(name, Outcome::Failed, &message);
    }
    let outcome = if steps.iter().any(|step| has(step, &["skipped"])) {
        Outcome::Skipped
    } else if !steps.is_empty() && steps.iter().all(|step| has(step, &["passed"])) {
        Outcome::Passed
    } else {
        Outcome::Unfinished
    };
    Record::new(name, outcome, "")
}

/// behave reports a row that was not selected as skipped. With that result, the rows that did run
/// would pass for the whole outline.
pub fn is_row_left_out(record: &Record) -> bool {
    static ROW: LazyLock<Regex> = lazy_regex!(r" -- @[0-9]+\.[0-9]+( |$)");
    record.outcome == Outcome::Skipped && ROW.is_match(&record.name.describe())
}
