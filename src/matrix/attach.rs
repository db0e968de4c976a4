//! Makes every cell, and attaches to it the claims that name it.

use std::ops::Range;

use rayon::prelude::*;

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
    let (ids, grid) = rayon::join(
        || Ids::new(requirements).expecting(globs_of(claims)),
        || Grid::new(axes, requirements),
    );
    let Grid { layout, mut cells } = grid?;
    let matcher = ClaimMatcher {
        axes,
        requirements,
        layout,
        ids,
        unread_ids,
    };
    let mut start = 0;
    let runs = claims.chunk_by(is_same_annotation).map(|alike| {
        start += alike.len() as u32;
        (&alike[0], start - alike.len() as u32..start)
    });
    let parts: Vec<Named> = Vec::from_iter(runs)
        .into_par_iter()
        .fold(Named::default, |named, (claim, indices)| {
            matcher.add(claim, indices, named)
        })
        .collect();
    for part in parts {
        for (cell, claim) in part.attachments {
            let claims = &mut cells[cell as usize].claims;
            // Two ids or globs of one claim may name the same cell.
            if claims.last() != Some(&claim) {
                claims.push(claim);
            }
        }
        // Only the first few faults get a suggestion, so they are explained in order.
        for (claim, id, fault) in part.faults {
            diagnostics.extend(reported_on(claim, id, matcher.explain(claim, id, fault)).0);
        }
    }
    Ok(cells)
}

/// Only an override may use a glob, and not one that records what a person has seen.
fn may_use_globs(claim: &Claim) -> bool {
    claim.origin == Origin::Override && !matches!(claim.kind, ClaimKind::Manual(_))
}

fn globs_of(claims: &[Claim]) -> impl Iterator<Item = &str> {
    let overrides = claims.iter().filter(|claim| may_use_globs(claim));
    overrides.flat_map(|claim| claim.target.ids.iter().map(|id| id.as_str()))
}

/// What some claims turned out to name.
#[derive(Default)]
struct Named<'a> {
    /// The index of a cell with that of a claim on it, in the order of the claims.
    attachments: Vec<(u32, u32)>,
    faults: Vec<(&'a Claim, &'a Spanned<String>, Fault<'a>)>,
}

/// Why one of a claim's ids names no cell.
enum Fault<'a> {
    Id(IdError<'a>),
    Scope(Failure),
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

/// All the cells, before any has a claim.
struct Grid {
    layout: Layout,
    cells: Vec<Cell>,
}

/// Finds a cell by its row, revision and role.
struct Layout {
    role_count: usize,
    /// The index of each row's first cell.
    row_starts: Vec<usize>,
}

impl Grid {
    fn new(axes: &Axes, requirements: &[Requirement]) -> Result<Self> {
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
        let layout = Layout {
            role_count,
            row_starts,
        };
        Ok(Self { layout, cells })
    }
}

struct ClaimMatcher<'a> {
    axes: &'a Axes,
    requirements: &'a [Requirement],
    layout: Layout,
    ids: Ids<'a>,
    unread_ids: UnreadIds<'a>,
}

impl<'a> ClaimMatcher<'a> {
    /// Adds what `claim` names, for each of the claims at `indices`, which are all like it.
    fn add(&self, claim: &'a Claim, indices: Range<u32>, mut named: Named<'a>) -> Named<'a> {
        let mut cells = Vec::new();
        for id in &claim.target.ids {
            match self.named_cells(claim, id) {
                Ok(of_id) => cells.extend(of_id),
                Err(fault) => named.faults.push((claim, id, fault)),
            }
        }
        for index in indices {
            let cells = cells.iter().flat_map(|of_row| self.indices_of(of_row));
            named.attachments.extend(cells.map(|cell| (cell, index)));
        }
        named
    }

    fn indices_of(&self, cells: &RowCells) -> impl Iterator<Item = u32> {
        let &RowCells { row, revs, roles } = cells;
        revs.iter().flat_map(move |rev| {
            let earlier_revs = self.requirements[row].revs.rank(rev);
            let first = self.layout.row_starts[row] + earlier_revs * self.layout.role_count;
            roles.iter().map(move |role| (first + role) as u32)
        })
    }

    /// The cells that `id`, one of the claim's ids or globs, names.
    fn named_cells(&self, claim: &Claim, id: &String) -> Result<Vec<RowCells>, Fault<'a>> {
        let prefix = claim.target.id_prefix.as_deref();
        let lookup = match may_use_globs(claim) {
            true => self.ids.matching(id, prefix),
            false => self.ids.exact(id, prefix).map(|rows| vec![rows]),
        };
        let matched = match lookup {
            Ok(matched) => matched,
            Err(_) if self.unread_ids.contains(id) => return Ok(Vec::new()),
            Err(error) => return Err(Fault::Id(error)),
        };
        let mut named = Vec::new();
        for rows in &matched {
            self.add_named_cells(claim, rows, &mut named)
                .map_err(Fault::Scope)?;
        }
        if named.is_empty() {
            return Err(Fault::Scope(self.no_cell(id, &matched).into()));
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

    fn explain(&self, claim: &Claim, id: &Spanned<String>, fault: Fault) -> Failure {
        let (diagnostic, nearest) = match fault {
            Fault::Id(error) => self.ids.explain(id, error),
            Fault::Scope(failure) => return failure,
        };
        match nearest.and_then(|nearest| replace_id(claim, id, nearest)) {
            Some(edit) => diagnostic.with_fix(edit).into(),
            None => diagnostic.into(),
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
            let holds = if self.axes.revs.is_named() {
                "holds for"
            } else {
                "holds"
            };
            format!("it {holds} {cells}; name some of that, or remove this")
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
