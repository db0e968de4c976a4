//! Test runners, one to a file. Each turns tests' names into its command, and its results back into names.

mod cargo;
mod custom;
mod execute;
mod folder;
mod go;
mod googletest;
mod index;
mod javascript;
mod junit;
mod namesakes;
mod nextest;
mod observe;
mod plan;
mod pytest;
mod titles;

use std::path::{Path, PathBuf};

pub use execute::execute;
pub use folder::prepare;
pub use index::Index;
pub use observe::{Observation, Scope, configured_results, observe, runtime_name};
pub use plan::{Shard, plan, tests_of};

use crate::diagnostic::Result;
use crate::model::TestId;
use crate::project::config;
use crate::results::{Manifest, Subject};
use crate::scan::language::Language;

/// The first that can run a file is its default.
static BUILT_IN: &[&Runner] = &[
    &cargo::CARGO,
    &nextest::NEXTEST,
    &go::GO_TEST,
    &pytest::PYTEST,
    &javascript::NODE,
    &javascript::VITEST,
    &javascript::JEST,
];

/// Each gives the tests that a result could belong to. More than one is an ambiguity, and counts for none.
type Identify = fn(&Subject, &index::Source, &Index) -> Vec<TestId>;

const IDENTIFY: &[Identify] = &[
    go::identify,
    pytest::identify,
    cargo::identify,
    junit::identify,
    googletest::identify,
    titles::identify,
];

pub struct Runner {
    name: &'static str,
    language: &'static Language,
    /// Whether the file is written for this runner, and not another of its language. `None` if nothing says.
    suits: fn(&Index, path: &str) -> Option<bool>,
    /// The folder to run a file's tests from.
    home: fn(&Index, path: &str) -> Option<String>,
    batches: fn(&Job, &Index) -> Result<Vec<Batch>>,
}

/// The tests for one configuration of one runner in one folder.
pub struct Job<'a> {
    entry: &'a config::Runner,
    /// From the project root.
    cwd: String,
    tests: Vec<TestId>,
    /// The values of `{rev}` and `{role}`, where the entry uses them.
    placeholders: Vec<(&'static str, &'a str)>,
    /// The arguments after `--`.
    extra: &'a [String],
    manifest: Manifest,
}

/// One process.
#[derive(Clone)]
pub struct Batch {
    pub manifest: Manifest,
    env: Vec<(String, String)>,
    /// The program and its options. Reporting options go after these, and then `selection`.
    command: Vec<String>,
    selection: Vec<String>,
    capture: Capture,
    retry: Option<Retry>,
    /// Whether its output says that it left out some of the selection.
    leaves_out: fn(output: &str) -> bool,
}

/// After a run that a bad name stopped, the selection without it.
type Retry = fn(selection: &[String], output: &str) -> Vec<String>;

#[derive(Clone)]
enum Capture {
    /// Standard output is the result file of this name.
    Stdout(&'static str),
    /// Options that make the runner write its results into a folder.
    Options(fn(&Path) -> std::io::Result<Vec<String>>),
    /// It writes to `{results}`, which is this place from the project root if there is one.
    Results(Option<String>),
    ExitCode,
}

/// Stays well under the longest single argument on Linux, and the longest command line on Windows.
const ARGUMENT_BYTES: usize = if cfg!(windows) { 7_000 } else { 100_000 };

impl Job<'_> {
    fn fill(&self, text: &str) -> String {
        crate::model::fill(text, &self.placeholders)
    }

    /// The entry's `command` or else `default`, then `options`, then the entry's and the user's arguments.
    fn command(&self, default: &[&str], options: &[&str]) -> Vec<String> {
        let configured = self
            .entry
            .command
            .as_ref()
            .map(|command| command.strs().collect::<Vec<_>>());
        let program = configured
            .as_deref()
            .unwrap_or(default)
            .iter()
            .map(|word| self.fill(word));
        let args = self.entry.args.strs().map(|word| self.fill(word));
        program
            .chain(options.iter().map(|&option| option.to_owned()))
            .chain(args)
            .chain(self.extra.iter().cloned())
            .collect()
    }

    fn batch<'t>(
        &self,
        command: Vec<String>,
        selection: Vec<String>,
        capture: Capture,
        tests: impl IntoIterator<Item = &'t TestId>,
    ) -> Batch {
        let env = self
            .entry
            .env
            .iter()
            .map(|(name, value)| (name.clone(), self.fill(value)))
            .collect();
        let manifest = Manifest {
            tests: tests.into_iter().map(ToString::to_string).collect(),
            ..self.manifest.clone()
        };
        Batch {
            manifest,
            env,
            command,
            selection,
            capture,
            retry: None,
            leaves_out: |_| false,
        }
    }

    /// A path from the project root as an argument, which no name can turn into an option.
    fn argument(&self, path: &str) -> String {
        let relative = crate::project::paths::relative(&self.cwd, path);
        if relative.starts_with(['-', '@']) {
            format!("./{relative}")
        } else {
            relative
        }
    }
}

/// Splits `items` into runs whose sizes fit on one command line.
fn chunks<T>(items: &[T], size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let (mut chunks, mut start, mut used) = (Vec::new(), 0, 0);
    for (at, item) in items.iter().enumerate() {
        if used + size(item) > ARGUMENT_BYTES && at > start {
            chunks.push(&items[start..at]);
            (start, used) = (at, 0);
        }
        used += size(item) + 1;
    }
    chunks.extend((start < items.len()).then(|| &items[start..]));
    chunks
}

/// Escapes only what Go, JavaScript and Rust all take as special, since each refuses some other escapes.
fn regex_literal(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => escaped.push_str("\\n"),
            '\0' => escaped.push_str("\\x00"),
            _ if "\\.+*?()|[]{}^$".contains(c) => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// `program` on the `PATH`, with the extension that Windows wants.
fn on_path(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).find_map(|folder| executable(&folder, program))
}

fn executable(folder: &Path, program: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) {
        &[".exe", ".cmd"]
    } else {
        &[""]
    };
    endings
        .iter()
        .map(|ending| folder.join(format!("{program}{ending}")))
        .find(|file| file.is_file())
}

impl Batch {
    /// A line for a POSIX shell at `from`, which is the way from there to the project root.
    pub fn shell_line(&self, from: &str) -> String {
        let is_plain = |word: &str| {
            !word.is_empty()
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"-_./:=,+@".contains(&byte))
        };
        let quote = |word: &str| {
            if is_plain(word) {
                word.to_owned()
            } else {
                format!("'{}'", word.replace('\'', "'\\''"))
            }
        };
        let results = match &self.capture {
            Capture::Results(place) => Some(crate::project::paths::relative(
                &self.manifest.cwd,
                place.as_deref().unwrap_or("results"),
            )),
            _ => None,
        };
        let command = self.command.iter().map(|word| {
            results
                .as_ref()
                .map_or(word.clone(), |place| word.replace(custom::RESULTS, place))
        });
        let env = self
            .env
            .iter()
            .map(|(name, value)| format!("{name}={}", quote(value)));
        let line = env
            .chain(
                command
                    .chain(self.selection.iter().cloned())
                    .map(|word| quote(&word)),
            )
            .collect::<Vec<_>>()
            .join(" ");
        match crate::project::paths::join(from, &self.manifest.cwd).as_str() {
            "" => line,
            folder => format!("(cd {} && {line})", quote(&format!("./{folder}"))),
        }
    }
}
