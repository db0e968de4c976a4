//! Runs tests with `cargo test`. Each test binary gets a process of its own, because two binaries
//! can have tests of the same name, and a result does not say which binary it is from.

use super::binaries::{Binary, BinaryTest, binaries};
use super::manifest::workspace_root;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, LIBTEST_FILE, Runner, chunks};
use crate::model::TestId;

pub struct Cargo;

impl Runner for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        workspace_root(files, path)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut batches = Vec::new();
        for binary in binaries(job, files) {
            batches.extend(batches_for(&binary, job)?);
        }
        Ok(batches)
    }
}

/// A name to give the binary, and the test that it selects, whole or in part.
struct Filter<'a> {
    test: &'a TestId,
    name: &'a str,
}

fn batches_for(binary: &Binary, job: &Job) -> Result<Vec<Batch>> {
    let command = command(binary, job);
    // `--exact` with the name of a parameterised test selects none of its cases, and only the
    // binary knows what they are called.
    let listed = if binary.tests.iter().any(|test| test.may_have_cases) {
        list_tests(&command, job)?
    } else {
        Vec::new()
    };
    let mut filters = Vec::new();
    for test in &binary.tests {
        for name in exact_names(test, &listed) {
            filters.push(Filter {
                test: test.id,
                name,
            });
        }
    }

    let mut batches = Vec::new();
    for chunk in chunks(&filters, |filter| filter.name.len()) {
        let mut selection = vec!["--exact".to_owned()];
        selection.extend(chunk.iter().map(|filter| filter.name.to_owned()));
        let mut tests: Vec<&TestId> = chunk.iter().map(|filter| filter.test).collect();
        tests.dedup();
        let capture = Capture::Stdout(LIBTEST_FILE);
        let mut batch = job.batch(command.clone(), selection, capture, tests);
        batch.binary = Some(binary.id.clone());
        batches.push(batch);
    }
    Ok(batches)
}

/// The command that starts `binary`. Any arguments that are added to it go to the binary.
fn command(binary: &Binary, job: &Job) -> Vec<String> {
    let options: Vec<&str> = binary.options.iter().map(String::as_str).collect();
    let mut command = job.command(&["cargo", "test"], &options);
    if !command.iter().any(|word| word == "--") {
        command.push("--".into());
    }
    command
}

/// Asks the binary for the names of all its tests, and sorts them.
fn list_tests(command: &[String], job: &Job) -> Result<Vec<String>> {
    let output = job.ask(&[command, &["--list".into()]].concat())?;
    let names = output
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    let mut names: Vec<String> = names.map(str::to_owned).collect();
    names.sort_unstable();
    Ok(names)
}

/// The names of the test's cases among the sorted `listed` names, or else the test's own name.
fn exact_names<'a>(test: &'a BinaryTest, listed: &'a [String]) -> Vec<&'a str> {
    let mut names = Vec::new();
    if test.may_have_cases {
        let prefix = format!("{}::", test.name);
        let first_case = listed.partition_point(|name| *name < prefix);
        let from_first_case = listed[first_case..].iter().map(String::as_str);
        names.extend(from_first_case.take_while(|name| name.starts_with(&prefix)));
    }
    if names.is_empty() {
        names.push(&test.name);
    }
    names
}
