//! What a built-in runner is given, and the commands that it gives back.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;

use super::TestFiles;
use crate::config::RunnerEntry;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Tree, paths};
use crate::model::{TestId, fill};

/// A program that runs the tests of one framework.
pub trait Runner: Sync {
    /// The `name` by which a `[[runner]]` entry configures it.
    fn name(&self) -> &'static str;

    /// Whether an `entry` that has its name is a command of the user's own all the same.
    fn yields_to(&self, _entry: &RunnerEntry) -> bool {
        false
    }

    /// Whether the file is written for this runner, and not for another of its framework.
    /// `None` if nothing says.
    fn suits(&self, _path: &str, _files: &TestFiles) -> Option<bool> {
        Some(true)
    }

    /// The folder to run a file's tests from. `None` if the runner cannot run them.
    fn home(&self, path: &str, files: &TestFiles) -> Option<String>;

    /// The processes that run the job's tests, and as few others as the runner allows.
    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>>;
}

/// Whether the entry has a command, and says where that leaves its results.
pub fn gives_own_results(entry: &RunnerEntry) -> bool {
    entry.command.is_some()
        && (entry.results.is_some() || entry.mentions("{results}") || entry.trust_exit_code)
}

/// The tests for one configuration of one runner in one folder.
pub struct Job<'a> {
    pub entry: &'a RunnerEntry,
    pub tree: &'a Tree,
    /// From the project root.
    pub cwd: String,
    /// Sorted, so the tests of one file stand together.
    pub tests: Vec<TestId>,
    /// The values of `{rev}` and `{role}`, where the entry uses them.
    pub placeholders: Vec<(&'static str, &'a str)>,
    /// The user's arguments after `--`.
    pub extra_args: &'a [String],
}

/// One process.
#[derive(Clone)]
pub struct Batch {
    pub tests: Vec<TestId>,
    pub env: Vec<(String, String)>,
    /// A build for this process and later ones, which can use every core. It only saves time, so
    /// its failure is left for the process that it concerns to meet.
    pub shared_build: Option<Vec<String>>,
    /// Commands that must succeed first, such as a build.
    pub preparation: Vec<Vec<String>>,
    /// The program and its options. The options of `capture` go after these, and then `selection`.
    pub command: Vec<String>,
    pub selection: Vec<String>,
    pub capture: Capture,
    /// The test binary, where the results will not name it.
    pub binary: Option<String>,
    /// A variable such as `PYTHONPATH`, to which the folder of the results is added. The runner then
    /// finds a plugin that `capture` puts there.
    pub search_path: Option<&'static str>,
    pub retry: Option<Retry>,
    /// Those of `tests` of which a filter of the user's may leave out cases, with no result to say
    /// so. Their passes do not count.
    pub filtered: Vec<TestId>,
    /// The runner's exit code for "some tests failed". Any other is a failure outside the tests.
    pub failure_code: Option<i32>,
    /// The runner exits with the number of its failures, so a higher code is a failure outside the tests.
    pub counts_failures: bool,
}

/// After a run that an unknown name stopped, gives the selection without that name.
pub type Retry = fn(selection: &[String], output: &str) -> Vec<String>;

/// How the results of a process are kept.
#[derive(Clone)]
pub enum Capture {
    /// Its standard output is the result file of this name.
    Stdout(&'static str),
    /// Gives the options that make it write its results into a folder.
    Options(fn(folder: &Path) -> io::Result<Vec<String>>),
    /// Like `Options`, where the options depend on the project.
    OptionsFrom(Arc<dyn ResultOptions>),
    /// It writes to `{results}`. That is this path from the project root, or else a new folder.
    Results(Option<String>),
    /// It writes into this folder from the project root, where earlier runs have left files too.
    Reports(String),
    /// Its exit code is the result of its one test.
    ExitCode,
}

pub trait ResultOptions: Send + Sync {
    /// The options that make a runner write its results into `folder`.
    fn options(&self, folder: &Path) -> io::Result<Vec<String>>;
}

/// The name under which the output of a Rust test binary is kept. Its text has no mark of its format.
pub const LIBTEST_FILE: &str = "libtest.txt";

/// The one suite in the XML of `swift test`, and the one that the reader of XCTest's output gives.
pub const SWIFTPM_SUITE: &str = "TestResults";
pub const XCTEST_LOG_SUITE: &str = "XCTest";

/// Stands for `{results}` until the folder is known. No test's name can hold it, since no argument can.
pub const RESULTS: &str = "\0results\0";

/// Stays well under the longest single argument on Linux, and the longest command line on Windows.
pub const ARGUMENT_BYTES: usize = if cfg!(windows) { 7_000 } else { 100_000 };

impl Job<'_> {
    /// `text` with the job's `{rev}` and `{role}`.
    pub fn fill(&self, text: &str) -> String {
        fill(text, &self.placeholders)
    }

