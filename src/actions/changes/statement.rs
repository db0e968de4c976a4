//! An annotation, tag or override that holds in one revision and not yet in the next, and which of
//! its ids it could hold for there.

use std::collections::BTreeSet;

use super::{Fate, Step};
use crate::diagnostic::Spanned;
use crate::matrix::{Filter, Ids, Matrix};
use crate::model::{AxisSet, Claim, ClaimKind, Origin, Requirement};
use crate::workspace::Workspace;

pub struct Statement<'a> {
    /// The first of its claims. One on a class, or with several tests, makes more.
    pub claim: &'a Claim,
    pub revs: Revs,
    /// One for each id or glob, or one for all of a selection.
    pub items: Vec<Item<'a>>,
    /// Its claims do not all have the same revisions, or it names a test after the revision.
    pub is_tied: bool,
}

/// Where a statement has its revisions from.
#[derive(Clone, Copy, PartialEq)]
pub enum Revs {
    Own(AxisSet),
    /// The `[[scope]]` at this position in the config.
    OfScope(usize, AxisSet),
    /// It names none, which was enough while its requirements were in one revision.
    Implied,
}

pub struct Item<'a> {
    /// `None` for a selection.
    pub written: Option<&'a Spanned<String>>,
    /// The ids that the next revision has as they were.
    pub unchanged: Vec<&'a str>,
    /// The ids that the next revision has otherwise, or alone.
    pub changed: Vec<&'a str>,
    pub dropped: Vec<&'a str>,
}

impl Item<'_> {
    pub fn can_pass(&self) -> bool {
        self.changed.is_empty() && !self.unchanged.is_empty()
    }
}

impl Statement<'_> {
    pub fn has_changed_ids(&self) -> bool {
        self.items.iter().any(|item| !item.changed.is_empty())
    }
}

pub struct Finder<'a> {
    pub workspace: &'a Workspace,
    pub step: Step,
    /// Unchanged ids that are to be taken for changed ones.
    pub held_back: &'a BTreeSet<String>,
}

impl<'a> Finder<'a> {
    pub fn statements(&self) -> Vec<Statement<'a>> {
        let matrix = &self.workspace.matrix;
        let ids = Ids::new(&matrix.requirements);
        let written = matrix
            .claims
            .chunk_by(|a, b| a.span == b.span && a.target.ids == b.target.ids);
        written
            .filter_map(|claims| self.statement(claims, &ids))
            .collect()
    }

    fn statement(&self, claims: &'a [Claim], ids: &Ids) -> Option<Statement<'a>> {
        let claim = claims.first().filter(|it| it.origin != Origin::Set)?;
        let revs = self.revs_of(claim)?;
        let names_rev = |it: &Claim| {
            it.written_covers()
                .any(|name| name.pattern.contains("{rev}"))
        };
        if revs == Revs::Implied && names_rev(claim) {
            return None;
        }
        let is_unlike = |other: &Claim| self.revs_of(other) != Some(revs) || names_rev(other);
        Some(Statement {
            claim,
            revs,
            items: self.items(claim, ids),
            is_tied: claims.iter().any(is_unlike),
        })
    }

    /// `None` if it does not hold in the first revision, or holds in both.
    fn revs_of(&self, claim: &Claim) -> Option<Revs> {
        let Some(set) = claim.target.revs else {
            let must_choose = matches!(claim.kind, ClaimKind::Cover(_) | ClaimKind::Manual(_));
            return must_choose.then_some(Revs::Implied);
        };
        if !set.contains(self.step.from) || set.contains(self.step.to) {
            return None;
        }
        // The scope of a `[[cover]]` is that of its test's file.
        let test = claim.cover().and_then(|cover| cover.written());
        let path = test.map_or(&*claim.span.path, |name| name.owner_name());
        let scope = self.workspace.scopes.giving_revs(path);
        Some(
            match scope.filter(|_| claim.target.written_revs.range().is_none()) {
                Some(position) => Revs::OfScope(position, set),
                None => Revs::Own(set),
            },
        )
    }

    fn items(&self, claim: &'a Claim, ids: &Ids) -> Vec<Item<'a>> {
        let (matrix, target) = (&self.workspace.matrix, &claim.target);
        if let Some(selection) = &target.selection {
            let (filter, _) = Filter::lenient(selection, matrix);
            return vec![self.item(claim, None, selected_rows(matrix, &filter))];
        }
        let item = |id: &'a Spanned<String>| {
            let matched = ids.matching(id, target.id_prefix.as_deref());
            let rows = matched.into_iter().flatten();
            self.item(claim, Some(id), rows.map(|it| &matrix.requirements[it]))
        };
        target.ids.iter().map(item).collect()
    }

    fn item(
        &self,
        claim: &Claim,
        written: Option<&'a Spanned<String>>,
        rows_by_id: impl Iterator<Item = &'a [Requirement]>,
    ) -> Item<'a> {
        let mut item = Item {
            written,
            unchanged: Vec::new(),
            changed: Vec::new(),
            dropped: Vec::new(),
        };
        for rows in rows_by_id {
            let (id, revs) = (&*rows[0].id, rows.iter().flat_map(|row| row.revs.iter()));
            // With no revision named, only the one that was added can be the cause of the doubt.
            let is_new_doubt = AxisSet::from_iter(revs) == self.step.both();
            match Fate::among(rows, self.step) {
                Some(Fate::Dropped) => item.dropped.push(id),
                _ if claim.target.revs.is_none() && !is_new_doubt => {}
                Some(Fate::Unchanged) if !self.held_back.contains(id) => item.unchanged.push(id),
                Some(_) => item.changed.push(id),
                None => {}
            }
        }
        item
    }
}

/// All the rows of each id that has a selected cell.
fn selected_rows<'a>(
    matrix: &'a Matrix,
    filter: &Filter,
) -> impl Iterator<Item = &'a [Requirement]> {
    let selected = matrix.cells_by_id();
    let selected = selected.filter(move |cells| cells.iter().any(|it| filter.admits(matrix, it)));
    selected.map(|cells| matrix.rows_of(cells))
}
