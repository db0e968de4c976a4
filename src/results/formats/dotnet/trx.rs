//! Reads TRX, as `dotnet test --logger trx` and `--report-trx` write it.

use rustc_hash::FxHashMap;

use super::messages::{self, Message};
use super::{reported_name, text_in, value};
use crate::files::xml_tree::Element;
use crate::model::{Date, Outcome, Record};
use crate::results::formats::{Parsed, Problem};

pub fn read(run: &Element) -> Parsed {
    let definitions: FxHashMap<&str, &Element> = run
        .find_all("UnitTest")
        .into_iter()
        .map(|test| (value(test, "id"), test))
        .collect();
    let mut parsed = Parsed::default();
    for result in run.find_all("UnitTestResult") {
        let definition = definitions.get(value(result, "testId")).copied();
        // MSTest 2 puts the rows of a test inside a result that sums them up.
        let rows = result.find_all("UnitTestResult");
        let rows: Vec<Record> = rows
            .into_iter()
            .map(|row| record(row, definition))
            .collect();
        let whole = record(result, definition);
        if !rows.iter().any(|row| row.outcome == whole.outcome) {
            parsed.records.push(whole);
        }
        parsed.records.extend(rows);
    }
    if let Some(summary) = run.child("ResultSummary") {
        read_summary(summary, &mut parsed);
    }
    parsed
}

fn record(result: &Element, definition: Option<&Element>) -> Record {
    let method = definition.and_then(|test| test.child("TestMethod"));
    let [assembly, class, method] =
        ["codeBase", "className", "name"].map(|name| method.map_or("", |it| value(it, name)));
    let outcome = match value(result, "outcome") {
        "Passed" => Outcome::Passed,
        "NotExecuted" | "Inconclusive" | "Warning" => Outcome::Skipped,
        "Failed" | "Error" | "Timeout" | "Aborted" | "NotRunnable" => Outcome::Failed,
        _ => Outcome::Unfinished,
    };
    let name = reported_name(assembly, class, method, value(result, "testName"));
    let message = result.child("Output").map(|it| text_in(it, &["ErrorInfo"]));
    Record {
        date: Date::parse(value(result, "startTime")),
        ..Record::new(name, outcome, &message.unwrap_or_default())
    }
}

fn read_summary(summary: &Element, parsed: &mut Parsed) {
    let infos = summary.find_all("RunInfo").into_iter();
    let logged: Vec<Message> = infos
        .map(|info| Message {
            is_error: !matches!(value(info, "outcome"), "Warning" | "Completed" | "Passed"),
            text: info.child("Text").map_or("", Element::text),
        })
        .collect();
    messages::add_problems(parsed, &logged);
    let outcome = value(summary, "outcome");
    let is_explained = match outcome {
        "Completed" | "Passed" | "Warning" | "Inconclusive" => true,
        "Failed" => {
            let mut records = parsed.records.iter();
            parsed.records.is_empty() || records.any(|own| own.outcome == Outcome::Failed)
        }
        _ => false,
    };
    if !is_explained && parsed.problems.is_empty() {
        let problem = Problem::new("the run failed outside its tests", outcome);
        parsed.problems.push(problem);
    }
}
