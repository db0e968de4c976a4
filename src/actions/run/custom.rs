//! Any other command, driven by the placeholders in its `[[runner]]` entry.

use std::collections::BTreeMap;
use std::path::Path;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frameworks::runner::{Batch, Capture, Job, chunks};
use crate::frameworks::{self, TestFiles};
use crate::model::{TestId, fill};

/// Stands for `{results}` until the folder is known. No test's name can hold it, since no argument can.
pub const RESULTS: &str = "\0results\0";

pub fn is_file(place: &Path) -> bool {
    place
        .extension()
        .is_some_and(|extension| ["xml", "json", "jsonl"].iter().any(|it| extension == *it))
}

pub fn batches(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let entry = job.entry;
    let (by_test, by_file) = (entry.mentions("{test}"), entry.mentions("{file}"));
    // A check runs with its scenario, and one that any scenario may emit runs with the others that are selected.
    let mut tests: Vec<TestId> = job.tests.iter().filter_map(TestId::without_check).collect();
    tests.dedup();
    if tests.is_empty() && !by_test && !entry.mentions("{tests}") {
        return Ok(vec![batch(job, &[], files)?]);
    }
    let mut groups = BTreeMap::<&str, Vec<&TestId>>::new();
    for test in &tests {
        groups
            .entry(if by_test {
                test.as_str()
            } else if by_file {
                test.owner_name()
            } else {
                ""
            })
            .or_default()
            .push(test);
    }
    let size = |test: &&TestId| {
        if entry.mentions("{tests}") {
            test.as_str().len()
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

fn batch(job: &Job, tests: &[&TestId], files: &TestFiles) -> Result<Batch> {
    let entry = job.entry;
    let file = tests
        .first()
        .map_or(String::new(), |test| job.path_argument(test.owner_name()));
    let names: Vec<String> = tests
        .iter()
        .map(|test| selector(test, job, files))
        .collect();
    let separator = tests
        .first()
        .and_then(|test| test.file())
        .map_or(",", |path| frameworks::of(path).selector_separator());
    let joined = names.join(separator);
    let values = [
        ("test", &*joined),
        ("tests", &joined),
        ("file", &file),
        ("results", RESULTS),
    ];
    let mut command = Vec::new();
    for word in job.command(&[], &[]) {
        let filled = if word == "{tests}" {
            names.clone()
        } else {
            vec![fill(&word, &values)]
        };
        if let Some(name) = filled
            .iter()
            .find(|filled| filled.starts_with(['-', '@']) && !word.starts_with(['-', '@']))
        {
            let help = "rename the test, or pass it as `--option={test}`";
            return Diagnostic::error(
                Code::NoRunner,
                format!("the test `{name}` would be read as an option"),
                help,
            )
            .fail();
        }
        command.extend(filled);
    }
    let writes_results = entry.results.is_some() || entry.mentions("{results}");
    let capture = match tests {
        [only] if entry.trust_exit_code || !writes_results && only.name().is_empty() => {
            Capture::ExitCode
        }
        _ if writes_results => {
            Capture::Results(entry.results.as_ref().map(|place| job.fill(place)))
        }
        _ => {
            let help = "have it write JUnit XML into `{results}`, or run one `{test}` at a time and set `trust-exit-code = true`";
            return Diagnostic::error(
                Code::NoRunner,
                format!("the runner `{}` gives no proof that a test ran", entry.name),
                help,
            )
            .fail();
        }
    };
    if let Capture::Results(Some(place)) = &capture {
        files.tree.resolve(place)?;
    }
    let mut batch = job.batch(command, Vec::new(), capture, tests.iter().copied());
    batch
        .env
        .iter_mut()
        .for_each(|(_, value)| *value = fill(value, &values));
    Ok(batch)
}

fn selector(test: &TestId, job: &Job, files: &TestFiles) -> String {
    match test.file() {
        _ if test.name().is_empty() => job.path_argument(test.owner_name()),
        Some(path) => frameworks::of(path).selector(test, files),
        None => test.spelling().to_owned(),
    }
}
