//! Runs the tests of C and C++ with CTest, after CMake has built them.

mod build;
mod dialect;
mod googletest;
mod programs;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::found::Test;
use super::identify::declaring;
use super::library::Library;
use super::outline::tests_in;
use crate::config::RunnerEntry;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Job, Runner, gives_own_results, regex_literal};
use crate::model::TestId;
use build::{build_commands, build_folder, option};
use dialect::Dialect;

pub struct CTest;

const LISTS: &str = "CMakeLists.txt";

/// CMake refuses a regex that compiles to more than 64 KiB, and Windows a long command line.
const TESTS_PER_BATCH: usize = if cfg!(windows) { 40 } else { 200 };

impl Runner for CTest {
    fn name(&self) -> &'static str {
        "ctest"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        let can_run = |test: &Test| {
            test.library == Library::GoogleTest || Dialect::of(test.library).is_some()
        };
        Some(tests_in(&files.id(path, ""), files).iter().any(can_run))
    }

    /// The topmost project, since one below it may not build alone.
    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        files.folders_with(path, &[LISTS]).last()
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut command = job.command(&["ctest"], &[]);
        if option(&command, &["--test-dir", "--preset"]).is_none() {
            command.extend(["--test-dir".to_owned(), build_folder(job)]);
        }
        let mut batches = Vec::new();
        for ((library, only_file), wanted) in sorted_out(job, files) {
            let Some(dialect) = Dialect::of(library) else {
                let tests: Vec<TestId> = wanted.into_iter().map(|(id, _)| id).collect();
                batches.extend(googletest::batches(&command, &tests, job, files));
                continue;
            };
            let folder = test_folder(&command, job)?;
            for wanted in wanted.chunks(TESTS_PER_BATCH) {
                let tests: Vec<Test> = wanted.iter().map(|(_, test)| test.clone()).collect();
                let capture = programs::capture(
                    dialect,
                    &tests,
                    &traces(wanted, only_file, job),
                    folder.clone(),
                );
                let mut batch =
                    job.batch(command.clone(), Vec::new(), capture, &asked(wanted, files));
                batch.binary = only_file.map(str::to_owned);
                batches.push(batch);
            }
        }
        for batch in &mut batches {
            batch.preparation = build_commands(&command, job);
            batch.failure_code = Some(8);
        }
        Ok(batches)
    }
}

/// A declared test, after the id by which it is asked for: its own, that of a case, or its file's.
type Wanted = (TestId, Test);

/// The job's tests by their library. A file whose results could be mistaken for another's is set
/// apart, under its path.
fn sorted_out<'a>(
    job: &'a Job,
    files: &TestFiles,
) -> BTreeMap<(Library, Option<&'a str>), Vec<Wanted>> {
    let mut sorted = BTreeMap::<_, Vec<Wanted>>::new();
    for of_file in job.tests.chunk_by(|a, b| a.owner() == b.owner()) {
        let only_file = of_file[0]
            .file()
            .filter(|path| has_unfiled_namesake(path, files));
        for id in of_file {
            for test in tests_in(id, files) {
                sorted
                    .entry((test.library, only_file))
                    .or_default()
                    .push((id.clone(), test));
            }
        }
    }
    sorted
}

/// Whether another file has a test like one of this file's, whose result will not name its file.
fn has_unfiled_namesake(path: &str, files: &TestFiles) -> bool {
    tests_in(&files.id(path, ""), files).iter().any(|test| {
        !matches!(
            test.library,
            Library::GoogleTest | Library::Doctest | Library::Unity
        ) && declaring(&test.joined("."), files).len() > 1
    })
}

/// Patterns for the strings that the programs to run have. CMake gives the compiler each file by its whole path.
fn traces(wanted: &[Wanted], only_file: Option<&str>, job: &Job) -> Vec<String> {
    if let Some(path) = only_file {
        let path = job.tree.root().join(path);
        return vec![regex_literal(&paths::normalize(&path.to_string_lossy()))];
    }
    let mut traces: Vec<String> = wanted
        .iter()
        .map(|(id, test)| programs::trace_of(test, id.owner_name()))
        .collect();
    traces.dedup();
    traces
}

/// A whole file is asked for with each of its tests, since its program may report on others too.
fn asked(wanted: &[Wanted], files: &TestFiles) -> BTreeSet<TestId> {
    let mut asked = BTreeSet::new();
    for (id, test) in wanted {
        asked.insert(id.clone());
        if id.name().is_empty() {
            asked.insert(files.id(id.owner_name(), &test.joined(".")));
        }
    }
    asked
}

fn test_folder(command: &[String], job: &Job) -> Result<PathBuf> {
    let Some(folder) = option(command, &["--test-dir"]) else {
        let message = "`ctest` can run only GoogleTest's tests by a `--preset`";
        let help = "give the preset's build folder as `--test-dir` in its place";
        return Diagnostic::error(Code::InvalidValue, message, help).fail();
    };
    Ok(job.tree.root().join(&job.cwd).join(folder))
}

/// The most bytes of a test's output that CTest can be told to keep.
const ALL_OUTPUT: &str = "2147483647";

/// CTest keeps only 1 KiB of a pass's output by default, and a library gives its verdict last.
fn junit_options(folder: &Path) -> Vec<String> {
    let report = folder.join("ctest.xml").display().to_string();
    [
        "--output-junit",
        &report,
        "--test-output-size-passed",
        ALL_OUTPUT,
        "--test-output-size-failed",
        ALL_OUTPUT,
    ]
    .map(str::to_owned)
    .into()
}
