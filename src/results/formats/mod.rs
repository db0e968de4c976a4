//! What test runners write: one reader a format. The names here are the runner's own.

mod go;
mod jest;
mod junit;
mod libtest;
mod node;

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::interop::mcp;
use crate::model::Record;

/// Reads a file, or gives `None` if it is in another format. An error says what is wrong with the file.
type Reader = fn(text: &str, path: &Path) -> Option<Result<Parsed, String>>;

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

/// Something that went wrong outside any test, such as a build.
// A manifest stores it as a pair.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Problem {
    pub message: String,
    /// What the runner printed.
    pub output: String,
}

impl Problem {
    pub fn new(message: impl Into<String>, output: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            output: output.into(),
        }
    }
}

impl From<(String, String)> for Problem {
    fn from((message, output): (String, String)) -> Self {
        Self { message, output }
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
    Some(mcp::read_checks(text, path)?.map(|records| Parsed {
        records,
        problems: Vec::new(),
    }))
}

/// The objects of a stream with one to a line, among whatever else was printed.
fn json_lines<'a, T: Deserialize<'a>>(text: &'a str) -> impl Iterator<Item = T> {
    text.lines()
        .filter(|line| line.starts_with('{'))
        .filter_map(|line| serde_json::from_str(line).ok())
}

/// Whether the first object of a stream has `key`.
fn opens_with_key(text: &str, key: &str) -> bool {
    text.lines()
        .take(1000)
        .find(|line| line.starts_with('{'))
        .is_some_and(|line| line.contains(key))
}
