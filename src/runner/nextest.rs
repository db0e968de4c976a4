//! cargo-nextest: one process for a whole workspace.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use super::cargo::{Wanted, binaries, home};
use super::{Batch, Capture, Index, Job, Runner, chunks, regex_literal};
use crate::diagnostic::Result;
use crate::scan::language::RUST;

pub static NEXTEST: Runner = Runner {
    name: "nextest",
    language: &RUST,
    suits: |_, _| Some(true),
    home,
    batches,
};

fn batches(job: &Job, index: &Index) -> Result<Vec<Batch>> {
    let binaries = binaries(job, index);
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
