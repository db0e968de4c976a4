//! The files that Mocha collects.

use serde_json::{Value, json};

use super::folder::Folder;
use super::patterns::{Patterns, full_path};
use super::scripts::Command;
use super::selection::{Files, Selection};
use super::{Invocation, Tool, config, node};
use crate::files::paths;
use crate::frameworks::TestFiles;

pub const CONFIGS: &[&str] = &[
    ".mocharc.cjs",
    ".mocharc.js",
    ".mocharc.mjs",
    ".mocharc.yaml",
    ".mocharc.yml",
    ".mocharc.jsonc",
    ".mocharc.json",
];

/// The options that hold lists of files or extensions.
const LISTS: [&str; 5] = ["spec", "file", "ignore", "exclude", "extension"];

/// The options whose value may be the next word.
const VALUED: &[&str] = &[
    "-r",
    "--require",
    "-R",
    "--reporter",
    "-O",
    "--reporter-option",
    "--reporter-options",
    "-t",
    "--timeout",
    "--timeouts",
    "-s",
    "--slow",
    "-u",
    "--ui",
    "-g",
    "--grep",
    "-f",
    "--fgrep",
    "-j",
    "--jobs",
    "-n",
    "--node-option",
    "--retries",
    "--config",
    "--package",
    "--spec",
    "--file",
    "--ignore",
    "--exclude",
    "--extension",
    "--global",
    "--globals",
    "--watch-files",
    "--watch-ignore",
    "--import",
    "--loader",
    "--compilers",
    "--opts",
    "-p",
    "--project",
];

/// The options of a script that decide how its tests load and run, and not which of them do.
const KEPT_VALUED: [&[&str]; 12] = [
    &["--require", "-r"],
    &["--ui", "-u"],
    &["--timeout", "--timeouts", "-t"],
    &["--node-option", "-n"],
    &["--global", "--globals"],
    &["--config"],
    &["--package"],
    &["--file"],
    &["--extension"],
    &["--import"],
    &["--loader"],
    &["--retries"],
];
const KEPT_FLAGS: [&str; 6] = [
    "--exit",
    "--delay",
    "--check-leaks",
    "--no-timeouts",
    "--no-config",
    "--no-package",
];

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let commands = folder.commands_of(Tool::Mocha);
    let mut invocations: Vec<Invocation> = commands
        .map(|command| scripted(command, folder, files))
        .collect();
    let path = folder.config_of(Tool::Mocha, files);
    if invocations.is_empty() && (path.is_some() || folder.manifest["mocha"].is_object()) {
        let selection = selection(&settings(path, folder, files), &folder.path, files);
        invocations.push(Invocation::new(&folder.path, selection));
    }
    invocations
}

/// Mocha joins the lists of `package.json`, of the config file at `path`, and of its arguments.
fn settings(path: Option<String>, package: &Folder, files: &TestFiles) -> Value {
    let of_file = path.map_or(Value::Null, |path| config::read(&path, files));
    let mut settings = json!({});
    for source in [&package.manifest["mocha"], &of_file] {
        for key in LISTS {
            if let Some(own) = source.get(key) {
                settings = config::merge(settings, json!({ key: config::items(own) }));
            }
        }
        if source["recursive"] == true {
            settings["recursive"] = true.into();
        }
    }
    settings
}

fn scripted(command: &Command, package: &Folder, files: &TestFiles) -> Invocation {
    let home = command.home(&package.path);
    let named = command
        .value(&["--config"])
        .map(|name| paths::join(&home, name));
    let path = named.or_else(|| Folder::at(&home, files).config_of(Tool::Mocha, files));
    let mut settings = settings(path, package, files);
    for key in LISTS {
        settings = config::merge(
            settings,
            json!({ key: command.values(&[&format!("--{key}")]) }),
        );
    }
    let operands = command.operands(VALUED);
    let globs: Vec<Option<String>> = operands
        .iter()
        .map(|word| node::as_glob(word, &home, files))
        .collect();
    settings = config::merge(settings, json!({ "spec": globs }));
    if command.has_flag("--recursive") {
        settings["recursive"] = true.into();
    }
    Invocation {
        options: kept_options(command),
        ..command.invocation(&package.path, selection(&settings, &home, files))
    }
}

fn kept_options(command: &Command) -> Vec<String> {
    let mut options = Vec::new();
    for names in KEPT_VALUED {
        let values = command.values(names).into_iter();
        options.extend(values.map(|value| format!("{}={value}", names[0])));
    }
    let flags = KEPT_FLAGS.into_iter().filter(|flag| command.has_flag(flag));
    options.extend(flags.map(str::to_owned));
    options
}

pub fn selection(settings: &Value, home: &str, files: &TestFiles) -> Selection {
    let base = full_path(home, files);
    let listed = config::strings(&settings["extension"]).flat_map(|list| list.split(','));
    let mut extensions: Vec<&str> = listed
        .map(|extension| extension.trim_start_matches('.'))
        .collect();
    if extensions.is_empty() {
        extensions = vec!["js", "cjs", "mjs"];
    }
    let extensions = extensions.join(",");
    let depth = if settings["recursive"] == true {
        "**/"
    } else {
        ""
    };
    // A spec is a glob, a file with or without its extension, or a folder.
    let add = |patterns: &mut Patterns, spec: &str| {
        patterns.add_glob(&base, spec)?;
        patterns.add_glob(&base, &format!("{spec}.{{{extensions}}}"))?;
        patterns.add_glob(&base, &format!("{spec}/{depth}*.{{{extensions}}}"))
    };
    let specs = Some(&settings["spec"]).filter(|specs| **specs != json!([]));
    let mut include = Patterns::of_setting(specs.unwrap_or(&Value::Null), &["test"], add);
    for file in config::strings(&settings["file"]) {
        include.add_glob(&base, file);
    }
    let ignored: Vec<&str> = ["ignore", "exclude"]
        .iter()
        .flat_map(|&key| config::strings(&settings[key]))
        .collect();
    Selection::Files(Files {
        exclude: Patterns::below(home, &ignored, files),
        ..Files::matching(include)
    })
}
