//! What annotations and overrides say about cells. Every front end produces these, and `matrix` joins them.

use std::sync::Arc;

use serde::Serialize;

use super::{AxisSet, Labels, TestId, Unscored, fill};
use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub struct Claim {
    pub target: Target,
    pub kind: ClaimKind,
    pub origin: Origin,
    pub span: Span,
}

/// The cells that a claim is about. `None` means that the axis was left unsaid.
#[derive(Clone, Debug, Default)]
pub struct Target {
    pub ids: Vec<String>,
    pub id_prefix: Option<Box<str>>,
    pub revs: Option<AxisSet>,
    pub roles: Option<AxisSet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Annotation,
    Override,
    /// A frozen set, or a catalogue that names its own checks.
    Set,
    /// A file that another tool reads too, and in which that tool lets an unknown name pass.
    OtherTool,
}

#[derive(Clone, Debug)]
pub enum ClaimKind {
    Cover(Cover),
    Link(Verb),
    Override(Box<StatusOverride>),
    Label(Labels),
    Unscored(Arc<Unscored>),
}

#[derive(Clone, Debug)]
pub enum Cover {
    /// A test that was seen in the source, or that a suite's own list names.
    Known(TestId),
    /// A name that may hold `{rev}`, `{role}` and `{id}`, after a part that is taken as it is.
    Written {
        literal: Box<str>,
        pattern: Box<str>,
    },
}

impl Cover {
    pub fn mentions(&self, placeholder: &str) -> bool {
        matches!(self, Self::Written { pattern, .. } if pattern.contains(placeholder))
    }

    pub fn test(&self, values: &[(&str, &str)]) -> TestId {
        match self {
            Self::Known(test) => test.clone(),
            Self::Written { literal, pattern } => {
                TestId::parse(&format!("{literal}{}", fill(pattern, values)))
            }
        }
    }
}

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
        ["implements", "documents", "demonstrates"][self as usize]
    }
}

/// An override that can decide a cell's status.
#[derive(Clone, Debug)]
pub enum StatusOverride {
    Waive {
        reason: String,
        unless: Option<String>,
    },
    Applies {
        reason: String,
    },
    /// Known not to be met, with no issue to make it a gap. No cover can make it tested.
    Todo {
        reason: String,
    },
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

    pub fn condition(&self) -> Option<&str> {
        if let Self::Waive { unless, .. } = self {
            unless.as_deref()
        } else {
            None
        }
    }
}
