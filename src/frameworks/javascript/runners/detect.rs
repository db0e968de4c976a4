//! Works out which runner a file is written for, where to run it, and where its program is.

use std::collections::BTreeMap;

use crate::frameworks::TestFiles;
use crate::frameworks::javascript::collection::{Collection, Tool};
use crate::frameworks::runner::{Job, program_in};
use crate::frameworks::test_files::default_home;
use crate::model::TestId;

/// Whether the file at `path` is written for `tool`. `None` if nothing says.
pub fn is_written_for(tool: Tool, path: &str, files: &TestFiles) -> Option<bool> {
    let detected = Collection::at(path, files).tool;
    (detected != Tool::Unknown).then_some(detected == tool)
}

/// The folder from which the project runs the file, or else that of its package.
pub fn home(path: &str, files: &TestFiles) -> String {
    match &Collection::at(path, files).invocation {
        Some(invocation) => invocation.home.clone(),
        None => files
            .folders_with(path, &["package.json"])
            .next()
            .unwrap_or_else(|| default_home(path)),
    }
}

/// The job's tests, by the options with which the project runs their files, such as `--config`.
pub fn tests_by_options(job: &Job, files: &TestFiles) -> BTreeMap<Vec<String>, Vec<TestId>> {
    let is_users_choice = job.entry.command.is_some() || has_option(job, &["--config", "-c"]);
    let mut by_options = BTreeMap::<_, Vec<TestId>>::new();
    for test in &job.tests {
        let collection = Collection::at(test.owner_name(), files);
        let mut options = Vec::new();
        if let Some(invocation) = &collection.invocation
            && !is_users_choice
            && invocation.home == job.cwd
        {
            options.extend(
                invocation
                    .config
                    .iter()
                    .map(|path| format!("--config={path}")),
            );
            options.extend_from_slice(&invocation.options);
        }
        by_options.entry(options).or_default().push(test.clone());
    }
    by_options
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
    in_node_modules(name, job).unwrap_or_else(|| name.to_owned())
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
