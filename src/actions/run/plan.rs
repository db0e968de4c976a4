//! From cells to processes: each test runs once for each configuration that its cells need.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::configuration::Configuration;
use super::{Process, Selected, custom};
use crate::config::RunnerEntry;
use crate::diagnostic::{Code, Diagnostic, OrReport, Result};
use crate::frameworks::runner::Job;
use crate::frameworks::{self, Guest};
use crate::model::{Axis, AxisSet, Cell, Owner, TestId, TestKey};
use crate::results::Manifest;
use crate::results::guests::{self, Guests};
use crate::workspace::Workspace;

pub struct Plan {
    pub processes: Vec<Process>,
    /// Why some of the tests cannot be run.
    pub errors: Vec<Diagnostic>,
    /// One for each covering suite that will not run whole.
    pub warnings: Vec<Diagnostic>,
}

/// What sets one job apart from another.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct JobKey {
    /// A position in the list of configurations.
    configuration: usize,
    /// The revision and the role that it runs for, where its entry has `{rev}` or `{role}`.
    rev: Option<usize>,
    role: Option<usize>,
    cwd: String,
}

/// The tests of a job, and the cells that they are run for.
#[derive(Default)]
struct Wanted<'a> {
    tests: BTreeSet<TestId>,
    ids: BTreeSet<&'a str>,
    revs: AxisSet,
    roles: AxisSet,
}

/// The processes that run the `selected` tests. `extra_args` go to every runner.
pub fn plan(workspace: &Workspace, selected: &Selected, extra_args: &[String]) -> Result<Plan> {
    let defaults: Vec<RunnerEntry> = frameworks::runners()
        .map(|runner| RunnerEntry::named(runner.name()))
        .collect();
    let configurations = Configuration::all(workspace, &defaults)?;
    let mut plan = Plan {
        processes: Vec::new(),
        errors: Vec::new(),
        warnings: Vec::new(),
    };
    for (key, wanted) in jobs(workspace, &configurations, selected, &mut plan) {
        let (configuration, axes) = (&configurations[key.configuration], &workspace.matrix.axes);
        let rev = key
            .rev
            .and_then(|rev| axes.revs.name(rev))
            .map(|name| ("rev", name));
        let role = key
            .role
            .and_then(|role| axes.roles.name(role))
            .map(|name| ("role", name));
        let job = Job {
            entry: configuration.entry,
            tree: &workspace.project.tree,
            cwd: key.cwd,
            tests: without_cases_of_others(&wanted.tests),
            placeholders: rev.into_iter().chain(role).collect(),
            extra_args,
        };
        let batches = match configuration.built_in {
            Some(runner) => runner.batches(&job, &workspace.test_files),
            None => custom::batches(&job, &workspace.test_files),
        };
        let of_job = manifest_of(&job, &wanted, workspace);
        for batch in batches.or_report(&mut plan.errors).unwrap_or_default() {
            let tests = batch.tests.iter().map(TestId::to_string).collect();
            let manifest = Manifest {
                tests,
                filtered: batch.filtered.iter().map(TestId::to_string).collect(),
                class: batch.binary.clone(),
                ..of_job.clone()
            };
            plan.processes.push(Process { batch, manifest });
        }
    }
    Ok(plan)
}

fn jobs<'a>(
    workspace: &'a Workspace,
    configurations: &[Configuration],
    selected: &Selected,
    plan: &mut Plan,
) -> BTreeMap<JobKey, Wanted<'a>> {
    let mut jobs = BTreeMap::<JobKey, Wanted>::new();
    let mut candidates = FxHashMap::<&Owner, Vec<Candidate>>::default();
    let mut without_runner = BTreeSet::new();
    let guests = Guests::new(&workspace.matrix, &workspace.test_files);
    let mut partly_run = BTreeSet::new();
    for cell in &selected.cells {
        let companions = companions(cell, &guests, workspace);
        for test in cell
            .tests_to_run()
            .filter(|test| selected.tests.contains(test))
        {
            let candidates = candidates
                .entry(test.owner())
                .or_insert_with(|| candidates_for(test.owner(), configurations, workspace));
            let fitting = chosen_for(cell, candidates, workspace);
            if fitting.is_empty() {
                without_runner.insert(test.owner_name());
            }
            for Candidate {
                position,
                configuration,
                cwd,
            } in fitting
            {
                let entry = configuration.entry;
                let (rev, role) = (
                    entry.mentions("{rev}").then_some(cell.rev),
                    entry.mentions("{role}").then_some(cell.role),
                );
                let wanted = jobs
                    .entry(JobKey {
                        configuration: *position,
                        rev,
                        role,
                        cwd: cwd.clone(),
                    })
                    .or_default();
                wanted.tests.insert(test.clone());
                for guest in companions.get(test).into_iter().flatten() {
                    if guest.is_named || configuration.built_in.is_some() {
                        wanted.tests.insert(guest.test.clone());
                    } else if entry.mentions("{test}") || entry.mentions("{tests}") {
                        partly_run.insert(guest.host.clone());
                    }
                }
                wanted.ids.insert(&workspace.matrix.requirement(cell).id);
                wanted.revs |= AxisSet::only(cell.rev);
                wanted.roles |= AxisSet::only(cell.role);
            }
        }
    }
    plan.errors
        .extend(without_runner.into_iter().map(no_runner));
    plan.warnings.extend(partly_run.iter().map(left_out));
    jobs
}

