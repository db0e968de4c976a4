//! Makes every cell, and attaches to it the claims that name it.

use super::ids::{IdError, Ids, Rows};
use super::unscoped;
use crate::claims::annotation;
use crate::diagnostic::{Code, Diagnostic, Edit, Failure, Result, Severity, Spanned, limits};
use crate::model::{Axes, AxisSet, Cell, Claim, ClaimKind, Origin, Requirement};

/// The ids that the catalogue may have, but that could not be read. Their rows have errors of
/// their own, so a claim that names one is not reported as well.
#[derive(Clone, Copy)]
pub enum UnreadIds<'a> {
    /// Sorted.
    Some(&'a [String]),
    All,
}

impl UnreadIds<'_> {
    fn contains(self, id: &String) -> bool {
        match self {
            Self::Some(ids) => ids.binary_search(id).is_ok(),
            Self::All => true,
        }
    }
}

/// The cells of the matrix, in its order. Their statuses are still to be decided.
pub fn cells_with_claims(
    axes: &Axes,
    requirements: &[Requirement],
    claims: &[Claim],
    unread_ids: UnreadIds,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Cell>> {
    let mut grid = Grid::new(axes, requirements)?;
    let matcher = ClaimMatcher {
        axes,
        requirements,
        ids: Ids::new(requirements),
        unread_ids,
    };
    let mut start = 0;
    for alike in claims.chunk_by(is_same_annotation) {
        let (claim, indices) = (&alike[0], start..start + alike.len() as u32);
        start = indices.end;
        let mut named = Vec::new();
        for id in &claim.target.ids {
            match matcher.named_cells(claim, id) {
                Ok(cells) => named.extend(cells),
                Err(failure) => diagnostics.extend(reported_on(claim, id, failure).0),
            }
        }
        indices.for_each(|index| grid.attach(index, &named));
    }
    Ok(grid.cells)
}

/// An annotation on a class makes a claim for each test. Its ids are looked up, and faulted, once.
fn is_same_annotation(a: &Claim, b: &Claim) -> bool {
    let is_annotation =
        |claim: &Claim| matches!(claim.origin, Origin::Annotation { .. } | Origin::Tag { .. });
    is_annotation(a) && is_annotation(b) && a.span == b.span && a.target.ids == b.target.ids
}

fn reported_on(claim: &Claim, id: &Spanned<String>, failure: Failure) -> Failure {
    let severity = if matches!(claim.origin, Origin::OtherTool(_) | Origin::Tag { .. }) {
        Severity::Warning
    } else {
        Severity::Error
    };
    failure.at(&claim.span.of(id)).with_severity(severity)
}

/// Some cells of one row: each of `revs` in each of `roles`.
struct RowCells {
    row: usize,
    revs: AxisSet,
    roles: AxisSet,
}

/// All the cells, laid out so that one can be found by its row, revision and role.
struct Grid<'a> {
    requirements: &'a [Requirement],
    role_count: usize,
    cells: Vec<Cell>,
    /// The index of each row's first cell.
    row_starts: Vec<usize>,
}

impl<'a> Grid<'a> {
    fn new(axes: &Axes, requirements: &'a [Requirement]) -> Result<Self> {
        let role_count = axes.roles.len();
        let cell_count: usize = requirements
            .iter()
            .map(|requirement| requirement.revs.len() * role_count)
            .sum();
        if cell_count > limits::CELLS {
            let help = "split the project, or drop old revisions";
            return limits::exceeded("the number of cells", limits::CELLS, help).fail();
        }
        let mut cells = Vec::with_capacity(cell_count);
        let mut row_starts = Vec::with_capacity(requirements.len());
        for (row, requirement) in requirements.iter().enumerate() {
            row_starts.push(cells.len());
            for rev in requirement.revs.iter() {
                cells.extend((0..role_count).map(|role| Cell::new(row, rev, role)));
            }
        }
        Ok(Self {
            requirements,
            role_count,
            cells,
            row_starts,
        })
    }

    fn attach(&mut self, claim: u32, named: &[RowCells]) {
        for &RowCells { row, revs, roles } in named {
            for rev in revs.iter() {
                let earlier_revs = self.requirements[row].revs.rank(rev);
                let rev_start = self.row_starts[row] + earlier_revs * self.role_count;
                for role in roles.iter() {
                    let claims = &mut self.cells[rev_start + role].claims;
                    // Two ids or globs of one claim may name the same cell.
                    if claims.last() != Some(&claim) {
                        claims.push(claim);
                    }
                }
            }
        }
    }
}

