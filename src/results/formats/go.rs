//! Reads the events of `go test -json`.

use std::collections::BTreeMap;
use std::mem;
use std::path::Path;

use serde::Deserialize;

use super::{Parsed, Problem, first_object_contains, json_lines};
use crate::model::{Date, Outcome, Record, ReportedName, Scope};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Event {
    action: String,
    time: Option<String>,
    /// Absent from the events of a build.
    package: Option<String>,
    /// Absent from the events of a package as a whole.
    test: Option<String>,
    #[serde(default)]
    output: String,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    first_object_contains(text, "\"Action\"").then(|| Ok(parse(text)))
}

fn parse(text: &str) -> Parsed {
    let mut parsed = Parsed::default();
    // Packages run in parallel, so their events are interleaved.
    let mut packages = BTreeMap::<String, Package>::new();
    let mut build_output = String::new();
    for event in json_lines::<Event>(text) {
        let Some(name) = event.package else {
            build_output += &event.output;
            continue;
        };
        let package = packages
            .entry(name)
            .or_insert_with_key(|name| Package::new(name));
        if event.action != "output" {
            package.date = event.time.as_deref().and_then(Date::parse);
        }
        match (event.action.as_str(), event.test) {
            ("run", Some(test)) => package.start_test(test),
            ("output", test) => package.add_output(test.as_deref(), &event.output),
            ("pass", Some(test)) => package.end_test(test, Outcome::Passed, &mut parsed),
            ("skip", Some(test)) => package.end_test(test, Outcome::Skipped, &mut parsed),
            ("fail", Some(test)) => package.end_test(test, Outcome::Failed, &mut parsed),
            ("pass" | "skip", None) => package.end(),
            ("fail", None) => package.fail(&mut build_output, &mut parsed),
            _ => {}
        }
    }
    // Before 1.20, Go says so in plain text.
    for name in text.lines().filter_map(unbuilt_package) {
        if !packages.contains_key(name) {
            Package::new(name).fail(&mut build_output, &mut parsed);
        }
    }
    for package in packages.into_values() {
        package.report_unfinished(&mut parsed);
    }
    parsed
}

fn unbuilt_package(line: &str) -> Option<&str> {
    let (name, cause) = line.strip_prefix("FAIL\t")?.split_once(' ')?;
    matches!(cause, "[build failed]" | "[setup failed]").then_some(name)
}

#[derive(Default)]
struct Package {
    name: String,
    /// The output of each test that has started and not ended.
    running: BTreeMap<String, String>,
    /// What was printed outside any running test.
    output: String,
    /// The indices of the records of its passes. They count only once the package has ended.
    unconfirmed_passes: Vec<usize>,
    has_failed_test: bool,
    has_ended: bool,
    signs: Signs,
    /// That of its latest event.
    date: Option<Date>,
}

/// What a package's output shows of a failure that is no test's own.
#[derive(Default)]
struct Signs {
    /// The test binary has printed its `PASS` or `FAIL`, so only `TestMain` is left.
    has_summary: bool,
    has_failed_after_tests: bool,
    has_panic: bool,
    /// `testing` has caught the panic, so it was in a test's own goroutine.
    is_recovered: bool,
}

impl Signs {
    fn read(&mut self, test: Option<&str>, line: &str) {
        let starts_with = |openings: &[&str]| openings.iter().any(|it| line.starts_with(it));
        let is_crash = starts_with(&["panic: ", "fatal error: "]);
        let is_odd_exit = starts_with(&["exit status ", "signal: "]) && line != "exit status 1";
        self.has_failed_after_tests |= (self.has_summary && (is_crash || is_odd_exit))
            || line.contains("race detected outside of test execution");
        self.has_panic |= line.starts_with("panic: ") && !line.starts_with("panic: test timed out");
        self.is_recovered |= line.contains(" [recovered");
        self.has_summary |= test.is_none() && matches!(line, "PASS" | "FAIL");
    }

    /// Any test may have started the goroutine that panics, so the one that is running does not explain it.
    fn show_failure(&self) -> bool {
        self.has_failed_after_tests || (self.has_panic && !self.is_recovered && !self.has_summary)
    }
}

