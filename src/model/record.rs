//! One result as a runner reported it, before anything is known of its test.

use std::sync::Arc;

use super::Date;
use crate::diagnostic::without_middle;

#[derive(Clone, Debug)]
pub struct Record {
    pub name: ReportedName,
    pub outcome: Outcome,
    /// Why it failed or was skipped, summary first.
    pub message: String,
    /// The parts of the specification that a check cites.
    pub references: Vec<String>,
    /// The names and values that the test recorded of itself.
    pub properties: Vec<(String, String)>,
    /// When it ran, if the format says.
    pub date: Option<Date>,
    /// It failed at least once before the attempt that `outcome` is of.
    pub was_retried: bool,
    /// Its program exited with 0, but CTest cut off the output that says whether the test passed.
    pub has_lost_verdict: bool,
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
#[derive(Clone, Debug, PartialEq)]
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

/// The results that a failure outside any test counts against, by the names that the runner gave them.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scope {
    /// All that the process wrote.
    #[default]
    Run,
    Package(String),
    /// Those of a file that lie inside the suites with these titles. With no titles, all of the file's.
    Titles {
        file: Arc<str>,
        titles: Vec<String>,
    },
    /// The JUnit cases inside these `<testsuite>`s, from the outermost in.
    Suites(Arc<[String]>),
    /// The JUnit cases whose class is this dotted name, or lies below it.
    Dotted(String),
    /// The JUnit cases whose outermost `<testsuite>`, or else whose own name, is one of these.
    Outermost(Vec<String>),
    /// The JUnit cases of a class and of the classes nested in it, whose names start with `prefix`.
    Class {
        class: String,
        prefix: String,
    },
}

impl Scope {
    pub fn surrounds(&self, reported: &ReportedName) -> bool {
        use ReportedName::{Case, InPackage, Titled};
        match (self, reported) {
            (Self::Run, _) => true,
            (Self::Package(own), InPackage { package, .. }) => own == package,
            (
                Self::Titles {
                    file: own,
                    titles: outer,
                },
                Titled { file, titles, .. },
            ) => own == file && titles.starts_with(outer),
            (Self::Dotted(outer), Case { class, .. }) => class
                .strip_prefix(outer)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.')),
            (Self::Outermost(names), Case { suites, name, .. }) => {
                names.contains(suites.first().unwrap_or(name))
            }
            (Self::Suites(outer), Case { suites, .. }) => suites.starts_with(outer),
            (
                Self::Class {
                    class: outer,
                    prefix,
                },
                Case { class, name, .. },
            ) => {
                let nested = class.strip_prefix(outer);
                nested.is_some_and(|rest| rest.is_empty() || rest.starts_with(['$', '.', ' ']))
                    && name.starts_with(prefix)
            }
            _ => false,
        }
    }
}

impl Record {
    pub fn new(name: ReportedName, outcome: Outcome, message: &str) -> Self {
        const LONGEST_MESSAGE: usize = 20_000;
        Self {
            name,
            outcome,
            message: without_middle(message.trim(), LONGEST_MESSAGE),
            references: Vec::new(),
            properties: Vec::new(),
            date: None,
            was_retried: false,
            has_lost_verdict: false,
        }
    }
}

impl ReportedName {
    /// The one suite of Mocha's results. The class of each is the titles of the suites around its test.
    pub const MOCHA_SUITE: &str = "Mocha Tests";

    /// The name for a message.
    pub fn describe(&self) -> String {
        match self {
            Self::Case {
                suites,
                class,
                name,
                ..
            } => {
                let mut parts = [name, class].into_iter().chain(suites.last());
                parts
                    .find(|part| !part.is_empty())
                    .cloned()
                    .unwrap_or_default()
            }
            Self::InPackage { name, .. } | Self::Check(name) => name.clone(),
            Self::Titled { file, titles, .. } if titles.is_empty() => file.to_string(),
            Self::Titled { titles, .. } => titles.join(" > "),
        }
    }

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
