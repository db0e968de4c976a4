//! The join of requirements and claims into cells. Pure: nothing here reads a file.

mod attach;
mod decide;
mod digest;
mod filter;
mod ids;
mod review;

use rustc_hash::FxHashMap;
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use attach::Draft;
pub use attach::UnreadIds;
pub use digest::Digest;
pub use filter::Filter;
pub use ids::Ids;
pub use review::missing;

use crate::config::Facts;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::model::{
    Axes, Cell, Claim, ClaimKind, Cover, Label, Labels, Owner, Requirement, ResolvedName, TestId,
    Verb,
};

pub struct Matrix {
    pub axes: Axes,
    /// Sorted by id, then by revision.
    pub requirements: Vec<Requirement>,
    pub claims: Vec<Claim>,
    /// In the order of `requirements`; within one, by revision and then by role.
    pub cells: Vec<Cell>,
    /// A cell's claims lie all over memory, so they are not searched for what none of them is.
    has_links: bool,
    /// The test of each name that a claim writes out, by that name with its placeholders filled.
    written_names: FxHashMap<String, ResolvedName>,
}

/// What the join needs, beside the requirements and the claims.
pub struct Join<'a> {
    pub axes: &'a Axes,
    pub facts: &'a Facts,
    pub unread_ids: UnreadIds<'a>,
    /// Looks up the tests that claims write out by name.
    pub resolve_names: &'a dyn Fn(BTreeSet<String>) -> FxHashMap<String, ResolvedName>,
}

impl Join<'_> {
    /// `requirements` must be sorted by id, then by revision.
    pub fn run(
        &self,
        requirements: Vec<Requirement>,
        claims: Vec<Claim>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Matrix> {
        let mut draft = Draft::new(
            self.axes,
            requirements,
            claims,
            self.unread_ids,
            diagnostics,
        )?;
        draft.0.written_names = (self.resolve_names)(draft.written_names());
        Ok(draft.decide(self.facts, diagnostics))
    }
}

impl Matrix {
    pub fn requirement(&self, cell: &Cell) -> &Requirement {
        &self.requirements[cell.row]
    }

    pub fn rev(&self, cell: &Cell) -> Option<&str> {
        self.axes.revs.name(cell.rev)
    }

    pub fn role(&self, cell: &Cell) -> Option<&str> {
        self.axes.roles.name(cell.role)
    }

    pub fn claims_on<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = &'a Claim> {
        cell.claims
            .iter()
            .map(|&claim| &self.claims[claim as usize])
    }

    /// The test that `cover`, one of the cell's claims, names for this cell.
    pub fn test_of(&self, cover: &Cover, cell: &Cell) -> TestId {
        match cover {
            Cover::Known(test) => test.clone(),
            Cover::Written(name) => {
                let printed = name.filled(&self.placeholders(cell));
                let unresolved = || TestId::undeclared(Owner::Unknown(printed.as_str().into()), "");
                self.written_names
                    .get(&printed)
                    .map_or_else(unresolved, |resolved| resolved.test.clone())
            }
        }
    }

    /// The tests that covers name for the cell, even where it does not apply.
    pub fn covers<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = TestId> {
        let test = |claim: &Claim| {
            if let ClaimKind::Cover(cover) = &claim.kind {
                Some(self.test_of(cover, cell))
            } else {
                None
            }
        };
        self.claims_on(cell).filter_map(test)
    }

    /// The override that decided the cell, or else its row.
    pub fn span_of(&self, cell: &Cell) -> &Span {
        cell.decided_by
            .map_or(&self.requirement(cell).span, |claim| {
                &self.claims[claim as usize].span
            })
    }

    /// The files that implement, document or demonstrate the cell.
    pub fn links<'a>(&'a self, cell: &'a Cell) -> BTreeSet<(Verb, &'a str)> {
        let link = |claim: &'a Claim| {
            if let ClaimKind::Link(verb) = claim.kind {
                Some((verb, &*claim.span.path))
            } else {
                None
            }
        };
        if self.has_links {
            self.claims_on(cell).filter_map(link).collect()
        } else {
            BTreeSet::new()
        }
    }

    /// The row's labels, under those of the overrides that name the cell most closely.
    pub fn labels(&self, cell: &Cell) -> Cow<'_, Labels> {
        let requirement = self.requirement(cell);
        let mut closest = BTreeMap::<&String, (ids::Rank, Label)>::new();
        for claim in self.claims_on(cell) {
            let ClaimKind::Label(labels) = &claim.kind else {
                continue;
            };
            let rank = ids::rank(&claim.target, requirement);
            for (key, label) in labels {
                match closest.get_mut(key) {
                    Some((known, _)) if *known > rank => {}
                    Some((known, values)) if *known == rank => values.add(label.values()),
                    _ => drop(closest.insert(key, (rank, label.clone()))),
                }
            }
        }
        let mut labels = Cow::Borrowed(&requirement.labels);
        for (key, (_, label)) in closest {
            labels.to_mut().insert(key.clone(), label);
        }
        labels
    }

    /// The values of `{id}`, `{rev}` and `{role}` for a cell.
    pub fn placeholders(&self, cell: &Cell) -> [(&'static str, &str); 3] {
        let (rev, role) = (
            self.rev(cell).unwrap_or_default(),
            self.role(cell).unwrap_or_default(),
        );
        [
            ("id", self.requirement(cell).bare_id()),
            ("rev", rev),
            ("role", role),
        ]
    }

    /// "2025-06-18..2026-07-28 as server", or nothing in a project with no revisions or roles.
    pub fn describe<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> String {
        self.axes
            .describe_cells(cells.into_iter().map(|cell| (cell.rev, cell.role)))
    }

    /// "`ping-reply` (2026-07-28 as server)", for cells of one id.
    pub fn name(&self, cells: &[&Cell]) -> String {
        let id = cells.first().map_or("", |cell| &self.requirement(cell).id);
        match self.describe(cells.iter().copied()) {
            scope if scope.is_empty() => format!("`{id}`"),
            scope => format!("`{id}` ({scope})"),
        }
    }
}
