//! Frozen sets: what a revision required when it shipped.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::repeats;
use crate::config::{Project, Set};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Span, did_you_mean};
use crate::files::{Source, document};
use crate::model::{
    Axes, AxisSet, Claim, ClaimKind, Cover, OneOrMany, Origin, Requirement, Scalar, Target, TestId,
    Unscored, one_line,
};

/// Why a cell that came after its set is not scored.
pub const LATE: &str = "added-after-release";
pub const NOT_SCORED: &str = "not_scored";

/// One entry of a set.
#[derive(Clone, Debug)]
pub struct SetEntry {
    pub id: String,
    pub rev: usize,
    pub roles: AxisSet,
    /// The outside suite's test that covers it.
    pub test: Option<TestId>,
    pub unscored: Option<Unscored>,
    pub span: Span,
}

/// The set of one revision.
pub struct FrozenSet {
    pub path: String,
    pub rev: usize,
    pub has_runner: bool,
    pub entries: Vec<SetEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NotScored {
    #[serde(alias = "scenario")]
    id: Scalar,
    #[serde(alias = "leg")]
    role: Option<String>,
    reason: String,
    note: Option<String>,
}

pub fn read(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<FrozenSet> {
    let mut sets = Vec::new();
    for set in project.config.set.iter() {
        let paths = (0..project.axes.revs.len())
            .map(|rev| (rev, set.path_for(project.axes.revs.name(rev))));
        let paths: Vec<(usize, String)> = paths
            .filter(|(_, path)| project.tree.exists(path))
            .collect();
        diagnostics.extend(problem(set, project, paths.is_empty()).map(|problem| problem));
        for (rev, path) in paths {
            let entries = project
                .tree
                .read(&path)
                .and_then(|source| entries(&source, rev, set, &project.axes))
                .or_report(diagnostics);
            sets.extend(entries.map(|entries| FrozenSet {
                path,
                rev,
                has_runner: set.runner.is_some(),
                entries,
            }));
        }
    }
    sets
}

fn problem(set: &Set, project: &Project, has_no_file: bool) -> Option<Diagnostic> {
    let runners = || {
        project
            .config
            .runner
            .iter()
            .map(|runner| runner.name.as_str())
    };
    match &set.runner {
        _ if project.axes.revs.len() > 1 && !set.path.contains("{rev}") => Some(
            Diagnostic::error(
                Code::InvalidValue,
                "a set is of one revision",
                "put `{rev}` in its path",
            )
            .at(&project.config_span.of(&set.path)),
        ),
        Some(runner) if runners().all(|name| name != **runner) => {
            let help = format!(
                "add a [[runner]] of that name, or {}",
                did_you_mean(runner, runners())
            );
            Some(
                Diagnostic::error(
                    Code::InvalidValue,
                    format!("there is no runner `{runner}`"),
                    help,
                )
                .at(&project.config_span.of(runner)),
            )
        }
        // A set with no runner has no file until `freeze` writes one.
        Some(_) if has_no_file => Some(project.unmatched(&set.path)),
        _ => None,
    }
}

fn entries(source: &Source, rev: usize, set: &Set, axes: &Axes) -> Result<Vec<SetEntry>> {
    let file = Span::whole_file(&source.path);
    let places = document::yaml_items(source);
    let listed = |id: Scalar, roles: AxisSet, unscored: Option<Unscored>| {
        let span = places.get(&*id).unwrap_or(&file).clone();
        SetEntry {
            test: set
                .runner_name()
                .map(|runner| TestId::of_suite(runner, &id)),
            id: id.0,
            rev,
            roles,
            unscored,
            span,
        }
    };
    let mut entries = Vec::new();
    let read = |(key, value): (String, serde_json::Value)| -> Result<()> {
        if key == NOT_SCORED {
            for NotScored {
                id,
                role,
                reason,
                note,
            } in document::from_value::<Option<Vec<NotScored>>>(value)?.unwrap_or_default()
            {
                let unscored = Unscored {
                    reason: one_line(&reason),
                    note: note.as_deref().map(one_line),
                };
                entries.push(listed(
                    id,
                    axes.roles.parse(role.as_deref().unwrap_or("all"))?,
                    Some(unscored),
                ));
            }
        } else {
            let roles = axes.roles.parse(&key)?;
            entries.extend(
                document::from_value::<Option<OneOrMany<Scalar>>>(value)?
                    .unwrap_or_default()
                    .0
                    .into_iter()
                    .map(|id| listed(id, roles, None)),
            );
        }
        Ok(())
    };
    document::yaml::<BTreeMap<String, serde_json::Value>>(source)?
        .into_iter()
        .try_for_each(read)
        .map_err(|failure| failure.at(&file))?;

    let mut seen = FxHashMap::<&str, AxisSet>::default();
    for entry in &entries {
        let earlier = seen.entry(&entry.id).or_default();
        if !(*earlier & entry.roles).is_empty() {
            return Diagnostic::error(
                Code::DuplicateId,
                format!("`{}` is listed twice", entry.id),
                "keep one of them",
            )
            .at(&entry.span)
            .fail();
        }
        *earlier |= entry.roles;
    }
    Ok(entries)
}

/// The set that a row was made from, because the catalogue lacks its id.
pub fn origin<'a>(sets: &'a [FrozenSet], row: &Requirement) -> Option<&'a FrozenSet> {
    sets.iter().find(|set| *set.path == *row.span.path)
}

