//! Result files to observations: each result under its test's name, with the cells that it may count for.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::index::Source;
use super::{IDENTIFY, Index, Shard, namesakes, tests_of};
use crate::diagnostic::{Code, Diagnostic, Severity, quoted_list};
use crate::load::Workspace;
use crate::model::{Axis, AxisSet, Cell, TestId, fill};
use crate::project::{Project, config, paths};
use crate::results::{Manifest, Outcome, ResultFile, Scenario, Subject, shown};
use crate::scan::language::Language;

#[derive(Clone)]
pub struct Observation {
    /// As the runner names it, down to the case or check.
    pub test: TestId,
    pub outcome: Outcome,
    pub message: String,
    pub references: Vec<String>,
    pub scope: Arc<Scope>,
    /// The lengths of the names that open this one's, but are those of other tests and not of its parents.
    pub strangers: Vec<usize>,
}

/// What the results of one file count for.
pub struct Scope {
    pub revs: AxisSet,
    pub roles: AxisSet,
    /// The only requirements, where runners are told apart by id.
    ids: Option<FxHashSet<String>>,
    /// The scenario, where the file holds the checks of one.
    pub scenario: Option<TestId>,
    pub group: Option<String>,
    /// The tests of which only some cases were asked for.
    pub partial: FxHashSet<TestId>,
}

impl Scope {
    pub fn counts_for(&self, cell: &Cell, id: &str) -> bool {
        self.revs.contains(cell.rev)
            && self.roles.contains(cell.role)
            && self.ids.as_ref().is_none_or(|ids| ids.contains(id))
    }
}

/// A place that a `[[runner]]` writes to, with the revisions and roles that results there count for.
struct Destination<'a> {
    entry: &'a config::Runner,
    path: PathBuf,
    revs: Option<AxisSet>,
    roles: Option<AxisSet>,
}

fn destinations(project: &Project) -> Vec<Destination<'_>> {
    let mut destinations = Vec::new();
    for (entry, pattern) in project
        .config
        .runner
        .iter()
        .filter_map(|entry| Some((entry, entry.results.as_ref()?)))
    {
        let values = |axis: &Axis,
                      placeholder: &str,
                      narrowed: &crate::model::List|
         -> Vec<(Option<AxisSet>, String)> {
            let each = axis
                .names()
                .iter()
                .enumerate()
                .map(|(at, name)| (Some(AxisSet::only(at)), name.clone()));
            if pattern.contains(placeholder) {
                each.collect()
            } else {
                vec![(axis.parse(&narrowed.joined()).ok(), String::new())]
            }
        };
        for (revs, rev) in values(&project.axes.revs, "{rev}", &entry.rev) {
            for (roles, role) in values(&project.axes.roles, "{role}", &entry.role) {
                let path = project
                    .tree
                    .resolve(&fill(pattern, &[("rev", &rev), ("role", &role)]));
                destinations.extend(path.ok().map(|path| Destination {
                    entry,
                    path,
                    revs,
                    roles,
                }));
            }
        }
    }
    destinations
}

/// The places in the repository that the config says results are written to, and that exist.
pub fn configured_results(project: &Project) -> Vec<PathBuf> {
    destinations(project)
        .into_iter()
        .map(|destination| destination.path)
        .filter(|path| path.exists())
        .collect()
}

