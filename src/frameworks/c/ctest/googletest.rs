//! Runs GoogleTest's tests, which CTest selects by name or GoogleTest by its environment.

use super::{LISTS, TESTS_PER_BATCH, junit_options};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::c::googletest::{Parameter, filter, parameter_of};
use crate::frameworks::runner::{Batch, Capture, Job, RESULTS};
use crate::model::TestId;

pub fn batches(command: &[String], tests: &[TestId], job: &Job, files: &TestFiles) -> Vec<Batch> {
    let batch = if registers_each_test(job, files) {
        by_ctest_name
    } else {
        by_filter
    };
    let chunks = tests.chunks(TESTS_PER_BATCH);
    chunks
        .map(|tests| batch(command.to_vec(), tests, job, files))
        .collect()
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
    let capture = Capture::Options(|folder| Ok(junit_options(folder)));
    job.batch(command, vec!["-R".to_owned(), regex], capture, tests)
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