/// The failure of its package that the `output` of a failed JUnit case shows. gotestsum and
/// go-junit-report lay a crash on whichever test was running.
pub fn problem_of_case(reported: &ReportedName, output: &str) -> Option<Problem> {
    let ReportedName::Case { suites, name, .. } = reported else {
        return None;
    };
    let is_of_go = ["Test", "Fuzz", "Example"]
        .iter()
        .any(|it| name.starts_with(it));
    if !is_of_go || !output.contains("\ngoroutine ") {
        return None;
    }
    let mut signs = Signs::default();
    output.lines().for_each(|line| signs.read(Some(name), line));
    signs.show_failure().then(|| {
        Problem::new(format!("a goroutine panicked during `{name}`"), output)
            .within(Scope::Suites(suites.clone()))
    })
}

impl Package {
    fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    fn start_test(&mut self, test: String) {
        // One file may hold several runs of a package, and each has to end.
        self.has_ended = false;
        self.signs.has_summary = false;
        self.running.insert(test, String::new());
    }

    fn add_output(&mut self, test: Option<&str>, output: &str) {
        self.signs.read(test, output.trim_end());
        // Lines like `=== RUN TestA` and `--- FAIL: TestA` only repeat the events.
        let line = output.trim_start();
        if line.starts_with("=== ") || line.starts_with("--- ") {
            return;
        }
        match test.and_then(|test| self.running.get_mut(test)) {
            Some(test_output) => test_output.push_str(output),
            None => self.output.push_str(output),
        }
    }

    fn end_test(&mut self, test: String, outcome: Outcome, parsed: &mut Parsed) {
        let mut output = self.running.remove(&test).unwrap_or_default();
        if outcome == Outcome::Passed {
            output.clear();
            self.unconfirmed_passes.push(parsed.records.len());
        }
        self.has_failed_test |= outcome == Outcome::Failed;
        parsed.records.push(self.record(test, outcome, &output));
    }

    fn end(&mut self) {
        self.has_ended = true;
        self.unconfirmed_passes.clear();
        self.has_failed_test = false;
        self.signs = Signs::default();
    }

    fn fail(&mut self, build_output: &mut String, parsed: &mut Parsed) {
        let is_explained = self.has_failed_test || !self.running.is_empty();
        if !is_explained || self.signs.show_failure() {
            parsed.problems.push(
                Problem::new(
                    format!("the package `{}` failed outside its tests", self.name),
                    mem::take(build_output) + &self.output,
                )
                .within(Scope::Package(self.name.clone())),
            );
        }
        // A test that times out or exits the process has no event for its own end.
        for (test, output) in mem::take(&mut self.running) {
            let output = output + &self.output;
            parsed
                .records
                .push(self.record(test, Outcome::Failed, &output));
        }
        self.end();
    }

    /// Reports whatever had not ended when the file did.
    fn report_unfinished(mut self, parsed: &mut Parsed) {
        for (test, output) in mem::take(&mut self.running) {
            parsed
                .records
                .push(self.record(test, Outcome::Unfinished, &output));
        }
        if self.has_ended {
            return;
        }
        // The part that is missing could have failed any of them, as with `-count=2`.
        for index in self.unconfirmed_passes {
            parsed.records[index].outcome = Outcome::Unfinished;
        }
        parsed.problems.push(
            Problem::new(
                format!("the results of the package `{}` are cut short", self.name),
                self.output,
            )
            .within(Scope::Package(self.name)),
        );
    }

