//! Runs tests with Jest.

use std::io;
use std::path::Path;

use super::detect;
use super::groups::{Matching, group_tests};
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::runner::{Batch, Capture, Job, Runner};

pub struct Jest;

impl Runner for Jest {
    fn name(&self) -> &'static str {
        "jest"
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        detect::is_written_for(Tool::Jest, path, files)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(detect::home(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let program = detect::program("jest", job);
        let mut batches = Vec::new();
        for (config, tests) in detect::tests_by_options(job, files) {
            let mut command = job.command(&[&program], &["--runTestsByPath"]);
            command.extend(config);
            command.extend(detect::without_coverage(job, "--coverage=false"));
            for group in group_tests(&tests, files, Matching::FullName) {
                let capture = Capture::Options(report_options);
                batches.push(group.batch(
                    job,
                    command.clone(),
                    "--testNamePattern",
                    str::to_owned,
                    capture,
                ));
            }
        }
        Ok(batches)
    }
}

fn report_options(folder: &Path) -> io::Result<Vec<String>> {
    Ok(vec![
        "--json".into(),
        format!("--outputFile={}", folder.join("jest.json").display()),
        "--testLocationInResults".into(),
    ])
}
