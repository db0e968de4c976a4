//! Works out which runner a file is written for, where to run it, and where its program is.

use super::{Jest, Node, Vitest};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Job, Runner, program_in};

const MANIFEST: &str = "package.json";

/// Texts that point to a runner. The first that a file contains decides.
type Signs = &'static [(&'static str, &'static dyn Runner)];

const IMPORTS: Signs = &[
    ("\"node:test\"", &Node),
    ("\"vitest\"", &Vitest),
    ("\"@jest/globals\"", &Jest),
];

/// Those with no closing quote also match a script, such as `"jest --ci"`.
const DEPENDENCIES: Signs = &[
    ("\"vitest", &Vitest),
    ("\"jest", &Jest),
    ("\"ts-jest\"", &Jest),
    ("node --test", &Node),
];

/// Whether the file at `path` is written for `runner`, going by what it imports, and else by the
/// nearest `package.json` that names a runner. `None` if nothing says.
pub fn is_written_for(runner: &dyn Runner, path: &str, files: &TestFiles) -> Option<bool> {
    let detected = runner_named_in(path, IMPORTS, files).or_else(|| package_runner(path, files))?;
    Some(detected.name() == runner.name())
}

fn package_runner(path: &str, files: &TestFiles) -> Option<&'static dyn Runner> {
    files
        .folders_with(path, &[MANIFEST])
        .find_map(|folder| runner_named_in(&paths::join(&folder, MANIFEST), DEPENDENCIES, files))
}

fn runner_named_in(path: &str, signs: Signs, files: &TestFiles) -> Option<&'static dyn Runner> {
    let text = files.source(path)?.text.replace('\'', "\"");
    let (_, runner) = signs.iter().find(|(sign, _)| text.contains(sign))?;
    Some(*runner)
}

/// The folder of the nearest `package.json` above `path`, or else the project root.
pub fn package_folder(path: &str, files: &TestFiles) -> String {
    files
        .folders_with(path, &[MANIFEST])
        .next()
        .unwrap_or_default()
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
