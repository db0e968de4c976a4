//! Which changes the cells of one requirement show.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::covers::CoverDiff;
use super::evidence;
use super::inherited::Inheritance;
use super::labels::LabelDiff;
use super::pairs::Pair;
use super::renames::Renames;
use super::{Change, ChangeClass, ChangeDetail, ChangeKind};
use crate::diagnostic::Span;
use crate::matrix::Matrix;
use crate::model::{Cell, Cover, Status, TestId, Unscored};
use crate::workspace::Workspace;

pub struct CellDiff<'a> {
    base: &'a Workspace,
    head: &'a Workspace,
    /// Files that the base could not read whole, so that a row of theirs may only seem new.
    broken_in_base: FxHashSet<&'a str>,
    inheritance: Inheritance<'a>,
    covers: CoverDiff<'a>,
    labels: LabelDiff<'a>,
    renames: &'a Renames<'a>,
}

/// What happened to one cell.
type CellChange = (ChangeKind, ChangeDetail);

impl<'a> CellDiff<'a> {
    pub fn new(base: &'a Workspace, head: &'a Workspace, renames: &'a Renames<'a>) -> Self {
        Self {
            base,
            head,
            broken_in_base: base.broken_files.iter().map(|path| &**path).collect(),
            inheritance: Inheritance::new(base, head),
            covers: CoverDiff::new(base, head),
            labels: LabelDiff::new(&base.matrix, &head.matrix),
            renames,
        }
    }

    /// The changes in the `pairs` of one id. The same change in several revisions and roles is one.
    pub fn changes(&mut self, pairs: impl Iterator<Item = Pair<'a>>) -> Vec<Change> {
        let mut by_change = BTreeMap::<CellChange, Vec<Pair>>::new();
        for pair in pairs {
            let status_change = self.status_change(pair);
            let of_evidence =
                evidence::changes(&self.base.matrix, &self.head.matrix, pair, self.renames);
            // A new record says by itself that a cell has become manual.
            let has_new_record = of_evidence
                .iter()
                .any(|(kind, _)| *kind == ChangeKind::ManualRecord);
            let had_tests = pair.before.is_some_and(|cell| !cell.tests.is_empty());
            let status_change = status_change
                .filter(|(kind, _)| *kind != ChangeKind::NowManual || !has_new_record || had_tests);
            let others = self.other_changes(pair, status_change.as_ref().map(|(kind, _)| *kind));
            let all = status_change.into_iter().chain(self.wording_changes(pair));
            for change in all.chain(of_evidence).chain(others) {
                by_change.entry(change).or_default().push(pair);
            }
        }
        by_change
            .into_iter()
            .filter_map(|((kind, detail), pairs)| self.combine(kind, detail, &pairs))
            .collect()
    }

    fn status_change(&mut self, pair: Pair<'a>) -> Option<CellChange> {
        let Some(after) = pair.after else {
            let was_addressed = pair.before?.is_addressed();
            return was_addressed.then(|| (ChangeKind::Removed, ChangeDetail::default()));
        };
        let kind = match pair.before {
            None if !after.is_addressed() => return None,
            None if pair
                .previous_revision
                .is_some_and(|it| is_as_open(it, after)) =>
            {
                return None;
            }
            Some(before) if has_same_status(before, after) => return None,
            Some(before) if before.is_scored() && !after.is_scored() && after.applies() => {
                ChangeKind::NowUnscored
            }
            _ => self.kind_of_new_status(pair, after),
        };
        let reason = match kind {
            ChangeKind::NowUnscored => after.unscored.as_deref().map(Unscored::describe),
            _ => after.reason().map(str::to_owned),
        };
        let detail = ChangeDetail {
            before: pair.before.map(|cell| cell.status().name().to_owned()),
            after: Some(after.status().name().to_owned()),
            reason,
            issue: after.issue().map(str::to_owned),
            label: None,
        };
        Some((kind, detail))
    }