/// The guests of the groups that cover `cell`. They go with the first test of their group, so that
/// they have its runner, and only one shard runs them.
fn companions<'a>(
    cell: &'a Cell,
    guests: &'a Guests,
    workspace: &'a Workspace,
) -> FxHashMap<&'a TestId, Vec<&'a Guest>> {
    let mut by_test = FxHashMap::<_, Vec<_>>::default();
    if !guests.is_empty() {
        for (group, first) in guests::groups_of(cell, &workspace.matrix) {
            by_test.entry(first).or_default().extend(guests.of(group));
        }
    }
    by_test
}

/// A configuration that can run the tests of one file or suite, and the folder that it would run in.
struct Candidate<'a> {
    position: usize,
    configuration: &'a Configuration<'a>,
    cwd: String,
}

fn candidates_for<'a>(
    owner: &Owner,
    configurations: &'a [Configuration],
    workspace: &Workspace,
) -> Vec<Candidate<'a>> {
    let mut candidates = Vec::new();
    for (position, configuration) in configurations.iter().enumerate() {
        if let Some(cwd) = configuration.home(owner, workspace) {
            candidates.push(Candidate {
                position,
                configuration,
                cwd,
            });
        }
    }
    candidates
}

/// Every entry of the config that fits the cell runs its test. If none does, the first default does.
fn chosen_for<'c, 'a>(
    cell: &Cell,
    candidates: &'c [Candidate<'a>],
    workspace: &Workspace,
) -> Vec<&'c Candidate<'a>> {
    let mut fitting: Vec<&Candidate> = candidates
        .iter()
        .filter(|candidate| candidate.configuration.admits(workspace, cell))
        .collect();
    let configured = fitting
        .iter()
        .filter(|candidate| candidate.configuration.is_in_config)
        .count();
    fitting.truncate(configured.max(1));
    fitting
}

/// Once any entry tells revisions, roles or ids apart, a result counts only for those that it was run for.
fn manifest_of(job: &Job, wanted: &Wanted, workspace: &Workspace) -> Manifest {
    let (entries, axes) = (&workspace.project.config.runner, &workspace.matrix.axes);
    let by_rev = entries
        .iter()
        .any(|entry| !entry.rev.is_empty() || entry.mentions("{rev}"));
    let by_role = entries
        .iter()
        .any(|entry| !entry.role.is_empty() || entry.mentions("{role}"));
    let by_id = entries.iter().any(|entry| !entry.id.is_empty());
    Manifest {
        runner: job.entry.name.to_string(),
        cwd: job.cwd.clone(),
        revs: (by_rev && axes.revs.is_named()).then(|| names(wanted.revs, &axes.revs)),
        roles: (by_role && axes.roles.is_named()).then(|| names(wanted.roles, &axes.roles)),
        ids: by_id.then(|| wanted.ids.iter().map(|&id| id.to_owned()).collect()),
        ..Manifest::default()
    }
}

fn names(set: AxisSet, axis: &Axis) -> Vec<String> {
    set.iter()
        .filter_map(|position| axis.name(position))
        .map(str::to_owned)
        .collect()
}

/// A case runs with its test, so it is not asked for again.
fn without_cases_of_others(tests: &BTreeSet<TestId>) -> Vec<TestId> {
    let keys: FxHashSet<TestKey> = tests.iter().map(TestId::key).collect();
    // A check of any scenario does not say which to run, so it stands in for no other.
    let runs_others = |key: TestKey| matches!(key, TestKey::Named(..)) && keys.contains(&key);
    tests
        .iter()
        .filter(|test| !test.containers().any(runs_others))
        .cloned()
        .collect()
}

fn no_runner(owner: &str) -> Diagnostic {
    let help = "add a [[runner]] with its `paths` and a `command`, or give its results to `reqmatrix report`; \
                a built-in runner needs a manifest, such as Cargo.toml, package.json or pom.xml, above the file";
    Diagnostic::error(
        Code::NoRunner,
        format!("no runner knows how to run the tests of `{owner}`"),
        help,
    )
}

fn left_out(group: &TestId) -> Diagnostic {
    Diagnostic::warning(
        Code::TestNotRun,
        format!(
            "a cover rests on all of `{group}`, but its tests that have no fixed name are not run"
        ),
        "give them fixed titles, or have the command run the whole `{file}`",
    )
}
