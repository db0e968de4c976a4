//! The join of requirements and claims into cells. Pure: nothing here reads a file.

mod attach;
mod decide;
mod digest;
mod filter;
mod ids;
mod review;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

pub use attach::Draft;
pub use digest::Digest;
pub use filter::Filter;
pub use ids::Ids;
pub use review::missing;

use crate::diagnostic::Span;
use crate::model::{Axes, Cell, Claim, ClaimKind, Label, Labels, Requirement, TestId, Verb};

pub struct Matrix {
    pub axes: Axes,
    /// Sorted by id, then by revision.
    pub requirements: Vec<Requirement>,
    pub claims: Vec<Claim>,
    /// In the order of `requirements`; within one, by revision and then by role.
    pub cells: Vec<Cell>,
    /// A cell's claims lie all over memory, so they are not searched for what none of them is.
    has_links: bool,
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

    /// The tests that covers name for the cell, even where it does not apply.
    pub fn covers<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = TestId> {
        let test = |claim: &Claim| {
            if let ClaimKind::Cover(cover) = &claim.kind {
                Some(cover.test(&self.placeholders(cell)))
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
