//! The matrix, and the join of requirements and claims that makes it. Nothing here reads a file.
//!
//! Start at `join`, which lists the steps that give a cell its status. This file has the questions that are asked of a matrix.

mod attach;
mod decide;
mod digest;
mod filter;
mod glob;
mod hierarchy;
mod ids;
mod join;
pub mod labels;
mod missing;
mod rank;
mod review;
mod roll_up;
mod selectable;
mod selectors;
mod test_patterns;
#[cfg(test)]
mod tests;
mod unscoped;
mod warnings;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashMap;

pub use attach::UnreadIds;
pub use digest::Digest;
pub use filter::Filter;
pub use glob::IdGlob;
pub use hierarchy::{Direction, Hierarchy};
pub use ids::{Ids, requirement_named};
pub use join::Join;
pub use missing::{expired, missing};
pub use review::{Accepting, Review};
pub use test_patterns::TestPatterns;

use crate::diagnostic::Span;
use crate::model::{
    Axes, Cell, Claim, ClaimKind, Cover, Owner, Requirement, ResolvedName, TestId, Verb,
    WrittenName,
};

pub struct Matrix {
    pub axes: Axes,
    /// Sorted by id, then by revision.
    pub requirements: Vec<Requirement>,
    pub claims: Vec<Claim>,
    written_ids: rank::WrittenIds,
    /// In the order of `requirements`; within one, by revision and then by role.
    pub cells: Vec<Cell>,
    pub hierarchy: Hierarchy,
    /// `None` in a project that has no lock file.
    pub review: Option<Review>,
    /// For each row, its node in the first of its revisions.
    first_nodes: Vec<usize>,
    /// Whether any claim is a link. If none is, `links` need not look up each cell's claims, which
    /// is slow in a large matrix.
    has_links: bool,
    /// Likewise for `labels`.
    has_label_claims: bool,
    /// The test of each name that a claim writes out, by that name with its placeholders filled.
    written_names: FxHashMap<String, ResolvedName>,
}

impl Matrix {
    pub fn requirement(&self, cell: &Cell) -> &Requirement {
        &self.requirements[cell.row]
    }

    /// All the cells of one id after another.
    pub fn cells_by_id(&self) -> impl Iterator<Item = &[Cell]> {
        (self.cells)
            .chunk_by(|a, b| a.row == b.row || self.requirement(a).id == self.requirement(b).id)
    }

    /// The cells of some `rows`.
    pub fn cells_of_rows(&self, rows: Range<usize>) -> &[Cell] {
        let [start, end] =
            [rows.start, rows.end].map(|row| self.cells.partition_point(|cell| cell.row < row));
        &self.cells[start..end]
    }

    /// The rows of some `cells` that stand together.
    pub fn rows_of(&self, cells: &[Cell]) -> &[Requirement] {
        match (cells.first(), cells.last()) {
            (Some(first), Some(last)) => &self.requirements[first.row..=last.row],
            _ => &[],
        }
    }

    /// The link to the requirement's text in the cell's own revision.
    pub fn url(&self, cell: &Cell) -> Option<Cow<'_, str>> {
        self.requirement(cell).url_in(cell.rev, &self.axes.revs)
    }

    pub fn rev(&self, cell: &Cell) -> Option<&str> {
        self.axes.revs.name(cell.rev)
    }

    pub fn role(&self, cell: &Cell) -> Option<&str> {
        self.axes.roles.name(cell.role)
    }

    fn claim(&self, index: u32) -> &Claim {
        &self.claims[index as usize]
    }

    pub fn claims_on<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = &'a Claim> {
        cell.claims.iter().map(|&index| self.claim(index))
    }

    /// What a written `name` stands for in this cell. `None` only if no claim on the cell has it.
    fn resolve(&self, name: &WrittenName, cell: &Cell) -> Option<&ResolvedName> {
        self.written_names
            .get(&name.filled(&self.placeholders(cell)))
    }

    /// The test that `cover` names for this cell. A written name that is not among the cell's
    /// claims gives a test of unknown owner, to which no result belongs.
    pub fn test_of(&self, cover: &Cover, cell: &Cell) -> TestId {
        let name = match cover {
            Cover::Known(test) | Cover::Member { test, .. } => return test.clone(),
            Cover::Written(name) => name,
        };
        match self.resolve(name, cell) {
            Some(resolved) => resolved.test.clone(),
            None => TestId::undeclared(Owner::Unknown(name.owner_name().into()), ""),
        }
    }

    /// The tests that covers name for the cell, even where it does not apply.
    pub fn covers<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = TestId> {
        self.claims_on(cell)
            .filter_map(Claim::cover)
            .map(|cover| self.test_of(cover, cell))
    }

    /// The override that decided the cell, or else its row.
    pub fn span_of(&self, cell: &Cell) -> &Span {
        match cell.decided_by {
            Some(index) => &self.claim(index).span,
            None => &self.requirement(cell).span,
        }
    }

    /// The files that implement, document or demonstrate the cell.
    pub fn links<'a>(&'a self, cell: &'a Cell) -> BTreeSet<(Verb, &'a str)> {
        let mut links = BTreeSet::new();
        if !self.has_links {
            return links;
        }
        for claim in self.claims_on(cell) {
            if let ClaimKind::Link(verb) = claim.kind {
                links.insert((verb, &*claim.span.path));
            }
        }
        links
    }

    /// The values of `{id}`, `{rev}` and `{role}` for a cell.
    pub fn placeholders(&self, cell: &Cell) -> [(&'static str, &str); 3] {
        [
            ("id", self.requirement(cell).bare_id()),
            ("rev", self.rev(cell).unwrap_or_default()),
            ("role", self.role(cell).unwrap_or_default()),
        ]
    }

    /// "2025-06-18..2026-07-28 as server", or nothing in a project with no revisions or roles.
    pub fn describe<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> String {
        self.axes
            .describe_cells(cells.into_iter().map(|cell| (cell.rev, cell.role)))
    }

    /// The id of the cell's requirement, as a word of a command line.
    pub fn id_for_shell(&self, cell: &Cell) -> String {
        shell_escape::escape((&self.requirement(cell).id).into()).into_owned()
    }

    /// "`ping-reply` (2026-07-28 as server)", for cells of one id.
    pub fn name(&self, cells: &[&Cell]) -> String {
        let id = cells.first().map_or("", |cell| &self.requirement(cell).id);
        let scope = self.describe(cells.iter().copied());
        if scope.is_empty() {
            format!("`{id}`")
        } else {
            format!("`{id}` ({scope})")
        }
    }
}
