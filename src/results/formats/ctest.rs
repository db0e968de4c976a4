//! What CTest's JUnit XML says of a single test of C or C++ only in the test's output.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Outcome, ReportedName};

/// CTest gives a test's name as its class too, and the name may have a prefix, or a value in place
/// of an index. This gives the name that the test's library would report.
pub fn own_name(reported: &ReportedName, output: &str) -> Option<ReportedName> {
    let ReportedName::Case { suites, name, .. } = reported else {
        return None;
    };
    let program = suites.last().map_or("", String::as_str);
    let (class, name) = googletest_name(output)
        .or_else(|| Some((format!("{program}.global"), catch2_name(output)?)))
        .or_else(|| {
            output
                .contains("[doctest] test cases:")
                .then(|| ("doctest".to_owned(), name.clone()))
        })?;
    Some(ReportedName::Case {
        suites: suites.clone(),
        class,
        name,
        file: None,
    })
}

/// The filter that the program was run with has GoogleTest's own name for the test.
fn googletest_name(output: &str) -> Option<(String, String)> {
    let (_, rest) = output.split_once("Note: Google Test filter = ")?;
    let filter = rest.lines().next()?.trim();
    let (class, name) = filter
        .split_once('.')
        .filter(|_| !filter.contains([':', '-']))?;
    Some((class.to_owned(), name.to_owned()))
}

/// So has Catch2's, which version 3 puts in quotes.
fn catch2_name(output: &str) -> Option<String> {
    static ESCAPE: LazyLock<Regex> = lazy_regex!(r"\\(.)");
    let filter = output
        .lines()
        .find_map(|line| line.strip_prefix("Filters: "))?;
    let unquoted = filter
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    Some(
        ESCAPE
            .replace_all(unquoted.unwrap_or(filter), "$1")
            .into_owned(),
    )
}

/// What the summary of Catch2, doctest or CppUTest makes of an exit code of 0. It is a pass only if
/// one test ran, and passed. `None` if the output is of none of them.
fn outcome_of_summary(output: &str) -> Option<Outcome> {
    static LIBRARY: LazyLock<Regex> =
        lazy_regex!(r"(?m)^Filters: |^\[doctest\] |^(OK|Errors) \(.* ran, ");
    static PASSED: LazyLock<Regex> = lazy_regex!(
        r"(?m)^All tests passed \(.* in 1 test case\)|^(\[doctest\] )?test cases: +1 \| +1 passed|^OK \(\d+ tests, 1 ran,"
    );
    static SKIPPED: LazyLock<Regex> = lazy_regex!(r"(?m)^test cases: 1 \| 1 skipped");
    LIBRARY.find(output)?;
    Some(if PASSED.is_match(output) {
        Outcome::Passed
    } else if SKIPPED.is_match(output) {
        Outcome::Skipped
    } else {
        Outcome::Unfinished
    })
}

/// `stated` goes by the exit code, which is also 0 if the test was skipped or is not in the program.
/// `reason` is the message of a `<skipped>`.
pub fn outcome(stated: Outcome, reason: &str, output: &str) -> Outcome {
    let has_line = |opening: &str| output.lines().any(|line| line.starts_with(opening));
    let could_not_start = [
        "Unable to find",
        "Required Files Missing",
        "Fixture dependency",
    ]
    .iter()
    .any(|opening| reason.starts_with(opening));
    match stated {
        Outcome::Skipped if could_not_start => Outcome::Unfinished,
        Outcome::Passed if has_line("[==========] Running 0 tests") => Outcome::Unfinished,
        Outcome::Passed if has_no_verdict(output) => Outcome::Unfinished,
        // With `WILL_FAIL`, a failure is a pass to CTest.
        Outcome::Passed if has_line("[  FAILED  ]") => Outcome::Failed,
        Outcome::Passed if has_line("[  SKIPPED ]") && !has_line("[       OK ]") => {
            Outcome::Skipped
        }
        Outcome::Passed if !has_line("[==========]") => {
            outcome_of_summary(output).unwrap_or(stated)
        }
        _ => stated,
    }
}

/// Whether GoogleTest began and gave no test a verdict, as when one calls `exit(0)` or a global
/// environment skips them all.
fn has_no_verdict(output: &str) -> bool {
    output.contains("Global test environment set-up") && !has_googletest_verdict(output)
}

fn has_googletest_verdict(output: &str) -> bool {
    const VERDICTS: [&str; 3] = ["[       OK ]", "[  SKIPPED ]", "[  FAILED  ]"];
    VERDICTS.iter().any(|verdict| output.contains(verdict))
}

/// Whether CTest has left out the start, the middle or the end of `output`.
pub fn is_cut(output: &str) -> bool {
    output.contains("test output was removed")
}

/// Whether `output` is cut, and what is left has no verdict of any library.
pub fn has_lost_verdict(output: &str) -> bool {
    is_cut(output)
        && !has_googletest_verdict(output)
        && outcome_of_summary(output).is_none_or(|outcome| outcome == Outcome::Unfinished)
}

/// What the test printed, without GoogleTest's lines before it.
pub fn failure_message(output: &str) -> &str {
    let running = output.split_once("[ RUN      ]");
    let rest = running.and_then(|(_, rest)| rest.split_once('\n'));
    rest.map_or(output, |(_, printed)| printed)
}
