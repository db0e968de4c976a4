//! Reads the text that one Rust test binary prints. Tests can print into the same text, so its
//! passes count only if the lines add up to the summary.
//!
//! ```text
//! test a ... ok
//! test b ... FAILED
//!
//! failures:
//!
//! ---- b stdout ----
//! what b printed
//!
//! failures:
//!     b
//!
//! test result: FAILED. 1 passed; 1 failed; 0 ignored; ...
//! ```

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Parsed, Problem};
use crate::frameworks::runner::LIBTEST_FILE;
use crate::model::{Outcome, Record, ReportedName};

const FAILURES_HEADING: &str = "\nfailures:\n";
/// With `--show-output`, opens a section with the output of the tests that passed.
const SUCCESSES_HEADING: &str = "\nsuccesses:\n";

/// The outcome of each test, by its name.
type Outcomes<'a> = BTreeMap<&'a str, Outcome>;

pub fn read(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    path.ends_with(LIBTEST_FILE).then(|| Ok(parse(text)))
}

fn parse(text: &str) -> Parsed {
    let text = text.replace("\r\n", "\n");
    let (before_failures, failures) = text.split_once(FAILURES_HEADING).unwrap_or((&text, ""));
    let listing = up_to(before_failures, SUCCESSES_HEADING);

    let mut outcomes = listed_outcomes(listing);
    for name in failed_names(&text) {
        outcomes.insert(name, Outcome::Failed);
    }
    let problem = check_summary(&text, &outcomes).err();
    let outputs = failure_outputs(failures);

    let mut parsed = Parsed::default();
    for (name, mut outcome) in outcomes {
        if problem.is_some() && outcome != Outcome::Failed {
            outcome = Outcome::Unfinished;
        }
        let output = outputs.get(name).copied().unwrap_or_default();
        parsed
            .records
            .push(Record::new(ReportedName::case("", name), outcome, output));
    }
    if let Some(message) = problem {
        parsed.problems.push(Problem::new(message, listing));
    }
    parsed
}

/// `text` before the first `heading`, or all of it.
fn up_to<'a>(text: &'a str, heading: &str) -> &'a str {
    text.split_once(heading).map_or(text, |(before, _)| before)
}

fn listed_outcomes(listing: &str) -> Outcomes<'_> {
    // Captures the name and the status of `test a::b - should panic ... ok`. libtest-mimic pads
    // its names, and may put a `[kind]` before them.
    static TEST_LINE: LazyLock<Regex> =
        lazy_regex!(r"test (?:\[\S+\] +)?(\S+)(?: - should panic)? +\.\.\. ?(.*)");
    let mut outcomes = Outcomes::new();
    // What a child process prints can come between a name and its status, and push that to a later line.
    let mut waiting_name = None;
    for line in listing.lines() {
        let (name, status) = if let Some(captures) = TEST_LINE.captures(line) {
            let (_, [name, status]) = captures.extract();
            (name, status)
        } else if let Some(name) = waiting_name {
            (name, line)
        } else {
            continue;
        };
        let outcome = match status {
            "ok" => Outcome::Passed,
            _ if status.ends_with("FAILED") => Outcome::Failed,
            _ if status == "ignored" || status.starts_with("ignored, ") => Outcome::Skipped,
            // Output with no line break runs into the status. On later lines this would be too
            // loose, since any of them might end in "ok".
            _ if status.ends_with("ok") && waiting_name.is_none() => Outcome::Passed,
            _ => Outcome::Unfinished,
        };
        outcomes.insert(name, outcome);
        waiting_name = (outcome == Outcome::Unfinished).then_some(name);
    }
    outcomes
}

/// The names under the last `failures:`. No test prints there, so they override the listing.
fn failed_names(text: &str) -> impl Iterator<Item = &str> {
    let list = text
        .rsplit_once(FAILURES_HEADING)
        .map_or("", |(_, list)| list);
    list.lines().map_while(|line| line.strip_prefix("    "))
}

/// What each failed test printed, by its name.
fn failure_outputs(failures: &str) -> BTreeMap<&str, &str> {
    failures
        .split("\n---- ")
        .filter_map(|section| section.split_once(" stdout ----\n"))
        .map(|(name, output)| (name, up_to(output, FAILURES_HEADING)))
        .collect()
}

/// Checks that the last summary in `text` counts exactly these `outcomes`.
fn check_summary(text: &str, outcomes: &Outcomes) -> Result<(), &'static str> {
    static SUMMARY: LazyLock<Regex> =
        lazy_regex!(r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;");
    if text.trim().is_empty() {
        return Ok(());
    }
    let Some(summary) = SUMMARY.captures_iter(text).last() else {
        return Err("a test binary ended with no summary, as after a crash or an exit");
    };
    let (_, [passed, failed, ignored]) = summary.extract();
    for (outcome, stated) in [
        (Outcome::Passed, passed),
        (Outcome::Failed, failed),
        (Outcome::Skipped, ignored),
    ] {
        let count = outcomes
            .values()
            .filter(|&&listed| listed == outcome)
            .count();
        if stated.parse() != Ok(count) {
            return Err("the lines of a test binary do not add up to its summary");
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::LIBTEST_FILE;
    use crate::results::formats::testing::describe;

    #[test]
    fn a_failure_has_its_output() {
        let text = "test a - should panic ... ok\ntest b ... FAILED\ntest c ... ignored, slow\n\
            \nsuccesses:\n\n---- a stdout ----\ntest printed ... ok\n\
            \nfailures:\n\n---- b stdout ----\ngot 1\n\nfailures:\n    b\n\
            \ntest result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured\n";
        for text in [text.to_owned(), text.replace('\n', "\r\n")] {
            assert_eq!(
                describe(LIBTEST_FILE, &text),
                ["Passed a", "Failed b: got 1", "Skipped c"]
            );
        }
    }

    #[test]
    fn output_may_come_between_a_name_and_its_status() {
        let text = "test a ... printedok\ntest b ... one\nlook\nFAILED\ntest c ... two\nok\n\
            test result: FAILED. 2 passed; 1 failed; 0 ignored;";
        assert_eq!(
            describe(LIBTEST_FILE, text),
            ["Passed a", "Failed b", "Passed c"]
        );
    }

    #[test]
    fn names_may_be_padded_and_have_a_kind() {
        let text = "test [ui] a    ... ok\ntest long_name ... ok\n\
            test result: ok. 2 passed; 0 failed; 0 ignored;";
        assert_eq!(
            describe(LIBTEST_FILE, text),
            ["Passed a", "Passed long_name"]
        );
    }

    #[test]
    fn only_failures_count_without_a_summary() {
        assert_eq!(
            describe(LIBTEST_FILE, "test a ... ok\ntest b ... FAILED\n"),
            [
                "Unfinished a",
                "Failed b",
                "problem a test binary ended with no summary, as after a crash or an exit: \
                 test a ... ok\ntest b ... FAILED"
            ]
        );
    }

    #[test]
    fn no_pass_counts_if_the_summary_disagrees() {
        let text = "test a ... ok\ntest result: ok. 0 passed; 0 failed; 0 ignored;";
        let problem = "problem the lines of a test binary do not add up to its summary";
        assert_eq!(
            describe(LIBTEST_FILE, text),
            ["Unfinished a", &format!("{problem}: {text}")]
        );
    }
}
