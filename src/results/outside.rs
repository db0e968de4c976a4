//! Failures outside any test, such as in a hook or an import. Each counts against the tests around it.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::ResultFile;
use super::formats::{Parsed, Problem};
use super::run::{Run, Tests};
use crate::model::{Outcome, Record, Scope};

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
    // The reader of the format may have seen the same failure.
    let of_hooks = records
        .iter()
        .filter_map(|record| problem_of_hook(record, run));
    let is_new = |hook: &Problem| problems.iter().all(|known| known.scope != hook.scope);
    let of_hooks: Vec<Problem> = of_hooks.filter(is_new).collect();
    problems.extend(of_hooks);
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

/// Gradle writes each nested class to a file of its own. So the failure of a class is given to
/// every file of its folder that has results inside that class.
pub fn share_class_failures(files: &mut [ResultFile], tests: Tests) {
    let mut by_folder = FxHashMap::<PathBuf, Vec<Problem>>::default();
    for file in files.iter() {
        let records = file.parsed.records.iter();
        let mut failed = records
            .filter(|record| record.outcome == Outcome::Failed)
            .peekable();
        if failed.peek().is_some() {
            let run = Run::new(tests, file, file.origin.process.as_deref(), None);
            let problems = failed.filter_map(|record| problem_of(record, &run));
            let of_classes = problems.filter(|problem| {
                matches!(&problem.scope, Scope::Class { prefix, .. } if prefix.is_empty())
            });
            by_folder
                .entry(file.path.with_file_name(""))
                .or_default()
                .extend(of_classes);
        }
    }
    for file in files {
        let Parsed { records, problems } = &mut file.parsed;
        let shared = by_folder
            .get(&file.path.with_file_name(""))
            .into_iter()
            .flatten();
        let applies =
            |problem: &&Problem| records.iter().any(|own| problem.scope.surrounds(&own.name));
        problems.extend(shared.filter(applies).cloned());
    }
}

fn problem_of(record: &Record, run: &Run) -> Option<Problem> {
    if record.outcome != Outcome::Failed {
        return None;
    }
    let scope = run.scope_of_failure(&record.name)?;
    let message = match &scope {
        Scope::Class { class, prefix } if prefix.is_empty() => {
            format!("`{class}` failed outside its tests")
        }
        _ => format!("`{}` failed outside its tests", record.name.describe()),
    };
    Some(Problem::new(message, &record.message).within(scope))
}

fn problem_of_hook(record: &Record, run: &Run) -> Option<Problem> {
    if record.outcome != Outcome::Failed {
        return None;
    }
    let scope = run.scope_of_hook(record)?;
    let message = format!("a hook failed after `{}`", record.name.describe());
    Some(Problem::new(message, &record.message).within(scope))
}
