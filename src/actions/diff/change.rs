//! The kinds of change that a diff reports.

use serde::Serialize;

use crate::diagnostic::{Code, Severity, Span};
use crate::model::{Level, TestId};

/// In the order in which they are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChangeKind {
    /// The entries of a frozen set changed.
    SetEdited,
    BecameMissing,
    /// A cell that the base did not have is missing.
    NewMissing,
    BecameSuspect,
    /// The lock file has lost what it knew, and no acceptance explains that.
    LockEdited,
    Accepted,
    /// The newest record of a cell is another one, or is gone.
    ManualRecord,
    NowManual,
    ParentsChanged,
    NewWaiver,
    NewGap,
    /// A cell has lost some tests, and has the status that it had.
    CoverLost,
    Removed,
    /// A new revision lacks a requirement that the one before it has.
    Dropped,
    Renamed,
    LevelChanged,
    Reworded,
    LabelChanged,
    TestEdited,
    GapGainedTest,
    NowUnscored,
    /// A cell of a new revision is tested or waived only by what the base already said.
    Inherited,
    NowTested,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeClass {
    Regression,
    /// A person should look at it.
    Review,
    Progress,
}

impl ChangeKind {
    pub const REGRESSIONS: [Self; 5] = [
        Self::SetEdited,
        Self::BecameMissing,
        Self::NewMissing,
        Self::BecameSuspect,
        Self::LockEdited,
    ];

    pub fn code(self) -> Code {
        match self {
            Self::SetEdited => Code::SetEdited,
            Self::BecameMissing => Code::BecameMissing,
            Self::NewMissing => Code::NewMissing,
            Self::BecameSuspect => Code::BecameSuspect,
            Self::LockEdited => Code::LockEdited,
            Self::Accepted => Code::Accepted,
            Self::ManualRecord => Code::ManualRecord,
            Self::NowManual => Code::NowManual,
            Self::ParentsChanged => Code::ParentsChanged,
            Self::NewWaiver => Code::NewWaiver,
            Self::NewGap => Code::NewGap,
            Self::Removed => Code::Removed,
            Self::CoverLost => Code::CoverLost,
            Self::Dropped => Code::Dropped,
            Self::Renamed => Code::Renamed,
            Self::LabelChanged => Code::LabelChanged,
            Self::TestEdited => Code::TestEdited,
            Self::GapGainedTest => Code::GapGainedTest,
            Self::LevelChanged => Code::LevelChanged,
            Self::Reworded => Code::Reworded,
            Self::NowUnscored => Code::NowUnscored,
            Self::Inherited => Code::Inherited,
            Self::NowTested => Code::NowTested,
        }
    }

    pub(super) fn class(self) -> ChangeClass {
        match self {
            Self::NowTested => ChangeClass::Progress,
            _ if Self::REGRESSIONS.contains(&self) => ChangeClass::Regression,
            _ => ChangeClass::Review,
        }
    }
}

/// One thing that happened to one requirement, in however many revisions and roles.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: ChangeKind,
    pub class: ChangeClass,
    /// The requirement, or the path of a frozen set or of the lock file.
    pub id: String,
    pub level: Level,
    /// "v2..v3 as server".
    pub scope: String,
    /// The names of each cell's revision and role.
    pub cells: Vec<(Option<String>, Option<String>)>,
    pub detail: ChangeDetail,
    /// The line of the working tree that is responsible, if one is left.
    pub span: Option<Span>,
    pub tests: Vec<TestId>,
    pub help: Option<String>,
}

/// Cells are reported as one change only if their details are equal.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ChangeDetail {
    /// The key of the label that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// A status, a level, a text, an id or the value of a label.
    pub before: Option<String>,
    pub after: Option<String>,
    pub reason: Option<String>,
    pub issue: Option<String>,
}

impl ChangeDetail {
    pub(super) fn from_to(before: &str, after: &str) -> Self {
        Self {
            before: Some(before.to_owned()),
            after: Some(after.to_owned()),
            ..Self::default()
        }
    }
}

impl Change {
    pub fn severity(&self) -> Option<Severity> {
        match self.class {
            ChangeClass::Regression => Some(Severity::Error),
            ChangeClass::Review => Some(Severity::Warning),
            ChangeClass::Progress => None,
        }
    }
}
