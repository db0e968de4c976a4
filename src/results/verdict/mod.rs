//! The matrix joined with results: the only place where a cell gets its result.

mod audit;
mod evidence;
mod findings;
mod index;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

pub use audit::{Audit, Row as AuditRow};
pub use evidence::{Counts, Evidence, TestResult};
pub use findings::Expectation;

use crate::matrix::Matrix;
use crate::model::{AxisSet, Cell, Status, TestId, TestKey};
use crate::results::Observation;
use index::ObservationIndex;

pub struct Verdict<'a> {
    pub matrix: &'a Matrix,
    pub cells: Vec<CellResult<'a>>,
    observed: Option<ObservationIndex<'a>>,
}

pub struct CellResult<'a> {
    pub cell: &'a Cell,
    /// `None` where the cell does not apply, or there are no results at all.
    pub result: Option<TestResult>,
    pub evidence: Vec<Evidence<'a>>,
}

/// Results of one test or scenario, with what they count for.
pub struct Scoped<'a> {
    pub revs: AxisSet,
    pub roles: AxisSet,
    pub evidence: Evidence<'a>,
}

impl<'a> Verdict<'a> {
    pub fn new(
        matrix: &'a Matrix,
        cells: &[&'a Cell],
        observations: Option<&'a [Observation]>,
    ) -> Self {
        let observed = observations.map(ObservationIndex::new);
        let cells = cells
            .iter()
            .map(|cell| CellResult::new(cell, &matrix.requirement(cell).id, observed.as_ref()))
            .collect();
        Self {
            matrix,
            cells,
            observed,
        }
    }

    pub fn has_results(&self) -> bool {
        self.observed.is_some()
    }

    /// The results that no selected cell rests on, a scenario's checks together.
    pub fn unmatched(&self) -> Vec<Scoped<'a>> {
        let used = || {
            self.cells
                .iter()
                .flat_map(|cell| &cell.evidence)
                .flat_map(|evidence| evidence.seen.iter().copied())
        };
        let addresses: FxHashSet<*const Observation> = used().map(std::ptr::from_ref).collect();
        // The parent of a case that was used belongs with it.
        let of_files = used().filter(|observation| !observation.test.is_of_suite());
        let parents: FxHashSet<TestKey> = of_files
            .flat_map(|observation| observation.test.parents())
            .collect();
        self.grouped(|observation| {
            !addresses.contains(&std::ptr::from_ref(observation))
                && !parents.contains(&observation.test.key())
        })
    }

    fn grouped(&self, keep: impl Fn(&Observation) -> bool) -> Vec<Scoped<'a>> {
        let mut groups = BTreeMap::<(&TestId, AxisSet, AxisSet), Vec<&Observation>>::new();
        for it in self
            .observed
            .iter()
            .flat_map(|observed| observed.all)
            .filter(|it| keep(it))
        {
            groups
                .entry((
                    it.context.scenario.as_ref().unwrap_or(&it.test),
                    it.context.reach.revs,
                    it.context.reach.roles,
                ))
                .or_default()
                .push(it);
        }
        groups
            .into_iter()
            .map(|((test, revs, roles), seen)| Scoped {
                revs,
                roles,
                evidence: Evidence::new(test.clone(), seen),
            })
            .collect()
    }
}

impl<'a> CellResult<'a> {
    /// `id` is that of the cell's requirement.
    fn new(cell: &'a Cell, id: &str, observed: Option<&ObservationIndex<'a>>) -> Self {
        let (Some(observed), true) = (observed, cell.applies()) else {
            return Self {
                cell,
                result: None,
                evidence: Vec::new(),
            };
        };
        let mut tests: Vec<&TestId> = cell.tests.iter().collect();
        for expected in cell.gap().iter().flat_map(|gap| &gap.expected_failures) {
            // A gap may name a cover again, or one case or check of it.
            if !tests.iter().any(|test| test.contains(expected)) {
                tests.push(expected);
            }
        }
        let evidence: Vec<Evidence> = tests
            .into_iter()
            .map(|test| observed.evidence(test, cell, id))
            .collect();
        Self {
            cell,
            result: Some(TestResult::combined(
                evidence.iter().map(|evidence| evidence.result),
            )),
            evidence,
        }
    }
}

/// Scored cells that apply, by result. Nothing else leaves the denominator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Score {
    pub total: usize,
    pub passed: usize,
    pub partial: usize,
    pub failed: usize,
    pub skipped: usize,
    pub not_run: usize,
    /// Gaps whose tests pass. They are still gaps, so they are not passes.
    pub passed_in_gap: usize,
}

impl Score {
    pub fn add(&mut self, result: TestResult, is_gap: bool) {
        self.total += 1;
        *match result {
            TestResult::Passed if is_gap => &mut self.passed_in_gap,
            TestResult::Passed => &mut self.passed,
            TestResult::Partial => &mut self.partial,
            TestResult::Failed => &mut self.failed,
            TestResult::Skipped => &mut self.skipped,
            TestResult::NotRun => &mut self.not_run,
        } += 1;
    }

    pub fn add_cell(&mut self, judged: &CellResult) {
        judged
            .result
            .filter(|_| judged.cell.is_scored())
            .inspect(|result| self.add(*result, judged.cell.status() == Status::Gap));
    }
}

impl<'a, 'b> FromIterator<&'a CellResult<'b>> for Score {
    fn from_iter<I: IntoIterator<Item = &'a CellResult<'b>>>(cells: I) -> Self {
        let mut score = Self::default();
        cells.into_iter().for_each(|judged| score.add_cell(judged));
        score
    }
}
