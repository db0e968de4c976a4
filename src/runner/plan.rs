//! From cells to processes: each test once for each configuration that its cells need.

use std::collections::{BTreeMap, BTreeSet};
use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::{BUILT_IN, Batch, Index, Job, Runner, custom};
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, did_you_mean};
use crate::load::Workspace;
use crate::matrix::Filter;
use crate::model::{Axis, AxisSet, Cell, Selection, TestId};
use crate::project::{Globs, config, paths};
use crate::results::Manifest;
use crate::scan::language::Language;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text.split_once('/').and_then(|(index, count)| {
            Some(Self {
                index: index.parse().ok()?,
                count: count.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("write I/N, with I from 1 to N")
    }
}

impl Shard {
    /// Neighbours stay together, which keeps builds and processes few. So do all the cases of one test.
    pub fn share(self, tests: BTreeSet<TestId>) -> BTreeSet<TestId> {
        let family = |test: &TestId| {
            test.as_str().len() - test.name().len()
                + test
                    .name()
                    .find(['/', '[', '#'])
                    .unwrap_or(test.name().len())
        };
        let outermost = |test: &TestId| {
            let ancestor = Language::of(test.source())
                .lineage(test.name())
                .filter(|name| tests.contains(&TestId::new(test.source(), name)))
                .last();
            let ancestor = TestId::new(test.source(), ancestor.unwrap_or(test.name()));
            ancestor.as_str()[..family(&ancestor)].to_owned()
        };
        let families: BTreeSet<String> = tests.iter().map(outermost).collect();
        let is_mine = |(at, _): &(usize, &String)| {
            (*at as u128 * self.count as u128 / families.len() as u128) + 1 == self.index as u128
        };
        let mine: BTreeSet<&String> = families
            .iter()
            .enumerate()
            .filter(is_mine)
            .map(|(_, family)| family)
            .collect();
        tests
            .iter()
            .filter(|test| mine.contains(&outermost(test)))
            .cloned()
            .collect()
    }
}

/// A cell's covers, and the tests that its gap expects to fail.
pub fn tests_of(cell: &Cell) -> impl Iterator<Item = &TestId> {
    cell.tests.iter().chain(
        cell.gap()
            .into_iter()
            .flat_map(|gap| &gap.expected_failures),
    )
}

/// A `[[runner]]` entry, or a built-in runner as it comes.
struct Configuration<'a> {
    entry: &'a config::Runner,
    built_in: Option<&'static Runner>,
    paths: Option<Globs>,
    cells: Filter,
}

/// A configuration, the revision and role that it is run for where it asks for them, and the folder.
type JobKey = (usize, Option<usize>, Option<usize>, String);

#[derive(Default)]
struct Wanted<'a> {
    ids: BTreeSet<&'a str>,
    tests: BTreeSet<TestId>,
    revs: AxisSet,
    roles: AxisSet,
}

/// The processes that run `tests` for `cells`. What no runner can run is reported.
pub fn plan(
    workspace: &Workspace,
    index: &Index,
    cells: &[&Cell],
    tests: &BTreeSet<TestId>,
    extra: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Batch>> {
    let (matrix, config) = (&workspace.matrix, &workspace.project.config);
    let defaults: Vec<config::Runner> = BUILT_IN
        .iter()
        .map(|runner| config::Runner {
            name: runner.name.into(),
            ..Default::default()
        })
        .collect();
    let configure = |entry| {
        Configuration::new(entry, workspace)
            .map_err(|failure| failure.at(&workspace.project.config_span))
    };
    let configurations = config
        .runner
        .iter()
        .chain(&defaults)
        .map(configure)
        .collect::<Result<Vec<_>>>()?;

    let are_ids_told_apart = config.runner.iter().any(|entry| !entry.id.is_empty());
    let mut homes = FxHashMap::<&str, Vec<(usize, String)>>::default();
    let mut jobs = BTreeMap::<JobKey, Wanted>::new();
    let mut unplaced = BTreeSet::new();
    for (cell, test) in cells
        .iter()
        .flat_map(|cell| tests_of(cell).map(move |test| (cell, test)))
        .filter(|(_, test)| tests.contains(test))
    {
        let able = homes.entry(test.source()).or_insert_with(|| {
            configurations
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, it.home(test.source(), index, workspace)?)))
                .collect()
        });
        let fitting: Vec<&(usize, String)> = able
            .iter()
            .filter(|(at, _)| configurations[*at].cells.admits(matrix, cell))
            .collect();
        let configured = fitting
            .iter()
            .filter(|(at, _)| *at < config.runner.len())
            .count();
        unplaced.extend(fitting.is_empty().then(|| test.source()));
        for (at, home) in fitting.into_iter().take(configured.max(1)) {
            let uses = |placeholder: &str, value: usize| {
                configurations[*at]
                    .entry
                    .mentions(placeholder)
                    .then_some(value)
            };
            let wanted = jobs
                .entry((
                    *at,
                    uses("{rev}", cell.rev),
                    uses("{role}", cell.role),
                    home.clone(),
                ))
                .or_default();
            wanted.tests.insert(test.clone());
            wanted
                .ids
                .extend(are_ids_told_apart.then(|| &*matrix.requirement(cell).id));
            wanted.revs |= AxisSet::only(cell.rev);
            wanted.roles |= AxisSet::only(cell.role);
        }
    }
    diagnostics.extend(unplaced.into_iter().map(no_runner));

    // Once any runner tells revisions or roles apart, a result counts only for those it was run for.
    let counts_for =
        |axis: &Axis, set: AxisSet, is_told_apart: &dyn Fn(&config::Runner) -> bool| {
            (axis.is_named() && config.runner.iter().any(is_told_apart)).then(|| {
                set.iter()
                    .filter_map(|at| axis.name(at))
                    .map(str::to_owned)
                    .collect()
            })
        };
    let mut batches = Vec::new();
    for ((at, rev, role, cwd), wanted) in jobs {
        let (
            Configuration {
                entry, built_in, ..
            },
            axes,
        ) = (&configurations[at], &matrix.axes);
        let placeholders = [
            ("rev", rev.and_then(|rev| axes.revs.name(rev))),
            ("role", role.and_then(|role| axes.roles.name(role))),
        ];
        let manifest = Manifest {
            runner: entry.name.clone(),
            cwd: cwd.clone(),
            revs: counts_for(&axes.revs, wanted.revs, &|entry| {
                !entry.rev.is_empty() || entry.mentions("{rev}")
            }),
            roles: counts_for(&axes.roles, wanted.roles, &|entry| {
                !entry.role.is_empty() || entry.mentions("{role}")
            }),
            ids: are_ids_told_apart.then(|| wanted.ids.iter().map(|&id| id.to_owned()).collect()),
            ..Manifest::default()
        };
        let placeholders = placeholders
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
            .collect();
        let job = Job {
            entry,
            cwd,
            tests: without_cases_of_others(&wanted.tests),
            placeholders,
            extra,
            manifest,
        };
        batches.extend(
            built_in.map_or(custom::batches as fn(&Job, &Index) -> _, |runner| {
                runner.batches
            })(&job, index)
            .or_report(diagnostics)
            .unwrap_or_default(),
        );
    }
    Ok(batches)
}

