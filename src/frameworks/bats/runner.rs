//! Runs bats on chosen tests, with a formatter that keeps all that it reports.

use std::path::Path;
use std::{fs, io};

use super::Bats;
use super::header::Header;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, regex_literal};
use crate::frameworks::{TestFile, TestFiles};
use crate::model::TestId;

impl Runner for Bats {
    fn name(&self) -> &'static str {
        "bats"
    }

    fn home(&self, _path: &str, _files: &TestFiles) -> Option<String> {
        Some(String::new())
    }

    /// One process for each file, since a filter and a focus tag reach every file that bats is given.
    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        if job.entry.mentions("{results}") {
            let message = "`bats` is a built-in runner, and takes no `{results}`";
            let help = "give the [[runner]] another `name`, or remove its `command`";
            return Diagnostic::error(Code::InvalidValue, message, help).fail();
        }
        let by_file = job.tests.chunk_by(|a, b| a.owner() == b.owner());
        Ok(by_file
            .flat_map(|tests| chunks(tests, |test| filter_pattern(test, files).len()))
            .map(|tests| batch(job, tests, files))
            .collect())
    }
}

/// The process for `tests`, which are of one file.
fn batch(job: &Job, tests: &[TestId], files: &TestFiles) -> Batch {
    let mut selection = Vec::new();
    if !tests.iter().any(|test| test.name().is_empty()) {
        let patterns: Vec<String> = tests
            .iter()
            .map(|test| filter_pattern(test, files))
            .collect();
        selection.extend(["--filter".to_owned(), patterns.join("|")]);
    }
    selection.extend(tests.first().map(|it| job.path_argument(it.owner_name())));
    let capture = Capture::Options(install_formatter);
    Batch {
        failure_code: Some(1),
        ..job.batch(job.command(&["bats"], &[]), selection, capture, tests)
    }
}

/// A pattern for `--filter`, which bats holds against a name before it expands it.
pub fn filter_pattern(test: &TestId, files: &TestFiles) -> String {
    let file = files.get(test.owner_name());
    let mut names = file
        .as_deref()
        .map_or(Vec::new(), |file| written_names(test, file));
    // An empty pattern would select every test.
    if names.is_empty() {
        names.push(test.spelling());
    }
    let patterns: Vec<String> = names
        .iter()
        .map(|name| format!("^{}$", regex_literal(name)))
        .collect();
    patterns.join("|")
}

/// How the headers of `test` write its name.
fn written_names<'a>(test: &TestId, file: &'a TestFile) -> Vec<&'a str> {
    let name = test.name().path.first().map_or("", |name| name);
    file.namesakes(name)
        .filter_map(|item| Header::of(file.source_of(item).lines().next()?))
        .map(|header| header.name)
        .collect()
}

/// Turns the stream that bats gives a formatter into JUnit XML. The formatter that comes with bats
/// will not do: it lays a failure of `teardown_file` on the last test alone, it drops the file's
/// folder, and before 1.13 it gives a test that was killed the verdict of the test before.
const FORMATTER: &str = include_str!("formatter.sh");

fn install_formatter(folder: &Path) -> io::Result<Vec<String>> {
    // bats takes a formatter for a program only if its path is absolute.
    let path = std::path::absolute(folder.join("bats-formatter"))?;
    // A checkout may have given the script line endings that Bash cannot read.
    fs::write(&path, FORMATTER.replace('\r', ""))?;
    #[cfg(unix)]
    fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(vec!["--formatter".into(), path.display().to_string()])
}
