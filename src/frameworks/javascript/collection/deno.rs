//! The files that `deno test` collects.

use serde_json::Value;

use super::folder::{self, Folder};
use super::patterns::{Patterns, full_path};
use super::scripts::{self, Command};
use super::selection::{Files, Selection};
use super::{Invocation, config};
use crate::files::paths;
use crate::frameworks::TestFiles;

const CONFIGS: &[&str] = &["deno.json", "deno.jsonc"];

/// The options of `deno test` that may have their value in the next word.
const VALUED: &[&str] = &[
    "--filter",
    "--config",
    "-c",
    "--import-map",
    "--reporter",
    "--junit-path",
    "--seed",
    "--ext",
    "--location",
    "--cert",
    "--lock",
    "--preload",
];

pub const NAMES: &[&str] = &[
    "**/{*_,*.,}test.{ts,tsx,mts,cts,js,jsx,mjs,cjs}",
    "**/__tests__/**",
];

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let Some(path) = folder.first_file(CONFIGS, files) else {
        return Vec::new();
    };
    let settings = config::read(&path, files);
    let has_test_task = commands_of(&settings["tasks"]["test"]).next().is_some();
    let of_tasks = has_test_task
        .then(|| given_by_tasks(&path, files))
        .flatten();
    let patterns = of_tasks.unwrap_or_else(|| included(&settings, &full_path(&folder.path, files)));
    let selection = Selection::Files(Files {
        exclude: excluded(&path, files),
        ..Files::matching(patterns)
    });
    vec![Invocation::new(&folder.path, selection)]
}

fn included(settings: &Value, base: &str) -> Patterns {
    Patterns::of_setting(&settings["test"]["include"], &["."], |patterns, entry| {
        add_entry(patterns, base, entry)
    })
}

/// A file or a glob is taken whatever its name, and a folder is searched.
fn add_entry(patterns: &mut Patterns, base: &str, entry: &str) -> Option<()> {
    for name in NAMES {
        patterns.add_glob(base, &format!("{entry}/{name}"))?;
    }
    patterns.add_glob(base, entry)
}

/// A task is a command line, or an object that has one.
fn commands_of(task: &Value) -> impl Iterator<Item = Command> {
    let line = task.as_str().or(task["command"].as_str());
    line.into_iter().flat_map(scripts::deno_commands)
}

/// The paths that the tasks of the config at `path`, and of those above it, give to `deno test`.
/// `None` if one gives no path, or one that cannot be read, since that may run any file.
fn given_by_tasks(path: &str, files: &TestFiles) -> Option<Patterns> {
    let mut patterns = Patterns::default();
    for (folder, settings) in configs_above(path, files) {
        let tasks = settings["tasks"]
            .as_object()
            .into_iter()
            .flat_map(|it| it.values());
        for command in tasks.flat_map(commands_of) {
            let (home, operands) = (command.home(&folder), command.operands(VALUED));
            if operands.is_empty() || !operands.iter().all(|it| is_path(&it.text, &home, files)) {
                return None;
            }
            for operand in operands {
                add_entry(&mut patterns, &full_path(&home, files), &operand.text)?;
            }
        }
    }
    Some(patterns)
}

/// Whether `word` is a glob or a folder, or names something in `home`, unlike a variable or an option's value.
fn is_path(word: &str, home: &str, files: &TestFiles) -> bool {
    let path = paths::join(home, word);
    !word.contains('$')
        && (word.contains('*')
            || word.ends_with('/')
            || folder::has_file(&path, files)
            || !files.names_below(&path).is_empty())
}

/// The folder and the settings of the config at `path`, and of each one above it.
fn configs_above(path: &str, files: &TestFiles) -> Vec<(String, Value)> {
    let read = |folder: &Folder| {
        let config = folder.first_file(CONFIGS, files)?;
        Some((folder.path.clone(), config::read(&config, files)))
    };
    folder::above(path, files)
        .iter()
        .filter_map(|it| read(it))
        .collect()
}

/// What the config at `path` leaves out, and those above it, since a workspace's lists hold for
/// its members.
fn excluded(path: &str, files: &TestFiles) -> Patterns {
    let mut patterns = Patterns::default();
    for (folder, settings) in configs_above(path, files) {
        let base = full_path(&folder, files);
        let lists = [&settings["exclude"], &settings["test"]["exclude"]];
        let entries = lists.into_iter().flat_map(config::items);
        for glob in entries.filter_map(Value::as_str) {
            patterns.add_glob_or_folder(&base, glob);
        }
    }
    patterns
}
