//! What rests on the wording of a requirement: its covers, waivers, manual records and children.

use crate::claims::lock::Fingerprint;
use crate::matrix::{Direction, Matrix};
use crate::model::{Anchor, Cell, Claim, ClaimKind, Cover, Note, Origin, StatusOverride};

/// One thing that was given for some wording. A quote is none, since it carries its wording itself.
#[derive(Clone, Copy)]
pub struct Support<'a> {
    /// It names the version that the requirement has now.
    pub is_versioned: bool,
    /// It names the cell's revision, and does not merely reach it.
    pub names_rev: bool,
    /// What tells it from other evidence, whatever the ids are.
    name: [&'a str; 2],
}

impl Support<'_> {
    pub fn witness(self) -> Fingerprint {
        Fingerprint::of_parts(&self.name)
    }
}

impl Matrix {
    pub(super) fn supports<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = Support<'a>> {
        let of_claims = self
            .claims_on(cell)
            .filter_map(|claim| of_claim(claim, cell));
        let waivers = self
            .requirement(cell)
            .notes_on(cell.role)
            .filter_map(Note::waiver);
        let of_notes = waivers.map(|reason| Support {
            is_versioned: false,
            names_rev: true,
            name: [reason, ""],
        });
        let children = self.relatives(cell, Direction::Down);
        let of_children = children.filter_map(|child| self.of_child(child, cell));
        of_claims.chain(of_notes).chain(of_children)
    }

    pub fn is_supported(&self, cell: &Cell) -> bool {
        self.supports(cell).next().is_some()
    }

    fn of_child(&self, child: &Cell, parent: &Cell) -> Option<Support<'_>> {
        let anchor = self
            .hierarchy
            .anchor(self.node_of(child), self.node_of(parent));
        let row = self.requirement(child);
        (anchor != Anchor::Outdated).then(|| Support {
            is_versioned: anchor == Anchor::Version,
            names_rev: row.revs.rank(child.rev) == 0,
            name: [&row.text, ""],
        })
    }
}

fn of_claim<'a>(claim: &'a Claim, cell: &Cell) -> Option<Support<'a>> {
    let name = match &claim.kind {
        _ if matches!(claim.anchor(), Anchor::Quote | Anchor::Outdated) => return None,
        ClaimKind::Cover(Cover::Known(test) | Cover::Member { test, .. })
            if test.spelling().is_empty() =>
        {
            [test.as_str(), ""]
        }
        // A test keeps its name when its file is moved.
        ClaimKind::Cover(Cover::Known(test) | Cover::Member { test, .. }) => [test.spelling(), ""],
        ClaimKind::Cover(Cover::Written(name)) => [&*name.literal, &name.pattern],
        ClaimKind::Manual(record) => [&record.by, record.evidence.as_deref().unwrap_or_default()],
        ClaimKind::Override(status) => match &**status {
            StatusOverride::Waive { reason, .. } => [reason, ""],
            _ => return None,
        },
        _ => return None,
    };
    let last_named = claim.target.last_named_rev.map(usize::from);
    Some(Support {
        is_versioned: claim.anchor() == Anchor::Version,
        names_rev: claim.origin == Origin::Set || last_named.is_some_and(|last| cell.rev <= last),
        name,
    })
}
