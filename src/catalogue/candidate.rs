//! An id that may be a requirement's, and what becomes of it.

use std::sync::Arc;

use super::hints;
use super::shape::states_rule;
use crate::diagnostic::Span;
use crate::files::paths;
use crate::model::Requirement;

#[derive(Clone)]
pub struct Candidate {
    pub requirement: Requirement,
    pub form: Form,
    /// Why it is not a requirement, unless the ids around it show that it is.
    pub doubt: Option<Doubt>,
}

/// How a candidate is written, from the most likely to be a definition to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// A row of a table, or an item of a format that is made for requirements.
    Table,
    Heading,
    Paragraph,
    /// In a table that has no column for text, revisions, roles or notes.
    Bare,
    /// Under a heading such as "Summary", or beside the ids of tests.
    Mention,
    /// At the end of a heading or a sentence, or as the sentence's subject.
    Citation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Doubt {
    /// Its own file says that it is no requirement, for this reason.
    Excluded(&'static str),
    TestCase,
    /// A heading or a document that only holds other requirements.
    Group,
    /// A row with only an id and a title, which heads any rows that are numbered below it.
    MayHeadRows,
    /// Each requirement numbers its own, as it does acceptance criteria.
    Part,
    /// It could as well be a name, as `UTF-8` is.
    Alone,
    /// It opens the title of a document that has other requirements, as `RFC-9000` may.
    Title,
    /// `Q1` and `3.2` number all kinds of things.
    NoRule,
    /// Its table is not like the file's tables of requirements.
    OtherTable,
    /// It is in a column of ids, and does not look like them.
    NotAnId,
    /// It stands in a sentence, or links to another document.
    Cited,
    /// It stands out as a definition would, but no text is set apart for it.
    Misplaced,
    /// Another tool's marker, in a place where that tool does not read it.
    MisplacedMarker,
    /// It opens a cell of a table that is itself in a cell.
    InNestedTable,
}

impl Doubt {
    pub const STRUCK: Self = Self::Excluded("it is struck out");
    pub const PATTERN: Self = Self::Excluded("it only shows how ids are written");
    pub const SCALE: Self = Self::Excluded("it is a step of a scale, such as a priority");

    pub fn reason(self) -> &'static str {
        match self {
            Self::Excluded(reason) => reason,
            Self::TestCase => "it is listed as a test case",
            Self::Group | Self::MayHeadRows => "it only groups other requirements",
            Self::Part => "it numbers a part of the requirement that it stands in",
            Self::Alone => "it is not numbered in a series, so it may be a name",
            Self::Title => "it names the document that the requirements are in",
            Self::NoRule => "its series states no rule",
            Self::OtherTable => "its table states no rule, and is not headed as requirements",
            Self::NotAnId => "it is not shaped like the other ids of its column",
            Self::Cited => "it is only cited",
            Self::Misplaced => "it does not open a heading, a paragraph or a row",
            Self::MisplacedMarker => "its marker is not alone on the first line of a paragraph",
            Self::InNestedTable => "its table is nested in another",
        }
    }
}

/// What the headings above a candidate say of it.
#[derive(Clone, Default)]
pub struct Section {
    /// The area of requirements that name none.
    pub area: Arc<str>,
    pub names_requirements: bool,
    pub is_summary: bool,
    /// It is a spreadsheet that is named as requirements, so the numbers of its rows will do as ids.
    pub has_numbered_rows: bool,
    names_tests: bool,
    mentions_testing: bool,
}

impl Section {
    /// The section of this `title` inside this one.
    pub fn inner(&self, title: &str) -> Self {
        let names_requirements = hints::names_requirements(title);
        let is_in_tests = |outer: bool, own: bool| own || (outer && !names_requirements);
        Self {
            area: title.into(),
            names_requirements: self.names_requirements || names_requirements,
            has_numbered_rows: self.has_numbered_rows,
            is_summary: self.is_summary || hints::names_summary(title),
            names_tests: is_in_tests(self.names_tests, hints::names_tests(title)),
            mentions_testing: is_in_tests(self.mentions_testing, hints::mentions_testing(title)),
        }
    }

    /// All of the spreadsheet at `path`.
    pub fn of_spreadsheet(path: &str) -> Self {
        Self {
            has_numbered_rows: hints::names_requirements(paths::stem(path)),
            ..Self::default()
        }
    }

    /// A section whose title says nothing of what it holds, as a document's own does not.
    pub fn titled(title: &str) -> Self {
        Self {
            area: title.into(),
            ..Self::default()
        }
    }

    /// Whether `id` is a step of a scale that the section explains, as `P0` under "Priorities" is.
    pub fn explains_scale(&self, id: &str) -> bool {
        is_scale_step(id) && hints::names_scale(&self.area)
    }

    /// It takes two signs: the heading, and either the id or the lack of a rule.
    pub fn lists_test_case(&self, id: &str, text: &str) -> bool {
        self.mentions_testing
            && (hints::has_test_prefix(id)
                || (self.names_tests && !states_rule(text) && !hints::has_requirement_prefix(id)))
    }
}

/// `P0` to `P9`, and likewise for severities.
fn is_scale_step(id: &str) -> bool {
    matches!(id.as_bytes(), [b'P' | b'S', b'0'..=b'9'])
}

/// A candidate that did not become a requirement of its own.
#[derive(Clone)]
pub struct Decision {
    pub id: String,
    pub span: Span,
    pub outcome: Outcome,
}

#[derive(Clone)]
pub enum Outcome {
    /// Its id is defined at this place.
    Restated(Span),
    Ignored(Doubt),
}

impl Decision {
    pub fn new(candidate: &Requirement, outcome: Outcome) -> Self {
        Self {
            id: candidate.id.clone(),
            span: candidate.id_span(),
            outcome,
        }
    }
}