    /// The entry's `command` or else `default`, then `options`, then the entry's and the user's arguments.
    pub fn command(&self, default: &[&str], options: &[&str]) -> Vec<String> {
        let mut words: Vec<String> = match &self.entry.command {
            Some(command) => command.strs().map(|word| self.fill(word)).collect(),
            None => default.iter().map(|&word| word.to_owned()).collect(),
        };
        words.extend(options.iter().map(|&option| option.to_owned()));
        words.extend(self.entry.args.strs().map(|word| self.fill(word)));
        words.extend_from_slice(self.extra_args);
        words
    }

    pub fn batch<'t>(
        &self,
        command: Vec<String>,
        selection: Vec<String>,
        capture: Capture,
        tests: impl IntoIterator<Item = &'t TestId>,
    ) -> Batch {
        Batch {
            tests: tests.into_iter().cloned().collect(),
            env: self.env(),
            shared_build: None,
            preparation: Vec::new(),
            command,
            selection,
            capture,
            binary: None,
            search_path: None,
            retry: None,
            filtered: Vec::new(),
            failure_code: None,
            counts_failures: false,
        }
    }

    fn env(&self) -> Vec<(String, String)> {
        self.entry
            .env
            .iter()
            .map(|(name, value)| (name.clone(), self.fill(value)))
            .collect()
    }

    /// The way from the job's folder, which may lie above the root, to a `path` from the root.
    pub fn relative(&self, path: &str) -> String {
        paths::relative(
            &self.tree.in_repository(&self.cwd),
            &self.tree.in_repository(path),
        )
    }

    /// A path from the project root as an argument, which no name can turn into an option.
    pub fn path_argument(&self, path: &str) -> String {
        let relative = self.relative(path);
        if relative.starts_with(['-', '@']) {
            format!("./{relative}")
        } else {
            relative
        }
    }

    /// The standard output of a command that only asks the runner something, such as its version.
    pub fn ask(&self, words: &[String]) -> Result<String> {
        let failed = |cause: String| {
            let message = format!("`{}` failed: {cause}", words.join(" "));
            Diagnostic::error(
                Code::RunnerFailed,
                message,
                "install the runner, or fix the build",
            )
        };
        let output = process(words, &self.env(), &self.tree.root().join(&self.cwd))
            .and_then(|mut process| process.output())
            .map_err(|error| failed(error.to_string()))?;
        if !output.status.success() {
            return failed(output.status.to_string())
                .detail(last_lines(&String::from_utf8_lossy(&output.stderr)))
                .fail();
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// The process for a command. A program that is given by a path is looked for from `cwd`.
pub fn process(words: &[String], env: &[(String, String)], cwd: &Path) -> io::Result<Command> {
    let (program, args) = words
        .split_first()
        .ok_or(io::Error::other("its command is empty"))?;
    let mut command = Command::new(file_of(program, env, cwd));
    command
        .args(args)
        .envs(env.iter().cloned())
        .current_dir(cwd)
        .stdin(Stdio::null());
    Ok(command)
}

/// Windows itself looks only for an `.exe`, though `npx` and the programs of `node_modules/.bin` are
/// `.cmd` files there. A program that is not found is left for the system to report.
fn file_of(program: &str, env: &[(String, String)], cwd: &Path) -> PathBuf {
    if cfg!(windows) {
        let configured = env
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case("PATH"));
        let folders = configured.map(|(_, list)| list.into());
        let folders = folders.or_else(|| std::env::var_os("PATH"));
        if let Ok(file) = which::which_in(program, folders, cwd) {
            return file;
        }
    }
    match program.contains('/') {
        true => cwd.join(program),
        false => program.into(),
    }
}

/// The end of a runner's output, which is where it says what went wrong.
pub fn last_lines(output: &str) -> String {
    const SHOWN: usize = 40;
    let output = output.trim_end();
    let start = output
        .rmatch_indices('\n')
        .nth(SHOWN)
        .map_or(0, |(newline, _)| newline + 1);
    output[start..].to_owned()
}

/// Splits `items` into runs whose sizes fit on one command line.
pub fn chunks<T>(items: &[T], size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let (mut chunks, mut start, mut used) = (Vec::new(), 0, 0);
    for (position, item) in items.iter().enumerate() {
        if used + size(item) > ARGUMENT_BYTES && position > start {
            chunks.push(&items[start..position]);
            (start, used) = (position, 0);
        }
        used += size(item) + 1;
    }
    if start < items.len() {
        chunks.push(&items[start..]);
    }
    chunks
}

/// A pattern that matches just `text`. It escapes only what Go, JavaScript, Rust and POSIX all take
/// as special, since each of them refuses some other escapes.
pub fn regex_literal(text: &str) -> String {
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

/// The file of `program` in `folder`, with the extension that Windows wants.
pub fn program_in(folder: &Path, program: &str) -> Option<PathBuf> {
    which::which_in(program, Some(std::env::join_paths([folder]).ok()?), folder).ok()
}
