//! Reads the files that test runners write, with one module for each format. A record keeps the
//! name that the runner gave it. Finding its test is the frameworks' job.

mod bats;
mod ctest;
mod cucumber;
mod doctest;
mod dotnet;
mod go;
mod jest;
mod junit;
mod libtest;
mod mocha;
mod node;
mod phpunit;
mod playwright;
mod printed;
mod problem;
mod pytest;
mod robot;
mod rspec;
mod stream;
#[cfg(test)]
mod testing;
mod unity;
mod xctest;

use std::path::Path;

pub use problem::Problem;
use stream::{first_object_contains, json_lines};

use crate::interop::mcp;
use crate::model::Record;

/// Reads a file, or gives `None` if it is in another format. An error says what is wrong with the file.
type Reader = fn(text: &str, path: &Path) -> Option<Result<Parsed, String>>;

/// The first reader that recognises a file reads it.
const READERS: &[Reader] = &[
    read_mcp_checks,
    dotnet::read,
    doctest::read,
    robot::read,
    junit::read,
    phpunit::read,
    cucumber::json::read,
    cucumber::messages::read,
    go::read,
    node::read,
    mocha::read,
    playwright::read,
    jest::read,
    rspec::read,
    libtest::read,
    unity::read,
    xctest::read,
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

/// `None` if the text is in no known format.
pub fn parse(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    READERS.iter().find_map(|read| read(text, path))
}

fn read_mcp_checks(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    let records = mcp::read_checks(text, path)?;
    Some(records.map(Parsed::from))
}
