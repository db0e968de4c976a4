//! A conformance suite's scenarios, whether or not a cell rests on them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{CellResult, Counts, Evidence, Extent, Scoped, Score, TestResult, Verdict};
use crate::model::{Cell, TestId, natural_order};
use crate::results::Observation;

#[derive(Serialize)]
pub struct Audit<'a> {
    pub totals: Vec<AuditTotals<'a>>,
    /// Those that cite nothing first.
    pub groups: Vec<Group<'a>>,
}

#[derive(Serialize)]
pub struct AuditTotals<'a> {
    pub rev: Option<&'a str>,
    pub role: Option<&'a str>,
    /// Scored or not, but without those that are n/a.
    pub scenarios: Score,
    pub checks: Counts,
}

#[derive(Serialize)]
pub struct Group<'a> {
    pub name: Option<&'a str>,
    pub scenarios: Vec<Row<'a>>,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub name: String,
    pub rev: Option<&'a str>,
    pub role: Option<&'a str>,
    /// `None` where the scenario does not apply.
    pub result: Option<TestResult>,
    pub checks: Counts,
    pub error: Option<String>,
    /// The project's own tests of the same requirement.
    pub own_tests: Vec<&'a TestId>,
    #[serde(skip)]
    pub cell: Option<&'a Cell>,
}

/// One scenario in one revision and role.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RunKey {
    scenario: TestId,
    rev: usize,
    role: usize,
}

/// The checks of one scenario's runs, and the cell that rests on them.
#[derive(Default)]
struct Run<'a> {
    checks: Vec<&'a Observation>,
    cell: Option<&'a Cell>,
}

impl<'a> Verdict<'a> {
    /// The scenario that is the whole of this cell's requirement, as in a frozen set.
    pub fn scenario_of(&self, result: &CellResult) -> Option<TestId> {
        let id = &self.matrix.requirement(result.cell).id;
        self.matrix
            .covers(result.cell)
            .find(|test| test.is_of_suite() && test.spelling() == id)
    }

    /// `None` if no result is a scenario's.
    pub fn audit(&self, extent: Extent) -> Option<Audit<'a>> {
        let mut runs = self.scenario_runs();
        if runs.is_empty() {
            return None;
        }
        self.attach_cells(&mut runs);
        runs.retain(|_, run| extent == Extent::Whole || run.cell.is_some());

        let mut totals = BTreeMap::<(usize, usize), AuditTotals>::new();
        let mut groups = BTreeMap::<Option<&str>, Vec<Row>>::new();
        for (key, run) in runs {
            let row = self.row(&key, &run);
            if let Some(result) = row.result {
                let (rev, role) = (row.rev, row.role);
                let empty = AuditTotals {
                    rev,
                    role,
                    scenarios: Score::default(),
                    checks: Counts::default(),
                };
                totals
                    .entry((key.rev, key.role))
                    .or_insert(empty)
                    .add(result, &run);
            }
            let group = run
                .checks
                .iter()
                .find_map(|check| check.context.group.as_deref());
            groups.entry(group).or_default().push(row);
        }
        Some(Audit {
            totals: totals.into_values().collect(),
            groups: in_reading_order(groups),
        })
    }

    fn scenario_runs(&self) -> BTreeMap<RunKey, Run<'a>> {
        let mut runs = BTreeMap::<RunKey, Run>::new();
        for Scoped {
            revs,
            roles,
            evidence,
        } in self.grouped(|observation| observation.context.scenario.is_some())
        {
            for rev in revs.iter() {
                for role in roles.iter() {
                    let key = RunKey {
                        scenario: evidence.test.clone(),
                        rev,
                        role,
                    };
                    runs.entry(key).or_default().checks.extend(&evidence.seen);
                }
            }
        }
        runs
    }

    /// A cell that is a scenario gets a row even if it never ran. Any other cell only joins a row that is there.
    fn attach_cells(&self, runs: &mut BTreeMap<RunKey, Run<'a>>) {
        for result in &self.cells {
            let cell = result.cell;
            let key = |scenario: TestId| RunKey {
                scenario,
                rev: cell.rev,
                role: cell.role,
            };
            if let Some(scenario) = self.scenario_of(result) {
                runs.entry(key(scenario)).or_default().cell = Some(cell);
            }
            for test in &cell.tests {
                if let Some(run) = runs.get_mut(&key(test.clone())) {
                    run.cell.get_or_insert(cell);
                }
            }
        }
    }

    fn row(&self, key: &RunKey, run: &Run<'a>) -> Row<'a> {
        let evidence = Evidence::new(key.scenario.clone(), run.checks.clone());
        let covers = run.cell.iter().flat_map(|cell| &cell.tests);
        Row {
            name: key.scenario.spelling().to_owned(),
            rev: self.matrix.axes.revs.name(key.rev),
            role: self.matrix.axes.roles.name(key.role),
            result: run
                .cell
                .is_none_or(Cell::applies)
                .then_some(evidence.result),
            checks: evidence.counts,
            error: evidence.error,
            own_tests: covers
                .filter(|test| test.owner() != key.scenario.owner())
                .collect(),
            cell: run.cell,
        }
    }
}

impl AuditTotals<'_> {
    fn add(&mut self, result: TestResult, run: &Run) {
        self.scenarios.add(result, run.cell);
        for check in &run.checks {
            self.checks.add(check.outcome);
        }
    }
}

/// Groups by number, and in each the worst scenarios first and those that do not apply last.
fn in_reading_order<'a>(groups: BTreeMap<Option<&'a str>, Vec<Row<'a>>>) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = groups
        .into_iter()
        .map(|(name, scenarios)| Group { name, scenarios })
        .collect();
    groups.sort_by(|a, b| natural_order(a.name.unwrap_or_default(), b.name.unwrap_or_default()));
    for group in &mut groups {
        group
            .scenarios
            .sort_by_key(|row| (row.result.is_none(), row.result));
    }
    groups
}