fn without_cases_of_others(tests: &BTreeSet<TestId>) -> Vec<TestId> {
    let is_case = |test: &TestId| {
        Language::of(test.source())
            .lineage(test.name())
            .any(|name| name != test.name() && tests.contains(&TestId::new(test.source(), name)))
    };
    tests
        .iter()
        .filter(|test| !is_case(test))
        .cloned()
        .collect()
}

fn no_runner(source: &str) -> Diagnostic {
    let help = "add a [[runner]] with its `paths` and a `command`, or give its results to `reqmatrix report`; \
                a built-in runner needs a Cargo.toml, go.mod or package.json above the file";
    Diagnostic::error(
        Code::NoRunner,
        format!("no runner knows how to run the tests of `{source}`"),
        help,
    )
}

impl<'a> Configuration<'a> {
    fn new(entry: &'a config::Runner, workspace: &Workspace) -> Result<Self> {
        let built_in = BUILT_IN
            .iter()
            .copied()
            .find(|runner| runner.name == entry.name);
        if built_in.is_none() && entry.command.is_none() && entry.results.is_none() {
            let help = format!(
                "give it a `command`, or {}",
                did_you_mean(&entry.name, BUILT_IN.iter().map(|runner| runner.name))
            );
            return Diagnostic::error(
                Code::InvalidValue,
                format!("`{}` is not a built-in runner", entry.name),
                help,
            )
            .focus(&entry.name)
            .fail();
        }
        let globs = || entry.paths.iter().flat_map(|paths| paths.strs());
        let unmatched = globs().filter(|glob| {
            workspace
                .project
                .tree
                .find(glob)
                .is_ok_and(|files| files.is_empty())
        });
        let unmatched: Vec<Diagnostic> = unmatched
            .map(|glob| workspace.project.unmatched(glob))
            .collect();
        if !unmatched.is_empty() {
            return Err(Failure(unmatched));
        }
        let selection = Selection {
            id: entry.id.clone(),
            rev: entry.rev.clone(),
            role: entry.role.clone(),
            ..Selection::default()
        };
        let paths = entry
            .paths
            .as_ref()
            .map(|_| Globs::new(globs()))
            .transpose()?;
        Ok(Self {
            entry,
            built_in,
            paths,
            cells: Filter::new(&selection, &workspace.matrix)?,
        })
    }

    /// The folder that it would run the tests of `source` from, if it can run them.
    fn home(&self, source: &str, index: &Index, workspace: &Workspace) -> Option<String> {
        let is_listed = self.paths.as_ref().map(|paths| paths.is_match(source));
        let cwd = self.entry.cwd.as_deref().map(paths::normalize);
        let Some(runner) = self.built_in else {
            let is_its_own =
                workspace.project.config.is_runner(source) && source == self.entry.name;
            return (self.entry.command.is_some() && (is_its_own || is_listed == Some(true)))
                .then(|| cwd.unwrap_or_default());
        };
        let is_configured = workspace
            .project
            .config
            .runner
            .iter()
            .any(|entry| std::ptr::eq(entry, self.entry));
        let fits = Language::of(source) == runner.language
            && is_listed
                .or_else(|| (runner.suits)(index, source))
                .unwrap_or(is_configured);
        cwd.or_else(|| (runner.home)(index, source))
            .filter(|_| fits)
    }
}
