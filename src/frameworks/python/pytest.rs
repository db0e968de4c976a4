//! Runs tests with pytest, which runs unittest's tests too.

use std::io;
use std::path::Path;

use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, program_in};
use crate::model::TestId;

const MANIFESTS: [&str; 5] = [
    "pyproject.toml",
    "pytest.ini",
    "tox.ini",
    "setup.cfg",
    "setup.py",
];
const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PROGRAMS: &str = if cfg!(windows) {
    ".venv/Scripts"
} else {
    ".venv/bin"
};

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(
            files
                .folders_with(path, &MANIFESTS)
                .next()
                .unwrap_or_default(),
        )
    }

    fn batches(&self, job: &Job, _files: &TestFiles) -> Result<Vec<Batch>> {
        let command = command(job);
        let mut batches = Vec::new();
        for tests in chunks(&job.tests, |test| test.as_str().len()) {
            let selection = tests.iter().map(|test| node_id(test, job)).collect();
            let capture = Capture::Options(report_options);
            batches.push(Batch {
                retry: Some(without_unknown_ids),
                ..job.batch(command.clone(), selection, capture, tests)
            });
        }
        Ok(batches)
    }
}

fn command(job: &Job) -> Vec<String> {
    match venv_python(job) {
        Some(python) => job.command(&[&python, "-m", "pytest"], &[]),
        None if which::which("pytest").is_ok() => job.command(&["pytest"], &[]),
        None => job.command(&[SYSTEM_PYTHON, "-m", "pytest"], &[]),
    }
}

/// The Python of the nearest `.venv` that has pytest, unless the user has activated an environment.
fn venv_python(job: &Job) -> Option<String> {
    if std::env::var_os("VIRTUAL_ENV").is_some() {
        return None;
    }
    let programs = std::iter::once(job.cwd.as_str())
        .chain(paths::ancestors(&job.cwd))
        .map(|folder| paths::join(folder, VENV_PROGRAMS))
        .find(|programs| program_in(&job.tree.root().join(programs), "pytest").is_some())?;
    Some(job.relative(&paths::join(&programs, "python")))
}

fn report_options(folder: &Path) -> io::Result<Vec<String>> {
    Ok(vec![format!(
        "--junitxml={}",
        folder.join("pytest.xml").display()
    )])
}

/// The argument that selects `test`, such as `tests/test_a.py::TestB::test_c[1]`.
fn node_id(test: &TestId, job: &Job) -> String {
    let path = job.path_argument(test.owner_name());
    format!("{path}::{}", runtime_name(test.spelling()))
}

/// `name` as pytest knows it, which is with its parameters escaped to ASCII.
pub fn runtime_name(name: &str) -> String {
    let function = without_parameters(name);
    let mut escaped = function.to_owned();
    for c in name[function.len()..].chars() {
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
