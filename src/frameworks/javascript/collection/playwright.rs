//! The files that Playwright collects.

use serde_json::Value;

use super::folder::Folder;
use super::patterns::{Patterns, full_path};
use super::selection::{Files, Selection};
use super::{Invocation, Tool, config};
use crate::files::paths;
use crate::frameworks::TestFiles;

pub const CONFIGS: &[&str] = &[
    "playwright.config.ts",
    "playwright.config.js",
    "playwright.config.mts",
    "playwright.config.mjs",
    "playwright.config.cts",
    "playwright.config.cjs",
];

const TEST_MATCH: &[&str] = &["**/*.@(spec|test).?(c|m)[jt]s?(x)"];

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let named = folder.commands_of(Tool::Playwright).filter_map(|command| {
        let path = paths::join(
            &command.home(&folder.path),
            command.value(&["--config", "-c"])?,
        );
        // The option may name the folder of the config.
        Some(
            Folder::at(&path, files)
                .config_of(Tool::Playwright, files)
                .unwrap_or(path),
        )
    });
    let invocation = |path: String| {
        let home = paths::folder(&path);
        let is_found =
            Folder::at(home, files).config_of(Tool::Playwright, files) == Some(path.clone());
        Invocation {
            config: (!is_found).then(|| paths::file_name(&path).to_owned()),
            ..Invocation::new(home, selection(&config::read(&path, files), home, files))
        }
    };
    named
        .chain(folder.config_of(Tool::Playwright, files))
        .map(invocation)
        .collect()
}

/// What a run collects, whose config is in `folder`.
pub fn selection(settings: &Value, folder: &str, files: &TestFiles) -> Selection {
    let project = |own: &Value| {
        let setting = |key: &str| own.get(key).unwrap_or(&settings[key]);
        let add =
            |patterns: &mut Patterns, glob: &str| patterns.add_glob("", &format!("**/{glob}"));
        let test_dir = paths::join(folder, setting("testDir").as_str().unwrap_or("."));
        Selection::Files(Files {
            roots: vec![full_path(&test_dir, files)],
            exclude: Patterns::of_setting(setting("testIgnore"), &[], add),
            ..Files::matching(Patterns::of_setting(setting("testMatch"), TEST_MATCH, add))
        })
    };
    Selection::Projects(
        config::items(&settings["projects"])
            .iter()
            .map(project)
            .collect(),
    )
}
