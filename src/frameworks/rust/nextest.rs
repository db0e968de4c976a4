//! Runs tests with cargo-nextest. Its results name their binaries, so one process can run a whole
//! workspace.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use super::binaries::{Binary, BinaryTest, binaries};
use super::manifest::workspace_root;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, regex_literal};

pub struct Nextest;

impl Runner for Nextest {
    fn name(&self) -> &'static str {
        "nextest"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        workspace_root(files, path)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let binaries = binaries(job, files);
        let mut filters = Vec::new();
        for binary in &binaries {
            filters.extend(binary.tests.iter().map(|test| Filter::new(binary, test)));
        }
        let chunks = chunks(&filters, Filter::size);
        Ok(chunks.iter().map(|chunk| batch(chunk, job)).collect())
    }
}

/// What selects one test.
struct Filter<'a> {
    binary: &'a Binary<'a>,
    test: &'a BinaryTest<'a>,
    /// A regex for the test's name, and for the names of its cases.
    pattern: String,
}

impl<'a> Filter<'a> {
    fn new(binary: &'a Binary, test: &'a BinaryTest) -> Self {
        // A filterset writes a regex between slashes.
        let mut pattern = regex_literal(&test.name).replace('/', "\\/");
        if test.may_have_cases {
            pattern.push_str("(::.*)?");
        }
        Self {
            binary,
            test,
            pattern,
        }
    }

    /// About how many bytes it takes on the command line.
    fn size(&self) -> usize {
        self.pattern.len() + self.binary.id.len()
    }
}

fn batch(filters: &[Filter], job: &Job) -> Batch {
    let mut build_options = BTreeSet::new();
    let mut selection = Vec::new();
    for same_binary in filters.chunk_by(|a, b| a.binary.id == b.binary.id) {
        let binary = same_binary[0].binary;
        build_options.extend(binary.options.iter().map(String::as_str));
        selection.push("-E".to_owned());
        selection.push(filterset(binary, same_binary));
    }
    // Every selected test should get a result, whatever the project's own settings are.
    let mut options = vec![
        "--no-fail-fast",
        "--no-tests=pass",
        "--ignore-default-filter",
    ];
    options.extend(build_options);
    let command = job.command(&["cargo", "nextest", "run"], &options);
    let tests = filters.iter().map(|filter| filter.test.id);
    job.batch(command, selection, Capture::Options(junit_options), tests)
}

/// For example, `binary_id(=server::api) & test(/^(ping|table(::.*)?)$/)`.
fn filterset(binary: &Binary, filters: &[Filter]) -> String {
    let patterns: Vec<&str> = filters.iter().map(|filter| &*filter.pattern).collect();
    let any_pattern = patterns.join("|");
    format!("binary_id(={}) & test(/^({any_pattern})$/)", binary.id)
}

/// Makes nextest write JUnit XML into `folder`. Only a profile can ask for that, so this writes
/// one of its own. It inherits the project's default profile, and the project needs no edit.
fn junit_options(folder: &Path) -> io::Result<Vec<String>> {
    let config_file = folder.join("nextest.toml");
    // A JSON string is also a TOML string, so this quotes the path.
    let report = serde_json::Value::from(folder.join("nextest.xml").to_string_lossy());
    let profile =
        format!("[profile.reqmatrix.junit]\npath = {report}\nreport-skipped = \"ignored\"\n");
    fs::write(&config_file, profile)?;
    Ok(vec![
        format!("--tool-config-file=reqmatrix:{}", config_file.display()),
        "--profile=reqmatrix".into(),
    ])
}
