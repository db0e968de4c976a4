//! Holds the edited project against the present one. Whatever differs but the id is something that
//! the user has to settle first.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::obstacle::Obstacle;
use super::{Names, Progress, settings};
use crate::diagnostic::{Span, Spanned};
use crate::files::Draft;
use crate::matrix::{Direction, IdGlob, Matrix};
use crate::model::{Cell, Claim, Origin, Requirement, TestId};
use crate::workspace::Workspace;

pub struct Comparison<'a> {
    pub before: &'a Workspace,
    pub after: &'a Workspace,
    pub draft: &'a Draft,
    pub names: &'a Names,
    pub progress: Progress,
}

/// Where a claim is written, and the test that it names.
type ClaimKey = (Span, Option<TestId>);

impl Comparison<'_> {
    /// Each with its place in the files as they are now.
    pub fn obstacles(&self) -> Vec<(Span, Obstacle)> {
        let (before, after) = (&self.before.matrix, &self.after.matrix);
        let key = |matrix, cell: &Cell| (id_of(matrix, cell, self.names), cell.rev, cell.role);
        let mut new_cells: FxHashMap<_, &Cell> =
            after.cells.iter().map(|it| (key(after, it), it)).collect();
        let (mut found, mut misread) = (self.globs_in_config(), Vec::new());
        for old in &before.cells {
            let new = new_cells.remove(&key(before, old));
            let row = before.requirement(old);
            match new.filter(|new| self.says_the_same(row, after.requirement(new))) {
                Some(new) => {
                    found.extend(self.of_claims(old, new));
                    found.extend(self.of_parents(old, new));
                }
                None => misread.push(row.id_span()),
            }
        }
        if misread.is_empty() {
            let rows = new_cells.values().map(|it| after.requirement(it));
            misread.extend(rows.map(|row| self.draft.original(&row.id_span())));
        }
        found.extend(misread.into_iter().map(|span| (span, Obstacle::Misread)));
        found
    }

    fn says_the_same(&self, old: &Requirement, new: &Requirement) -> bool {
        // One id may be the start of the other, so the longer goes first.
        let mut ids = [self.names.old_bare(), self.names.new_bare()];
        ids.sort_by_key(|id| Reverse(id.len()));
        let blanked = |text: &str| text.replace(ids[0], "").replace(ids[1], "");
        old.level == new.level && (old.text == new.text || blanked(&old.text) == blanked(&new.text))
    }

    fn of_claims(&self, old: &Cell, new: &Cell) -> Vec<(Span, Obstacle)> {
        let (before, after) = (&self.before.matrix, &self.after.matrix);
        let old_key = |it: &Claim| (it.span.clone(), self.test_of(before, it, old));
        let new_key = |it: &Claim| (self.draft.original(&it.span), self.test_of(after, it, new));
        let old_spans: BTreeSet<&Span> = before.claims_on(old).map(|it| &it.span).collect();
        let new_keys: BTreeSet<ClaimKey> = after.claims_on(new).map(new_key).collect();

        let lost = before
            .claims_on(old)
            .filter(|it| !new_keys.contains(&old_key(it)));
        let mut found = Vec::from_iter(lost.map(|it| self.lost(it, before.requirement(old))));
        let row = after.requirement(new);
        for claim in after.claims_on(new) {
            let span = self.draft.original(&claim.span);
            if old_spans.contains(&span) {
                continue;
            }
            let obstacle = if row.id != self.names.new {
                Obstacle::WouldNameOther(row.id.clone())
            } else if !spells_out(claim, row) {
                Obstacle::SelectsOnlyNew
            } else if self.progress == Progress::NotBegun {
                Obstacle::HasNewAlready
            } else {
                continue;
            };
            found.push((span, obstacle));
        }
        found
    }

    /// A test that is named after the id is another one once the user has renamed that too.
    fn test_of(&self, matrix: &Matrix, claim: &Claim, cell: &Cell) -> Option<TestId> {
        let cover = claim.cover()?;
        let may_differ = self.progress == Progress::EditedByHand && cover.mentions("{id}");
        (!may_differ).then(|| matrix.test_of(cover, cell))
    }

    fn lost(&self, claim: &Claim, row: &Requirement) -> (Span, Obstacle) {
        let obstacle = match claim.origin {
            Origin::Tag {
                is_in_name: true, ..
            } => Obstacle::InTestName,
            _ if claim.cover().is_some_and(|it| it.mentions("{id}")) => Obstacle::InTestName,
            Origin::Override if claim.target.id_naming(row).is_none() => Obstacle::SelectsOnlyOld,
            Origin::Tag { .. } if row.id != self.names.old || !spells_out(claim, row) => {
                return (claim.span.clone(), Obstacle::InRange);
            }
            _ if row.id != self.names.old => Obstacle::WouldBeAmbiguous(row.id.clone()),
            _ => Obstacle::Uneditable,
        };
        (claim.span_of_id(row), obstacle)
    }

    fn of_parents(&self, old: &Cell, new: &Cell) -> Option<(Span, Obstacle)> {
        let (before, after, names) = (&self.before.matrix, &self.after.matrix, self.names);
        let old_parents = before.relative_ids(old, Direction::Up).into_iter();
        let old_parents: BTreeSet<&str> = old_parents.map(|id| names.of(id)).collect();
        let new_parents = BTreeSet::from_iter(after.relative_ids(new, Direction::Up));
        let differing = *old_parents.symmetric_difference(&new_parents).next()?;
        let obstacle = match (old_parents.contains(differing), differing == names.new) {
            (true, true) => Obstacle::Uneditable,
            (true, false) => Obstacle::WouldBeAmbiguous(differing.to_owned()),
            (false, true) if self.progress == Progress::EditedByHand => return None,
            (false, true) => Obstacle::HasNewAlready,
            (false, false) => Obstacle::WouldNameOther(differing.to_owned()),
        };
        Some((before.requirement(old).span.clone(), obstacle))
    }

    /// An id that is listed beside a glob is changed, and so the list still has it.
    fn globs_in_config(&self) -> Vec<(Span, Obstacle)> {
        let names = self.names;
        let patterns = settings::patterns(&self.before.project);
        let is_listed = patterns.iter().any(|(id, _)| names.is_old(id));
        let difference = |(pattern, span): (String, Span)| {
            let glob = IdGlob::new(&pattern)
                .ok()
                .filter(|_| pattern.contains(['*', '?', '{']))?;
            let has_old = glob.is_match(&names.old) || glob.is_match(names.old_bare());
            let has_new = glob.is_match(&names.new) || glob.is_match(names.new_bare());
            match (has_old, has_new) {
                (true, false) if !is_listed => Some((span, Obstacle::SelectsOnlyOld)),
                (false, true) if !is_listed => Some((span, Obstacle::SelectsOnlyNew)),
                _ => None,
            }
        };
        patterns.into_iter().filter_map(difference).collect()
    }
}

fn id_of<'a>(matrix: &'a Matrix, cell: &Cell, names: &'a Names) -> &'a str {
    names.of(&matrix.requirement(cell).id)
}

/// Whether the claim has the id of `row` written out. An id inside a range, such as `FR-1..FR-9`,
/// has the bytes of all that.
fn spells_out(claim: &Claim, row: &Requirement) -> bool {
    let Some(id) = claim.target.id_naming(row) else {
        return false;
    };
    let own = id.range().unwrap_or_default();
    let mut all = claim.target.written_ids().filter_map(Spanned::range);
    !all.any(|other| other != own && own.contains(&other.start))
}
