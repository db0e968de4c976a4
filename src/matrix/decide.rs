//! The second half of the join, and the only place where a cell gets its status.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Draft, Matrix, ids, review};
use crate::config::Facts;
use crate::diagnostic::{Code, Diagnostic, OrReport, Severity};
use crate::model::{
    Cell, Claim, ClaimKind, Cover, Exemption, Gap, Note, Origin, StatusDetail, StatusOverride,
    TestFault, TestId,
};

impl Draft {
    pub fn decide(self, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) -> Matrix {
        let mut matrix = self.0;
        let mut cells = std::mem::take(&mut matrix.cells);
        let (conditions, reported, conflicts) = Default::default();
        let mut judge = Judge {
            matrix: &matrix,
            facts,
            conditions,
            reported,
            conflicts,
            diagnostics,
        };
        cells.iter_mut().for_each(|cell| judge.decide(cell));
        judge.report_conflicts();
        matrix.cells = cells;
        review::warn(&matrix, diagnostics);
        matrix
    }
}

struct Judge<'a> {
    matrix: &'a Matrix,
    facts: &'a Facts,
    /// The value of each `unless`, by revision and role.
    conditions: FxHashMap<(&'a str, usize, usize), bool>,
    reported: FxHashSet<(u32, &'a str)>,
    /// The first row on which two overrides of equal rank disagree.
    conflicts: BTreeMap<(u32, u32), usize>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl<'a> Judge<'a> {
    fn claim(&self, index: u32) -> &'a Claim {
        &self.matrix.claims[index as usize]
    }

    fn decide(&mut self, cell: &mut Cell) {
        let requirement = self.matrix.requirement(cell);
        if !requirement.roles.contains(cell.role) {
            cell.status_detail = StatusDetail::NotApplicable(Exemption::OtherRole);
            return;
        }
        let mut tests = Vec::new();
        for &index in &cell.claims {
            match &self.claim(index).kind {
                ClaimKind::Cover(cover) => tests.extend(self.usable(cover, index, cell)),
                ClaimKind::Unscored(unscored) => cell.unscored = Some(unscored.clone()),
                _ => {}
            }
        }
        let by_covers = if tests.is_empty() {
            StatusDetail::Missing
        } else {
            StatusDetail::Tested
        };
        let winners = self.winners(cell);
        let reason = || {
            joined(
                winners
                    .iter()
                    .map(|(_, status_override)| status_override.reason()),
                "; ",
            )
        };
        cell.decided_by = winners.first().map(|(index, _)| *index);
        cell.status_detail = match winners.first().map(|(_, status_override)| status_override) {
            _ if self.disagree(&winners, cell) => StatusDetail::Missing,
            Some(StatusOverride::Waive { .. }) => {
                let conditions: Option<Vec<&str>> = winners
                    .iter()
                    .map(|(_, status_override)| status_override.condition())
                    .collect();
                let unless =
                    conditions.map(|conditions| joined(conditions.into_iter(), " and ").into());
                StatusDetail::NotApplicable(Exemption::Waived {
                    reason: reason().into(),
                    unless,
                })
            }
            Some(StatusOverride::Gap { issue, .. }) => {
                let expected_failures = self.expected_failures(&winners, cell);
                StatusDetail::Gap(Box::new(Gap {
                    issue: issue.clone(),
                    reason: reason(),
                    expected_failures,
                }))
            }
            Some(StatusOverride::Todo { .. }) => StatusDetail::Missing,
            Some(StatusOverride::Applies { .. }) => by_covers,
            None => match requirement
                .notes_on(cell.role)
                .filter_map(Note::waiver)
                .max()
            {
                Some("") => StatusDetail::NotApplicable(Exemption::Unexplained),
                Some(reason) => StatusDetail::NotApplicable(Exemption::Waived {
                    reason: reason.into(),
                    unless: None,
                }),
                None => by_covers,
            },
        };
        if cell.applies() {
            tests.sort_unstable();
            tests.dedup();
            cell.tests = tests;
        }
    }

    fn usable(&mut self, cover: &Cover, index: u32, cell: &Cell) -> Option<TestId> {
        let test = self.matrix.test_of(cover, cell);
        let matrix = self.matrix;
        let resolved = cover
            .written()
            .and_then(|_| matrix.written_names.get(test.as_str()));
        let claim = self.claim(index);
        let fault = match resolved.and_then(|resolved| resolved.fault.as_ref()) {
            None => return Some(test),
            // A gap may well name a test that is skipped until the gap closes.
            Some(TestFault::Skipped(_)) if matches!(claim.kind, ClaimKind::Override(_)) => {
                return Some(test);
            }
            Some(TestFault::Skipped(fault) | TestFault::Unusable(fault)) => fault,
        };
        let span = cover
            .written()
            .map_or(claim.span.clone(), |name| claim.span.of(&name.pattern));
        if self.reported.insert((index, &fault.message)) {
            let severity = if claim.origin == Origin::Override {
                Severity::Error
            } else {
                Severity::Warning
            };
            self.diagnostics
                .push(fault.clone().with_severity(severity).at(&span));
        }
        None
    }

    fn expected_failures(&mut self, gaps: &[(u32, &StatusOverride)], cell: &Cell) -> Vec<TestId> {
        let mut tests = BTreeSet::new();
        for (index, gap) in gaps {
            if let StatusOverride::Gap {
                expected_failures, ..
            } = gap
            {
                tests.extend(
                    expected_failures
                        .iter()
                        .filter_map(|test| self.usable(test, *index, cell)),
                );
            }
        }
        tests.into_iter().collect()
    }

    /// The overrides of the highest rank, among those in force.
    fn winners(&mut self, cell: &Cell) -> Vec<(u32, &'a StatusOverride)> {
        let (mut winners, mut best) = (Vec::new(), ids::Rank::default());
        for &index in &cell.claims {
            let claim = self.claim(index);
            let ClaimKind::Override(status_override) = &claim.kind else {
                continue;
            };
            let rank = ids::rank(&claim.target, self.matrix.requirement(cell));
            if status_override
                .condition()
                .is_some_and(|unless| self.holds(unless, claim, cell))
                || rank < best
            {
                continue;
            }
            if rank > best {
                (winners, best) = (Vec::new(), rank);
            }
            winners.push((index, &**status_override));
        }
        winners
    }

    /// An expression that cannot be evaluated waives nothing.
    fn holds(&mut self, unless: &'a str, claim: &Claim, cell: &Cell) -> bool {
        *self
            .conditions
            .entry((unless, cell.rev, cell.role))
            .or_insert_with(|| {
                let value = self
                    .facts
                    .holds(unless, self.matrix.rev(cell), self.matrix.role(cell));
                value
                    .map_err(|failure| failure.at(&claim.span))
                    .or_report(self.diagnostics)
                    .unwrap_or(true)
            })
    }

    fn disagree(&mut self, winners: &[(u32, &StatusOverride)], cell: &Cell) -> bool {
        let Some(((first, status_override), rest)) = winners.split_first() else {
            return false;
        };
        let rival = rest.iter().find(|(_, other)| {
            (other.name(), other.issue()) != (status_override.name(), status_override.issue())
        });
        rival
            .map(|(second, _)| self.conflicts.entry((*first, *second)).or_insert(cell.row))
            .is_some()
    }

    fn report_conflicts(&mut self) {
        for (&(first, second), &row) in &self.conflicts {
            let id = &self.matrix.requirements[row].id;
            let help = "remove one, or make one narrower: an exact id outranks a glob, then naming `rev` and `role` does";
            let conflict = Diagnostic::error(
                Code::ConflictingOverrides,
                format!("two overrides of equal rank disagree on `{id}`"),
                help,
            );
            self.diagnostics.push(
                conflict
                    .at(&self.claim(second).span)
                    .related(&self.claim(first).span, "the other one"),
            );
        }
    }
}

fn joined<'a>(texts: impl Iterator<Item = &'a str>, separator: &str) -> String {
    let sorted: BTreeSet<&str> = texts.filter(|text| !text.is_empty()).collect();
    sorted.into_iter().collect::<Vec<_>>().join(separator)
}
