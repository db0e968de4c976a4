//! Wording about results that several formats share.

use crate::diagnostic::{count, shorten, without_middle};
use crate::model::today;
use crate::render::cells::{explanation, join_tests};
use crate::render::join_non_empty;
use crate::render::summary::percent;
use crate::render::terminal::without_escapes;
use crate::results::verdict::{AuditRow, CellResult, Score, TestResult};

const MAX_ERROR_CHARS: usize = 160;
const MAX_MESSAGE_CHARS: usize = 4000;

/// What to say of a cell's tests: the worst one with its error, a flaky one, or how many passed.
pub fn cell_note(cell_result: &CellResult) -> String {
    let evidence = &cell_result.evidence;
    match (cell_result.worst_child, cell_result.result) {
        (Some(_), Some(TestResult::Passed)) => return join_tests(&cell_result.cell.tests, ", "),
        (Some(child), Some(result)) => return format!("{child} is {};", result.name()),
        _ => {}
    }
    let Some(worst) = evidence.iter().min_by_key(|evidence| evidence.result) else {
        return match cell_result.result {
            // Each covering test has evidence, even if it never ran, so there is none.
            Some(_) if cell_result.cell.has_nothing_to_judge() => "no test".into(),
            Some(TestResult::NotRun) => "expired:".into(),
            Some(_) => String::new(),
            // The report has no results, so it only names the tests.
            None => join_tests(&cell_result.cell.tests, ", "),
        };
    };
    if worst.result == TestResult::Passed
        && let Some(flaky) = evidence.iter().find(|evidence| evidence.is_flaky)
    {
        return format!("{}: flaky, passed on a retry", flaky.test);
    }
    if worst.result == TestResult::Passed && evidence.len() > 1 {
        return count(evidence.len(), "test");
    }
    match &worst.error {
        Some(error) => format!("{}: {}", worst.test, shorten(error, MAX_ERROR_CHARS)),
        None => worst.test.to_string(),
    }
}

/// A scenario's error, what the matrix says of it, and the project's own tests of it.
pub fn scenario_note(row: &AuditRow) -> String {
    let mut parts = Vec::new();
    // A scenario with no result does not apply, so its error is of no interest.
    if let (Some(error), Some(_)) = (&row.error, row.result) {
        parts.push(shorten(error, MAX_ERROR_CHARS));
    }
    if let Some(cell) = row.cell {
        let status = if cell.gap().is_some() { "gap" } else { "" };
        // An explanation opens with its own space.
        parts.push(format!("{status}{}", explanation(cell)).trim().to_owned());
    }
    if !row.own_tests.is_empty() {
        let tests = join_tests(row.own_tests.iter().copied(), ", ");
        parts.push(format!("also covered by {tests}"));
    }
    join_non_empty(&parts, "; ")
}

/// "3 of 5 passed (60.0%), 1 failed, 1 not run".
pub fn score_sentence(score: Score) -> String {
    let Score { passed, total, .. } = score;
    let mut parts = vec![format!(
        "{passed} of {total} passed ({})",
        percent(passed, total)
    )];
    parts.extend(non_zero_counts(&[
        (score.manual, "of them by a manual record"),
        (score.failed, "failed"),
        (score.partial, "partial"),
        (score.skipped, "skipped"),
        (score.not_run, "not run"),
        (score.suspect, "suspect"),
        (score.passed_in_gap, "passing in a gap"),
    ]));
    parts.join(", ")
}

/// A failure's message, with no escape sequences.
pub fn failure_text(message: &str) -> String {
    without_middle(&without_escapes(message.trim()), MAX_MESSAGE_CHARS)
}

/// Why a cell has its result and its status, where its tests do not show that.
pub fn reason(cell_result: &CellResult) -> String {
    let cell = cell_result.cell;
    let of_result = match (cell_result.worst_child, cell_result.result) {
        (Some(child), Some(result)) if result != TestResult::Passed => {
            format!("{child} is {};", result.name())
        }
        _ if cell
            .record
            .as_ref()
            .is_some_and(|it| it.has_expired(today())) =>
        {
            "expired:".into()
        }
        _ => String::new(),
    };
    (of_result + &explanation(cell)).trim().to_owned()
}

/// Each count that is not zero, followed by its name.
pub fn non_zero_counts(counts: &[(usize, &str)]) -> Vec<String> {
    counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, name)| format!("{number} {name}"))
        .collect()
}
