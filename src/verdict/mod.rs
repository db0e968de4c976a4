//! The matrix joined with results: the only place where a cell gets its result.

mod audit;
mod evidence;
mod findings;

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::Serialize;

pub use audit::{Audit, Row as AuditRow};
pub use evidence::{Counts, Evidence, TestResult};
pub use findings::Expectation;

use crate::load::Workspace;
use crate::model::{AxisSet, Cell, Status, TestId};
use crate::runner::{Observation, tests_of};
use evidence::Observed;

pub struct Verdict<'a> {
    pub workspace: &'a Workspace,
    pub cells: Vec<CellResult<'a>>,
    observed: Option<Observed<'a>>,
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
        workspace: &'a Workspace,
        cells: &[&'a Cell],
        observations: Option<&'a [Observation]>,
    ) -> Self {
        let observed =
            observations.map(|observations| Observed::new(&workspace.project.config, observations));
        let judge = |&cell: &&'a Cell| {
            let Some(observed) = observed.as_ref().filter(|_| cell.applies()) else {
                return CellResult {
                    cell,
                    result: None,
                    evidence: Vec::new(),
                };
            };
            let mut evidence: Vec<Evidence> = Vec::new();
            for (position, test) in tests_of(cell).enumerate() {
                // A gap may name a cover again, or one check of it.
                let is_part = |known: &Evidence| {
                    test.as_str()
                        .strip_prefix(known.test.as_str())
                        .is_some_and(|rest| {
                            !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '-')
                        })
                };
                if position < cell.tests.len() || !evidence.iter().any(is_part) {
                    evidence.push(observed.evidence(test, |scope| {
                        scope.counts_for(cell, &workspace.matrix.requirement(cell).id)
                    }));
                }
            }
            let any = |wanted: &[TestResult]| evidence.iter().any(|it| wanted.contains(&it.result));
            let (passed, failed) = (
                any(&[TestResult::Passed, TestResult::Partial]),
                any(&[TestResult::Failed, TestResult::Partial]),
            );
            CellResult {
                cell,
                result: Some(TestResult::of(
                    passed,
                    failed,
                    any(&[TestResult::NotRun]),
                    any(&[TestResult::Skipped]),
                )),
                evidence,
            }
        };
        Self {
            workspace,
            cells: cells.iter().map(judge).collect(),
            observed,
        }
    }

    pub fn has_results(&self) -> bool {
        self.observed.is_some()
    }

    /// The results that no selected cell rests on, a scenario's checks together.
    pub fn unmatched(&self) -> Vec<Scoped<'a>> {
        let used: FxHashSet<*const Observation> = self
            .cells
            .iter()
            .flat_map(|it| &it.evidence)
            .flat_map(|it| &it.seen)
            .map(|it| std::ptr::from_ref(*it))
            .collect();
        // The parent of a case that was used is no stray.
        let parents: FxHashSet<&str> = self
            .cells
            .iter()
            .flat_map(|it| &it.evidence)
            .flat_map(|it| &it.seen)
            .flat_map(|it| {
                let (source, name) = it.test.split();
                let lineage = crate::scan::language::Language::of(source)
                    .lineage(name)
                    .skip(1)
                    .filter(|parent| !parent.is_empty());
                lineage.map(move |parent| {
                    &it.test.as_str()[..it.test.as_str().len() - name.len() + parent.len()]
                })
            })
            .collect();
        self.grouped(|it| {
            !used.contains(&std::ptr::from_ref(it)) && !parents.contains(it.test.as_str())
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
                    it.scope.scenario.as_ref().unwrap_or(&it.test),
                    it.scope.revs,
                    it.scope.roles,
                ))
                .or_default()
                .push(it);
        }
        groups
            .into_iter()
            .map(|((test, revs, roles), seen)| Scoped {
                revs,
                roles,
                evidence: Evidence::new(test.clone(), seen, false),
            })
            .collect()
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
