//! The files that Vitest collects.

use serde_json::{Value, json};

use super::folder::{self, Folder};
use super::patterns::{Patterns, full_path};
use super::scripts::Command;
use super::selection::{Files, Selection};
use super::{Invocation, Tool, config};
use crate::files::paths;
use crate::frameworks::TestFiles;

pub const CONFIGS: &[&str] = &[
    "vitest.config.ts",
    "vitest.config.mts",
    "vitest.config.cts",
    "vitest.config.js",
    "vitest.config.mjs",
    "vitest.config.cjs",
];

/// Vitest reads these too, but they are no sign that the project uses it.
const VITE_CONFIGS: &[&str] = &[
    "vite.config.ts",
    "vite.config.mts",
    "vite.config.cts",
    "vite.config.js",
    "vite.config.mjs",
    "vite.config.cjs",
];

/// Before version 4, these list the projects.
const WORKSPACES: &[&str] = &[
    "vitest.workspace.ts",
    "vitest.workspace.mts",
    "vitest.workspace.js",
    "vitest.workspace.mjs",
    "vitest.workspace.json",
];

const INCLUDE: &[&str] = &["**/*.{test,spec}.?(c|m)[jt]s?(x)"];
const TYPE_TESTS: &str = "**/*.{test,spec}-d.?(c|m)[jt]s?(x)";

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let commands = folder.commands_of(Tool::Vitest);
    let mut invocations: Vec<Invocation> = commands
        .map(|command| scripted(command, folder, files))
        .collect();
    let settings = settings_in(folder, files);
    let is_configured = folder.config_of(Tool::Vitest, files).is_some()
        || folder.first_file(WORKSPACES, files).is_some()
        || settings.get("test").is_some();
    let is_started = invocations
        .iter()
        .any(|own| own.config.is_none() && own.home == folder.path);
    if is_configured && !is_started {
        invocations.push(Invocation::new(
            &folder.path,
            selection(&settings, folder, files),
        ));
    }
    invocations
}

fn scripted(command: &Command, package: &Folder, files: &TestFiles) -> Invocation {
    let home = command.home(&package.path);
    let root = paths::join(&home, command.value(&["--root", "-r"]).unwrap_or("."));
    let named = command.value(&["--config", "-c"]);
    // With no config of its own, Vitest takes the nearest one above.
    let nearest = || {
        let folders = folder::above(&paths::below(&root, "_"), files);
        folders.iter().find_map(|folder| config_in(folder, files))
    };
    let path = named.map(|name| paths::join(&root, name)).or_else(nearest);
    let mut settings = path.map_or(Value::Null, |path| config::read(&path, files));
    let mut set = |test: Value| {
        let base = Some(settings.take()).filter(Value::is_object);
        settings = config::merge(base.unwrap_or(json!({})), json!({ "test": test }));
    };
    if let Some(dir) = command.value(&["--dir"]) {
        set(json!({ "dir": dir }));
    }
    if ["--typecheck", "--typecheck.only", "--typecheck.enabled"]
        .iter()
        .any(|flag| command.has_flag(flag))
    {
        set(json!({ "typecheck": { "enabled": true } }));
    }
    let selection = selection(&settings, &Folder::at(&root, files), files);
    Invocation {
        home: root,
        config: named.map(str::to_owned),
        ..command.invocation(&package.path, selection)
    }
}

fn config_in(folder: &Folder, files: &TestFiles) -> Option<String> {
    let own = folder.config_of(Tool::Vitest, files);
    own.or_else(|| folder.first_file(VITE_CONFIGS, files))
}

pub fn settings_in(folder: &Folder, files: &TestFiles) -> Value {
    config_in(folder, files).map_or(Value::Null, |path| config::read(&path, files))
}

/// What a whole run from `folder` collects.
fn selection(settings: &Value, folder: &Folder, files: &TestFiles) -> Selection {
    let test = &settings["test"];
    let listed = test.get("projects").or(test.get("workspace")).cloned();
    let workspace = || Some(config::read(&folder.first_file(WORKSPACES, files)?, files));
    let Some(projects) = listed.or_else(workspace) else {
        return project(settings, &folder.path, files);
    };
    let inline = |own: &Value| {
        let base = match &own["extends"] {
            Value::Bool(true) => settings.clone(),
            Value::String(path) => config::read(&paths::join(&folder.path, path), files),
            _ => return project(own, &folder.path, files),
        };
        project(&config::merge(base, own.clone()), &folder.path, files)
    };
    Selection::of_projects(
        Tool::Vitest,
        config::items(&projects),
        &folder.path,
        inline,
        files,
    )
}

/// What one project in `folder` collects.
pub fn project(settings: &Value, folder: &str, files: &TestFiles) -> Selection {
    let test = &settings["test"];
    let moves = [test.get("root").or(settings.get("root")), test.get("dir")];
    let (mut base, mut prefix) = (folder.to_owned(), "");
    for setting in moves.into_iter().flatten() {
        match setting.as_str() {
            Some(path) => base = paths::join(&base, path),
            // The globs start in some folder that only running the config could name.
            None => prefix = "**/",
        }
    }
    let base = full_path(&base, files);
    let add = |patterns: &mut Patterns, glob: &str| match glob.starts_with('!') {
        true => patterns.add_glob(&base, glob),
        false => patterns.add_glob(&base, &format!("{prefix}{glob}")),
    };
    let mut include = Patterns::of_setting(&test["include"], INCLUDE, add);
    if test["typecheck"]["enabled"] == true {
        let own: Vec<&str> = config::strings(&test["typecheck"]["include"]).collect();
        for glob in if own.is_empty() {
            vec![TYPE_TESTS]
        } else {
            own
        } {
            add(&mut include, glob);
        }
    }
    let add_excluded =
        |patterns: &mut Patterns, glob: &str| patterns.add_glob_or_folder(&base, glob);
    Selection::Files(Files {
        include,
        include_source: Patterns::of_setting(&test["includeSource"], &[], add),
        exclude: Patterns::of_setting(&test["exclude"], &[], add_excluded),
        ..Files::default()
    })
}