pub fn observe(
    workspace: &Workspace,
    index: &Index,
    files: Vec<ResultFile>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Observation> {
    let project = &workspace.project;
    let covered: FxHashSet<&TestId> = workspace.matrix.cells.iter().flat_map(tests_of).collect();
    let scored: FxHashSet<&TestId> = workspace
        .matrix
        .cells
        .iter()
        .filter(|cell| cell.is_scored())
        .flat_map(tests_of)
        .collect();
    let unscored: FxHashSet<&TestId> = covered.difference(&scored).copied().collect();
    let covered_files: FxHashSet<&str> = covered.iter().map(|test| test.source()).collect();
    let destinations = destinations(project);
    diagnostics.extend(lost_shards(&files));
    let mut observations = Vec::new();
    let mut ambiguous = BTreeSet::new();
    for mut file in files {
        let manifest = file
            .manifest
            .as_deref()
            .filter(|manifest| !manifest.runner.is_empty());
        let is_unscored = |tests: &[String]| {
            !tests.is_empty()
                && tests
                    .iter()
                    .all(|test| unscored.contains(&TestId::parse(test)))
        };
        let severity = if manifest.is_some_and(|it| is_unscored(&it.tests)) {
            Severity::Warning
        } else {
            Severity::Error
        };
        diagnostics.extend(file.parsed.problems.drain(..).map(|(message, output)| {
            let help = "install the runner or fix the build; its tests prove nothing until then";
            Diagnostic::error(Code::RunnerFailed, message, help)
                .with_severity(severity)
                .detail(output)
        }));
        let destination = destinations
            .iter()
            .filter(|it| file.path.starts_with(&it.path))
            .max_by_key(|it| it.path.as_os_str().len());
        let runner = manifest
            .map(|it| &*it.runner)
            .or(destination.map(|it| &*it.entry.name));
        let scenario = file.scenario.as_ref().map(|scenario| {
            scenario_name(
                scenario,
                runner.unwrap_or(project.config.suite_runner()),
                &covered,
            )
        });
        let scope = Arc::new(scope(
            project,
            &file,
            manifest,
            destination,
            scenario,
            diagnostics,
        ));
        let folder = file
            .path
            .parent()
            .and_then(|folder| folder.strip_prefix(project.tree.root()).ok());
        let source = Source {
            manifest,
            folder: folder.map(|folder| paths::normalize(&folder.to_string_lossy())),
        };

        let mut seen = Vec::with_capacity(file.parsed.records.len());
        let observation = |test: TestId, outcome: Outcome| Observation {
            test,
            outcome,
            message: String::new(),
            references: Vec::new(),
            scope: scope.clone(),
            strangers: Vec::new(),
        };
        let unwritten = scope
            .scenario
            .clone()
            .filter(|_| file.parsed.records.is_empty());
        seen.extend(unwritten.map(|scenario| observation(scenario, Outcome::Unfinished)));
        if let Some(manifest) = manifest.filter(|manifest| manifest.left_out) {
            let message = format!(
                "`{}` deselected some of what it was asked for, so no test with cases ran whole",
                manifest.runner
            );
            diagnostics.push(Diagnostic::warning(
                Code::BadResults,
                message,
                "lift the filter, as `args = [\"-m\", \"\"]` in a [[runner]] does",
            ));
        }
        for record in file.parsed.records {
            let own = match (&record.subject, &scope.scenario) {
                (Subject::Check(check), Some(scenario)) => {
                    Some(TestId::parse(&format!("{scenario}#{check}")))
                }
                (subject, _) => runner
                    .and_then(|runner| of_own_runner(subject, runner, manifest, project, &covered)),
            };
            let mut found = own.map_or_else(
                || {
                    IDENTIFY
                        .iter()
                        .map(|identify| identify(&record.subject, &source, index))
                        .find(|found| !found.is_empty())
                        .unwrap_or_default()
                },
                |test| vec![test],
            );
            if found.len() > 1
                && found
                    .iter()
                    .any(|test| covered_files.contains(test.source()))
            {
                // Whichever it is of, none of them may pass on its other results.
                let doubted = found.iter().filter(|_| record.outcome == Outcome::Failed);
                seen.extend(doubted.map(|test| observation(test.clone(), Outcome::Unfinished)));
                ambiguous.insert(std::mem::take(&mut found));
            }
            let test = found
                .pop()
                .filter(|_| found.is_empty())
                .or_else(|| in_unknown_language(&record.subject, &source, index));
            let test = test.unwrap_or_else(|| as_reported(&record.subject));
            seen.push(Observation {
                message: record.message,
                references: record.references,
                ..observation(test, record.outcome)
            });
        }
        diagnostics.extend(namesakes::tell_apart(
            &mut seen,
            &covered_files,
            &workspace.matrix,
            index,
        ));
        observations.append(&mut seen);
    }
    diagnostics.extend(ambiguous.into_iter().map(|tests| {
        let message = format!(
            "a result could belong to any of {}, so it counts for none",
            quoted_list(tests.iter().map(TestId::as_str))
        );
        Diagnostic::warning(
            Code::AmbiguousResult,
            message,
            "rename one of them, or have the runner report each test's file",
        )
    }));
    observations
}

fn scenario_name(scenario: &Scenario, runner: &str, covered: &FxHashSet<&TestId>) -> TestId {
    let own = TestId::new(runner, &scenario.name);
    // A path that points inside a group of scenarios has lost the group from the name.
    let longer = scenario
        .longer_names
        .iter()
        .map(|name| TestId::new(runner, name))
        .find(|test| covered.contains(test));
    longer
        .filter(|longer| {
            !covered.contains(&own)
                && (longer.name().len() > own.name().len() || scenario.rev.is_none())
        })
        .unwrap_or(own)
}

fn scope(
    project: &Project,
    file: &ResultFile,
    manifest: Option<&Manifest>,
    destination: Option<&Destination>,
    scenario: Option<TestId>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Scope {
    let axes = &project.axes;
    let listed = |axis: &Axis, names: &Vec<String>| {
        names
            .iter()
            .filter_map(|name| axis.position(name))
            .collect::<AxisSet>()
    };
    let mut revs = manifest
        .and_then(|it| it.revs.as_ref())
        .map(|names| listed(&axes.revs, names))
        .or(destination.and_then(|it| it.revs));
    let mut roles = manifest
        .and_then(|it| it.roles.as_ref())
        .map(|names| listed(&axes.roles, names))
        .or(destination.and_then(|it| it.roles));
    if let Some(run) = file.scenario.as_ref().filter(|_| manifest.is_none()) {
        let by_folder = file
            .path
            .iter()
            .rev()
            .find_map(|part| axes.revs.position(part.to_str()?));
        let is_only_one = axes.revs.len() == 1 && (run.rev.is_none() || !axes.revs.is_named());
        revs = revs.or(by_folder.or(is_only_one.then_some(0)).map(AxisSet::only));
        if revs.is_none() && run.rev.is_none() {
            let message = format!(
                "nothing says which revision `{}` is of, so it counts for none",
                shown(
                    file.path
                        .parent()
                        .and_then(Path::parent)
                        .unwrap_or(&file.path)
                )
            );
            diagnostics.push(Diagnostic::warning(
                Code::BadResults,
                message,
                "keep each revision's results under a folder of its name",
            ));
        }
        revs = revs.or(Some(AxisSet::default()));
        roles = roles.or(axes
            .roles
            .is_named()
            .then(|| axes.roles.position(&run.role).into_iter().collect()));
    }
    let asked: FxHashSet<TestId> = manifest
        .iter()
        .flat_map(|it| &it.tests)
        .map(|test| runtime_name(&TestId::parse(test)))
        .collect();
    let parents = asked.iter().flat_map(|test| {
        Language::of(test.source())
            .lineage(test.name())
            .skip(1)
            .map(|name| TestId::new(test.source(), name))
    });
    let mut partial: FxHashSet<TestId> = parents
        .filter(|parent| scenario.is_none() && !asked.contains(parent))
        .collect();
    if manifest.is_some_and(|manifest| manifest.left_out) {
        let with_cases: FxHashSet<&str> = file
            .parsed
            .records
            .iter()
            .filter_map(|record| record.subject.parameterised())
            .collect();
        let has_cases = |test: &TestId| {
            test.name()
                .rsplit("::")
                .next()
                .is_some_and(|name| with_cases.contains(name))
        };
        partial.extend(asked.into_iter().filter(has_cases));
    }
    let ids = manifest
        .and_then(|it| it.ids.as_ref())
        .map(|ids| ids.iter().cloned().collect());
    let group = file
        .scenario
        .as_ref()
        .and_then(|scenario| scenario.group.clone());
    Scope {
        revs: revs.unwrap_or(axes.revs.all()),
        roles: roles.unwrap_or(axes.roles.all()),
        ids,
        scenario,
        group,
        partial,
    }
}

pub fn runtime_name(test: &TestId) -> TestId {
    TestId::new(
        test.source(),
        &(Language::of(test.source()).runtime_name)(test.name()),
    )
}

/// A result of a runner that is not built in: of its one test, or of the test that it names.
fn of_own_runner(
    subject: &Subject,
    runner: &str,
    manifest: Option<&Manifest>,
    project: &Project,
    covered: &FxHashSet<&TestId>,
) -> Option<TestId> {
    let Subject::Case { class, name, .. } = subject else {
        return None;
    };
    if let Some((manifest, [only])) = manifest.map(|it| (it, &it.tests[..])) {
        let only = TestId::parse(only);
        if manifest.exit.is_some() {
            return Some(runtime_name(&only));
        }
        if only.name().is_empty() {
            return Some(TestId::new(only.source(), name));
        }
    }
    let names = [
        name.clone(),
        format!("{class}.{name}"),
        format!("{class}::{name}"),
        format!("{class}#{name}"),
    ];
    let is_covered = |test: &TestId| {
        covered.contains(test)
            || covered.contains(&TestId::new(runner, class)) && test.name().contains('#')
    };
    names
        .iter()
        .map(|name| TestId::new(runner, name))
        .find(is_covered)
        .filter(|_| project.config.is_runner(runner))
}

fn in_unknown_language(subject: &Subject, source: &Source, index: &Index) -> Option<TestId> {
    let Subject::Case {
        class, name, file, ..
    } = subject
    else {
        return None;
    };
    match index.files_reported_as(file.as_ref().unwrap_or(class), source)[..] {
        [path] if !Language::of(path).names_tests() => Some(TestId::new(path, name)),
        _ => None,
    }
}

/// A name for a result that belongs to no known test. The `?` keeps it from passing for one.
fn as_reported(subject: &Subject) -> TestId {
    let (source, name) = match subject {
        Subject::Case { class, name, .. } => (&**class, name.clone()),
        Subject::Go { package, name } => (&**package, name.clone()),
        Subject::Titled { file, titles, .. } => (paths::file_name(file), titles.join(" > ")),
        Subject::Check(check) => ("", check.clone()),
    };
    TestId::new(&format!("?{source}"), &name)
}

fn lost_shards(files: &[ResultFile]) -> Vec<Diagnostic> {
    let mut seen = BTreeMap::<usize, BTreeSet<usize>>::new();
    for shard in files.iter().filter_map(|file| {
        file.manifest
            .as_ref()?
            .shard
            .as_ref()?
            .parse::<Shard>()
            .ok()
    }) {
        seen.entry(shard.count).or_default().insert(shard.index);
    }
    let lost = |(count, present): (usize, BTreeSet<usize>)| {
        let message = format!(
            "the results of only {} of {count} shards are here",
            present.len()
        );
        (present.len() < count).then(|| {
            Diagnostic::warning(
                Code::BadResults,
                message,
                "pass the `--out` folder of every shard",
            )
        })
    };
    seen.into_iter().filter_map(lost).collect()
}
