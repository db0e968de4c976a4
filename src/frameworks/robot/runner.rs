//! Runs chosen tests with `robot`, below the initialisation files that apply to them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::{Robot, folders, names};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::python::environment::{self, Tool};
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, gives_own_results};
use crate::frameworks::test_files::default_home;
use crate::model::TestId;

const ROBOT: Tool = Tool {
    program: "robot",
    package: "robotframework",
};
/// Where a filter of the user's leaves no test, the results then say so.
const OPTIONS: [&str; 3] = ["--log=NONE", "--report=NONE", "--runemptysuite"];

impl Runner for Robot {
    fn name(&self) -> &'static str {
        "robot"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn home(&self, path: &str, _files: &TestFiles) -> Option<String> {
        Some(default_home(path))
    }

    /// Robot reads an initialisation file only if it is given that folder, or one above it.
    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut by_top = BTreeMap::<&str, Vec<&TestId>>::new();
        for test in &job.tests {
            let path = test.owner_name();
            let top = folders::initialised(path, files).pop().unwrap_or(path);
            by_top.entry(top).or_default().push(test);
        }
        let command = environment::command(&ROBOT, &OPTIONS, job, files);
        let mut batches = Vec::new();
        for (top, tests) in by_top {
            let options = |test: &&TestId| options_for(test, top, job, files);
            for tests in chunks(&tests, |test| options(test).concat().len()) {
                let mut selection: Vec<String> = tests.iter().flat_map(options).collect();
                selection.sort();
                selection.dedup();
                selection.push(explicit_path(top, job));
                let (capture, tests) = (Capture::Options(output_options), tests.iter().copied());
                batches.push(job.batch(command.clone(), selection, capture, tests));
            }
        }
        Ok(batches)
    }
}

/// The options that select `test` in a run of the file or folder `top`.
fn options_for(test: &TestId, top: &str, job: &Job, files: &TestFiles) -> Vec<String> {
    let (path, name) = (test.owner_name(), test_pattern(test));
    if path == top {
        return vec![format!("--test={name}")];
    }
    let suite = glob_literal(&names::of_file(path, files).0);
    vec![
        format!("--parseinclude={}", glob_literal(&explicit_path(path, job))),
        format!("--test=*.{suite}.{name}"),
    ]
}

/// Robot takes a pattern with no slash for a name in any folder.
fn explicit_path(path: &str, job: &Job) -> String {
    format!("./{}", job.relative(path))
}

/// A pattern for `--test`, which Robot holds against a name before it fills in variables.
pub fn test_pattern(test: &TestId) -> String {
    let name = test.name().path.first();
    name.map_or("*".to_owned(), |name| glob_literal(name))
}

fn glob_literal(text: &str) -> String {
    text.replace('[', "[[]")
        .replace('*', "[*]")
        .replace('?', "[?]")
}

fn output_options(folder: &Path) -> io::Result<Vec<String>> {
    let folder = std::path::absolute(folder)?;
    Ok(vec![
        format!("--outputdir={}", folder.display()),
        "--output=output.xml".to_owned(),
    ])
}
