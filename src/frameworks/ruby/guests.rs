//! The tests that a group or a class includes or inherits, and the groups that their results are of.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Ruby;
use super::declarations::{Declarations, Example, Tool};
use super::identify::{self, declarations, examples_of, titles_after};
use super::runs::{Run, patterns_of, runs_in};
use super::suite::Suite;
use crate::frameworks::{Guest, ItemKind, ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{ReportedName, TestId};

pub fn of_file(source: &TestFile, files: &TestFiles) -> Vec<Guest> {
    let (file, tool) = declarations(source.path(), files);
    let guest = |run: &Run, scope: usize| {
        let test = identify::id(&run.file, run.example(), "", files)?;
        let kind = files.get(&run.file.path)?.find(test.spelling())?.kind;
        (kind == ItemKind::Test).then(|| Guest {
            host: source.id_named(file.group_name(scope)),
            test,
            is_named: true,
        })
    };
    let runs = runs_in(&file, tool, files);
    let included = runs
        .iter()
        .filter(|run| is_shared(&run.file, run.example()));
    let mut guests: Vec<Guest> = included
        .filter_map(|run| guest(run, run.host_scope))
        .collect();
    let suite = Suite::of(files);
    for class in 0..file.scopes.len() {
        for ancestor in suite.ancestors(&file, class) {
            let runs = runs_by_scope(&ancestor.file, files);
            let inherited = runs.get(&ancestor.scope).into_iter().flatten();
            guests.extend(inherited.filter_map(|run| guest(run, class)));
        }
    }
    guests
}

fn is_shared(file: &Declarations, example: &Example) -> bool {
    file.scopes[file.home(example.scope)].is_shared()
}

fn runs_by_scope(file: &Arc<Declarations>, files: &TestFiles) -> Arc<FxHashMap<usize, Vec<Run>>> {
    files.cached(&file.path, || {
        let (_, tool) = declarations(&file.path, files);
        let mut by_scope = FxHashMap::<usize, Vec<Run>>::default();
        for run in runs_in(file, tool, files).iter() {
            by_scope
                .entry(run.host_scope)
                .or_default()
                .push(run.clone());
        }
        by_scope
    })
}

/// A group or a class, with a pattern for what its runner calls it.
struct Host {
    id: TestId,
    pattern: String,
    tool: Tool,
}

/// By the first word of the pattern. So one that opens with a computed word, and would seem to
/// hold any result, is never found.
struct Hosts(FxHashMap<String, Vec<Host>>);

/// The groups and classes whose names open that of a result.
pub fn hosts(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let (of_rspec, of_minitest) = match reported {
        ReportedName::Titled { file, titles, .. } if is_file_of(&Ruby, file) => {
            (titles.join(" "), titles.join(" "))
        }
        ReportedName::Case {
            class, name, file, ..
        } if file.as_ref().is_none_or(|file| is_file_of(&Ruby, file)) => {
            (name.clone(), format!("{class} {name}"))
        }
        _ => return Vec::new(),
    };
    let mut descriptions = vec![(Tool::Minitest, of_minitest)];
    // RSpec runs any other example only where it is written, and two groups may have one description.
    let tests = identify::tests(reported, origin, files);
    if !tests.iter().any(|test| is_unshared(test, files)) {
        descriptions.push((Tool::RSpec, of_rspec));
    }
    let all = files.cached("", || Hosts::of_project(files));
    let mut ids = Vec::new();
    for (tool, description) in descriptions {
        for host in all.0.get(first_word(&description)).into_iter().flatten() {
            if host.tool == tool && titles_after(&host.pattern, &description).next().is_some() {
                ids.push(host.id.clone());
            }
        }
    }
    ids
}

fn is_unshared(test: &TestId, files: &TestFiles) -> bool {
    let file = Declarations::of(test.owner_name(), files);
    let examples = examples_of(test, &file, files);
    examples.iter().any(|example| !is_shared(&file, example))
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or_default()
}

impl Hosts {
    fn of_project(files: &TestFiles) -> Self {
        let mut hosts = FxHashMap::<String, Vec<Host>>::default();
        for (file, tool) in &Suite::of(files).files {
            let Some(source) = files.get(&file.path) else {
                continue;
            };
            let is_run = |&scope: &usize| !file.scopes[file.home(scope)].is_shared();
            for scope in (0..file.scopes.len()).filter(is_run) {
                for pattern in patterns_of(file, scope, *tool).iter() {
                    hosts
                        .entry(first_word(pattern).to_owned())
                        .or_default()
                        .push(Host {
                            id: source.id_named(file.group_name(scope)),
                            pattern: pattern.clone(),
                            tool: *tool,
                        });
                }
            }
        }
        Self(hosts)
    }
}
