//! The first half of the join: every cell, with the claims that name it.

use std::collections::BTreeSet;

use super::Matrix;
use super::ids::{Ids, Rows};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Severity, limits};
use crate::model::{
    Axes, AxisSet, Cell, Claim, ClaimKind, Cover, Origin, Requirement, StatusDetail,
};

/// A matrix whose cells have no standing yet.
pub struct Draft(pub(super) Matrix);

impl Draft {
    pub fn new(
        axes: &Axes,
        requirements: Vec<Requirement>,
        claims: Vec<Claim>,
        unread_ids: UnreadIds,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let roles = axes.roles.len();
        let total: usize = requirements
            .iter()
            .map(|requirement| requirement.revs.len() * roles)
            .sum();
        if total > limits::CELLS {
            return limits::exceeded(
                "the number of cells",
                limits::CELLS,
                "split the project, or drop old revisions",
            )
            .fail();
        }
        let (mut cells, mut first_cells) = (
            Vec::with_capacity(total),
            Vec::with_capacity(requirements.len()),
        );
        for (row, requirement) in requirements.iter().enumerate() {
            first_cells.push(cells.len());
            for (rev, role) in pairs(requirement.revs, axes.roles.all()) {
                let (status_detail, tests, claims) =
                    (StatusDetail::Missing, Vec::new(), Vec::new());
                cells.push(Cell {
                    row,
                    rev,
                    role,
                    status_detail,
                    tests,
                    claims,
                    decided_by: None,
                    unscored: None,
                });
            }
        }

        let join = ClaimMatcher {
            axes,
            requirements: &requirements,
            ids: Ids::new(&requirements),
        };
        for (index, claim) in (0u32..).zip(&claims) {
            for pattern in &claim.target.ids {
                if unread_ids.contains(pattern)
                    && join
                        .ids
                        .matching(pattern, claim.target.id_prefix.as_deref())
                        .is_err()
                {
                    continue;
                }
                let severity = if claim.origin == Origin::OtherTool {
                    Severity::Warning
                } else {
                    Severity::Error
                };
                let reached = join
                    .reach(claim, pattern)
                    .map_err(|failure| failure.at(&claim.span.of(pattern)).with_severity(severity));
                for (row, revs, named_roles) in reached.or_report(diagnostics).into_iter().flatten()
                {
                    for (rev, role) in pairs(revs, named_roles) {
                        let cell = &mut cells
                            [first_cells[row] + requirements[row].revs.rank(rev) * roles + role];
                        if cell.claims.last() != Some(&index) {
                            cell.claims.push(index);
                        }
                    }
                }
            }
        }
        drop(join);
        let has_links = claims
            .iter()
            .any(|claim| matches!(claim.kind, ClaimKind::Link(_)));
        Ok(Self(Matrix {
            axes: axes.clone(),
            requirements,
            claims,
            cells,
            has_links,
            written_names: Default::default(),
        }))
    }

    /// The names that claims write out, with their placeholders filled for each cell.
    pub fn written_names(&self) -> BTreeSet<String> {
        let matrix = &self.0;
        // Claims lie all over memory, so they are gone through once and not once for each cell.
        let has_names: Vec<bool> = matrix
            .claims
            .iter()
            .map(|claim| claim.written_covers().next().is_some())
            .collect();
        let mut names = BTreeSet::new();
        for cell in &matrix.cells {
            for claim in cell
                .claims
                .iter()
                .map(|&claim| claim as usize)
                .filter(|&claim| has_names[claim])
            {
                names.extend(
                    matrix.claims[claim]
                        .written_covers()
                        .map(|name| name.filled(&matrix.placeholders(cell))),
                );
            }
        }
        names
    }
}

/// The ids that the catalogue may have, but that could not be read. Their rows have errors of
/// their own, so a claim that names one is not reported as well.
#[derive(Clone, Copy)]
pub enum UnreadIds<'a> {
    /// Sorted.
    Some(&'a [String]),
    All,
}

impl UnreadIds<'_> {
    fn contains(self, id: &str) -> bool {
        match self {
            Self::Some(ids) => ids
                .binary_search_by(|unread| unread.as_str().cmp(id))
                .is_ok(),
            Self::All => true,
        }
    }
}

fn pairs(revs: AxisSet, roles: AxisSet) -> impl Iterator<Item = (usize, usize)> {
    revs.iter()
        .flat_map(move |rev| roles.iter().map(move |role| (rev, role)))
}

