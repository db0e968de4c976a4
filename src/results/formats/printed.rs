//! The results that a test program printed, as CTest keeps them in the output of one of its tests.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::unity::{self, FIXTURE_NAME};
use super::{Parsed, Problem, ctest};
use crate::frameworks::runner::last_lines;
use crate::model::{Outcome, Record, ReportedName, Scope};

/// The tests of the `program`, which is itself one test to CTest. `None` if its `output` names none.
pub fn tests_of(program: &Record, output: &str) -> Option<Parsed> {
    let ReportedName::Case { suites, name, .. } = &program.name else {
        return None;
    };
    // What was cut off may be a failure.
    if ctest::is_cut(output) {
        return None;
    }
    let mut parsed = cmocka(output)
        .or_else(|| unity::parse(output))
        .or_else(|| cpputest(output))?;
    if parsed.records.is_empty() {
        return None;
    }
    let has = |outcome| {
        parsed
            .records
            .iter()
            .any(|record| record.outcome == outcome)
    };
    let is_unexplained = program.outcome == Outcome::Failed && !has(Outcome::Failed);
    if parsed.problems.is_empty() && (is_unexplained || has(Outcome::Unfinished)) {
        parsed.problems.push(Problem::new(
            format!("`{name}` failed outside its tests"),
            "",
        ));
    }
    let inside: Arc<[String]> = suites.iter().chain([name]).cloned().collect();
    for record in &mut parsed.records {
        record.date = program.date;
        if let ReportedName::Case { suites, .. } = &mut record.name {
            *suites = inside.clone();
        }
    }
    for problem in &mut parsed.problems {
        problem.output = last_lines(output);
        problem.scope = Scope::Suites(inside.clone());
    }
    Some(parsed)
}

/// cmocka's lines are like GoogleTest's, but for the way in which it counts.
fn cmocka(output: &str) -> Option<Parsed> {
    static OPENING: LazyLock<Regex> = lazy_regex!(r"\[==========\] .*Running \d+ test\(s\)");
    static VERDICT: LazyLock<Regex> =
        lazy_regex!(r"(?m)\[ *(OK|FAILED|SKIPPED|ERROR) *\] (\w+)\r?$");
    OPENING.find(output)?;
    let mut parsed = Parsed::default();
    for section in output.split("[ RUN      ] ").skip(1) {
        let (name, printed) = section.split_once('\n').unwrap_or((section, ""));
        let name = name.trim();
        let verdict = VERDICT
            .captures_iter(printed)
            .find(|verdict| &verdict[2] == name);
        let outcome = match verdict.as_ref().map(|verdict| &verdict[1]) {
            Some("OK") => Outcome::Passed,
            Some("SKIPPED") => Outcome::Skipped,
            Some(_) => Outcome::Failed,
            None => Outcome::Unfinished,
        };
        let end = verdict
            .filter(|_| outcome == Outcome::Failed)
            .and_then(|verdict| verdict.get(0));
        let message = &printed[..end.map_or(0, |end| end.start())];
        parsed
            .records
            .push(Record::new(ReportedName::case("", name), outcome, message));
    }
    // The exit code does not show a failed teardown.
    if output.contains("[  FAILED  ] GROUP ") {
        parsed.problems.push(Problem::new(
            "the set-up or teardown of a group of cmocka's failed",
            "",
        ));
    }
    Some(parsed)
}

/// With `-v`, CppUTest prints a test's name, then its failures, and then its time.
fn cpputest(output: &str) -> Option<Parsed> {
    static TIME: LazyLock<Regex> = lazy_regex!(r"(?m) - \d+ ms\r?$");
    static OPENING: LazyLock<Regex> = lazy_regex!(r"(?m)^(IGNORE_)?TEST\(\w+, \w+\)");
    let starts: Vec<usize> = OPENING
        .find_iter(output)
        .map(|opening| opening.start())
        .collect();
    let ends = starts.iter().skip(1).copied().chain([output.len()]);
    let mut records = Vec::new();
    for (&start, end) in starts.iter().zip(ends) {
        let section = &output[start..end];
        let name = FIXTURE_NAME.captures(section)?;
        let (outcome, message) = match section.split_once(" Failure in TEST(") {
            Some((_, failure)) => (
                Outcome::Failed,
                failure.split_once('\n').unwrap_or_default().1,
            ),
            None if name.get(1).is_some() => (Outcome::Skipped, ""),
            None if TIME.is_match(section) => (Outcome::Passed, ""),
            None => (Outcome::Unfinished, ""),
        };
        records.push(Record::new(
            ReportedName::case(&name[2], &name[3]),
            outcome,
            message,
        ));
    }
    Some(records.into())
}