struct ClaimMatcher<'a> {
    axes: &'a Axes,
    requirements: &'a [Requirement],
    ids: Ids<'a>,
    unread_ids: UnreadIds<'a>,
}

impl ClaimMatcher<'_> {
    /// The cells that `id`, one of the claim's ids or globs, names.
    fn named_cells(&self, claim: &Claim, id: &Spanned<String>) -> Result<Vec<RowCells>> {
        let prefix = claim.target.id_prefix.as_deref();
        // Only an override may use a glob, and not one that records what a person has seen.
        let lookup = match claim.origin {
            Origin::Override if !matches!(claim.kind, ClaimKind::Manual(_)) => {
                self.ids.matching(id, prefix)
            }
            _ => self.ids.exact(id, prefix).map(|rows| vec![rows]),
        };
        let matched = match lookup {
            Ok(matched) => matched,
            Err(_) if self.unread_ids.contains(id) => return Ok(Vec::new()),
            Err(error) => return self.bad_id(claim, id, error).fail(),
        };
        let mut named = Vec::new();
        for rows in &matched {
            self.add_named_cells(claim, rows, &mut named)?;
        }
        if named.is_empty() {
            return self.no_cell(id, &matched).fail();
        }
        Ok(named)
    }

    /// Adds the cells that `claim` names among the `rows` of one id.
    fn add_named_cells(&self, claim: &Claim, rows: &Rows, named: &mut Vec<RowCells>) -> Result<()> {
        let target = &claim.target;
        let mut named_roles = AxisSet::default();
        for row in rows.clone() {
            let requirement = &self.requirements[row];
            let revs = requirement.revs & target.revs.unwrap_or(requirement.revs);
            let roles = requirement.roles & target.roles.unwrap_or(requirement.roles);
            if !revs.is_empty() && !roles.is_empty() {
                named.push(RowCells { row, revs, roles });
                named_roles |= roles;
            }
        }
        if named_roles.is_empty() {
            return Ok(());
        }
        let (all_revs, _) = self.revs_and_roles(rows);
        let id = &self.requirements[rows.start].id;
        unscoped::check(claim, id, all_revs, named_roles, self.axes)
    }

    /// Every revision, and every role, that any of `rows` has.
    fn revs_and_roles(&self, rows: &Rows) -> (AxisSet, AxisSet) {
        let (mut revs, mut roles) = (AxisSet::default(), AxisSet::default());
        for requirement in &self.requirements[rows.clone()] {
            revs |= requirement.revs;
            roles |= requirement.roles;
        }
        (revs, roles)
    }

    fn bad_id(&self, claim: &Claim, id: &Spanned<String>, error: IdError) -> Diagnostic {
        let (diagnostic, nearest) = self.ids.explain(id, error);
        match nearest.and_then(|nearest| replace_id(claim, id, nearest)) {
            Some(edit) => diagnostic.with_fix(edit),
            None => diagnostic,
        }
    }

    fn no_cell(&self, id: &str, matched: &[Rows]) -> Diagnostic {
        let message = format!("`{id}` has no cell in the revisions and roles named");
        let [rows] = matched else {
            let help = "name revisions and roles that those requirements have, or remove this";
            return Diagnostic::error(Code::NoCell, message, help);
        };
        let (revs, roles) = self.revs_and_roles(rows);
        let help = if roles.is_empty() {
            "it addresses no role that the project plays, so remove this".into()
        } else {
            let cells = self.axes.describe(revs, roles);
            format!("it holds for {cells}; name some of that, or remove this")
        };
        Diagnostic::error(Code::NoCell, message, help)
    }
}

/// The edit that writes `new_id` in place of `id`, where the syntax of the claim's file is known.
fn replace_id(claim: &Claim, id: &Spanned<String>, new_id: &str) -> Option<Edit> {
    id.range()?;
    let text = match claim.origin {
        Origin::Annotation { .. } => annotation::spell_id(new_id),
        // The span takes in the quotes. A JSON string is a TOML string too.
        Origin::Override => serde_json::to_string(new_id).ok()?,
        Origin::Set | Origin::OtherTool(_) | Origin::Tag { .. } => return None,
    };
    Some(Edit::new(claim.span.of(id), text))
}
