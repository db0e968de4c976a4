//! Reads Cucumber's JSON report, and behave's form of it.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::{Step, is_row_left_out, record};
use crate::model::{Date, Outcome, Record, ReportedName, Scope};
use crate::results::formats::{Parsed, Problem};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Feature {
    name: String,
    uri: Option<String>,
    /// behave's `PATH:LINE`.
    location: String,
    /// Only behave gives a status to a feature or a scenario.
    status: Option<String>,
    /// Only pytest-bdd has this.
    language: Option<String>,
    elements: Vec<Element>,
}

/// A scenario, a row of an outline, or a background.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Element {
    #[serde(rename = "type")]
    kind: String,
    id: Option<String>,
    name: String,
    line: Option<usize>,
    location: String,
    status: Option<String>,
    start_timestamp: Option<String>,
    before: Vec<StepEntry>,
    steps: Vec<StepEntry>,
    after: Vec<StepEntry>,
}

/// A step or a hook.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StepEntry {
    result: Option<StepResult>,
    before: Vec<StepEntry>,
    after: Vec<StepEntry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StepResult {
    status: String,
    /// behave gives a list of lines.
    error_message: Value,
}

pub fn read(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    let opened = text.trim_start().strip_prefix('[')?.trim_start();
    // What behave writes for `run` if a filter leaves no scenario.
    if opened.trim_end() == "]" && path.ends_with("behave.json") {
        return Some(Ok(Parsed::default()));
    }
    let keys = ["\"keyword\"", "\"elements\""];
    (opened.starts_with('{') && keys.iter().all(|key| text.contains(key))).then(|| parse(text))
}

fn parse(text: &str) -> Result<Parsed, String> {
    let features: Vec<Feature> = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let mut parsed = Parsed::default();
    for feature in &features {
        if feature.is_of_pytest_bdd() {
            return Err(
                "pytest-bdd's JSON shows an undefined or skipped step as a pass, \
                        so only its `--junitxml` can be used"
                    .into(),
            );
        }
        let records = feature.records();
        if !records.iter().any(|it| it.outcome == Outcome::Failed) || feature.has("hook_error") {
            parsed.problems.extend(feature.failure());
        }
        let ran = records.into_iter().filter(|it| !is_row_left_out(it));
        parsed.records.extend(ran);
    }
    Ok(parsed)
}

impl Feature {
    fn is_of_pytest_bdd(&self) -> bool {
        let mut ids = self.elements.iter().filter_map(|it| it.id.as_deref());
        // Cucumber's ids join the feature and the scenario with a semicolon.
        ids.any(|id| id.starts_with("test") && (self.language.is_some() || !id.contains(';')))
    }

    fn path(&self) -> Arc<str> {
        let path = self.location.rsplit_once(':').map_or("", |(path, _)| path);
        self.uri.as_deref().unwrap_or(path).into()
    }

    fn has(&self, status: &str) -> bool {
        self.status.as_deref() == Some(status)
    }

    fn failure(&self) -> Option<Problem> {
        let scope = match self.path() {
            file if file.is_empty() => Scope::Run,
            file => Scope::Titles {
                file,
                titles: Vec::new(),
            },
        };
        let message = format!("`{}` failed outside its scenarios", self.name);
        let has_failed = ["failed", "error", "hook_error"]
            .iter()
            .any(|it| self.has(it));
        has_failed.then(|| Problem::new(message, "").within(scope))
    }

    fn records(&self) -> Vec<Record> {
        let (path, mut records) = (self.path(), Vec::new());
        for (at, element) in self.elements.iter().enumerate() {
            if element.kind == "background" {
                continue;
            }
            let background =
                |at| (self.elements.get(at)).filter(|it: &&Element| it.kind == "background");
            let mut steps = Vec::new();
            // Cucumber gives each scenario's background before it. behave's has no results.
            if let Some(before) = at.checked_sub(1).and_then(background) {
                steps.extend(before.steps().filter(|step| !step.status.is_empty()));
            }
            steps.extend(element.steps());
            // behave puts the status of the last scenario before a rule on that rule's background.
            let status =
                (element.status.as_deref()).or_else(|| background(at + 1)?.status.as_deref());
            steps.extend(status.map(|status| Step {
                status,
                message: String::new(),
            }));
            records.push(Record {
                date: element.start_timestamp.as_deref().and_then(Date::parse),
                ..record(element.reported_name(&path), &steps)
            });
        }
        records
    }
}

impl Element {
    fn reported_name(&self, path: &Arc<str>) -> ReportedName {
        let located = || self.location.rsplit(':').next()?.parse().ok();
        ReportedName::Titled {
            file: path.clone(),
            titles: vec![self.name.clone()],
            line: self.line.or_else(located),
        }
    }

    /// Its steps and hooks, with the hooks of those steps.
    fn steps(&self) -> impl Iterator<Item = Step<'_>> {
        let own = self.before.iter().chain(&self.steps).chain(&self.after);
        own.flat_map(|step| step.before.iter().chain([step]).chain(&step.after))
            .map(StepEntry::step)
    }
}

impl StepEntry {
    fn step(&self) -> Step<'_> {
        let result = self.result.as_ref();
        let lines = match result.map(|result| &result.error_message) {
            Some(Value::Array(lines)) => lines.iter().filter_map(Value::as_str).collect(),
            message => Vec::from_iter(message.and_then(Value::as_str)),
        };
        Step {
            status: result.map_or("", |result| &result.status),
            message: lines.join("\n"),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::results::formats::testing::describe;

    fn describe_elements(elements: Value) -> Vec<String> {
        let report = json!([{"keyword": "Feature", "uri": "a.feature", "elements": elements}]);
        describe("r.json", &report.to_string())
    }

    fn steps(statuses: &str) -> Value {
        let step = |status| json!({"result": {"status": status}});
        statuses.split_whitespace().map(step).collect()
    }

    #[test]
    fn a_scenario_passes_only_if_all_its_steps_do() {
        for (statuses, outcome) in [
            ("passed passed", "Passed"),
            ("passed undefined", "Failed"),
            ("pending skipped", "Failed"),
            ("pending_warn", "Failed"),
            ("passed skipped", "Skipped"),
            ("", "Unfinished"),
        ] {
            let described = describe_elements(json!([{"name": "a", "steps": steps(statuses)}]));
            assert!(described[0].starts_with(outcome), "{statuses}");
        }
    }

    #[test]
    fn a_background_and_a_hook_count_for_their_scenario() {
        let elements = json!([
            {"type": "background", "steps": steps("failed")},
            {"name": "a", "line": 3, "steps": steps("skipped")},
            {"name": "b", "line": 5, "steps": steps("passed"), "after": steps("failed")},
            {"name": "c", "line": 7, "steps": steps("passed")},
        ]);
        assert_eq!(
            describe_elements(elements),
            [
                "Failed a.feature:3 a: a step or hook ended as failed",
                "Failed a.feature:5 b: a step or hook ended as failed",
                "Passed a.feature:7 c"
            ]
        );
    }

    #[test]
    fn the_report_of_pytest_bdd_is_refused() {
        let elements = json!([{"id": "test_a", "name": "a", "steps": steps("passed")}]);
        assert!(describe_elements(elements)[0].starts_with("error: pytest-bdd"));
    }
}
