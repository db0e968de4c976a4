//! A command of the user's own, driven by the placeholders in its `[[runner]]` entry.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frameworks::runner::{Batch, Capture, Job, RESULTS, chunks};
use crate::frameworks::{self, TestFiles};
use crate::model::{TestId, fill};

pub fn batches(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let entry = job.entry;
    // A check runs with its scenario, and one that any scenario may emit runs with the others that are selected.
    let mut tests: Vec<TestId> = job.tests.iter().filter_map(TestId::without_check).collect();
    tests.dedup();
    if tests.is_empty() && !entry.mentions("{test}") && !entry.mentions("{tests}") {
        return Ok(vec![batch(job, &[], files)?]);
    }
    let mut groups = BTreeMap::<&str, Vec<&TestId>>::new();
    for test in &tests {
        groups.entry(group_of(test, job)).or_default().push(test);
    }
    let size = |test: &&TestId| {
        if entry.mentions("{tests}") {
            selector(test, job, files).len()
        } else {
            0
        }
    };
    groups
        .values()
        .flat_map(|group| chunks(group, size))
        .map(|tests| batch(job, tests, files))
        .collect()
}

/// What the tests of one process have in common.
fn group_of<'a>(test: &'a TestId, job: &Job) -> &'a str {
    if job.entry.mentions("{test}") {
        test.as_str()
    } else if job.entry.mentions("{file}") {
        test.owner_name()
    } else {
        ""
    }
}

fn batch(job: &Job, tests: &[&TestId], files: &TestFiles) -> Result<Batch> {
    let first = tests.first();
    let file = first.map_or(String::new(), |test| job.path_argument(test.owner_name()));
    let selectors: Vec<String> = tests
        .iter()
        .map(|test| selector(test, job, files))
        .collect();
    let separator = first
        .and_then(|test| test.file())
        .map_or(",", |path| frameworks::of(path).selector_separator());
    let joined = selectors.join(separator);
    let values = [
        ("test", &*joined),
        ("tests", &joined),
        ("file", &file),
        ("results", RESULTS),
    ];

    let mut command = Vec::new();
    for word in job.command(&[], &[]) {
        let arguments = if word == "{tests}" {
            selectors.clone()
        } else {
            vec![fill(&word, &values)]
        };
        if !is_option(&word) {
            arguments
                .iter()
                .try_for_each(|argument| refuse_option(argument))?;
        }
        command.extend(arguments);
    }
    let mut batch = job.batch(
        command,
        Vec::new(),
        capture(job, tests)?,
        tests.iter().copied(),
    );
    for (_, value) in &mut batch.env {
        *value = fill(value, &values);
    }
    Ok(batch)
}

/// What `{test}` stands for: the path of a file that is itself the test, and else the test's name
/// as its framework selects it.
fn selector(test: &TestId, job: &Job, files: &TestFiles) -> String {
    match test.file() {
        _ if test.name().is_empty() => job.path_argument(test.owner_name()),
        Some(path) => frameworks::of(path).selector(test, files),
        None => test.spelling().to_owned(),
    }
}

/// `@` names a file of further options for many runners.
fn is_option(argument: &str) -> bool {
    argument.starts_with(['-', '@'])
}

fn refuse_option(test: &str) -> Result<()> {
    if !is_option(test) {
        return Ok(());
    }
    let help = "rename the test, or pass it as `--option={test}`";
    Diagnostic::error(
        Code::NoRunner,
        format!("the test `{test}` would be read as an option"),
        help,
    )
    .fail()
}

/// Most runners exit 0 when a name matches nothing. So an exit code proves a test only if that is
/// a whole file, or if the entry says to trust it.
fn capture(job: &Job, tests: &[&TestId]) -> Result<Capture> {
    let entry = job.entry;
    let writes_results = entry.results.is_some() || entry.mentions("{results}");
    match tests {
        [only] if entry.trust_exit_code || !writes_results && only.name().is_empty() => {
            Ok(Capture::ExitCode)
        }
        _ if writes_results => {
            let path = entry.results.as_ref().map(|path| job.fill(path));
            if let Some(path) = &path {
                // This refuses a path outside the repository.
                job.tree.resolve(path)?;
            }
            Ok(Capture::Results(path))
        }
        _ => {
            let message = format!("the runner `{}` gives no proof that a test ran", entry.name);
            let help = "have it write JUnit XML into `{results}`, or run one `{test}` at a time and set `trust-exit-code = true`";
            Diagnostic::error(Code::NoRunner, message, help).fail()
        }
    }
}
