//! One runner's process: how it is started, and how it is shown as a line for a shell.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::{Duration, SystemTime};

use super::child;
use crate::files::{Tree, files_below, paths};
use crate::frameworks::runner::{self, Batch, Capture, RESULTS};
use crate::results::Manifest;

/// A command, with the note that is kept beside its results.
#[derive(Clone)]
pub struct Process {
    pub batch: Batch,
    pub manifest: Manifest,
}

impl Process {
    pub fn program_name(&self) -> &str {
        self.batch
            .command
            .first()
            .map_or("", |program| paths::file_name(program))
    }

    /// The name of its folder, as the process of this `number` in its run.
    pub(super) fn folder_name(&self, number: usize) -> String {
        format!("{number:03}-{}", paths::file_safe(&self.manifest.runner))
    }

    /// The folder that its `[[runner]]`'s `results` are, or are in.
    pub(super) fn shared_folder(&self, root: &Path) -> Option<PathBuf> {
        let Capture::Results(Some(results)) = &self.batch.capture else {
            return None;
        };
        Some(folder_of(&root.join(results)).to_owned())
    }

    /// Runs it so that its results end up in `folder`, and all else that it prints in `log`.
    pub(super) fn run(
        &self,
        root: &Path,
        folder: &Path,
        log: &Path,
        mut tick: impl FnMut(Duration),
    ) -> io::Result<ExitStatus> {
        let log = File::create(log)?;
        if let Some(failure) = self.prepare(root, &log, &mut tick)? {
            return Ok(failure);
        }
        let mut stdout = log.try_clone()?;
        let (mut words, mut env) = (self.batch.command.clone(), self.batch.env.clone());
        let mut shared_results = None;
        match &self.batch.capture {
            Capture::Stdout(name) => stdout = File::create(folder.join(name))?,
            Capture::Options(options) => words.extend(options(folder)?),
            Capture::OptionsFrom(source) => words.extend(source.options(folder)?),
            Capture::Results(configured) => {
                let mut path = folder.to_owned();
                if let Some(configured) = configured {
                    path = root.join(configured);
                    shared_results = Some(SharedResults::prepare(&path)?);
                }
                for text in words
                    .iter_mut()
                    .chain(env.iter_mut().map(|(_, value)| value))
                {
                    *text = text.replace(RESULTS, &path.to_string_lossy());
                }
            }
            Capture::Reports(path) => {
                shared_results = Some(SharedResults::prepare(&root.join(path))?);
            }
            Capture::ExitCode => {}
        }
        words.extend_from_slice(&self.batch.selection);
        let mut command = runner::process(&words, &env, &root.join(&self.manifest.cwd))?;
        if let Some(variable) = self.batch.search_path {
            command.env(variable, search_path_with(folder, variable, &env)?);
        }
        command.stdout(stdout).stderr(log);
        let status = child::run(command, tick)?;
        if let Some(shared_results) = shared_results {
            shared_results.copy_new_files(folder)?;
        }
        Ok(status)
    }

    /// Runs the batch's `preparation`, and gives the status of the first command that fails.
    fn prepare(
        &self,
        root: &Path,
        log: &File,
        mut tick: impl FnMut(Duration),
    ) -> io::Result<Option<ExitStatus>> {
        // A build may start the test programs, which must leave no results.
        let mut env = self.batch.env.clone();
        env.retain(|(_, value)| !value.contains(RESULTS));
        let mut run = |words: &[String]| {
            let mut command = runner::process(words, &env, &root.join(&self.manifest.cwd))?;
            command.stdout(log.try_clone()?).stderr(log.try_clone()?);
            child::run(command, &mut tick)
        };
        if let Some(words) = &self.batch.shared_build {
            run(words)?;
        }
        for words in &self.batch.preparation {
            let status = run(words)?;
            if !status.success() {
                return Ok(Some(status));
            }
        }
        Ok(None)
    }

