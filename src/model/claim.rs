//! What annotations, overrides and other tools' files say about cells. `matrix` joins these claims
//! to the requirements.

use std::sync::Arc;

use serde::Serialize;

use super::{AxisSet, Labels, ManualRecord, Requirement, Selection, TestId, Unscored, fill};
use crate::diagnostic::{Diagnostic, Span, Spanned};

/// One statement about some cells, such as that a test covers them or that they are waived.
#[derive(Clone, Debug)]
pub struct Claim {
    pub target: Target,
    pub kind: ClaimKind,
    pub origin: Origin,
    pub span: Span,
}

/// The cells that a claim is about. `None` stands for every revision, or every role.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// Each with its bytes in the claim's file, where it was written there.
    pub ids: Vec<Spanned<String>>,
    /// An override may pick its requirements by area, level and label too. Then `ids` is empty, and
    /// any ids are here.
    pub selection: Option<Box<Selection>>,
    /// Is tried in front of each id, so that `FR-001` can mean `login/FR-001`.
    pub id_prefix: Option<Box<str>>,
    pub revs: Option<AxisSet>,
    /// The bytes of the value that gives `revs`, where the claim has one of its own.
    pub written_revs: Spanned<()>,
    /// The newest revision that it names. It reaches any later one only by `all` or an open range.
    pub last_named_rev: Option<u8>,
    pub roles: Option<AxisSet>,
}

impl Target {
    /// Its ids and globs, with those of its selection.
    pub fn written_ids(&self) -> impl Iterator<Item = &Spanned<String>> {
        let selected = self.selection.iter().flat_map(|it| it.id.iter());
        self.ids.iter().chain(selected)
    }

    /// The id that names `requirement` in full or without its prefix, and not through a glob.
    pub fn id_naming(&self, requirement: &Requirement) -> Option<&Spanned<String>> {
        self.written_ids()
            .find(|id| requirement.spellings().contains(&id.as_str()))
    }
}

/// Where a claim was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Annotation {
        /// The offset in its file at which a fix can add a `key=value`, before any remark.
        arguments_end: usize,
        /// The offset of the test that it covers, which tells that test from others of its name.
        test_start: Option<usize>,
    },
    /// A tag in the project's own style. What is wrong with one is only a warning.
    Tag {
        test_start: Option<usize>,
        /// It is part of the name or title of a test or suite.
        is_in_name: bool,
    },
    Override,
    /// A frozen set, or a catalogue that names its own checks.
    Set,
    /// Another tool's file or comment. That tool accepts an unknown id, so here one is only a warning.
    OtherTool(Anchor),
}

/// What ties a claim, or a link to a parent, to one wording of its requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    /// Nothing but the lock file.
    Id,
    /// It quotes the text as that is now.
    Quote,
    /// It names the version that the requirement has now.
    Version,
    /// It quotes an older text, or names an older version.
    Outdated,
}

#[derive(Clone, Debug)]
pub enum ClaimKind {
    /// A test covers the cells.
    Cover(Cover),
    /// A person has verified the cells, or has found that they fail.
    Manual(Arc<ManualRecord>),
    /// Some code or document bears on the cells. This changes no status.
    Link(Verb),
    Override(Box<StatusOverride>),
    /// Labels to add to the requirements.
    Label(Labels),
    /// The cells are left out of the totals.
    Unscored(Arc<Unscored>),
}

#[derive(Clone, Debug)]
pub enum Cover {
    /// A test that was seen in the source, or that a suite's own list names.
    Known(TestId),
    /// A test of the class, suite or file that the claim is on. Whatever else fails in that `group`
    /// counts against the cells too.
    Member { test: TestId, group: TestId },
    /// A test that is written out by name, which only its file can confirm.
    Written(Box<WrittenName>),
}

/// The printed id of a test, as a `[[cover]]`, a `[[gap]]` or a `case=` writes it.
#[derive(Clone, Debug)]
pub struct WrittenName {
    /// The opening of the name, which is taken as it is.
    pub literal: String,
    /// The rest, which may hold `{rev}`, `{role}` and `{id}`.
    pub pattern: Spanned<String>,
}

