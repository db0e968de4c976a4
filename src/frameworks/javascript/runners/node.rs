//! Runs tests with `node --test`.

use std::io;
use std::path::Path;

use super::groups::{Matching, group_tests};
use super::{detect, reporters};
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::runner::{Batch, Capture, Job, Runner};

/// Earlier versions of node match a pattern against single titles only.
const FIRST_VERSION_WITH_FULL_NAMES: u32 = 22;

/// From this version on, node reads each path as a glob.
const FIRST_VERSION_WITH_GLOBS: u32 = 21;

const REPORTER: &str = include_str!("node-reporter.mjs");

pub struct Node;

impl Runner for Node {
    fn name(&self) -> &'static str {
        "node"
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        detect::is_written_for(Tool::Node, path, files)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(detect::home(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let version = major_version(job)?;
        let spell_path = match version {
            Some(FIRST_VERSION_WITH_GLOBS..) => detect::glob_literal,
            _ => str::to_owned,
        };
        let matching = match version {
            Some(FIRST_VERSION_WITH_FULL_NAMES..) => Matching::FullName,
            _ => Matching::OwnTitle,
        };
        let command = job.command(&["node"], &["--test"]);
        let mut batches = Vec::new();
        for group in group_tests(&job.tests, files, matching) {
            let capture = Capture::Options(report_options);
            batches.push(group.batch(
                job,
                command.clone(),
                "--test-name-pattern",
                spell_path,
                capture,
            ));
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
    let results = folder.join("node.jsonl");
    Ok(vec![
        "--test-reporter=spec".into(),
        "--test-reporter-destination=stdout".into(),
        format!("--test-reporter={}", reporters::as_url(REPORTER)),
        format!("--test-reporter-destination={}", results.display()),
    ])
}