    fn kind_of_new_status(&mut self, pair: Pair, after: &'a Cell) -> ChangeKind {
        let status = after.status();
        let is_as_before = pair.previous_revision.map(Cell::status) == Some(status);
        match status {
            Status::Missing | Status::Suspect if !after.is_scored() => ChangeKind::NowUnscored,
            Status::Missing if pair.before.is_some() => ChangeKind::BecameMissing,
            Status::Missing => ChangeKind::NewMissing,
            Status::Suspect => ChangeKind::BecameSuspect,
            Status::Gap => ChangeKind::NewGap,
            Status::Manual => ChangeKind::NowManual,
            _ if is_as_before && !after.is_rolled_up() && self.inheritance.is_inherited(after) => {
                ChangeKind::Inherited
            }
            Status::NotApplicable => ChangeKind::NewWaiver,
            Status::Tested => ChangeKind::NowTested,
        }
    }

    /// The changes that leave the status as it is. `of_status` is the kind of any that does not.
    fn other_changes(&self, pair: Pair, of_status: Option<ChangeKind>) -> Vec<CellChange> {
        let (Some(before), Some(after)) = (pair.before, pair.after) else {
            return Vec::new();
        };
        let mut changes = self.labels.changes(before, after, self.renames);
        let mut kinds = vec![ChangeKind::TestEdited, ChangeKind::GapGainedTest];
        kinds.extend((!of_status.is_some_and(names_lost_tests)).then_some(ChangeKind::CoverLost));
        kinds.retain(|&kind| self.covers.tests_of(kind, before, after).is_some());
        kinds.extend((pair.is_dropped_next && after.is_addressed()).then_some(ChangeKind::Dropped));
        changes.extend(kinds.into_iter().map(|it| (it, ChangeDetail::default())));
        changes
    }

    /// The changes to the requirement's id, text and level.
    fn wording_changes(&self, pair: Pair) -> Vec<CellChange> {
        let mut changes = Vec::new();
        let (Some(before), Some(after)) = (pair.before.or(pair.previous_revision), pair.after)
        else {
            return changes;
        };
        let old = self.base.matrix.requirement(before);
        let new = self.head.matrix.requirement(after);
        // A row that addresses none of the project's roles still shows, through the first of them.
        let is_shown = after.is_addressed() || (new.roles.is_empty() && after.role == 0);
        // A renamed folder changes the prefix of each id in it, which is no news.
        if is_shown && old.bare_id() != new.bare_id() {
            changes.push((ChangeKind::Renamed, ChangeDetail::from_to(&old.id, &new.id)));
        }
        if is_shown && !self.renames.is_same_text(&old.text, &new.text) {
            changes.push((
                ChangeKind::Reworded,
                ChangeDetail::from_to(&old.text, &new.text),
            ));
        }
        if is_shown && old.level != new.level {
            let detail = ChangeDetail::from_to(old.level.name(), new.level.name());
            changes.push((ChangeKind::LevelChanged, detail));
        }
        changes
    }

    /// The one change that all of `pairs` show.
    fn combine(&self, kind: ChangeKind, detail: ChangeDetail, pairs: &[Pair]) -> Option<Change> {
        // Only the base can describe the cells that were removed.
        let matrix = match kind {
            ChangeKind::Removed => &self.base.matrix,
            _ => &self.head.matrix,
        };
        let cells: Vec<&Cell> = pairs
            .iter()
            .filter_map(|pair| pair.after.or(pair.before))
            .collect();
        let first = *cells.first()?;
        let requirement = matrix.requirement(first);
        let may_only_seem_new =
            kind == ChangeKind::NewMissing && self.broken_in_base.contains(&*requirement.span.path);
        let is_no_worse = kind == ChangeKind::BecameSuspect
            && detail.before.as_deref() == Some(Status::Missing.name());
        Some(Change {
            kind,
            class: if may_only_seem_new || is_no_worse {
                ChangeClass::Review
            } else {
                kind.class()
            },
            id: requirement.id.clone(),
            level: requirement.level,
            scope: matrix.describe(cells.iter().copied()),
            cells: cells
                .iter()
                .map(|cell| rev_and_role(matrix, cell))
                .collect(),
            detail,
            span: self.responsible_span(kind, matrix, pairs),
            tests: self.tests_to_show(kind, pairs),
            help: match kind {
                ChangeKind::NewMissing => self
                    .how_to_carry(pairs[0])
                    .or_else(|| Some(matrix.how_to_cover(first))),
                ChangeKind::BecameMissing | ChangeKind::BecameSuspect => {
                    Some(matrix.how_to_cover(first))
                }
                ChangeKind::LockEdited => Some(format!(
                    "check the evidence, then run `reqmatrix accept --again {}`",
                    matrix.id_for_shell(first)
                )),
                _ => None,
            },
        })
    }

