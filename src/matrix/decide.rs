//! The status that a cell gets from its own claims.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Matrix;
use super::rank::Rank;
use crate::config::Facts;
use crate::diagnostic::{Code, Diagnostic, OrReport, Severity, Spanned};
use crate::model::{
    Anchor, Cell, Claim, ClaimKind, Cover, Exemption, Gap, Note, Origin, Requirement, StatusDetail,
    StatusOverride, TestFault, TestId,
};

/// Gives each cell its status and its tests, from the claims that are attached to it.
pub fn set_statuses(matrix: &mut Matrix, facts: &Facts, diagnostics: &mut Vec<Diagnostic>) {
    // The cells are taken out, so that they can change while the rest of the matrix is read.
    let mut cells = std::mem::take(&mut matrix.cells);
    let share = cells.len() / rayon::current_num_threads() + 1;
    let resolve = |cells: &mut [Cell]| {
        let mut resolver = StatusResolver {
            matrix,
            facts,
            conditions: FxHashMap::default(),
            faulted_claims: FxHashSet::default(),
            findings: Findings::default(),
        };
        cells.iter_mut().for_each(|cell| resolver.set_status(cell));
        resolver.findings
    };
    let parts: Vec<Findings> = cells.par_chunks_mut(share).map(resolve).collect();
    report(parts, matrix, diagnostics);
    matrix.cells = cells;
}

/// What is wrong with the claims on some cells.
#[derive(Default)]
struct Findings<'a> {
    faults: Vec<(Cause<'a>, Diagnostic)>,
    /// For two overrides of equal rank, the first row on which they disagree.
    conflicts: BTreeMap<(u32, u32), usize>,
}

/// Many cells may have a fault from one cause, which is reported once.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cause<'a> {
    /// The index of a claim, and what is wrong with a test that it names.
    Test(u32, &'a str),
    Condition(Condition<'a>),
}

/// `parts` are in the order of their cells.
fn report(parts: Vec<Findings>, matrix: &Matrix, diagnostics: &mut Vec<Diagnostic>) {
    let (mut causes, mut conflicts) = (FxHashSet::default(), BTreeMap::new());
    for part in parts {
        let faults = part.faults.into_iter();
        let new = faults.filter(|(cause, _)| causes.insert(*cause));
        diagnostics.extend(new.map(|(_, diagnostic)| diagnostic));
        for (claims, row) in part.conflicts {
            conflicts.entry(claims).or_insert(row);
        }
    }
    for ((first, second), row) in conflicts {
        let id = &matrix.requirements[row].id;
        let message = format!("two overrides of equal rank disagree on `{id}`");
        let help = "remove one, or make one narrower: an exact id outranks all else, then naming `area`, `level` and `label` does, then `rev` and `role`";
        diagnostics.push(
            Diagnostic::error(Code::ConflictingOverrides, message, help)
                .at(&matrix.claim(second).span)
                .related(&matrix.claim(first).span, "the other one"),
        );
    }
}

struct StatusResolver<'a> {
    matrix: &'a Matrix,
    facts: &'a Facts,
    /// The value of each `unless` that has been evaluated.
    conditions: FxHashMap<Condition<'a>, bool>,
    /// The causes among `findings` that are tests.
    faulted_claims: FxHashSet<Cause<'a>>,
    findings: Findings<'a>,
}

/// An `unless` expression, with all that its value depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Condition<'a> {
    expression: &'a str,
    rev: usize,
    role: usize,
}

struct Override<'a> {
    /// The index of its claim.
    claim: u32,
    status: &'a StatusOverride,
}

impl<'a> StatusResolver<'a> {
    /// An override comes first, then a waiver in the catalogue, then the covers, and then a
    /// manual record.
    fn set_status(&mut self, cell: &mut Cell) {
        let requirement = self.matrix.requirement(cell);
        if !requirement.roles.contains(cell.role) {
            cell.status_detail = StatusDetail::NotApplicable(Exemption::OtherRole);
            return;
        }
        if requirement.has_slip {
            cell.status_detail = StatusDetail::Missing;
            return;
        }
        let mut tests = SmallVec::new();
        let mut records = Vec::new();
        for &index in &cell.claims {
            let claim = self.matrix.claim(index);
            match &claim.kind {
                _ if claim.anchor() == Anchor::Outdated => {}
                ClaimKind::Cover(cover) => tests.extend(self.usable_test(cover, index, cell)),
                ClaimKind::Manual(record) => records.push(record),
                ClaimKind::Unscored(unscored) => cell.unscored = Some(unscored.clone()),
                _ => {}
            }
        }
        let record = records.into_iter().max_by_key(|record| record.precedence());
        let overrides = self.highest_overrides(cell);
        let overridden = if overrides.is_empty() {
            catalogue_waiver(requirement, cell.role).map(StatusDetail::NotApplicable)
        } else {
            self.overridden_status(&overrides, cell)
        };
        cell.decided_by = overrides.first().map(|first| first.claim);
        cell.status_detail = match overridden {
            Some(status) => status,
            None if !tests.is_empty() => StatusDetail::Tested,
            None if record.is_some_and(|record| !record.has_failed()) => StatusDetail::Manual,
            None => StatusDetail::Missing,
        };
        if cell.applies() {
            tests.sort_unstable();
            tests.dedup();
            cell.tests = tests;
            cell.record = record.cloned();
        }
    }

