//! One result as a runner reported it, before anything is known of its test.

use std::sync::Arc;

use crate::diagnostic::shorten;

#[derive(Clone, Debug)]
pub struct Record {
    pub name: ReportedName,
    pub outcome: Outcome,
    /// Why it failed or was skipped, summary first.
    pub message: String,
    /// The parts of the specification that a check cites.
    pub references: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Passed,
    Failed,
    /// A check found a broken SHOULD.
    Warned,
    Skipped,
    /// It started, and nothing says how it ended.
    Unfinished,
    /// A row of a log, which is not graded.
    Info,
}

/// What a result format says of the test.
#[derive(Clone, Debug)]
pub enum ReportedName {
    /// A JUnit `<testcase>`, whose fields each runner fills in its own way.
    Case {
        suites: Arc<[String]>,
        class: String,
        name: String,
        file: Option<String>,
    },
    /// A test of a package, as `go test` reports it.
    InPackage { package: String, name: String },
    /// The titles of a test and of the suites around it.
    Titled {
        file: Arc<str>,
        titles: Vec<String>,
        line: Option<usize>,
    },
    /// One check of the scenario that the result file is of.
    Check(String),
}

impl Record {
    pub fn new(name: ReportedName, outcome: Outcome, message: &str) -> Self {
        const LONGEST_MESSAGE: usize = 20_000;
        Self {
            name,
            outcome,
            message: shorten(message.trim(), LONGEST_MESSAGE),
            references: Vec::new(),
        }
    }
}

impl ReportedName {
    /// A case of a format that has no suites and no files.
    pub fn case(class: &str, name: &str) -> Self {
        Self::Case {
            suites: Arc::new([]),
            class: class.into(),
            name: name.into(),
            file: None,
        }
    }
}
