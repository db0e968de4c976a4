//! Builds the matrix from the requirements and the claims about them.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attach::{UnreadIds, cells_with_claims};
use super::rank::WrittenIds;
use super::{Hierarchy, Matrix, Review, decide, roll_up, selectors, warnings};
use crate::claims::lock::Lock;
use crate::config::Facts;
use crate::diagnostic::{Diagnostic, Result};
use crate::model::{Axes, Claim, ClaimKind, Requirement, ResolvedName};

/// What the join needs, beside the requirements and the claims.
pub struct Join<'a> {
    pub axes: &'a Axes,
    pub facts: &'a Facts,
    /// The ids of catalogue rows that had an error. A claim on one is not reported as unknown.
    pub unread_ids: UnreadIds<'a>,
    /// The ids in the catalogue's files that are no requirements. Such a parent is not reported.
    pub passed_over_ids: FxHashSet<&'a str>,
    /// Looks up the tests that claims give by name, as `[[cover]]` does. It must answer for every name.
    pub resolve_names: &'a dyn Fn(BTreeSet<String>) -> FxHashMap<String, ResolvedName>,
}

impl Join<'_> {
    /// `requirements` must be sorted by id, then by revision. `slips` gets the errors that leave
    /// the rest of the matrix true.
    pub fn run(
        &self,
        requirements: Vec<Requirement>,
        claims: Vec<Claim>,
        lock: Option<Lock>,
        diagnostics: &mut Vec<Diagnostic>,
        slips: &mut Vec<Diagnostic>,
    ) -> Result<Matrix> {
        let cells = cells_with_claims(
            self.axes,
            &requirements,
            &claims,
            self.unread_ids,
            diagnostics,
        )?;
        let is_link = |claim: &Claim| matches!(claim.kind, ClaimKind::Link(_));
        let is_label = |claim: &Claim| matches!(claim.kind, ClaimKind::Label(_));
        let mut matrix = Matrix {
            axes: self.axes.clone(),
            has_links: claims.iter().any(is_link),
            has_label_claims: claims.iter().any(is_label),
            first_nodes: first_nodes(&requirements),
            hierarchy: Hierarchy::default(),
            review: None,
            written_ids: WrittenIds::of(&claims),
            requirements,
            claims,
            cells,
            written_names: FxHashMap::default(),
        };
        selectors::attach(&mut matrix, diagnostics);
        matrix.written_names = (self.resolve_names)(written_names(&matrix));
        let may_have_lost_rows = !slips.is_empty();
        matrix.hierarchy = Hierarchy::of(&matrix, &self.passed_over_ids, slips);
        for &row in &matrix.hierarchy.lacking_children {
            matrix.requirements[row].has_slip = true;
        }
        decide::set_statuses(&mut matrix, self.facts, diagnostics);
        matrix.review = lock.map(|lock| Review::of(&matrix, lock, may_have_lost_rows));
        roll_up::set_statuses(&mut matrix);
        warnings::report(&matrix, diagnostics);
        Ok(matrix)
    }
}

fn first_nodes(requirements: &[Requirement]) -> Vec<usize> {
    let mut next = 0;
    let first_of = |row: &Requirement| {
        next += row.revs.len();
        next - row.revs.len()
    };
    requirements.iter().map(first_of).collect()
}

/// The test names that claims give, with their placeholders filled for each cell.
fn written_names(matrix: &Matrix) -> BTreeSet<String> {
    // Few claims have a name. Looking each up from each of its cells would mostly miss the CPU cache.
    let has_names: Vec<bool> = matrix.claims.iter().map(Claim::has_written_names).collect();
    let mut names = BTreeSet::new();
    if !has_names.contains(&true) {
        return names;
    }
    for cell in &matrix.cells {
        for &index in &cell.claims {
            if !has_names[index as usize] {
                continue;
            }
            for name in matrix.claim(index).written_covers() {
                names.insert(name.filled(&matrix.placeholders(cell)));
            }
        }
    }
    names
}
