//! Runs tests with Mocha.

use std::path::Path;
use std::{fs, io};

use super::detect;
use super::groups::{Group, Matching, group_tests};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::javascript::collection::{Collection, Tool};
use crate::frameworks::runner::{Batch, Capture, Job, Runner, gives_own_results};

/// These undo settings under which the selected tests would not run, or the process would not end.
const OPTIONS: [&str; 3] = ["--no-invert", "--no-dry-run", "--no-watch"];

pub struct Mocha;

impl Runner for Mocha {
    fn name(&self) -> &'static str {
        "mocha"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        detect::is_written_for(Tool::Mocha, path, files)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(detect::home(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let program = detect::program("mocha", job);
        let mut batches = Vec::new();
        for (of_project, tests) in detect::tests_by_options(job, files) {
            let options: Vec<&str> = of_project
                .iter()
                .map(String::as_str)
                .chain(OPTIONS)
                .collect();
            let command = job.command(&[&program], &options);
            for group in group_tests(&tests, files, Matching::FullName) {
                let selection = selection(&group, job, files);
                let capture = Capture::Options(install_reporter);
                batches.push(Batch {
                    counts_failures: true,
                    ..job.batch(command.clone(), selection, capture, group.tests())
                });
            }
        }
        Ok(batches)
    }
}

fn selection(group: &Group, job: &Job, files: &TestFiles) -> Vec<String> {
    // A suite with no title still adds a space.
    let mut selection = vec![format!("--grep=^ *{}$", group.pattern(" +"))];
    let set_up = set_up_files(group.paths[0], files);
    let paths = set_up
        .iter()
        .map(String::as_str)
        .chain(group.paths.iter().copied());
    selection.extend(paths.map(|path| job.path_argument(path)));
    selection
}

/// The files that the project loads along with the one at `path`, and that have no tests. They may
/// define globals, or hooks for the whole run.
fn set_up_files(path: &str, files: &TestFiles) -> Vec<String> {
    let collection = Collection::at(path, files);
    let loaded = collection
        .invocation
        .iter()
        .flat_map(|own| own.files(files));
    loaded
        .filter(|path| !files.has_named_tests(path))
        .map(|path| path.to_string())
        .collect()
}

fn install_reporter(folder: &Path) -> io::Result<Vec<String>> {
    let path = std::path::absolute(folder.join("mocha-reporter.cjs"))?;
    fs::write(&path, include_str!("mocha-reporter.cjs"))?;
    Ok(vec![format!("--reporter={}", path.display())])
}
