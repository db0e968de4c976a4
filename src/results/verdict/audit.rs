//! A conformance suite's scenarios, whether or not a cell rests on them.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{CellResult, Counts, Evidence, Score, TestResult, Verdict};
use crate::model::{Cell, TestId, natural_order};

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

impl<'a> Verdict<'a> {
    /// The scenario that is the whole of this cell's requirement, as in a frozen set.
    pub fn scenario_of(&self, judged: &CellResult) -> Option<TestId> {
        let (matrix, cell) = (self.matrix, judged.cell);
        let is_own_scenario =
            |test: &TestId| test.is_of_suite() && test.spelling() == matrix.requirement(cell).id;
        matrix.covers(cell).find(is_own_scenario)
    }

    /// `None` if no result is a scenario's. `is_whole` takes in the scenarios that no selected cell rests on.
    pub fn audit(&self, is_whole: bool) -> Option<Audit<'a>> {
        let axes = &self.matrix.axes;
        let mut rows = BTreeMap::<(TestId, usize, usize), (Option<Evidence>, Option<&Cell>)>::new();
        for scoped in self.grouped(|observation| observation.context.scenario.is_some()) {
            for (rev, role) in scoped
                .revs
                .iter()
                .flat_map(|rev| scoped.roles.iter().map(move |role| (rev, role)))
            {
                let (evidence, _) = rows
                    .entry((scoped.evidence.test.clone(), rev, role))
                    .or_default();
                let seen = evidence
                    .iter()
                    .chain([&scoped.evidence])
                    .flat_map(|it| it.seen.iter().copied())
                    .collect();
                *evidence = Some(Evidence::new(scoped.evidence.test.clone(), seen));
            }
        }
        if rows.is_empty() {
            return None;
        }
        for judged in &self.cells {
            let cell = judged.cell;
            if let Some(scenario) = self.scenario_of(judged) {
                rows.entry((scenario, cell.rev, cell.role)).or_default().1 = Some(cell);
            }
            for test in &cell.tests {
                rows.get_mut(&(test.clone(), cell.rev, cell.role))
                    .map(|(_, known)| known.get_or_insert(cell));
            }
        }

        let mut totals = BTreeMap::<(usize, usize), (Score, Counts)>::new();
        let mut groups = BTreeMap::<Option<&str>, Vec<Row>>::new();
        for ((test, rev, role), (evidence, cell)) in rows
            .into_iter()
            .filter(|(_, (_, cell))| is_whole || cell.is_some())
        {
            let evidence = evidence.unwrap_or_else(|| Evidence::new(test.clone(), Vec::new()));
            let result = cell.is_none_or(Cell::applies).then_some(evidence.result);
            if let Some(result) = result {
                let (scenarios, checks) = totals.entry((rev, role)).or_default();
                scenarios.add(result, cell.is_some_and(|cell| cell.gap().is_some()));
                evidence
                    .seen
                    .iter()
                    .for_each(|check| checks.add(check.outcome));
            }
            let own_tests = cell
                .iter()
                .flat_map(|cell| &cell.tests)
                .filter(|own| own.owner_name() != test.owner_name())
                .collect();
            let (rev, role) = (axes.revs.name(rev), axes.roles.name(role));
            let group = evidence
                .seen
                .iter()
                .find_map(|check| check.context.group.as_deref());
            let Evidence {
                counts: checks,
                error,
                ..
            } = evidence;
            groups.entry(group).or_default().push(Row {
                name: test.spelling().to_owned(),
                rev,
                role,
                result,
                checks,
                error,
                own_tests,
                cell,
            });
        }
        let mut groups: Vec<Group> = groups
            .into_iter()
            .map(|(name, scenarios)| Group { name, scenarios })
            .collect();
        groups
            .sort_by(|a, b| natural_order(a.name.unwrap_or_default(), b.name.unwrap_or_default()));
        groups.iter_mut().for_each(|group| {
            group
                .scenarios
                .sort_by_key(|row| (row.result.is_none(), row.result))
        });
        let line = |((rev, role), (scenarios, checks))| AuditTotals {
            rev: axes.revs.name(rev),
            role: axes.roles.name(role),
            scenarios,
            checks,
        };
        Some(Audit {
            totals: totals.into_iter().map(line).collect(),
            groups,
        })
    }
}
