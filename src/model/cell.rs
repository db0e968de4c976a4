//! The cells of the matrix, their statuses, and totals of them.

use std::sync::Arc;

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::{ManualRecord, TestId};

/// One requirement in one of its revisions, for one role that the project plays.
#[derive(Clone, Debug)]
pub struct Cell {
    /// An index into the matrix's requirements.
    pub row: usize,
    /// A position among the project's revisions.
    pub rev: usize,
    /// A position among the project's roles.
    pub role: usize,
    pub status_detail: StatusDetail,
    /// Sorted. Empty where the cell does not apply.
    pub tests: SmallVec<[TestId; 2]>,
    /// The newest record, whether it passed or failed. `None` where the cell does not apply.
    pub record: Option<Arc<ManualRecord>>,
    /// The claims that name this cell, as indices into the matrix's claims.
    pub claims: SmallVec<[u32; 4]>,
    /// The index of the override that decided the cell's status, if one did.
    pub decided_by: Option<u32>,
    /// Set where a frozen set says that the cell is run and shown, but never counted or required.
    pub unscored: Option<Arc<Unscored>>,
}

/// A cell's status, with the reason for it.
#[derive(Clone, Debug, PartialEq)]
pub enum StatusDetail {
    Tested,
    Manual,
    Gap(Box<Gap>),
    Suspect(Box<Suspect>),
    Missing,
    NotApplicable(Exemption),
    /// The worst status among the children that apply, and words that name those children.
    OfChildren(Status, Box<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    pub cause: Suspicion,
    /// The cause in words.
    pub reason: String,
    /// Its children would decide its status otherwise.
    pub is_rolled_up: bool,
}

/// Why a cell's evidence may be of another wording than the present one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suspicion {
    /// The lock file does not have its wording.
    Reworded,
    /// Likewise for a parent.
    ParentReworded,
    /// Its evidence quotes an older text, or names an older version.
    OldReference,
}

/// A requirement that is known not to be met.
#[derive(Clone, Debug, PartialEq)]
pub struct Gap {
    pub issue: Option<String>,
    pub reason: String,
    pub expected_failures: Vec<TestId>,
}

/// Why a cell does not apply.
#[derive(Clone, Debug, PartialEq)]
pub enum Exemption {
    /// The requirement is not addressed to the cell's role.
    OtherRole,
    Waived {
        reason: Box<str>,
        unless: Option<Box<str>>,
    },
    /// The catalogue says `n/a` and no more.
    Unexplained,
}

/// Why a frozen set leaves a cell out of the totals.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unscored {
    pub reason: String,
    pub note: Option<String>,
}

impl Unscored {
    pub fn describe(&self) -> String {
        match &self.note {
            Some(note) => format!("{}: {note}", self.reason),
            None => self.reason.clone(),
        }
    }
}

impl Cell {
    /// A cell that no claim names yet.
    pub fn new(row: usize, rev: usize, role: usize) -> Self {
        Self {
            row,
            rev,
            role,
            status_detail: StatusDetail::Missing,
            tests: SmallVec::new(),
            record: None,
            claims: SmallVec::new(),
            decided_by: None,
            unscored: None,
        }
    }

    pub fn is_scored(&self) -> bool {
        self.unscored.is_none()
    }

    pub fn status(&self) -> Status {
        match self.status_detail {
            StatusDetail::Tested => Status::Tested,
            StatusDetail::Manual => Status::Manual,
            StatusDetail::Gap(_) => Status::Gap,
            StatusDetail::Suspect(..) => Status::Suspect,
            StatusDetail::Missing => Status::Missing,
            StatusDetail::NotApplicable(_) => Status::NotApplicable,
            StatusDetail::OfChildren(status, _) => status,
        }
    }

    /// Whether its children decide its status, or would if it were not suspect itself.
    pub fn is_rolled_up(&self) -> bool {
        match &self.status_detail {
            StatusDetail::OfChildren(..) => true,
            StatusDetail::Suspect(suspect) => suspect.is_rolled_up,
            _ => false,
        }
    }

