//! Holds the edited project against the present one. Whatever differs but the id is something that
//! the user has to settle first.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Names, cannot_edit};
use crate::diagnostic::{Code, Diagnostic, Span, Spanned};
use crate::files::Draft;
use crate::matrix::{Direction, Matrix};
use crate::model::{Cell, Claim, Origin, Requirement, TestId};
use crate::workspace::Workspace;

/// Each points into the files as they are now.
pub fn differences(
    before: &Workspace,
    after: &Workspace,
    draft: &Draft,
    names: &Names,
) -> Vec<Diagnostic> {
    let comparison = Comparison {
        before,
        after,
        draft,
        names,
    };
    let key = |matrix, cell: &Cell| (id_of(matrix, cell, names), cell.rev, cell.role);
    let new_cells = after.matrix.cells.iter();
    let mut new_cells: FxHashMap<_, &Cell> =
        new_cells.map(|it| (key(&after.matrix, it), it)).collect();
    let mut found = Vec::new();
    for old in &before.matrix.cells {
        match new_cells.remove(&key(&before.matrix, old)) {
            Some(new) => comparison.compare(old, new, &mut found),
            None => found.push(comparison.misread(&before.matrix.requirement(old).id_span())),
        }
    }
    if found.is_empty() {
        let rows = new_cells.values().map(|it| after.matrix.requirement(it));
        found.extend(rows.map(|row| comparison.misread(&draft.original(&row.id_span()))));
    }
    found.sort_by(|a, b| a.span.cmp(&b.span));
    found.dedup_by(|a, b| a.span == b.span);
    found
}

fn id_of<'a>(matrix: &'a Matrix, cell: &Cell, names: &'a Names) -> &'a str {
    names.of(&matrix.requirement(cell).id)
}

struct Comparison<'a> {
    before: &'a Workspace,
    after: &'a Workspace,
    draft: &'a Draft,
    names: &'a Names,
}

/// Where a claim is written, and the test that it names.
type ClaimKey = (Span, Option<TestId>);

impl Comparison<'_> {
    fn compare(&self, old: &Cell, new: &Cell, found: &mut Vec<Diagnostic>) {
        let (before, after) = (&self.before.matrix, &self.after.matrix);
        let old_key = |claim: &Claim| (claim.span.clone(), test_of(before, claim, old));
        let new_key =
            |claim: &Claim| (self.draft.original(&claim.span), test_of(after, claim, new));
        let old_keys: BTreeSet<ClaimKey> = before.claims_on(old).map(old_key).collect();
        let new_keys: BTreeSet<ClaimKey> = after.claims_on(new).map(new_key).collect();
        let old_spans: BTreeSet<&Span> = old_keys.iter().map(|(span, _)| span).collect();

        let lost = before.claims_on(old);
        let lost = lost.filter(|claim| !new_keys.contains(&old_key(claim)));
        found.extend(lost.map(|claim| self.lost(claim, old)));
        let row = after.requirement(new);
        let gained = after.claims_on(new);
        let gained = gained.filter(|claim| !spells_out(claim, row));
        let spans = gained.map(|claim| self.draft.original(&claim.span));
        found.extend(
            spans
                .filter(|span| !old_spans.contains(span))
                .map(|span| self.gained(&span)),
        );

        let new_parents = after.relative_ids(new, Direction::Up);
        let old_parents = before.relative_ids(old, Direction::Up);
        let is_kept = |id: &&str| new_parents.contains(&self.names.of(id));
        if !old_parents.iter().all(is_kept) {
            found.push(cannot_edit(&before.requirement(old).span, self.names));
        }
        if before.requirement(old).level != row.level {
            found.push(self.misread(&before.requirement(old).id_span()));
        }
        if self.before.is_required(old) && !self.after.is_required(new) {
            let project = &self.before.project;
            found.push(self.lost_by_glob(&project.config_span.of(&project.config.require)));
        }
    }

    fn lost(&self, claim: &Claim, cell: &Cell) -> Diagnostic {
        let row = self.before.matrix.requirement(cell);
        let has_own_test = claim.cover().is_some_and(|it| it.mentions("{id}"));
        match claim.origin {
            _ if has_own_test => {
                let message = "the name of this test has the id in it";
                let help = "write the name out in full, or rename the test too";
                Diagnostic::error(Code::NotRenamed, message, help).at(&claim.span)
            }
            Origin::Override if claim.target.id_naming(row).is_none() => {
                self.lost_by_glob(&claim.span)
            }
            _ => cannot_edit(&claim.span_of_id(row), self.names),
        }
    }

    fn lost_by_glob(&self, span: &Span) -> Diagnostic {
        let Names { old, new, .. } = self.names;
        let message = format!("this selects `{old}`, and would not select `{new}`");
        let help = format!("add `{old}` to its ids in full, and run this command again");
        Diagnostic::error(Code::NotRenamed, message, help).at(span)
    }

    fn gained(&self, span: &Span) -> Diagnostic {
        let Names { old, new, .. } = self.names;
        let message = format!("this does not select `{old}`, but would select `{new}`");
        Diagnostic::error(Code::NotRenamed, message, "narrow it, or choose another id").at(span)
    }

    fn misread(&self, span: &Span) -> Diagnostic {
        let message = format!("with `{}`, this would be read differently", self.names.new);
        let help = "choose an id that is shaped like the others in its file";
        Diagnostic::error(Code::NotRenamed, message, help).at(span)
    }
}

/// Whether the claim has the id of `row` written out, as it does where the user has changed it by
/// hand. An id inside a range, such as `FR-1..FR-9`, has the bytes of all that.
fn spells_out(claim: &Claim, row: &Requirement) -> bool {
    let Some(id) = claim.target.id_naming(row) else {
        return false;
    };
    let own = id.range().unwrap_or_default();
    let mut all = claim.target.written_ids().filter_map(Spanned::range);
    !all.any(|other| other != own && own.contains(&other.start))
}

fn test_of(matrix: &Matrix, claim: &Claim, cell: &Cell) -> Option<TestId> {
    Some(matrix.test_of(claim.cover()?, cell))
}
