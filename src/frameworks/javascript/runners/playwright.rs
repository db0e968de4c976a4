//! Runs tests with Playwright Test.

use super::detect;
use super::groups::{Group, Matching, group_tests};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::runner::{
    Batch, Capture, Job, RESULTS, Runner, gives_own_results, regex_literal,
};

/// Naming the reporters also keeps the one for HTML from waiting on a server.
const OPTIONS: [&str; 2] = ["--reporter=list,json", "--pass-with-no-tests"];

/// Older versions know only the second.
const REPORT_VARIABLES: [&str; 2] = ["PLAYWRIGHT_JSON_OUTPUT_FILE", "PLAYWRIGHT_JSON_OUTPUT_NAME"];

/// What `--grep` sees after the file's name and after each title.
const TAGS: &str = r"(?: @\S+)*";

pub struct Playwright;

impl Runner for Playwright {
    fn name(&self) -> &'static str {
        "playwright"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        detect::is_written_for(Tool::Playwright, path, files)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(detect::home(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let program = detect::program("playwright", job);
        let report =
            REPORT_VARIABLES.map(|name| (name.to_owned(), format!("{RESULTS}/playwright.json")));
        let mut batches = Vec::new();
        for (config, tests) in detect::tests_by_options(job, files) {
            let mut command = job.command(&[&program, "test"], &OPTIONS);
            command.extend(config);
            for group in group_tests(&tests, files, Matching::FullName) {
                let (selection, capture) = (selection(&group, job), Capture::Results(None));
                let mut batch = job.batch(command.clone(), selection, capture, group.tests());
                batch.env.extend(report.clone());
                batch.failure_code = Some(1);
                batches.push(batch);
            }
        }
        Ok(batches)
    }
}

/// Playwright takes each path for a pattern too, and ignores case unless a pattern is in slashes.
/// The option comes first, since a `--project` before it would take the paths for more projects.
fn selection(group: &Group, job: &Job) -> Vec<String> {
    let names = group.pattern(&format!("{TAGS} +"));
    let mut selection = vec![format!(r"--grep=/\.[cm]?[jt]sx?{TAGS} +{names}{TAGS}$/")];
    for path in &group.paths {
        let relative = job.relative(path);
        selection.push(format!(
            r"/\/{}$/",
            regex_literal(relative.trim_start_matches("../"))
        ));
    }
    selection
}