/// Whether the row was frozen from the catalogue, and has left it since.
pub fn is_lost(sets: &[FrozenSet], row: &Requirement) -> bool {
    origin(sets, row).is_some_and(|set| !set.has_runner)
}

pub fn lost(row: &Requirement) -> Diagnostic {
    let message = format!(
        "`{}` is frozen, but the catalogue no longer has it, so its text and level are unknown",
        row.id
    );
    let help =
        "restore its row under this id; if it is meant to go, run `reqmatrix freeze --force`";
    Diagnostic::warning(Code::LostRequirement, message, help).at(&row.span)
}

/// Adds the ids that the catalogue lacks, and gives the covers and unscored cells that the sets imply.
/// `unlisted` are entries that no file has.
pub fn apply(
    sets: &[FrozenSet],
    unlisted: &[SetEntry],
    requirements: &mut Vec<Requirement>,
) -> Vec<Claim> {
    if sets.is_empty() && unlisted.is_empty() {
        return Vec::new();
    }
    let mut own = FxHashMap::<(&str, usize), AxisSet>::default();
    own.extend(
        requirements
            .iter()
            .flat_map(|row| row.revs.iter().map(|rev| ((&*row.id, rev), row.roles))),
    );
    let mut claims = Vec::new();
    let mut claim = |id: &str, rev: usize, roles: AxisSet, kind: ClaimKind, span: &Span| {
        let target = Target {
            ids: vec![id.to_owned().into()],
            id_prefix: None,
            revs: Some(AxisSet::only(rev)),
            roles: Some(roles),
        };
        claims.extend((!roles.is_empty()).then(|| Claim {
            target,
            kind,
            origin: Origin::Set,
            span: span.clone(),
        }));
    };

    let mut added = BTreeMap::<(&str, usize), (AxisSet, &SetEntry)>::new();
    for entry in sets.iter().flat_map(|set| &set.entries).chain(unlisted) {
        let SetEntry {
            id,
            rev,
            roles,
            test,
            unscored,
            span,
        } = entry;
        let catalogued = own.get(&(id, *rev));
        if catalogued.is_none() {
            added
                .entry((id, *rev))
                .or_insert((AxisSet::default(), entry))
                .0 |= *roles;
        }
        let roles = *roles & *catalogued.unwrap_or(roles);
        test.as_ref().inspect(|&test| {
            claim(
                id,
                *rev,
                roles,
                ClaimKind::Cover(Cover::Known(test.clone())),
                span,
            )
        });
        // An outside suite has no say over what the project's own catalogue scores.
        let unscored = unscored
            .as_ref()
            .filter(|_| test.is_none() || catalogued.is_none());
        unscored.inspect(|unscored| {
            claim(
                id,
                *rev,
                roles,
                ClaimKind::Unscored(Arc::new((*unscored).clone())),
                span,
            )
        });
    }

    let late = Arc::new(Unscored {
        reason: LATE.into(),
        note: None,
    });
    for rev in sets
        .iter()
        .filter(|set| !set.has_runner)
        .map(|set| set.rev)
        .collect::<BTreeSet<_>>()
    {
        let own_sets = || sets.iter().filter(|set| !set.has_runner && set.rev == rev);
        let listed: FxHashSet<(&str, usize)> = own_sets()
            .flat_map(|set| &set.entries)
            .flat_map(|it| it.roles.iter().map(|role| (&*it.id, role)))
            .collect();
        let span = Span::whole_file(own_sets().next().map_or("", |set| &set.path));
        for row in requirements.iter().filter(|row| row.revs.contains(rev)) {
            let lacking = row
                .roles
                .iter()
                .filter(|role| !listed.contains(&(&row.id, *role)))
                .collect();
            claim(
                &row.id,
                rev,
                lacking,
                ClaimKind::Unscored(late.clone()),
                &span,
            );
        }
    }

    let mut rows = BTreeMap::<(&str, AxisSet), Requirement>::new();
    for ((id, rev), (roles, entry)) in added {
        let area = id.split_once('/').map_or("", |(group, _)| group);
        let new = || {
            Requirement::new(
                id.to_owned(),
                String::new(),
                AxisSet::default(),
                roles,
                area.into(),
                entry.span.clone(),
            )
        };
        rows.entry((id, roles)).or_insert_with(new).revs |= AxisSet::only(rev);
    }
    let rows: Vec<Requirement> = rows.into_values().collect();
    requirements.extend(rows);
    repeats::sort(requirements);
    claims
}
