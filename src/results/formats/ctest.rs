//! What CTest's JUnit XML says of a GoogleTest test only in the test's output.

use crate::model::{Outcome, ReportedName};

/// CTest gives a test's name as its class too, and the name may have a prefix, or a value in place
/// of an index. The filter that the program was run with has GoogleTest's own name for it.
pub fn googletest_name(reported: &ReportedName, output: &str) -> Option<ReportedName> {
    let (_, rest) = output.split_once("Note: Google Test filter = ")?;
    let filter = rest.lines().next()?.trim();
    let (class, name) = filter
        .split_once('.')
        .filter(|_| !filter.contains([':', '-']))?;
    let ReportedName::Case { suites, .. } = reported else {
        return None;
    };
    Some(ReportedName::Case {
        suites: suites.clone(),
        class: class.to_owned(),
        name: name.to_owned(),
        file: None,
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
        _ => stated,
    }
}

/// Whether GoogleTest began and gave no test a verdict, as when one calls `exit(0)` or a global
/// environment skips them all.
fn has_no_verdict(output: &str) -> bool {
    const VERDICTS: [&str; 3] = ["[       OK ]", "[  SKIPPED ]", "[  FAILED  ]"];
    output.contains("Global test environment set-up")
        && !output.contains("test output was removed")
        && !VERDICTS.iter().any(|verdict| output.contains(verdict))
}

/// What the test printed, without GoogleTest's lines before it.
pub fn failure_message(output: &str) -> &str {
    let running = output.split_once("[ RUN      ]");
    let rest = running.and_then(|(_, rest)| rest.split_once('\n'));
    rest.map_or(output, |(_, printed)| printed)
}
