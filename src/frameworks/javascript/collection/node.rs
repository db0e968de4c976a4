//! The files that `node --test` and `bun test` collect. Both take them from their arguments alone.

use super::folder::Folder;
use super::patterns::{Patterns, full_path};
use super::scripts::{Command, Word};
use super::selection::Files;
use super::{Invocation, Tool};
use crate::frameworks::TestFiles;

pub const NAMES: &[&str] = &[
    "**/{*.test,*-test,*_test,test-*,test}.?(c|m)[jt]s",
    "**/test/**/*.?(c|m)[jt]s",
];

pub const BUN_NAMES: &[&str] = &["**/*[._]{test,spec}.?(c|m)[jt]s?(x)"];

/// The options of node and tsx whose value may be the next word.
const VALUED: &[&str] = &[
    "-r",
    "--require",
    "--import",
    "--loader",
    "--experimental-loader",
    "-C",
    "--conditions",
    "--env-file",
    "--env-file-if-exists",
    "--disable-warning",
    "--tsconfig",
    "--watch-path",
    "--test-reporter",
    "--test-reporter-destination",
    "--test-name-pattern",
    "--test-skip-pattern",
    "--test-concurrency",
    "--test-timeout",
    "--test-shard",
    "--test-isolation",
    "--test-global-setup",
    "--test-coverage-include",
    "--test-coverage-exclude",
    "--test-coverage-lines",
    "--test-coverage-branches",
    "--test-coverage-functions",
    "--test-rerun-failures",
];

const BUN_VALUED: &[&str] = &[
    "--preload",
    "--timeout",
    "-t",
    "--test-name-pattern",
    "--rerun-each",
    "--reporter",
    "--reporter-outfile",
    "--coverage-reporter",
    "--coverage-dir",
    "--env-file",
    "--conditions",
    "--jsx-import-source",
];

pub fn invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let invocation = |command: &Command, include| {
        command.invocation(&folder.path, Files::matching(include).into())
    };
    let mut invocations = Vec::new();
    for command in folder.commands_of(Tool::Node) {
        let home = command.home(&folder.path);
        invocations.push(invocation(
            command,
            collected(&command.operands(VALUED), &home, files),
        ));
    }
    // A file that node runs as a program runs its tests too.
    for command in folder.plain_node_commands() {
        let program: Vec<&str> = command
            .operands(VALUED)
            .iter()
            .take(1)
            .map(|word| &*word.text)
            .collect();
        let include = Patterns::below(&command.home(&folder.path), &program, files);
        invocations.push(invocation(command, include));
    }
    invocations
}

fn collected(operands: &[&Word], home: &str, files: &TestFiles) -> Patterns {
    let globs: Vec<Option<String>> = operands
        .iter()
        .map(|word| as_glob(word, home, files))
        .collect();
    let mut all: Vec<String> = Vec::new();
    if globs.is_empty() || globs.contains(&None) {
        all.extend(NAMES.iter().map(|&name| name.to_owned()));
    }
    for glob in globs.into_iter().flatten() {
        // Before version 21, node searches a folder that it is given.
        let folder = glob.trim_end_matches('/');
        all.extend(NAMES.iter().map(|name| format!("{folder}/{name}")));
        if folder.rsplit('/').next() == Some("test") {
            all.push(format!("{folder}/**"));
        }
        all.push(glob);
    }
    Patterns::below(
        home,
        &all.iter().map(String::as_str).collect::<Vec<_>>(),
        files,
    )
}

/// The glob that an argument stands for, or `None` if the shell computes it.
///
/// `sh` reads `**` as `*`, and hands the runner the glob itself only if that matches nothing.
pub fn as_glob(word: &Word, home: &str, files: &TestFiles) -> Option<String> {
    if word.text.contains(['$', '`']) {
        return None;
    }
    // `sh` has no braces, so it finds nothing for a glob that has them.
    if !word.is_quoted && word.text.contains("**") && !word.text.contains('{') {
        let shallow = word.text.replace("**", "*");
        let patterns = Patterns::below(home, &[&shallow], files);
        if files
            .below(home)
            .iter()
            .any(|path| patterns.is_match(&full_path(path, files)))
        {
            return Some(shallow);
        }
    }
    Some(word.text.clone())
}

pub fn bun_invocations(folder: &Folder, files: &TestFiles) -> Vec<Invocation> {
    let invocation = |command: &Command| {
        let home = command.home(&folder.path);
        // An argument is some part of the paths that are wanted.
        let fixed_part = |word: &&Word| {
            let fixed = word.text.split(['*', '$', '`']).next().unwrap_or_default();
            regex::escape(fixed.trim_start_matches("./"))
        };
        let filters: Vec<String> = command
            .operands(BUN_VALUED)
            .iter()
            .map(fixed_part)
            .collect();
        let mut filter = Patterns::default();
        filter.add_regex(&filters.join("|"));
        let selection = Files {
            filter: Some(filter),
            ..Files::matching(Patterns::below(&home, BUN_NAMES, files))
        };
        command.invocation(&folder.path, selection.into())
    };
    folder.commands_of(Tool::Bun).map(invocation).collect()
}
