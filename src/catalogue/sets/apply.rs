//! Turns sets into what the matrix is joined from: requirements and claims.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{FrozenSet, LATE, SetEntry, SetKind};
use crate::catalogue::repeats;
use crate::diagnostic::Span;
use crate::model::{AxisSet, Claim, ClaimKind, Cover, Origin, Requirement, Target, Unscored};

/// The roles that the catalogue gives each id in each revision.
type CatalogueRoles<'a> = FxHashMap<(&'a str, usize), AxisSet>;

/// Adds a requirement for each id that the catalogue lacks, and returns the claims that the sets
/// imply. `unlisted` are entries that no file has, such as scenarios that only the results name.
pub fn apply(
    sets: &[FrozenSet],
    unlisted: &[SetEntry],
    requirements: &mut Vec<Requirement>,
) -> Vec<Claim> {
    if sets.is_empty() && unlisted.is_empty() {
        return Vec::new();
    }
    let catalogue = catalogue_roles(requirements);
    let mut claims = Vec::new();
    let mut uncatalogued = Vec::new();
    for entry in sets.iter().flat_map(|set| &set.entries).chain(unlisted) {
        let catalogued_roles = catalogue.get(&(entry.id.as_str(), entry.rev)).copied();
        if catalogued_roles.is_none() {
            uncatalogued.push(entry);
        }
        add_entry_claims(entry, catalogued_roles, &mut claims);
    }
    let own_sets = sets.iter().filter(|set| set.kind == SetKind::Catalogue);
    let frozen_revs: BTreeSet<usize> = own_sets.clone().map(|set| set.rev).collect();
    for rev in frozen_revs {
        let sets_of_rev: Vec<&FrozenSet> = own_sets.clone().filter(|set| set.rev == rev).collect();
        add_late_claims(&sets_of_rev, requirements, &mut claims);
    }
    requirements.extend(new_requirements(&uncatalogued));
    repeats::sort(requirements);
    claims
}

fn catalogue_roles(requirements: &[Requirement]) -> CatalogueRoles<'_> {
    let mut roles = CatalogueRoles::default();
    for row in requirements {
        for rev in row.revs.iter() {
            roles.insert((&row.id, rev), row.roles);
        }
    }
    roles
}

/// An entry may say which test covers it, and that it is not scored. Where the catalogue has its
/// id, that holds only for the roles that the catalogue gives it.
fn add_entry_claims(entry: &SetEntry, catalogued_roles: Option<AxisSet>, claims: &mut Vec<Claim>) {
    let roles = entry.roles & catalogued_roles.unwrap_or(entry.roles);
    if roles.is_empty() {
        return;
    }
    if let Some(test) = &entry.test {
        let kind = ClaimKind::Cover(Cover::Known(test.clone()));
        claims.push(claim(&entry.id, entry.rev, roles, kind, &entry.span));
    }
    // An outside suite has no say over what the project's own catalogue scores.
    let may_unscore = entry.test.is_none() || catalogued_roles.is_none();
    if may_unscore && let Some(unscored) = &entry.unscored {
        let kind = ClaimKind::Unscored(Arc::new(unscored.clone()));
        claims.push(claim(&entry.id, entry.rev, roles, kind, &entry.span));
    }
}

/// Unscores the cells that a revision gained after it was frozen, which are those that none of its
/// `sets` lists.
fn add_late_claims(sets: &[&FrozenSet], requirements: &[Requirement], claims: &mut Vec<Claim>) {
    let Some(first) = sets.first() else {
        return;
    };
    let mut listed = FxHashSet::<(&str, usize)>::default();
    for entry in sets.iter().flat_map(|set| &set.entries) {
        listed.extend(entry.roles.iter().map(|role| (entry.id.as_str(), role)));
    }
    let span = Span::whole_file(&first.path);
    let late = Arc::new(Unscored {
        reason: LATE.into(),
        note: None,
    });
    for row in requirements
        .iter()
        .filter(|row| row.revs.contains(first.rev))
    {
        let is_late = |role: &usize| !listed.contains(&(row.id.as_str(), *role));
        let late_roles: AxisSet = row.roles.iter().filter(is_late).collect();
        if !late_roles.is_empty() {
            let kind = ClaimKind::Unscored(late.clone());
            claims.push(claim(&row.id, first.rev, late_roles, kind, &span));
        }
    }
}

fn claim(id: &str, rev: usize, roles: AxisSet, kind: ClaimKind, span: &Span) -> Claim {
    Claim {
        target: Target {
            ids: vec![id.into()],
            revs: Some(AxisSet::only(rev)),
            roles: Some(roles),
            ..Target::default()
        },
        kind,
        origin: Origin::Set,
        span: span.clone(),
    }
}

/// One row for each id, over all the revisions in which it has the same roles.
fn new_requirements(entries: &[&SetEntry]) -> Vec<Requirement> {
    // An id has an entry for each role that lists it, and its row points at the first.
    let mut by_revision = BTreeMap::<(&str, usize), (AxisSet, &Span)>::new();
    for entry in entries {
        let (roles, _) = by_revision
            .entry((&entry.id, entry.rev))
            .or_insert((AxisSet::default(), &entry.span));
        *roles |= entry.roles;
    }
    let mut rows = BTreeMap::<(&str, AxisSet), Requirement>::new();
    for ((id, rev), (roles, span)) in by_revision {
        let row = rows
            .entry((id, roles))
            .or_insert_with(|| row_without_text(id, roles, span));
        row.revs |= AxisSet::only(rev);
    }
    rows.into_values().collect()
}

/// The area of `auth/metadata` is `auth`.
fn row_without_text(id: &str, roles: AxisSet, span: &Span) -> Requirement {
    let area = id.split_once('/').map_or("", |(area, _)| area);
    Requirement::new(
        id.to_owned(),
        String::new(),
        AxisSet::default(),
        roles,
        area.into(),
        span.clone(),
    )
}