    /// The status that `overrides` of equal rank give the cell. `None` leaves it to the covers.
    fn overridden_status(&mut self, overrides: &[Override], cell: &Cell) -> Option<StatusDetail> {
        let (first, others) = overrides.split_first()?;
        if let Some(other) = others.iter().find(|other| other.conflicts_with(first)) {
            let claims = (first.claim, other.claim);
            self.findings.conflicts.entry(claims).or_insert(cell.row);
            return Some(StatusDetail::Missing);
        }
        match first.status {
            StatusOverride::Applies { .. } => None,
            StatusOverride::Todo { .. } => Some(StatusDetail::Missing),
            StatusOverride::Waive { .. } => Some(StatusDetail::NotApplicable(Exemption::Waived {
                reason: combined_reason(overrides).into(),
                unless: combined_condition(overrides).map(Box::from),
            })),
            StatusOverride::Gap { issue, .. } => Some(StatusDetail::Gap(Box::new(Gap {
                issue: issue.clone(),
                reason: combined_reason(overrides),
                expected_failures: self.expected_failures(overrides, cell),
            }))),
        }
    }

    /// The test that `cover`, of the claim at `index`, names for the cell. If that test cannot
    /// count, this reports why.
    fn usable_test(&mut self, cover: &Cover, index: u32, cell: &Cell) -> Option<TestId> {
        let name = match cover {
            Cover::Known(test) | Cover::Member { test, .. } => return Some(test.clone()),
            Cover::Written(name) => name,
        };
        let claim = self.matrix.claim(index);
        let resolved = self.matrix.resolve(name, cell)?;
        let fault = match &resolved.fault {
            None => return Some(resolved.test.clone()),
            // A gap may well name a test that is skipped until the gap closes.
            Some(TestFault::Skipped(_)) if matches!(claim.kind, ClaimKind::Override(_)) => {
                return Some(resolved.test.clone());
            }
            Some(TestFault::Skipped(fault) | TestFault::Unusable(fault)) => fault,
        };
        let cause = Cause::Test(index, &fault.message);
        if self.faulted_claims.insert(cause) {
            let severity = if claim.origin == Origin::Override {
                Severity::Error
            } else {
                Severity::Warning
            };
            let span = claim.span.of(&name.pattern);
            let diagnostic = fault.clone().with_severity(severity).at(&span);
            self.findings.faults.push((cause, diagnostic));
        }
        None
    }

    fn expected_failures(&mut self, gaps: &[Override], cell: &Cell) -> Vec<TestId> {
        let mut tests = BTreeSet::new();
        for gap in gaps {
            for cover in gap.status.expected_failures() {
                tests.extend(self.usable_test(cover, gap.claim, cell));
            }
        }
        tests.into_iter().collect()
    }

    /// The overrides of the highest rank, leaving out the waivers that their `unless` lifts.
    fn highest_overrides(&mut self, cell: &Cell) -> Vec<Override<'a>> {
        let mut highest = Vec::new();
        let mut highest_rank = Rank::default();
        for &index in &cell.claims {
            let claim = self.matrix.claim(index);
            let ClaimKind::Override(status) = &claim.kind else {
                continue;
            };
            if let Some(unless) = status.condition()
                && self.holds(unless, claim, cell)
            {
                continue;
            }
            let rank = self.matrix.rank(index, cell);
            match rank.cmp(&highest_rank) {
                Ordering::Less => continue,
                Ordering::Equal => {}
                Ordering::Greater => highest.clear(),
            }
            highest_rank = rank;
            highest.push(Override {
                claim: index,
                status,
            });
        }
        highest
    }

    /// An expression that cannot be evaluated counts as true, so that it waives nothing.
    fn holds(&mut self, expression: &'a Spanned<String>, claim: &Claim, cell: &Cell) -> bool {
        let condition = Condition {
            expression,
            rev: cell.rev,
            role: cell.role,
        };
        if let Some(&value) = self.conditions.get(&condition) {
            return value;
        }
        let mut errors = Vec::new();
        let value = self
            .facts
            .holds(expression, self.matrix.rev(cell), self.matrix.role(cell))
            .map_err(|failure| failure.at(&claim.span.of(expression)))
            .or_report(&mut errors)
            .unwrap_or(true);
        let fault = |error| (Cause::Condition(condition), error);
        self.findings.faults.extend(errors.into_iter().map(fault));
        self.conditions.insert(condition, value);
        value
    }
}

impl Override<'_> {
    /// Overrides that differ only in their reasons, conditions or tests are combined.
    fn conflicts_with(&self, other: &Self) -> bool {
        self.status.name() != other.status.name() || self.status.issue() != other.status.issue()
    }
}

/// The waiver that an `n/a` note in the catalogue gives the requirement in one role.
fn catalogue_waiver(requirement: &Requirement, role: usize) -> Option<Exemption> {
    // The greatest reason is empty only if they all are, and does not depend on their order.
    let reason = requirement.notes_on(role).filter_map(Note::waiver).max()?;
    if reason.is_empty() {
        return Some(Exemption::Unexplained);
    }
    Some(Exemption::Waived {
        reason: reason.into(),
        unless: None,
    })
}

fn combined_reason(overrides: &[Override]) -> String {
    let reasons = overrides.iter().map(|each| each.status.reason());
    join_distinct(reasons.collect(), "; ")
}

/// The cell stays waived until all its `waivers` are lifted, which cannot happen if one has no `unless`.
fn combined_condition(waivers: &[Override]) -> Option<String> {
    let conditions = waivers
        .iter()
        .map(|waiver| Some(waiver.status.condition()?.as_str()));
    Some(join_distinct(conditions.collect::<Option<_>>()?, " and "))
}

fn join_distinct(mut texts: BTreeSet<&str>, separator: &str) -> String {
    texts.remove("");
    Vec::from_iter(texts).join(separator)
}
