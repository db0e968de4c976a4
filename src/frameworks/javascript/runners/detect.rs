//! Works out which runner a file is written for, where to run it, and where its program is.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::frameworks::TestFiles;
use crate::frameworks::javascript::collection::{Collection, Tool};
use crate::frameworks::javascript::lexer::{self, Dialect};
use crate::frameworks::runner::{Job, program_in};
use crate::frameworks::test_files::default_home;
use crate::model::TestId;

fn collection(path: &str, files: &TestFiles) -> Arc<Collection> {
    files.cached(path, || {
        let source = files.source(path);
        let text = source.as_ref().map_or("", |source| &source.text);
        Collection::of(path, &lexer::lex(text, Dialect::of(path)), files)
    })
}

/// Whether the file at `path` is written for `tool`. `None` if nothing says.
pub fn is_written_for(tool: Tool, path: &str, files: &TestFiles) -> Option<bool> {
    let detected = collection(path, files).tool;
    (detected != Tool::Unknown).then_some(detected == tool)
}

/// The folder from which the project runs the file, or else that of its package.
pub fn home(path: &str, files: &TestFiles) -> String {
    match &collection(path, files).invocation {
        Some(invocation) => invocation.home.clone(),
        None => files
            .folders_with(path, &["package.json"])
            .next()
            .unwrap_or_else(|| default_home(path)),
    }
}

/// The job's tests, by the `--config` option that their files need, if they need one.
pub fn tests_by_config(job: &Job, files: &TestFiles) -> BTreeMap<Option<String>, Vec<TestId>> {
    let is_users_choice = job.entry.command.is_some() || has_option(job, &["--config", "-c"]);
    let mut by_config = BTreeMap::<_, Vec<TestId>>::new();
    for test in &job.tests {
        let collection = collection(test.owner_name(), files);
        let invocation = collection
            .invocation
            .as_ref()
            .filter(|own| !is_users_choice && own.home == job.cwd);
        let option = invocation.and_then(|own| Some(format!("--config={}", own.config.as_ref()?)));
        by_config.entry(option).or_default().push(test.clone());
    }
    by_config
}

/// Whether the user gives the runner an option that starts like one of these.
pub fn has_option(job: &Job, prefixes: &[&str]) -> bool {
    let words = job.command(&[], &[]);
    words
        .iter()
        .any(|word| prefixes.iter().any(|prefix| word.starts_with(prefix)))
}

/// The option that turns coverage `off`, unless the user has an option about it. A floor that the
/// config sets for all the tests would fail a run of some.
pub fn without_coverage(job: &Job, off: &str) -> Option<String> {
    (!has_option(job, &["--coverage", "--no-coverage", "--collectCoverage"]))
        .then(|| off.to_owned())
}

/// A glob that matches `path`. No escape of a brace holds everywhere, so any character may stand there.
pub fn glob_literal(path: &str) -> String {
    let escape = |character: char| match character {
        '[' | '(' | ')' | '*' | '?' => format!("[{character}]"),
        '{' | '}' => "?".to_owned(),
        _ => character.to_string(),
    };
    path.chars().map(escape).collect()
}

/// The project's own copy of a tool, and else the one on the `PATH`. This does not use `npx`,
/// which could download one.
pub fn program(name: &str, job: &Job) -> String {
    in_node_modules(name, job)
        .or_else(|| on_path(name))
        .unwrap_or_else(|| name.to_owned())
}

/// The way from the job's folder to the nearest installed copy.
fn in_node_modules(name: &str, job: &Job) -> Option<String> {
    const BIN: &str = "node_modules/.bin";
    let cwd = job.tree.root().join(&job.cwd);
    for (levels, folder) in cwd.ancestors().enumerate() {
        if let Some(file) = program_in(&folder.join(BIN), name) {
            let up = "../".repeat(levels);
            return Some(format!("{up}{BIN}/{}", file.file_name()?.to_string_lossy()));
        }
    }
    None
}

/// The program's file name, which on Windows has an extension such as `.cmd`.
fn on_path(name: &str) -> Option<String> {
    let file = which::which(name).ok()?;
    Some(file.file_name()?.to_string_lossy().into_owned())
}
