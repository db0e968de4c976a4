//! Reads what XCTest prints, among whatever else `swift test` or `xcodebuild test` does.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{Parsed, Problem};
use crate::files::line_start;
use crate::frameworks::runner::XCTEST_LOG_SUITE;
use crate::model::{Date, Outcome, Record, ReportedName, Scope};

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    static OPENING: LazyLock<Regex> =
        lazy_regex!(r"(?m)^Test Suite '(All|Selected) tests' started at ");
    if !OPENING.is_match(text) {
        return None;
    }
    let mut log = Log::default();
    text.lines().for_each(|line| log.read_line(line));
    log.break_off();
    Some(Ok(log.parsed))
}

#[derive(Default)]
struct Log<'a> {
    parsed: Parsed,
    /// The suites that have not ended, outermost first.
    suites: Vec<Suite<'a>>,
    /// The test that has not ended.
    case: Option<&'a str>,
    /// What has been printed since the last event.
    output: String,
    date: Option<Date>,
}

struct Suite<'a> {
    name: &'a str,
    holds_failure: bool,
    /// That of its last test, unless it holds other suites.
    class: Option<&'a str>,
}

impl<'a> Log<'a> {
    fn read_line(&mut self, line: &'a str) {
        // A test may have printed the start of the line.
        static EVENT: LazyLock<Regex> = lazy_regex!(
            r"Test (Case|Suite) '([^']+)' (started|passed|failed|skipped)(?: at (.*))?"
        );
        let Some(event) = EVENT.captures(line) else {
            return self.output.extend([line, "\n"]);
        };
        let [kind, name, verb, time] =
            [1, 2, 3, 4].map(|it| event.get(it).map_or("", |it| it.as_str()));
        match (kind, verb) {
            ("Suite", "started") => self.start_suite(name, time),
            ("Suite", _) => self.end_suite(name, verb == "failed"),
            (_, "started") if self.case.is_none() => self.case = Some(name),
            (_, "passed") if self.case == Some(name) => self.end_case(Outcome::Passed),
            (_, "failed") if self.case == Some(name) => self.end_case(Outcome::Failed),
            (_, "skipped") if self.case == Some(name) => self.end_case(Outcome::Skipped),
            _ => return,
        }
        self.output.clear();
    }

    fn start_suite(&mut self, name: &'a str, time: &str) {
        // Xcode starts again after a crash.
        if self.case.is_some() || matches!(name, "All tests" | "Selected tests") {
            self.break_off();
        }
        self.date = Date::parse(time.trim_end_matches('.'));
        self.suites.push(Suite {
            name,
            holds_failure: false,
            class: None,
        });
    }

    fn end_suite(&mut self, name: &str, has_failed: bool) {
        if self.case.is_some() {
            self.break_off();
        }
        let Some(suite) = self.suites.pop_if(|suite| suite.name == name) else {
            return;
        };
        if has_failed && !suite.holds_failure {
            let scope = suite
                .class
                .map_or(Scope::Run, |class| Scope::Dotted(class.to_owned()));
            let problem = Problem::new(format!("`{name}` failed outside its tests"), &self.output);
            self.parsed.problems.push(problem.within(scope));
        }
        if let Some(outer) = self.suites.last_mut() {
            outer.holds_failure |= has_failed;
        }
    }

    fn end_case(&mut self, outcome: Outcome) {
        let Some(case) = self.case.take() else {
            return;
        };
        // It is `-[Module.Class name]` on Apple's systems, and `Class.name` elsewhere.
        let bare = case.trim_start_matches("-[").trim_end_matches(']');
        let (class, name) = bare.rsplit_once([' ', '.']).unwrap_or(("", bare));
        if let Some(suite) = self.suites.last_mut() {
            suite.holds_failure |= outcome == Outcome::Failed;
            suite.class = Some(class);
        }
        let name = ReportedName::Case {
            suites: Arc::new([XCTEST_LOG_SUITE.to_owned()]),
            class: class.to_owned(),
            name: name.to_owned(),
            file: None,
        };
        let message = match outcome {
            Outcome::Passed => "",
            _ => from_first_error(&self.output),
        };
        let record = Record::new(name, outcome, message);
        self.parsed.records.push(Record {
            date: self.date,
            ..record
        });
    }

    /// If a test or a suite has not ended, the process crashed or exited in it.
    fn break_off(&mut self) {
        if let Some(name) = self.case.or(self.suites.last().map(|suite| suite.name)) {
            let problem = Problem::new(format!("the run broke off in `{name}`"), &self.output);
            self.parsed.problems.push(problem);
            self.end_case(Outcome::Failed);
            self.suites.clear();
        }
    }
}

fn from_first_error(output: &str) -> &str {
    let error = output.find(": error: ").unwrap_or_default();
    &output[line_start(output, error)..]
}