    /// For a cell of a new revision whose wording has not changed.
    fn how_to_carry(&self, pair: Pair) -> Option<String> {
        let (base, head) = (&self.base.matrix, &self.head.matrix);
        let (previous, cell) = (pair.previous_revision?, pair.after?);
        let (from, to) = (base.rev(previous)?, head.rev(cell)?);
        (base.requirement(previous).wording() == head.requirement(cell).wording())
            .then(|| format!("it is unchanged: run `reqmatrix changes {from} {to} --carry`"))
    }

    /// Those that the change is about, or else all that the cells have.
    fn tests_to_show(&self, kind: ChangeKind, pairs: &[Pair]) -> Vec<TestId> {
        let mut tests = BTreeSet::new();
        for pair in pairs {
            let both = pair.before.zip(pair.after);
            match both.and_then(|(before, after)| self.covers.tests_of(kind, before, after)) {
                Some(concerned) => tests.extend(concerned),
                None => {
                    let lost = pair.before.filter(|_| names_lost_tests(kind));
                    let cells = pair.after.into_iter().chain(lost);
                    tests.extend(cells.flat_map(|cell| cell.tests.iter().cloned()));
                }
            }
        }
        tests.into_iter().collect()
    }

    /// The place in the working directory that caused the change, if one is left.
    fn responsible_span(&self, kind: ChangeKind, matrix: &Matrix, pairs: &[Pair]) -> Option<Span> {
        let cell = pairs[0].after.or(pairs[0].before)?;
        let row = &matrix.requirement(cell).span;
        match kind {
            ChangeKind::Removed => {
                let file_remains = self.head.project.tree.exists(&row.path);
                file_remains.then(|| Span::whole_file(&row.path))
            }
            ChangeKind::ManualRecord | ChangeKind::NowManual if cell.record.is_some() => {
                cell.record.as_ref().map(|record| record.span.clone())
            }
            ChangeKind::TestEdited => {
                let edited = self.tests_to_show(kind, pairs);
                let names_it = |cover: &Cover| edited.contains(&matrix.test_of(cover, cell));
                let mut claims = matrix.claims_on(cell);
                Some(
                    claims
                        .find(|it| it.cover().is_some_and(names_it))?
                        .span
                        .clone(),
                )
            }
            _ if cell.is_rolled_up() => Some(row.clone()),
            ChangeKind::Reworded
            | ChangeKind::LevelChanged
            | ChangeKind::Renamed
            | ChangeKind::Dropped
            | ChangeKind::LabelChanged
            | ChangeKind::CoverLost
            | ChangeKind::NewMissing
            | ChangeKind::BecameSuspect
            | ChangeKind::LockEdited
            | ChangeKind::Accepted
            | ChangeKind::ParentsChanged => Some(row.clone()),
            ChangeKind::NowTested | ChangeKind::Inherited if cell.status() == Status::Tested => {
                let cover = matrix
                    .claims_on(cell)
                    .find(|claim| claim.cover().is_some())?;
                Some(cover.span.clone())
            }
            _ => Some(matrix.span_of(cell).clone()),
        }
    }
}

fn has_same_status(before: &Cell, after: &Cell) -> bool {
    before.status() == after.status() && before.is_scored() == after.is_scored()
}

fn rev_and_role(matrix: &Matrix, cell: &Cell) -> (Option<String>, Option<String>) {
    (
        matrix.rev(cell).map(str::to_owned),
        matrix.role(cell).map(str::to_owned),
    )
}

/// A cell of a new revision that lacks what it lacked in the one before is no news.
fn is_as_open(previous: &Cell, cell: &Cell) -> bool {
    previous.status() == cell.status() && matches!(cell.status(), Status::Missing | Status::Suspect)
}

/// Whether a change of status is told with the tests that the cell had.
fn names_lost_tests(kind: ChangeKind) -> bool {
    matches!(
        kind,
        ChangeKind::Removed
            | ChangeKind::BecameMissing
            | ChangeKind::NewWaiver
            | ChangeKind::NowManual
    )
}
