//! A quote from a specification, with what the project says about it.

use super::documents::Format;
use crate::diagnostic::{Diagnostic, Span};
use crate::model::Cover;

/// A duvet annotation in a comment, or an entry of one of duvet's TOML files.
#[derive(Clone)]
pub struct Citation {
    /// A URL or path, then `#` and the section.
    pub target: String,
    pub quote: String,
    pub kind: CitationKind,
    /// That of the specification, if the citation gives it.
    pub format: Option<Format>,
    pub span: Span,
}

#[derive(Clone)]
pub enum CitationKind {
    /// Its one test, or those of the class or module that it is on.
    Test(Vec<Cover>),
    /// A test citation that is not on a test that runs. The warning is shown only if it cites a
    /// requirement.
    UnboundTest(Box<Diagnostic>),
    Implementation,
    Exception {
        reason: String,
    },
    Todo {
        issue: Option<String>,
        reason: String,
    },
    /// The quote is itself a requirement.
    Requirement {
        level: Option<String>,
    },
}

impl Citation {
    /// The URL or path of the specification.
    pub fn address(&self) -> &str {
        self.split_target().0
    }

    pub fn section(&self) -> &str {
        self.split_target().1
    }

    fn split_target(&self) -> (&str, &str) {
        self.target.split_once('#').unwrap_or((&self.target, ""))
    }
}
