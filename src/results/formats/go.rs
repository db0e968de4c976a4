//! The events of `go test -json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::{Parsed, Problem, json_lines, opens_with_key};
use crate::model::{Outcome, Record, ReportedName};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    package: Option<String>,
    test: Option<String>,
    #[serde(default)]
    output: String,
}

#[derive(Default)]
struct Package {
    /// The output of each test that has started and not ended.
    running: BTreeMap<String, String>,
    output: String,
    has_failure: bool,
    has_ended: bool,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    opens_with_key(text, "\"Action\"").then(|| Ok(parse(text)))
}

fn parse(text: &str) -> Parsed {
    let (mut parsed, mut packages, mut build_output) = (
        Parsed::default(),
        BTreeMap::<String, Package>::new(),
        String::new(),
    );
    let record = |package: &str, name: String, outcome: Outcome, output: &str| {
        Record::new(
            ReportedName::InPackage {
                package: package.to_owned(),
                name,
            },
            outcome,
            output,
        )
    };
    for Event {
        action,
        package,
        test,
        output,
    } in json_lines(text)
    {
        let Some(name) = package else {
            build_output += &output;
            continue;
        };
        let package = packages.entry(name.clone()).or_default();
        let is_framing = ["=== ", "--- "]
            .iter()
            .any(|frame| output.trim_start().starts_with(frame));
        match (action.as_str(), test) {
            ("run", Some(test)) => drop(package.running.insert(test, String::new())),
            ("output", _) if is_framing => {}
            ("output", test) => {
                *test
                    .and_then(|test| package.running.get_mut(&test))
                    .unwrap_or(&mut package.output) += &output
            }
            (end @ ("pass" | "fail" | "skip"), Some(test)) => {
                let output = package
                    .running
                    .remove(&test)
                    .filter(|_| end != "pass")
                    .unwrap_or_default();
                let outcome = [("pass", Outcome::Passed), ("skip", Outcome::Skipped)]
                    .into_iter()
                    .find(|(action, _)| *action == end);
                package.has_failure |= outcome.is_none();
                parsed.records.push(record(
                    &name,
                    test,
                    outcome.map_or(Outcome::Failed, |(_, outcome)| outcome),
                    &output,
                ));
            }
            ("fail", None) => {
                // A timeout or an exit leaves the test that caused it running.
                if !package.has_failure && package.running.is_empty() {
                    let output = std::mem::take(&mut build_output) + &package.output;
                    parsed.problems.push(Problem::new(
                        format!("the package `{name}` failed outside its tests"),
                        output,
                    ));
                }
                let running = std::mem::take(&mut package.running).into_iter();
                parsed.records.extend(running.map(|(test, output)| {
                    record(&name, test, Outcome::Failed, &(output + &package.output))
                }));
                package.has_ended = true;
            }
            ("pass" | "skip", None) => package.has_ended = true,
            _ => {}
        }
    }
    for (name, package) in packages {
        parsed.records.extend(
            package
                .running
                .into_iter()
                .map(|(test, output)| record(&name, test, Outcome::Unfinished, &output)),
        );
        if !package.has_ended {
            parsed.problems.push(Problem::new(
                format!("the results of the package `{name}` are cut short"),
                package.output,
            ));
        }
    }
    parsed
}
