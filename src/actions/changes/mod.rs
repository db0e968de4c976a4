//! What differs between two revisions, and how the evidence of the rest passes from one to the other.

mod carry;
mod rewrite;
mod statement;

use serde::Serialize;

pub use carry::{Carrying, Left, carry};

use crate::claims::lock::Fingerprint;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::matrix::{Filter, Matrix};
use crate::model::{AxisSet, Cell, Requirement, TestId};

/// Two positions among the revisions, which are not the same.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: usize,
    pub to: usize,
}

impl Step {
    pub fn new(matrix: &Matrix, from: &str, to: &str) -> Result<Self> {
        let revs = &matrix.axes.revs;
        let (from, to) = (revs.index(from)?, revs.index(to)?);
        if from == to {
            let message = "the two revisions are the same";
            return Diagnostic::error(Code::InvalidValue, message, "name two of them").fail();
        }
        Ok(Self { from, to })
    }

    fn both(self) -> AxisSet {
        AxisSet::only(self.from) | AxisSet::only(self.to)
    }
}

/// In the order in which they are listed. Where several hold, the first is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    LevelChanged,
    Reworded,
    RolesChanged,
    Dropped,
    Added,
    Unchanged,
}

impl Fate {
    /// `None` for an id that neither revision has.
    fn of(before: Option<&Requirement>, after: Option<&Requirement>) -> Option<Self> {
        Some(match (before, after) {
            (None, None) => return None,
            (None, Some(_)) => Self::Added,
            (Some(_), None) => Self::Dropped,
            (Some(old), Some(new)) if std::ptr::eq(old, new) => Self::Unchanged,
            (Some(old), Some(new)) if old.level != new.level => Self::LevelChanged,
            (Some(old), Some(new)) if Fingerprint::of(old) != Fingerprint::of(new) => {
                Self::Reworded
            }
            (Some(old), Some(new)) if old.roles != new.roles => Self::RolesChanged,
            _ => Self::Unchanged,
        })
    }

    /// That of the id whose `rows` these are.
    fn among(rows: &[Requirement], step: Step) -> Option<Self> {
        let row_in = |rev| rows.iter().find(|row| row.revs.contains(rev));
        Self::of(row_in(step.from), row_in(step.to))
    }
}

/// What became of one id.
pub struct Change<'a> {
    pub fate: Fate,
    /// Its row in the second revision, or else in the first.
    pub row: &'a Requirement,
    /// Its row in the first revision, if the second has it too.
    pub former: Option<&'a Requirement>,
    /// Those of its cells in either revision.
    pub tests: Vec<&'a TestId>,
}

/// For each id that has a selected cell in one of the two revisions. By fate, and then by id.
pub fn compare<'a>(matrix: &'a Matrix, step: Step, filter: &Filter) -> Vec<Change<'a>> {
    let change = |cells: &'a [Cell]| {
        let in_step = cells
            .iter()
            .filter(|it| [step.from, step.to].contains(&it.rev));
        in_step.clone().find(|cell| filter.admits(matrix, cell))?;
        let row_in = |rev| Some(matrix.requirement(cells.iter().find(|it| it.rev == rev)?));
        let (before, after) = (row_in(step.from), row_in(step.to));
        let mut tests: Vec<&TestId> = in_step.flat_map(|cell| &cell.tests).collect();
        tests.sort();
        tests.dedup();
        Some(Change {
            fate: Fate::of(before, after)?,
            row: after.or(before)?,
            former: before.filter(|_| after.is_some()),
            tests,
        })
    };
    let mut changes: Vec<Change> = matrix.cells_by_id().filter_map(change).collect();
    changes.sort_by_key(|change| change.fate);
    changes
}
