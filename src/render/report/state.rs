//! The one word for a cell, from its status and its result. Each cell has exactly one, so the
//! counts of these words add up.

use serde::Serialize;

use crate::model::Status;
use crate::results::verdict::{CellResult, TestResult};

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Failed,
    Partial,
    Suspect,
    Missing,
    NotRun,
    Skipped,
    Gap,
    Manual,
    Tested,
    Passed,
    NotApplicable,
}

/// How a state is shown.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    Bad,
    Warn,
    Good,
    None,
}

impl State {
    pub const ALL: [Self; 11] = [
        Self::Failed,
        Self::Partial,
        Self::Suspect,
        Self::Missing,
        Self::NotRun,
        Self::Skipped,
        Self::Gap,
        Self::Manual,
        Self::Tested,
        Self::Passed,
        Self::NotApplicable,
    ];

    /// A failure outranks any status, and a status that is a hole outranks any other result.
    pub fn of(cell_result: &CellResult) -> Self {
        match (cell_result.cell.status(), cell_result.result) {
            (Status::NotApplicable, _) => Self::NotApplicable,
            (_, Some(result @ (TestResult::Failed | TestResult::Partial))) => result.into(),
            (Status::Gap, _) => Self::Gap,
            (Status::Suspect, _) => Self::Suspect,
            (Status::Missing, _) => Self::Missing,
            (Status::Manual, None | Some(TestResult::Passed)) => Self::Manual,
            (Status::Tested, None) => Self::Tested,
            (Status::Tested | Status::Manual, Some(result)) => result.into(),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Failed => TestResult::Failed.name(),
            Self::Partial => TestResult::Partial.name(),
            Self::NotRun => TestResult::NotRun.name(),
            Self::Skipped => TestResult::Skipped.name(),
            Self::Passed => TestResult::Passed.name(),
            Self::Suspect => Status::Suspect.name(),
            Self::Missing => Status::Missing.name(),
            Self::Gap => Status::Gap.name(),
            Self::Manual => Status::Manual.name(),
            Self::Tested => Status::Tested.name(),
            Self::NotApplicable => Status::NotApplicable.name(),
        }
    }

    pub fn tone(self) -> Tone {
        match self {
            Self::Failed | Self::Partial | Self::Suspect | Self::Missing => Tone::Bad,
            Self::NotRun | Self::Skipped | Self::Gap => Tone::Warn,
            Self::Manual | Self::Tested | Self::Passed => Tone::Good,
            Self::NotApplicable => Tone::None,
        }
    }
}

impl From<TestResult> for State {
    fn from(result: TestResult) -> Self {
        match result {
            TestResult::Failed => Self::Failed,
            TestResult::Partial => Self::Partial,
            TestResult::NotRun => Self::NotRun,
            TestResult::Skipped => Self::Skipped,
            TestResult::Suspect => Self::Suspect,
            TestResult::Passed => Self::Passed,
        }
    }
}

/// Some cells, counted by state.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    scored: [usize; State::ALL.len()],
    pub unscored: usize,
    /// Those of `unscored` that failed, in whole or in part.
    pub unscored_failing: usize,
}

impl Tally {
    pub fn add(&mut self, cell_result: &CellResult) {
        let state = State::of(cell_result);
        if cell_result.cell.is_scored() {
            self.scored[state as usize] += 1;
        } else {
            self.unscored += 1;
            self.unscored_failing += usize::from(state <= State::Partial);
        }
    }

    pub fn of(&self, state: State) -> usize {
        self.scored[state as usize]
    }

    /// The states that some cell which applies has, best first.
    pub fn states(&self) -> impl Iterator<Item = State> {
        let all = State::ALL.into_iter().rev();
        all.filter(|state| *state != State::NotApplicable && self.of(*state) > 0)
    }

    pub fn applies(&self) -> usize {
        self.states().map(|state| self.of(state)).sum()
    }

    pub fn good(&self) -> usize {
        let good = self.states().filter(|state| state.tone() == Tone::Good);
        good.map(|state| self.of(state)).sum()
    }
}

impl<'a, 'b> FromIterator<&'a CellResult<'b>> for Tally {
    fn from_iter<I: IntoIterator<Item = &'a CellResult<'b>>>(cells: I) -> Self {
        let mut tally = Self::default();
        cells.into_iter().for_each(|cell| tally.add(cell));
        tally
    }
}
