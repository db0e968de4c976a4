//! Failures outside any test, such as in a hook or an import. Each counts against the tests around it.

use super::formats::{Parsed, Problem};
use super::run::Run;
use crate::model::{Outcome, Record};

/// Makes a problem of each record that only reports such a failure, and fails the passes that a
/// problem surrounds.
pub fn count_against_tests(parsed: &mut Parsed, run: &Run) {
    let Parsed { records, problems } = parsed;
    records.retain(|record| match problem_of(record, run) {
        Some(problem) => {
            problems.push(problem);
            false
        }
        None => true,
    });
    for record in records {
        let surrounds = |problem: &&Problem| problem.scope.surrounds(&record.name);
        if record.outcome == Outcome::Passed
            && let Some(problem) = problems.iter().find(surrounds)
        {
            record.outcome = Outcome::Failed;
            record.message = problem.message.clone();
        }
    }
}

fn problem_of(record: &Record, run: &Run) -> Option<Problem> {
    if record.outcome != Outcome::Failed {
        return None;
    }
    let scope = run.scope_of_failure(&record.name)?;
    let message = format!("`{}` failed outside its tests", record.name.describe());
    Some(Problem::new(message, &record.message).within(scope))
}
