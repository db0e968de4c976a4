//! The matrix joined with results: the only place where a cell gets its result.

mod audit;
mod evidence;
mod findings;
mod groups;
mod index;
mod records;
mod roll_up;
mod score;

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::Date;
use rustc_hash::FxHashSet;

pub use audit::{Audit, AuditTotals, Row as AuditRow};
pub use evidence::{Counts, Evidence, TestResult};
pub use findings::Expectation;
pub use score::Score;

use crate::matrix::Matrix;
use crate::model::{AxisSet, Cell, Status, TestId, TestKey, today};
use crate::results::Observation;
use index::ObservationIndex;

pub struct Verdict<'a> {
    pub matrix: &'a Matrix,
    pub cells: Vec<CellResult<'a>>,
    /// The cells that are not selected, and that a selected parent rests on.
    below: Vec<CellResult<'a>>,
    index: Option<ObservationIndex<'a>>,
    /// The day by which manual records are judged.
    today: Date,
}

pub struct CellResult<'a> {
    pub cell: &'a Cell,
    /// `None` where the cell does not apply. Where there are no test results at all, a cell has one
    /// only if a record has failed or expired.
    pub result: Option<TestResult>,
    pub evidence: Vec<Evidence<'a>>,
    /// The id of the child whose result the cell has taken.
    pub worst_child: Option<&'a str>,
}

/// How much of the matrix is reported on.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of it, so results that match no cell belong in the report too.
    Whole,
    Selection,
}

impl Extent {
    pub fn of(cells: &[&Cell], matrix: &Matrix) -> Self {
        if cells.len() == matrix.cells.len() {
            Self::Whole
        } else {
            Self::Selection
        }
    }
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
        let index = observations.map(ObservationIndex::new);
        let today = today();
        let below = matrix.cells_below(cells);
        let mut results: Vec<CellResult> = (cells.iter().chain(&below))
            .map(|cell| CellResult::new(cell, matrix, index.as_ref(), today))
            .collect();
        roll_up::set_results(matrix, &mut results);
        Self {
            matrix,
            below: results.split_off(cells.len()),
            cells: results,
            index,
            today,
        }
    }

    /// The selected cells that are scored or have evidence of the project's own, and all that those
    /// rest on. A frozen set fixes the score, and excuses only the tests of an outside suite.
    fn judged(&self) -> impl Iterator<Item = &CellResult<'a>> + Clone {
        let counts = |cell: &Cell| {
            let has_own_test = cell.tests.iter().any(|test| !test.is_of_suite());
            cell.is_scored() || has_own_test || cell.record.is_some()
        };
        let cells = self.cells.iter().map(|result| result.cell);
        let parents: Vec<&Cell> = cells
            .filter(|it| it.is_scored() && it.is_rolled_up())
            .collect();
        let below = self.matrix.cells_below(&parents).into_iter();
        let needed: FxHashSet<usize> = below.map(|cell| self.matrix.index_of(cell)).collect();
        let selected = self.cells.iter().map(move |it| (it, counts(it.cell)));
        let all = selected.chain(self.below.iter().map(|result| (result, false)));
        all.filter(move |(result, counts)| {
            *counts || needed.contains(&self.matrix.index_of(result.cell))
        })
        .map(|(result, _)| result)
    }

    /// The worst result that each of `tests` has in any cell.
    pub fn results_of<'t>(&self, tests: &'t BTreeSet<TestId>) -> BTreeMap<&'t TestId, TestResult> {
        let mut results = BTreeMap::new();
        let cells = self.cells.iter().chain(&self.below);
        for evidence in cells.flat_map(|cell| &cell.evidence) {
            if let Some(test) = tests.get(&evidence.test) {
                let worst = results.entry(test).or_insert(evidence.result);
                *worst = evidence.result.min(*worst);
            }
        }
        results
    }

    pub fn has_results(&self) -> bool {
        self.index.is_some()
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

    /// The observations that `keep` takes, by test or scenario and by what they count for.
    fn grouped(&self, keep: impl Fn(&Observation) -> bool) -> Vec<Scoped<'a>> {
        let mut groups = BTreeMap::<(&TestId, AxisSet, AxisSet), Vec<&Observation>>::new();
        for observation in self
            .index
            .iter()
            .flat_map(|index| index.all)
            .filter(|observation| keep(observation))
        {
            let context = &observation.context;
            let test = context.scenario.as_ref().unwrap_or(&observation.test);
            groups
                .entry((test, context.reach.revs, context.reach.roles))
                .or_default()
                .push(observation);
        }
        let groups = groups.into_iter();
        groups
            .map(|((test, revs, roles), seen)| Scoped {
                revs,
                roles,
                evidence: Evidence::new(test.clone(), seen),
            })
            .collect()
    }
}

impl<'a> CellResult<'a> {
    fn new(
        cell: &'a Cell,
        matrix: &Matrix,
        index: Option<&ObservationIndex<'a>>,
        today: Date,
    ) -> Self {
        let (Some(index), true) = (index, cell.applies()) else {
            return Self {
                cell,
                result: with_record(None, cell, today).filter(|result| match result {
                    TestResult::NotRun => cell.tests.is_empty(),
                    _ => *result == TestResult::Failed,
                }),
                evidence: Vec::new(),
                worst_child: None,
            };
        };
        let mut tests: Vec<&TestId> = cell.tests.iter().collect();
        for expected in cell.gap().iter().flat_map(|gap| &gap.expected_failures) {
            // A gap may name a cover again, or one case or check of it.
            if !tests.iter().any(|test| test.contains(expected)) {
                tests.push(expected);
            }
        }
        let id = &matrix.requirement(cell).id;
        let mut evidence: Vec<Evidence> = tests
            .into_iter()
            .map(|test| index.evidence(test, cell, id))
            .collect();
        evidence.extend(index.in_groups.evidence(cell, matrix));
        let of_tests = evidence.iter().map(|evidence| evidence.result);
        let of_tests = (!evidence.is_empty()).then(|| TestResult::combined(of_tests));
        let mut judged = Self {
            cell,
            result: None,
            evidence,
            worst_child: None,
        };
        judged.set_result(with_record(of_tests, cell, today));
        judged
    }

    /// With no test results: whether it is tested or manual, and no record that it rests on has lapsed.
    pub fn is_verified(&self) -> bool {
        let has_evidence = matches!(self.cell.status(), Status::Tested | Status::Manual);
        has_evidence && self.cell.is_scored() && self.result.is_none()
    }

    /// `None` stands for no evidence at all.
    fn set_result(&mut self, result: Option<TestResult>) {
        let is_suspect = self.cell.status() == Status::Suspect;
        self.result = Some(match result {
            None | Some(TestResult::Passed) if is_suspect => TestResult::Suspect,
            Some(TestResult::Passed) if self.cell.status() == Status::Missing => TestResult::NotRun,
            result => result.unwrap_or(TestResult::NotRun),
        });
    }
}

/// A failed record outweighs the tests. One that passed speaks only where there are no tests and no children.
fn with_record(of_tests: Option<TestResult>, cell: &Cell, today: Date) -> Option<TestResult> {
    match &cell.record {
        Some(record) if record.has_failed() => Some(TestResult::Failed),
        Some(_) if cell.is_rolled_up() => of_tests,
        Some(record) if of_tests.is_none() && record.has_expired(today) => Some(TestResult::NotRun),
        Some(_) => of_tests.or(Some(TestResult::Passed)),
        None => of_tests,
    }
}