    /// A line for a POSIX shell. `way_to_root` leads from the shell's folder to the project root.
    pub fn shell_line(&self, tree: &Tree, way_to_root: &str) -> String {
        let Self { batch, manifest } = self;
        let results = match &batch.capture {
            Capture::Results(Some(path)) => path,
            _ => "results",
        };
        let results = paths::relative(
            &tree.in_repository(&manifest.cwd),
            &tree.in_repository(results),
        );
        let quoted = |word: &String| shell_quoted(&word.replace(RESULTS, &results));
        let mut words = Vec::new();
        for command in &batch.preparation {
            words.extend(command.iter().map(quoted).chain(["&&".to_owned()]));
        }
        let env = batch.env.iter();
        words.extend(env.map(|(name, value)| format!("{name}={}", quoted(value))));
        words.extend(batch.command.iter().chain(&batch.selection).map(quoted));
        match paths::join(way_to_root, &manifest.cwd).as_str() {
            "" => words.join(" "),
            folder => format!(
                "(cd {} && {})",
                shell_quoted(&format!("./{folder}")),
                words.join(" ")
            ),
        }
    }
}

/// The folders that `variable` would list for the process, and then `folder`.
fn search_path_with(
    folder: &Path,
    variable: &str,
    env: &[(String, String)],
) -> io::Result<OsString> {
    let configured = env.iter().find(|(name, _)| name == variable);
    let listed = configured
        .map(|(_, value)| value.into())
        .or_else(|| std::env::var_os(variable));
    let folders = listed
        .iter()
        .filter(|list| !list.is_empty())
        .flat_map(std::env::split_paths);
    std::env::join_paths(folders.chain([folder.to_owned()])).map_err(io::Error::other)
}

fn shell_quoted(word: &str) -> String {
    let escape = |text: &str| shell_escape::unix::escape(text.into()).into_owned();
    // No shell gives `:` or `@` a meaning, and most test names have one, so they need no quotes.
    let with_plain_marks = word.replace([':', '@'], "_");
    if escape(&with_plain_marks) == with_plain_marks {
        word.to_owned()
    } else {
        escape(word)
    }
}

/// The `results` of a `[[runner]]`: a file or folder that outlives the run, and so may hold the
/// results of earlier ones.
struct SharedResults {
    path: PathBuf,
    before: BTreeMap<PathBuf, Stamp>,
}

/// Enough to tell that a file has been written again.
#[derive(PartialEq)]
struct Stamp {
    modified: SystemTime,
    size: u64,
}

impl SharedResults {
    /// Makes the folder that the runner will write into, and notes what is there already.
    fn prepare(path: &Path) -> io::Result<Self> {
        fs::create_dir_all(folder_of(path))?;
        Ok(Self {
            path: path.to_owned(),
            before: stamps(path),
        })
    }

    /// Copies the files that have been written since `prepare` into `folder`.
    fn copy_new_files(&self, folder: &Path) -> io::Result<()> {
        let base = folder_of(&self.path);
        for (file, stamp) in stamps(&self.path) {
            if self.before.get(&file) != Some(&stamp) {
                let copy = folder.join(file.strip_prefix(base).map_err(io::Error::other)?);
                fs::create_dir_all(copy.parent().unwrap_or(folder))?;
                fs::copy(file, copy)?;
            }
        }
        Ok(())
    }
}

/// `results` if that is a folder, or else the folder that it is in. It may not exist yet.
fn folder_of(results: &Path) -> &Path {
    let extension = paths::extension(&results.to_string_lossy());
    let is_file =
        results.is_file() || (!results.is_dir() && ["xml", "json", "jsonl"].contains(&&*extension));
    match results.parent() {
        Some(parent) if is_file => parent,
        _ => results,
    }
}

/// The stamp of the file at `path`, or of each file below it.
fn stamps(path: &Path) -> BTreeMap<PathBuf, Stamp> {
    let files = if path.is_dir() {
        files_below(path)
            .iter()
            .map(|file| path.join(&**file))
            .collect()
    } else {
        vec![path.to_owned()]
    };
    files
        .into_iter()
        .filter_map(|file| stamp(&file).map(|stamp| (file, stamp)))
        .collect()
}

fn stamp(file: &Path) -> Option<Stamp> {
    let metadata = file.metadata().ok()?;
    Some(Stamp {
        modified: metadata.modified().ok()?,
        size: metadata.len(),
    })
}

#[cfg(test)]
mod tests {
    use super::shell_quoted;

    #[test]
    fn a_word_is_quoted_only_if_a_shell_would_change_it() {
        assert_eq!(shell_quoted("--exact=tests::a@b"), "--exact=tests::a@b");
        assert_eq!(shell_quoted("t::{a,b}"), "'t::{a,b}'");
        assert_eq!(shell_quoted("it's $HOME"), r"'it'\''s $HOME'");
        assert_eq!(shell_quoted(""), "''");
    }
}
