//! Reads the files that test runners write, with one module for each format. A record keeps the
//! name that the runner gave it. Finding its test is the frameworks' job.

mod go;
mod jest;
mod junit;
mod libtest;
mod node;
#[cfg(test)]
mod testing;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::interop::mcp;
use crate::model::{Record, Scope};

/// Reads a file, or gives `None` if it is in another format. An error says what is wrong with the file.
type Reader = fn(text: &str, path: &Path) -> Option<Result<Parsed, String>>;

/// The first reader that recognises a file reads it.
const READERS: &[Reader] = &[
    suite_checks,
    junit::read,
    go::read,
    node::read,
    jest::read,
    libtest::read,
];

#[derive(Debug, Default)]
pub struct Parsed {
    pub records: Vec<Record>,
    pub problems: Vec<Problem>,
}

impl From<Vec<Record>> for Parsed {
    fn from(records: Vec<Record>) -> Self {
        Self {
            records,
            problems: Vec::new(),
        }
    }
}

/// Something that went wrong outside any test, such as a build.
/// A run's manifest stores it as a pair, since it is then of the whole process.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Problem {
    pub message: String,
    /// What the runner printed.
    pub output: String,
    /// The results that it counts against.
    pub scope: Scope,
}

impl Problem {
    pub fn new(message: impl Into<String>, output: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            output: output.into(),
            scope: Scope::Run,
        }
    }

    pub fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

impl From<(String, String)> for Problem {
    fn from((message, output): (String, String)) -> Self {
        Self::new(message, output)
    }
}

impl From<Problem> for (String, String) {
    fn from(problem: Problem) -> Self {
        (problem.message, problem.output)
    }
}

/// `None` if the text is in no known format.
pub fn parse(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    READERS.iter().find_map(|read| read(text, path))
}

fn suite_checks(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    let records = mcp::read_checks(text, path)?;
    Some(records.map(Parsed::from))
}

/// The JSON objects of a stream that has one on each line. Other lines are passed over, since
/// builds and tests print into the same stream.
fn json_lines<'a, T: Deserialize<'a>>(text: &'a str) -> impl Iterator<Item = T> {
    text.lines()
        .filter(|line| line.starts_with('{'))
        .filter_map(|line| serde_json::from_str(line).ok())
}

/// Whether the first JSON object of such a stream contains `needle`.
fn first_object_contains(text: &str, needle: &str) -> bool {
    const MAX_LINES_BEFORE: usize = 1000;
    text.lines()
        .take(MAX_LINES_BEFORE)
        .find(|line| line.starts_with('{'))
        .is_some_and(|line| line.contains(needle))
}