    /// Whether it applies, and nothing could give it a result.
    pub fn has_nothing_to_judge(&self) -> bool {
        self.applies() && !self.has_own_evidence() && !self.is_rolled_up()
    }

    pub fn has_own_evidence(&self) -> bool {
        self.tests_to_run().next().is_some() || self.record.is_some()
    }

    pub fn applies(&self) -> bool {
        self.status() != Status::NotApplicable
    }

    /// Whether the requirement is addressed to the cell's role. A waived cell is addressed too.
    pub fn is_addressed(&self) -> bool {
        self.status_detail != StatusDetail::NotApplicable(Exemption::OtherRole)
    }

    pub fn gap(&self) -> Option<&Gap> {
        if let StatusDetail::Gap(gap) = &self.status_detail {
            Some(gap)
        } else {
            None
        }
    }

    /// The tests that its gap expects to fail.
    pub fn expected_failures(&self) -> &[TestId] {
        self.gap().map_or(&[], |gap| &gap.expected_failures)
    }

    /// Its covers, and the tests that its gap expects to fail.
    pub fn tests_to_run(&self) -> impl Iterator<Item = &TestId> {
        self.tests.iter().chain(self.expected_failures())
    }

    pub fn issue(&self) -> Option<&str> {
        self.gap()?.issue.as_deref()
    }

    pub fn reason(&self) -> Option<&str> {
        match &self.status_detail {
            StatusDetail::Gap(gap) if !gap.reason.is_empty() => Some(&gap.reason),
            StatusDetail::NotApplicable(Exemption::Waived { reason, .. }) => Some(reason),
            StatusDetail::NotApplicable(Exemption::OtherRole) => Some("addresses another role"),
            StatusDetail::Suspect(suspect) => Some(&suspect.reason),
            StatusDetail::OfChildren(_, reason) => Some(reason),
            _ => None,
        }
    }

    /// The expression that would undo the cell's waiver.
    pub fn unless(&self) -> Option<&str> {
        match &self.status_detail {
            StatusDetail::NotApplicable(Exemption::Waived { unless, .. }) => unless.as_deref(),
            _ => None,
        }
    }
}

/// Those that apply go from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Status {
    Tested,
    Manual,
    Gap,
    Suspect,
    Missing,
    NotApplicable,
}

impl Status {
    pub const ALL: [Self; 6] = [
        Self::Tested,
        Self::Manual,
        Self::Gap,
        Self::Suspect,
        Self::Missing,
        Self::NotApplicable,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tested => "tested",
            Self::Manual => "manual",
            Self::Gap => "gap",
            Self::Suspect => "suspect",
            Self::Missing => "missing",
            Self::NotApplicable => "n/a",
        }
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// Cells counted by status. Every total in every format is one of these. A project that has no
/// manual or suspect cell never sees those words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub applies: usize,
    pub tested: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub manual: usize,
    pub gap: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub suspect: usize,
    pub missing: usize,
    pub na: usize,
    /// These are in none of the other counts.
    pub unscored: usize,
}

pub fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Totals {
    pub fn add(&mut self, cell: &Cell) {
        if !cell.is_scored() {
            self.unscored += 1;
            return;
        }
        if cell.applies() {
            self.applies += 1;
        }
        match cell.status() {
            Status::Tested => self.tested += 1,
            Status::Manual => self.manual += 1,
            Status::Gap => self.gap += 1,
            Status::Suspect => self.suspect += 1,
            Status::Missing => self.missing += 1,
            Status::NotApplicable => self.na += 1,
        }
    }
}

impl<'a> FromIterator<&'a Cell> for Totals {
    fn from_iter<I: IntoIterator<Item = &'a Cell>>(cells: I) -> Self {
        let mut totals = Self::default();
        for cell in cells {
            totals.add(cell);
        }
        totals
    }
}
