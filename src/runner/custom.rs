//! Any other command, driven by the placeholders in its `[[runner]]` entry.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Batch, Capture, Index, Job, chunks, junit};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::model::{TestId, fill};
use crate::scan::language::{CPP, JAVA, Language};

/// Stands for `{results}` until the folder is known. No test's name can hold it, since no argument can.
pub const RESULTS: &str = "\0results\0";

pub fn is_file(place: &Path) -> bool {
    place
        .extension()
        .is_some_and(|extension| ["xml", "json", "jsonl"].iter().any(|it| extension == *it))
}

pub fn batches(job: &Job, index: &Index) -> Result<Vec<Batch>> {
    let entry = job.entry;
    let (by_test, by_file) = (entry.mentions("{test}"), entry.mentions("{file}"));
    // A check runs with its scenario, and one that any scenario may emit runs with the others that are selected.
    let mut tests: Vec<TestId> = job
        .tests
        .iter()
        .map(|test| test.without_check(test.source() == entry.name))
        .collect();
    tests.retain(|test| test.name() != TestId::ANY);
    tests.dedup();
    if tests.is_empty() && !by_test && !entry.mentions("{tests}") {
        return Ok(vec![batch(job, &[], index)?]);
    }
    let mut groups = BTreeMap::<&str, Vec<&TestId>>::new();
    for test in &tests {
        groups
            .entry(if by_test {
                test.as_str()
            } else if by_file {
                test.source()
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
        .map(|tests| batch(job, tests, index))
        .collect()
}

fn batch(job: &Job, tests: &[&TestId], index: &Index) -> Result<Batch> {
    let entry = job.entry;
    let file = tests
        .first()
        .map_or(String::new(), |test| job.argument(test.source()));
    let names: Vec<String> = tests
        .iter()
        .map(|test| native_name(test, job, index))
        .collect();
    let joined = names.join(
        if tests
            .first()
            .is_some_and(|test| Language::of(test.source()) == &CPP)
        {
            ":"
        } else {
            ","
        },
    );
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
        index.tree.resolve(place)?;
    }
    let mut batch = job.batch(command, Vec::new(), capture, tests.iter().copied());
    batch
        .env
        .iter_mut()
        .for_each(|(_, value)| *value = fill(value, &values));
    Ok(batch)
}

fn native_name(test: &TestId, job: &Job, index: &Index) -> String {
    match test.split() {
        (path, "") => job.argument(path),
        (path, name) if Language::of(path) == &JAVA => junit::selector(path, name, index),
        (path, name) if Language::of(path) == &CPP => super::googletest::filter(path, name, index),
        (_, name) => name.to_owned(),
    }
}
