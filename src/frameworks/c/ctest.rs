//! Runs GoogleTest's tests with CTest, after CMake has built them.

use std::path::Path;
use std::{fs, io};

use super::googletest::{Parameter, filter, parameter_of};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, RESULTS, Runner, gives_own_results};
use crate::model::TestId;

pub struct CTest;

const LISTS: &str = "CMakeLists.txt";
const DEFAULT_BUILD_FOLDER: &str = "build";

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
        Some(files.has_named_tests(path))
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
        let preparation = build_commands(&command, job);
        let is_registered = registers_each_test(job, files);
        let batch = |tests: &[TestId]| {
            let batch = if is_registered {
                by_ctest_name(command.clone(), tests, job, files)
            } else {
                by_filter(command.clone(), tests, job, files)
            };
            Batch {
                preparation: preparation.clone(),
                failure_code: Some(8),
                ..batch
            }
        };
        Ok(job.tests.chunks(TESTS_PER_BATCH).map(batch).collect())
    }
}

/// The value of the option that has one of these `names`.
fn option<'a>(command: &'a [String], names: &[&str]) -> Option<&'a str> {
    command.iter().enumerate().find_map(|(position, word)| {
        let (name, value) = match word.split_once('=') {
            Some(pair) => pair,
            None => (word.as_str(), command.get(position + 1)?.as_str()),
        };
        names.contains(&name).then_some(value)
    })
}

/// `build`, unless that is not configured and just one other folder beside it is.
fn build_folder(job: &Job) -> String {
    let entries = fs::read_dir(job.tree.root().join(&job.cwd)).into_iter();
    let mut configured: Vec<String> = entries
        .flatten()
        .flatten()
        .filter(|entry| is_configured(&entry.path()))
        .filter_map(|entry| entry.file_name().into_string().ok())
        .collect();
    match configured.pop() {
        Some(only) if configured.is_empty() => format!("./{only}"),
        _ => format!("./{DEFAULT_BUILD_FOLDER}"),
    }
}

fn is_configured(folder: &Path) -> bool {
    folder.join("CMakeCache.txt").is_file()
}

/// CTest builds nothing, so on its own it would run the binaries of an earlier tree.
fn build_commands(ctest: &[String], job: &Job) -> Vec<Vec<String>> {
    let mut commands = Vec::new();
    let mut build = vec!["cmake", "--build"];
    if let Some(folder) = option(ctest, &["--test-dir"]) {
        let path = job.tree.root().join(&job.cwd).join(folder);
        // The folder of tests may lie inside that of the build.
        let levels = path.ancestors().position(is_configured);
        if levels.is_none() {
            commands.push(vec!["cmake", "-S", ".", "-B", folder]);
        }
        let top = Path::new(folder).ancestors().nth(levels.unwrap_or(0));
        build.push(
            top.and_then(Path::to_str)
                .filter(|top| !top.is_empty())
                .unwrap_or("."),
        );
    } else if let Some(preset) = option(ctest, &["--preset"]) {
        build.extend(["--preset", preset]);
    }
    if let Some(configuration) = option(ctest, &["-C", "--build-config"]) {
        build.extend(["--config", configuration]);
    }
    commands.push(build);
    let owned = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect();
    commands.into_iter().map(owned).collect()
}

/// Whether the project makes each test known to CTest, and not just each program.
fn registers_each_test(job: &Job, files: &TestFiles) -> bool {
    let is_script = |path: &str| path.ends_with(LISTS) || paths::extension(path) == "cmake";
    let scripts = files.tree.files().iter().filter(|path| {
        is_script(path) && (job.cwd.starts_with("..") || paths::is_within(path, &job.cwd))
    });
    scripts.filter_map(|path| files.source(path)).any(|script| {
        let mut lines = script.text.lines().map(str::trim_start);
        lines.any(|line| {
            line.starts_with("gtest_discover_tests") || line.starts_with("gtest_add_tests")
        })
    })
}

/// CTest's names may have any prefix, and do not show a case's index. So every case is run.
fn by_ctest_name(command: Vec<String>, tests: &[TestId], job: &Job, files: &TestFiles) -> Batch {
    let pattern_of = |test: &TestId| {
        let [suite, name] = &test.name().path[..] else {
            return None;
        };
        Some(match parameter_of(test, files)? {
            // The name of a `TYPED_TEST_P` may have its prefix in place of its suite.
            Parameter::Type => format!(r"\.{name}"),
            _ => format!(r"{suite}\.{name}"),
        })
    };
    let mut patterns: Vec<String> = tests.iter().filter_map(pattern_of).collect();
    patterns.dedup();
    let regex = format!("({})($|[^A-Za-z0-9_])", patterns.join("|"));
    let capture = Capture::Options(junit_options);
    job.batch(command, vec!["-R".to_owned(), regex], capture, tests)
}

fn junit_options(folder: &Path) -> io::Result<Vec<String>> {
    let report = folder.join("ctest.xml").display().to_string();
    // CTest keeps only 1 KiB of a pass's output, and GoogleTest says at the end if it skipped the test.
    let options = [
        "--output-junit",
        &report,
        "--test-output-size-passed",
        "300000",
    ];
    Ok(options.map(str::to_owned).into())
}

/// CTest runs each program, and the environment tells GoogleTest what to run and where to report.
fn by_filter(command: Vec<String>, tests: &[TestId], job: &Job, files: &TestFiles) -> Batch {
    // Two programs that run at once could choose the same name for their reports.
    let serial = vec!["--parallel".to_owned(), "1".to_owned()];
    let mut batch = job.batch(command, serial, Capture::Results(None), tests);
    let patterns: Vec<String> = tests
        .iter()
        .filter_map(|test| filter(test, files))
        .collect();
    batch.env.extend([
        ("GTEST_FILTER".to_owned(), patterns.join(":")),
        ("GTEST_OUTPUT".to_owned(), format!("xml:{RESULTS}/")),
    ]);
    batch
}