impl WrittenName {
    /// The printed id of the test, with its placeholders filled.
    pub fn filled(&self, values: &[(&str, &str)]) -> String {
        format!("{}{}", self.literal, fill(&self.pattern, values))
    }

    /// The file or runner, with any placeholders unfilled.
    pub fn owner_name(&self) -> &str {
        let opening = if self.literal.is_empty() {
            &self.pattern.value
        } else {
            &self.literal
        };
        TestId::split(opening).0
    }
}

/// What a written name turned out to stand for.
#[derive(Clone, Debug)]
pub struct ResolvedName {
    pub test: TestId,
    pub fault: Option<TestFault>,
}

/// Why a test that was written out cannot cover anything.
#[derive(Clone, Debug)]
pub enum TestFault {
    /// It is declared, and always skipped.
    Skipped(Diagnostic),
    /// It does not exist, or no runner would find it.
    Unusable(Diagnostic),
}

impl Cover {
    pub fn written(&self) -> Option<&WrittenName> {
        if let Self::Written(name) = self {
            Some(name)
        } else {
            None
        }
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.written()
            .is_some_and(|name| name.pattern.contains(placeholder))
    }
}

impl Claim {
    /// Where it names `requirement`, or else the whole claim.
    pub fn span_of_id(&self, requirement: &Requirement) -> Span {
        match self.target.id_naming(requirement) {
            Some(id) => self.span.of(id),
            None => self.span.clone(),
        }
    }

    pub fn cover(&self) -> Option<&Cover> {
        match &self.kind {
            ClaimKind::Cover(cover) => Some(cover),
            _ => None,
        }
    }

    pub fn anchor(&self) -> Anchor {
        match self.origin {
            Origin::OtherTool(anchor) => anchor,
            _ => Anchor::Id,
        }
    }

    pub fn has_written_names(&self) -> bool {
        self.written_covers().next().is_some()
    }

    /// The tests that it writes out by name: its cover, or those that its gap expects to fail.
    pub fn written_covers(&self) -> impl Iterator<Item = &WrittenName> {
        let covers = match &self.kind {
            ClaimKind::Cover(cover) => std::slice::from_ref(cover),
            ClaimKind::Override(status_override) => status_override.expected_failures(),
            _ => &[],
        };
        covers.iter().filter_map(Cover::written)
    }
}

/// How a file that is not a test relates to a requirement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verb {
    Implements,
    Documents,
    Demonstrates,
}

impl Verb {
    pub const ALL: [Self; 3] = [Self::Implements, Self::Documents, Self::Demonstrates];

    pub fn name(self) -> &'static str {
        match self {
            Self::Implements => "implements",
            Self::Documents => "documents",
            Self::Demonstrates => "demonstrates",
        }
    }
}

/// An override that can decide a cell's status.
#[derive(Clone, Debug)]
pub enum StatusOverride {
    Waive {
        reason: String,
        /// An expression over the facts. Where it is true, the waiver decides nothing.
        unless: Option<Spanned<String>>,
    },
    /// Undoes a wider waiver, or the catalogue's.
    Applies { reason: String },
    /// Known not to be met, with no issue to make it a gap. No cover can make it tested.
    Todo { reason: String },
    Gap {
        issue: Option<String>,
        reason: String,
        expected_failures: Vec<Cover>,
    },
}

impl StatusOverride {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Waive { .. } => "waive",
            Self::Applies { .. } => "applies",
            Self::Todo { .. } => "todo",
            Self::Gap { .. } => "gap",
        }
    }

    pub fn reason(&self) -> &str {
        let (Self::Waive { reason, .. }
        | Self::Applies { reason }
        | Self::Todo { reason }
        | Self::Gap { reason, .. }) = self;
        reason
    }

    pub fn issue(&self) -> Option<&str> {
        if let Self::Gap { issue, .. } = self {
            issue.as_deref()
        } else {
            None
        }
    }

    pub fn expected_failures(&self) -> &[Cover] {
        if let Self::Gap {
            expected_failures, ..
        } = self
        {
            expected_failures
        } else {
            &[]
        }
    }

    /// The `unless` of a waiver.
    pub fn condition(&self) -> Option<&Spanned<String>> {
        if let Self::Waive { unless, .. } = self {
            unless.as_ref()
        } else {
            None
        }
    }
}