    fn record(&self, test: String, outcome: Outcome, output: &str) -> Record {
        let name = ReportedName::InPackage {
            package: self.name.clone(),
            name: test,
        };
        Record {
            date: self.date,
            ..Record::new(name, outcome, output)
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::results::formats::testing::describe;

    #[test]
    fn a_test_that_did_not_pass_keeps_its_output() {
        let events = r#"go: downloading a module
{"Action":"run","Package":"m","Test":"TestA"}
{"Action":"run","Package":"m","Test":"TestB"}
{"Action":"output","Package":"m","Test":"TestA","Output":"a log\n"}
{"Action":"output","Package":"m","Test":"TestB","Output":"  --- FAIL: TestB\n"}
{"Action":"output","Package":"m","Test":"TestB","Output":"got 1\n"}
{"Action":"pass","Package":"m","Test":"TestA"}
{"Action":"fail","Package":"m","Test":"TestB"}
{"Action":"skip","Package":"m","Test":"TestC/sub"}
{"Action":"fail","Package":"m"}"#;
        assert_eq!(
            describe("r.json", events),
            [
                "Passed m TestA",
                "Failed m TestB: got 1",
                "Skipped m TestC/sub"
            ]
        );
    }

    #[test]
    fn a_test_that_is_running_when_its_package_fails_has_failed() {
        let events = r#"{"Action":"run","Package":"m","Test":"TestA"}
{"Action":"output","Package":"m","Output":"timed out\n"}
{"Action":"fail","Package":"m"}"#;
        assert_eq!(describe("r.json", events), ["Failed m TestA: timed out"]);
    }

    #[test]
    fn a_failed_test_explains_only_its_own_failure() {
        let has_problem = |lines: &[&str]| {
            let output =
                |line| format!(r#"{{"Action":"output","Package":"m","Output":"{line}\n"}}"#);
            let mut events = vec![r#"{"Action":"fail","Package":"m","Test":"TestA"}"#.to_owned()];
            events.extend(lines.iter().map(output));
            events.push(r#"{"Action":"fail","Package":"m"}"#.to_owned());
            describe("r.json", &events.join("\n")).len() > 1
        };
        assert!(!has_problem(&["FAIL", "cleaning up", "exit status 1"]));
        assert!(!has_problem(&["panic: no [recovered]", "exit status 2"]));
        assert!(!has_problem(&[
            "panic: test timed out after 1s",
            "exit status 2"
        ]));
        assert!(has_problem(&["FAIL", "exit status 3"]));
        assert!(has_problem(&["FAIL", "panic: in the teardown"]));
        assert!(has_problem(&[
            "panic: Fail in goroutine after TestB has completed"
        ]));
    }

    #[test]
    fn a_record_has_the_date_of_its_event() {
        let event = r#"{"Time":"2024-05-01T10:00:00.5+02:00","Action":"skip","Package":"m","Test":"TestA"}"#;
        let date = super::parse(event).records[0].date.unwrap();
        assert_eq!(date.to_string(), "2024-05-01T08:00:00Z");
    }

    #[test]
    fn a_failed_build_is_a_problem() {
        let events = r#"{"Action":"build-output","Output":"undefined: x\n"}
{"Action":"fail","Package":"m"}"#;
        assert_eq!(
            describe("r.json", events),
            ["problem the package `m` failed outside its tests: undefined: x"]
        );
    }

    #[test]
    fn a_package_that_never_ends_has_no_passes() {
        let events = r#"{"Action":"pass","Package":"cut","Test":"TestA"}
{"Action":"pass","Package":"whole","Test":"TestA"}
{"Action":"fail","Package":"cut","Test":"TestB"}
{"Action":"run","Package":"cut","Test":"TestC"}
{"Action":"pass","Package":"whole"}
{"Action":"pa"#;
        assert_eq!(
            describe("r.json", events),
            [
                "Unfinished cut TestA",
                "Passed whole TestA",
                "Failed cut TestB",
                "Unfinished cut TestC",
                "problem the results of the package `cut` are cut short"
            ]
        );
    }

    #[test]
    fn a_second_run_of_a_package_has_to_end_too() {
        let events = r#"{"Action":"pass","Package":"m","Test":"TestA"}
{"Action":"pass","Package":"m"}
{"Action":"run","Package":"m","Test":"TestB"}
{"Action":"pass","Package":"m","Test":"TestB"}"#;
        assert_eq!(
            describe("r.json", events),
            [
                "Passed m TestA",
                "Unfinished m TestB",
                "problem the results of the package `m` are cut short"
            ]
        );
    }
}