struct ClaimMatcher<'a> {
    axes: &'a Axes,
    requirements: &'a [Requirement],
    ids: Ids<'a>,
}

impl ClaimMatcher<'_> {
    /// The rows that one of a claim's ids names, each with its revisions and roles.
    fn reach(&self, claim: &Claim, pattern: &str) -> Result<Vec<(usize, AxisSet, AxisSet)>> {
        let (target, prefix) = (&claim.target, claim.target.id_prefix.as_deref());
        let matched = match claim.origin {
            Origin::Override => self.ids.matching(pattern, prefix)?,
            _ => vec![self.ids.exact(pattern, prefix)?],
        };
        let mut reached = Vec::new();
        for rows in &matched {
            let before = reached.len();
            for (row, requirement) in rows.clone().zip(&self.requirements[rows.clone()]) {
                let revs = target
                    .revs
                    .map_or(requirement.revs, |revs| revs & requirement.revs);
                let roles = target
                    .roles
                    .map_or(requirement.roles, |roles| roles & requirement.roles);
                if !revs.is_empty() && !roles.is_empty() {
                    reached.push((row, revs, roles));
                }
            }
            if let (ClaimKind::Cover(cover), true) = (&claim.kind, reached.len() > before) {
                let roles = reached[before..]
                    .iter()
                    .fold(AxisSet::default(), |all, (_, _, roles)| all | *roles);
                self.unscoped(claim, cover, rows, roles)
                    .map_or(Ok(()), |unscoped| unscoped.focus(pattern).fail())?;
            }
        }
        if reached.is_empty() {
            self.no_cell(pattern, &matched).fail()
        } else {
            Ok(reached)
        }
    }

    fn extent(&self, rows: &Rows) -> (AxisSet, AxisSet) {
        self.requirements[rows.clone()]
            .iter()
            .fold(Default::default(), |(revs, roles), row| {
                (revs | row.revs, roles | row.roles)
            })
    }

    /// A test of one side, or of one revision, must not pass for a test of the others.
    fn unscoped(
        &self,
        claim: &Claim,
        cover: &Cover,
        rows: &Rows,
        roles: AxisSet,
    ) -> Option<Diagnostic> {
        let revs = self.extent(rows).0;
        let needs_rev = revs.len() > 1 && claim.target.revs.is_none() && !cover.mentions("{rev}");
        let needs_role =
            roles.len() > 1 && claim.target.roles.is_none() && !cover.mentions("{role}");
        if !needs_rev && !needs_role {
            return None;
        }
        let needed = [
            (needs_role, "role", self.axes.roles.spell(roles)),
            (needs_rev, "rev", self.axes.revs.spell(revs)),
        ];
        let needed = || needed.iter().filter(|(is_needed, ..)| *is_needed);
        let written: Vec<String> = needed()
            .map(|(_, key, value)| match claim.origin {
                Origin::Annotation if !value.contains(' ') => format!("`{key}={value}`"),
                Origin::Annotation => format!("`{key}=\"{value}\"`"),
                _ => format!("`{key} = \"{value}\"`"),
            })
            .collect();
        let axes: Vec<String> = needed()
            .map(|(_, key, _)| key.replace("rev", "revision") + "s")
            .collect();
        let id = &self.requirements[rows.start].id;
        let message = format!(
            "`{id}` has several {}, and this cover does not say which it verifies",
            axes.join(" and ")
        );
        let help = format!(
            "add {}, less any that the test does not verify, here or in a [[scope]]",
            written.join(" and ")
        );
        Some(Diagnostic::error(Code::UnscopedCover, message, help))
    }

    fn no_cell(&self, pattern: &str, matched: &[Rows]) -> Diagnostic {
        let help = match matched {
            [rows] => match self.extent(rows) {
                (_, roles) if roles.is_empty() => {
                    "it addresses no role that the project plays, so remove this".into()
                }
                (revs, roles) => {
                    format!(
                        "it holds for {}; name some of that, or remove this",
                        self.axes.describe(revs, roles)
                    )
                }
            },
            _ => "name revisions and roles that those requirements have, or remove this".into(),
        };
        Diagnostic::error(
            Code::NoCell,
            format!("`{pattern}` has no cell in the revisions and roles named"),
            help,
        )
        .focus(pattern)
    }
}
