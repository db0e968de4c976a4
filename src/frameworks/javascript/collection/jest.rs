//! The files that Jest collects.

use serde_json::{Value, json};

use super::folder::Folder;
use super::patterns::{Patterns, full_path};
use super::scripts::Command;
use super::selection::{Files, Selection};
use super::{Invocation, Tool, config};
use crate::files::paths;
use crate::frameworks::TestFiles;

pub const CONFIGS: &[&str] = &[
    "jest.config.js",
    "jest.config.ts",
    "jest.config.mjs",
    "jest.config.mts",
    "jest.config.cjs",
    "jest.config.cts",
    "jest.config.json",
];

const TEST_MATCH: &[&str] = &[
    "**/__tests__/**/*.?([mc])[jt]s?(x)",
    "**/?(*.)+(spec|test).?([mc])[jt]s?(x)",
];

/// The same files, for a `testRegex` that cannot be read.
const DEFAULT_REGEX: &str = r"(/__tests__/.*|[./](test|spec))\.[mc]?[jt]sx?$";

const ROOT_DIR: &str = "<rootDir>";

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let commands = folder.commands_of(Tool::Jest);
    let mut invocations: Vec<Invocation> = commands
        .map(|command| scripted(command, folder, files))
        .collect();
    let is_configured =
        folder.config_of(Tool::Jest, files).is_some() || !folder.manifest["jest"].is_null();
    if is_configured {
        let selection = selection(&settings_in(folder, files), &folder.path, files);
        invocations.push(Invocation::new(&folder.path, selection));
    }
    invocations
}

fn scripted(command: &Command, package: &Folder, files: &TestFiles) -> Invocation {
    let home = command.home(&package.path);
    let named = command.value(&["--config", "-c"]);
    let (mut settings, folder) = match named.map(|name| paths::join(&home, name)) {
        Some(path) => (settings_at(&path, files), paths::folder(&path).to_owned()),
        None => (settings_in(&Folder::at(&home, files), files), home),
    };
    if !settings.is_object() {
        settings = json!({});
    }
    for key in ["testMatch", "testRegex", "roots"] {
        let values = command.values(&[&format!("--{key}")]);
        if !values.is_empty() {
            settings[key] = values.into();
        }
    }
    Invocation {
        config: named.map(str::to_owned),
        ..command.invocation(&package.path, selection(&settings, &folder, files))
    }
}

pub fn settings_in(folder: &Folder, files: &TestFiles) -> Value {
    match (
        folder.config_of(Tool::Jest, files),
        &folder.manifest["jest"],
    ) {
        (Some(path), _) => config::read(&path, files),
        (None, Value::String(path)) => config::read(&paths::join(&folder.path, path), files),
        (None, settings) => settings.clone(),
    }
}

pub fn settings_at(path: &str, files: &TestFiles) -> Value {
    let settings = config::read(path, files);
    if paths::file_name(path) == "package.json" {
        settings["jest"].clone()
    } else {
        settings
    }
}

/// What a whole run collects, whose config is in `folder`.
fn selection(settings: &Value, folder: &str, files: &TestFiles) -> Selection {
    let Some(projects) = settings.get("projects") else {
        return project(settings, folder, files);
    };
    let root = root_dir(settings, folder);
    let inline = |own: &Value| project(own, &root, files);
    Selection::of_projects(Tool::Jest, config::items(projects), &root, inline, files)
}

fn root_dir(settings: &Value, folder: &str) -> String {
    let setting = settings["rootDir"].as_str().unwrap_or(".");
    paths::join(folder, &setting.replace(ROOT_DIR, "."))
}

/// What one project collects, whose config is in `folder`.
pub fn project(settings: &Value, folder: &str, files: &TestFiles) -> Selection {
    let root = root_dir(settings, folder);
    let full_root = full_path(&root, files);
    // A `rootDir` that only running the config could tell may be any folder.
    let has_unknown_root = settings.get("rootDir").is_some_and(Value::is_null);
    let add_glob = |patterns: &mut Patterns, glob: &str| {
        if glob.contains(ROOT_DIR) && !has_unknown_root {
            patterns.add_glob(&full_root, &glob.replace(ROOT_DIR, "."))
        } else {
            patterns.add_glob("", &glob.replace(ROOT_DIR, "**"))
        }
    };
    let add_regex = |patterns: &mut Patterns, source: &str| {
        patterns.add_regex(&source.replace(ROOT_DIR, &format!("^{}", regex::escape(&full_root))))
    };
    let include = match settings
        .get("testRegex")
        .filter(|regexes| **regexes != json!([]))
    {
        Some(regexes) => Patterns::of_setting(regexes, &[DEFAULT_REGEX], add_regex),
        None => Patterns::of_setting(&settings["testMatch"], TEST_MATCH, add_glob),
    };
    let ignored = ["testPathIgnorePatterns", "modulePathIgnorePatterns"];
    let ignored = ignored
        .iter()
        .flat_map(|&key| config::strings(&settings[key]))
        .collect();
    let roots = config::items(&settings["roots"]).iter().map(|item| {
        let path = item.as_str().unwrap_or(".").replace(ROOT_DIR, ".");
        full_path(&paths::join(&root, &path), files)
    });
    Selection::Files(Files {
        roots: roots.filter(|_| !has_unknown_root).collect(),
        exclude: Patterns::of_setting(&ignored, &[], add_regex),
        ..Files::matching(include)
    })
}
