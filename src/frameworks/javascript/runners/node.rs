//! Runs tests with `node --test`.

use std::io;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::detect;
use super::groups::{Matching, group_tests};
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner};

/// Earlier versions of node match a pattern against single titles only.
const FIRST_VERSION_WITH_FULL_NAMES: u32 = 22;

/// A reporter that prints the events which `results::formats::node` reads. It is passed as a
/// `data:` URL, so that nothing has to be installed in the project.
const REPORTER: &str = "export default async function* (events) { \
    for await (const { type, data } of events) \
    if (type === 'test:pass' || type === 'test:fail') { \
    const error = data.details.error?.cause ?? data.details.error; \
    yield JSON.stringify({ type, ...data, details: undefined, kind: data.details.type, \
    error: error?.stack ?? error?.toString() }) + '\\n' } }";

pub struct Node;

impl Runner for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        detect::is_written_for(self, path, files)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(detect::package_folder(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let matching = match major_version(job)? {
            Some(FIRST_VERSION_WITH_FULL_NAMES..) => Matching::FullName,
            _ => Matching::OwnTitle,
        };
        let command = job.command(&["node"], &["--test"]);
        let mut batches = Vec::new();
        for group in group_tests(job, files, matching) {
            let capture = Capture::Options(report_options);
            batches.push(group.batch(job, command.clone(), "--test-name-pattern", capture));
        }
        Ok(batches)
    }
}

/// Asks node for its version. `None` if the answer is not like `v22.1.0`.
fn major_version(job: &Job) -> Result<Option<u32>> {
    let mut words = match &job.entry.command {
        Some(command) => command.strings(),
        None => vec!["node".into()],
    };
    words.push("--version".into());
    let version = job.ask(&words)?;
    let major = version.trim_start_matches('v').split('.').next();
    Ok(major.and_then(|major| major.parse().ok()))
}

/// One reporter for the user to read, and one for the results.
fn report_options(folder: &Path) -> io::Result<Vec<String>> {
    let reporter = utf8_percent_encode(REPORTER, NON_ALPHANUMERIC);
    let results = folder.join("node.jsonl");
    Ok(vec![
        "--test-reporter=spec".into(),
        "--test-reporter-destination=stdout".into(),
        format!("--test-reporter=data:text/javascript,{reporter}"),
        format!("--test-reporter-destination={}", results.display()),
    ])
}
