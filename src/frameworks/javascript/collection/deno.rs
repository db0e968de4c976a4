//! The files that `deno test` collects.

use serde_json::Value;

use super::folder::{self, Folder};
use super::patterns::{Patterns, full_path};
use super::selection::{Files, Selection};
use super::{Invocation, config};
use crate::frameworks::TestFiles;

const CONFIGS: &[&str] = &["deno.json", "deno.jsonc"];

pub const NAMES: &[&str] = &[
    "**/{*_,*.,}test.{ts,tsx,mts,cts,js,jsx,mjs,cjs}",
    "**/__tests__/**",
];

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let Some(path) = folder.first_file(CONFIGS, files) else {
        return Vec::new();
    };
    let settings = config::read(&path, files);
    let selection = Selection::Files(Files {
        exclude: excluded(&path, files),
        ..Files::matching(included(&settings, &full_path(&folder.path, files)))
    });
    vec![Invocation::new(&folder.path, selection)]
}

/// A file or a glob in `test.include` is taken whatever its name, and a folder is searched.
fn included(settings: &Value, base: &str) -> Patterns {
    Patterns::of_setting(&settings["test"]["include"], &["."], |patterns, entry| {
        for name in NAMES {
            patterns.add_glob(base, &format!("{entry}/{name}"))?;
        }
        patterns.add_glob(base, entry)
    })
}

/// What the config at `path` leaves out, and those above it, since a workspace's lists hold for
/// its members.
fn excluded(path: &str, files: &TestFiles) -> Patterns {
    let mut patterns = Patterns::default();
    for folder in folder::above(path, files).iter() {
        let Some(config) = folder.first_file(CONFIGS, files) else {
            continue;
        };
        let (settings, base) = (config::read(&config, files), full_path(&folder.path, files));
        let lists = [&settings["exclude"], &settings["test"]["exclude"]];
        let entries = lists.into_iter().flat_map(config::items);
        for glob in entries.filter_map(Value::as_str) {
            patterns.add_glob_or_folder(&base, glob);
        }
    }
    patterns
}
