//! Runs tests with pytest, which runs unittest's tests too.

use std::path::Path;
use std::{fs, io};

use rustc_hash::FxHashSet;

use super::environment::{self, Tool};
use super::folder::Folder;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks};
use crate::model::TestId;

const PYTEST: Tool = Tool {
    program: "pytest",
    package: "pytest",
};
const PLUGIN: &str = "reqmatrix_pytest";
/// Gives the plugin the node ids that cannot be arguments.
const IDS_VARIABLE: &str = "REQMATRIX_PYTEST_IDS";
const TESTS_FAILED: i32 = 1;

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(Folder::holding(path, files).home(path))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let command = environment::command(&PYTEST, &[], job, files);
        let batch = |tests: &[&TestId], selection| Batch {
            failure_code: Some(TESTS_FAILED),
            search_path: Some("PYTHONPATH"),
            ..job.batch(
                command.clone(),
                selection,
                Capture::Options(report_options),
                tests.iter().copied(),
            )
        };
        // pytest takes a bracket in an argument for the start of a case.
        let (bracketed, plain): (Vec<&TestId>, Vec<&TestId>) = job
            .tests
            .iter()
            .partition(|test| job.relative(test.owner_name()).contains('['));
        let mut batches = Vec::new();
        for tests in chunks(&plain, |test| test.as_str().len()) {
            batches.push(Batch {
                retry: Some(without_unknown_ids),
                ..batch(tests, node_ids(tests, job))
            });
        }
        // JSON may double the length of an id.
        for tests in chunks(&bracketed, |test| 2 * test.as_str().len()) {
            let mut folders: Vec<String> = tests
                .iter()
                .map(|test| folder_above_bracket(test, job))
                .collect();
            folders.dedup();
            let mut batch = batch(tests, folders);
            let ids = serde_json::Value::from(node_ids(tests, job));
            batch.env.push((IDS_VARIABLE.to_owned(), ids.to_string()));
            batches.push(batch);
        }
        Ok(batches)
    }
}

fn folder_above_bracket(test: &TestId, job: &Job) -> String {
    let path = job.relative(test.owner_name());
    let folder = paths::ancestors(&path).find(|folder| !folder.contains('['));
    format!("./{}", folder.unwrap_or_default())
}

fn report_options(folder: &Path) -> io::Result<Vec<String>> {
    fs::write(
        folder.join(format!("{PLUGIN}.py")),
        include_str!("plugin.py"),
    )?;
    Ok(vec![
        "-p".to_owned(),
        PLUGIN.to_owned(),
        format!("--junitxml={}", folder.join("pytest.xml").display()),
        // A prefix from `addopts` would be read as part of each path.
        "--junit-prefix=".to_owned(),
    ])
}

/// The arguments that select `tests`. Given a class and a test in it, some versions of pytest run
/// that test twice, and others run nothing else of the class. So a class stands for its tests.
fn node_ids(tests: &[&TestId], job: &Job) -> Vec<String> {
    let ids: Vec<String> = tests.iter().map(|test| node_id(test, job)).collect();
    let all: FxHashSet<&str> = ids.iter().map(String::as_str).collect();
    let is_in_class = |id: &str| {
        id.match_indices("::")
            .any(|(end, _)| all.contains(&id[..end]))
    };
    ids.iter().filter(|id| !is_in_class(id)).cloned().collect()
}

/// The argument that selects `test`, such as `tests/test_a.py::TestB::test_c[1]`.
fn node_id(test: &TestId, job: &Job) -> String {
    let path = job.path_argument(test.owner_name());
    format!("{path}::{}", runtime_name(test.spelling()))
}

/// `name` as pytest knows it, which is with its parameters escaped to ASCII.
pub fn runtime_name(name: &str) -> String {
    let function = without_parameters(name);
    function.to_owned() + &escaped_to_ascii(&name[function.len()..])
}

pub fn escaped_to_ascii(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match u32::from(c) {
            0..0x80 => escaped.push(c),
            code @ 0x80..0x100 => escaped += &format!("\\x{code:02x}"),
            code @ 0x100..0x10000 => escaped += &format!("\\u{code:04x}"),
            code => escaped += &format!("\\U{code:08x}"),
        }
    }
    escaped
}

fn without_parameters(name: &str) -> &str {
    name.split_once('[').map_or(name, |(function, _)| function)
}

/// pytest runs nothing at all if one id is unknown, so this gives the selection to try again with.
/// For an unknown case, pytest may name only the function. That is then run whole, and its results
/// show which case is not there.
fn without_unknown_ids(selection: &[String], output: &str) -> Vec<String> {
    let unknown: Vec<String> = output
        .lines()
        .filter_map(|line| line.strip_prefix("ERROR: not found: "))
        .map(|id| id.replace('\\', "/"))
        .collect();
    let mut kept = Vec::new();
    for id in selection {
        if is_listed(id, &unknown) {
            continue;
        }
        let function = without_parameters(id);
        if is_listed(function, &unknown) {
            kept.push(function.to_owned());
        } else {
            kept.push(id.clone());
        }
    }
    kept.dedup();
    kept
}

/// Whether the relative `id` is one of `absolute_ids`.
fn is_listed(id: &str, absolute_ids: &[String]) -> bool {
    let suffix = format!("/{}", id.trim_start_matches("./").replace('\\', "/"));
    absolute_ids
        .iter()
        .any(|absolute| absolute.ends_with(&suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_parameters_are_escaped() {
        assert_eq!(
            runtime_name("test_é[a-é-€-😀]"),
            r"test_é[a-\xe9-\u20ac-\U0001f600]"
        );
    }

    #[test]
    fn a_retry_drops_unknown_tests_and_runs_a_function_with_an_unknown_case_whole() {
        let selection = [
            "a.py::gone",
            "a.py::kept[1]",
            "a.py::rows[1]",
            "a.py::rows[9]",
        ]
        .map(String::from);
        let output =
            "ERROR: not found: /project/a.py::gone\nERROR: not found: C:\\project\\a.py::rows\n";
        assert_eq!(
            without_unknown_ids(&selection, output),
            ["a.py::kept[1]", "a.py::rows"]
        );
    }
}
