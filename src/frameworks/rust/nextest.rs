//! cargo-nextest: one process for a whole workspace.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::cargo::{Wanted, binaries, home};
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, regex_literal};

pub struct Nextest;

impl Runner for Nextest {
    fn name(&self) -> &'static str {
        "nextest"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        home(files, path)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        batches(job, files)
    }
}

fn batches(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let binaries = binaries(job, files);
    let all: Vec<_> = binaries
        .iter()
        .flat_map(|binary| binary.tests.iter().map(move |wanted| (binary, wanted)))
        .collect();
    let mut batches = Vec::new();
    for tests in chunks(&all, |(binary, wanted)| {
        filter(wanted).len() + binary.id.len()
    }) {
        let building: BTreeSet<&str> = tests
            .iter()
            .flat_map(|(binary, _)| &binary.options)
            .map(String::as_str)
            .collect();
        let options = [
            "--no-fail-fast",
            "--no-tests=pass",
            "--ignore-default-filter",
        ]
        .into_iter()
        .chain(building);
        let of_binary = |tests: &[(&super::cargo::Binary, &Wanted)]| {
            let names: Vec<String> = tests.iter().map(|(_, wanted)| filter(wanted)).collect();
            [
                "-E".to_owned(),
                format!(
                    "binary_id(={}) & test(/^({})$/)",
                    tests[0].0.id,
                    names.join("|")
                ),
            ]
        };
        let selection = tests
            .chunk_by(|a, b| a.0.id == b.0.id)
            .flat_map(of_binary)
            .collect();
        let command = job.command(&["cargo", "nextest", "run"], &options.collect::<Vec<_>>());
        batches.push(job.batch(
            command,
            selection,
            Capture::Options(junit_options),
            tests.iter().map(|(_, wanted)| wanted.test),
        ));
    }
    Ok(batches)
}

fn filter(wanted: &Wanted) -> String {
    regex_literal(&wanted.name).replace('/', "\\/")
        + if wanted.may_have_cases { "(::.*)?" } else { "" }
}

/// A profile of our own turns on JUnit with no edit to the project, and inherits the project's default one.
fn junit_options(folder: &Path) -> io::Result<Vec<String>> {
    let (config, report) = (
        folder.join("nextest.toml"),
        serde_json::Value::from(folder.join("nextest.xml").to_string_lossy()),
    );
    std::fs::write(
        &config,
        format!("[profile.reqmatrix.junit]\npath = {report}\nreport-skipped = \"ignored\"\n"),
    )?;
    Ok(vec![
        format!("--tool-config-file=reqmatrix:{}", config.display()),
        "--profile=reqmatrix".into(),
    ])
}
