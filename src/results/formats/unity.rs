//! Reads what Unity prints, with or without its fixture add-on.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Parsed, Problem};
use crate::model::{Outcome, Record, ReportedName};

/// `file:line:name:FAIL: message`. The name is empty if the fixture add-on has printed it already.
static VERDICT: LazyLock<Regex> = lazy_regex!(
    r"^[.!]*?((?:\.\.?/)*[^.!].*?):\d+:(.*?):(PASS|FAIL|IGNORE)(?::\s*(.*)| \(\d+ ms\))?$"
);
static SUMMARY: LazyLock<Regex> = lazy_regex!(r"(?m)^(\d+) Tests (\d+) Failures \d+ Ignored");
/// How the fixture add-on and CppUTest name a test.
pub static FIXTURE_NAME: LazyLock<Regex> = lazy_regex!(r"^(IGNORE_)?TEST\((\w+), (\w+)\)");

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    // CTest's log repeats what its report has.
    let is_other_format =
        text.trim_start().starts_with(['<', '{']) || text.starts_with("Start testing:");
    if is_other_format {
        None
    } else {
        parse(text).map(Ok)
    }
}

/// `None` if Unity did not print it.
pub fn parse(text: &str) -> Option<Parsed> {
    let text = anstream::adapter::strip_str(text).to_string();
    let mut log = Log::default();
    text.lines().for_each(|line| log.read_line(line.trim_end()));
    if !log.has_verdict && !SUMMARY.is_match(&text) {
        return None;
    }
    if log.parsed.records.len() > log.summed_up {
        log.add_problem("a program of Unity's ended before its summary");
    }
    Some(log.parsed)
}

/// The output of one program, or of several in a row.
#[derive(Default)]
struct Log {
    parsed: Parsed,
    /// How many of the records a summary has counted.
    summed_up: usize,
    has_verdict: bool,
}

impl Log {
    fn read_line(&mut self, line: &str) {
        if let Some(summary) = SUMMARY.captures(line) {
            return self.check_summary(&summary[1], &summary[2]);
        }
        let mut rest = line;
        if let Some(name) = FIXTURE_NAME.captures(line) {
            let outcome = name
                .get(1)
                .map_or(Outcome::Unfinished, |_| Outcome::Skipped);
            self.parsed.records.push(Record::new(
                ReportedName::case(&name[2], &name[3]),
                outcome,
                "",
            ));
            rest = &line[name[0].len()..];
        }
        if let Some(verdict) = VERDICT.captures(rest) {
            let outcome = match &verdict[3] {
                "PASS" => Outcome::Passed,
                "FAIL" => Outcome::Failed,
                _ => Outcome::Skipped,
            };
            let message = verdict.get(4).map_or("", |message| message.as_str());
            if !self.finish_running(outcome, message) && !verdict[2].is_empty() {
                self.has_verdict = true;
                self.parsed.records.push(Record::new(
                    name_in(&verdict[1], &verdict[2]),
                    outcome,
                    message,
                ));
            }
        } else if rest
            .split(" (")
            .next()
            .is_some_and(|start| start.ends_with(" PASS"))
        {
            self.finish_running(Outcome::Passed, "");
        }
    }

    /// Gives the verdict to the fixture's test that has started, if there is one.
    fn finish_running(&mut self, outcome: Outcome, message: &str) -> bool {
        let running = self
            .parsed
            .records
            .pop_if(|last| last.outcome == Outcome::Unfinished);
        let finished = running.map(|running| Record::new(running.name, outcome, message));
        let was_running = finished.is_some();
        self.has_verdict |= was_running;
        self.parsed.records.extend(finished);
        was_running
    }

    /// More results than tests come from an earlier program that crashed. Fewer are no fault, since
    /// the fixture add-on names a test that passes only if it is verbose.
    fn check_summary(&mut self, tests: &str, failures: &str) {
        let records = &self.parsed.records[self.summed_up..];
        let failed = records
            .iter()
            .filter(|record| record.outcome == Outcome::Failed);
        if tests
            .parse()
            .is_ok_and(|tests: usize| records.len() > tests)
        {
            self.add_problem("a program of Unity's ended before its summary");
        } else if failures
            .parse()
            .is_ok_and(|failures: usize| failures > failed.count())
        {
            self.add_problem("Unity counted a failure that names no test");
        }
        self.summed_up = self.parsed.records.len();
    }

    fn add_problem(&mut self, message: &str) {
        self.parsed.problems.push(Problem::new(message, ""));
    }
}

fn name_in(file: &str, name: &str) -> ReportedName {
    if let Some(fixture) = FIXTURE_NAME.captures(name) {
        return ReportedName::case(&fixture[2], &fixture[3]);
    }
    ReportedName::Case {
        suites: [].into(),
        class: String::new(),
        name: name.to_owned(),
        file: Some(file.to_owned()),
    }
}
