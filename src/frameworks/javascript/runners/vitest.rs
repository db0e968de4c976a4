//! Runs tests with Vitest.

use std::io;
use std::path::Path;

use super::groups::{Group, Matching, group_tests};
use super::{detect, reporters};
use crate::diagnostic::Result;
use crate::frameworks::javascript::FRAMEWORK;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::runner::{Batch, Capture, Job, Runner};
use crate::frameworks::{TestFiles, is_file_of};

const REPORTER: &str = include_str!("vitest-reporter.mjs");

pub struct Vitest;

impl Runner for Vitest {
    fn name(&self) -> &'static str {
        "vitest"
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        detect::is_written_for(Tool::Vitest, path, files)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(detect::home(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let program = detect::program("vitest", job);
        let scripts: Vec<&str> = files
            .below(&job.cwd)
            .iter()
            .map(|path| &**path)
            .filter(|path| is_file_of(&FRAMEWORK, path))
            .collect();
        let mut batches = Vec::new();
        for (config, tests) in detect::tests_by_options(job, files) {
            for group in group_tests(&tests, files, Matching::FullName) {
                let mut command = job.command(&[&program, "run"], &[]);
                command.extend(config.clone());
                command.extend(detect::without_coverage(job, "--coverage.enabled=false"));
                command.extend(exclude_options(&group, &scripts, job));
                let capture = Capture::Options(report_options);
                batches.push(group.batch(
                    job,
                    command,
                    "--testNamePattern",
                    str::to_owned,
                    capture,
                ));
            }
        }
        Ok(batches)
    }
}

/// Vitest runs every file whose path contains an argument, so `a.test.ts` also selects
/// `data.test.ts`. These options exclude the `scripts` that would be selected like that.
fn exclude_options(group: &Group, scripts: &[&str], job: &Job) -> Vec<String> {
    let arguments: Vec<String> = group.paths.iter().map(|path| job.relative(path)).collect();
    scripts
        .iter()
        .filter(|path| !group.paths.contains(path))
        .map(|path| job.relative(path))
        .filter(|path| arguments.iter().any(|argument| path.contains(argument)))
        .map(|path| format!("--exclude={}", detect::glob_literal(&path)))
        .collect()
}

fn report_options(folder: &Path) -> io::Result<Vec<String>> {
    let report = folder.join("vitest.json").display().to_string();
    let reporter = REPORTER.replace(
        "= REPORT",
        &format!("= {}", serde_json::to_string(&report)?),
    );
    Ok(vec![
        "--reporter=default".into(),
        "--reporter=json".into(),
        format!("--reporter={}", reporters::as_url(&reporter)),
        format!("--outputFile.json={report}"),
    ])
}
