//! The note that `run` leaves beside each process's results, so that `report` reads them as `run` did.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::formats::{Parsed, Problem};
use super::{Fingerprint, shown};
use crate::diagnostic::{Result, limits};
use crate::files::{Source, document, files_below, paths, read_file, write_text};
use crate::frameworks::runner::LIBTEST_FILE;
use crate::model::{Outcome, Record, ReportedName};

pub(super) const FILE: &str = "reqmatrix-run.json";

/// What a process prints is kept under this name.
pub const LOG: &str = "output.log";

const RUNNER_FILES: [&str; 4] = [LOG, "nextest.toml", "stdout.txt", "stderr.txt"];

/// Users keep these files, so a field may be added but never renamed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub runner: String,
    /// `I/N`, for one shard of a run.
    pub shard: Option<String>,
    /// Where the runner ran, from the project root.
    pub cwd: String,
    /// The results count only for these revisions, roles and requirements.
    pub revs: Option<Vec<String>>,
    pub roles: Option<Vec<String>>,
    pub ids: Option<Vec<String>>,
    /// The tests that were asked for. One that ran only as the parent of these did not run whole.
    pub tests: Vec<String>,
    /// Those of `tests` that a filter of the user's may have kept from running whole.
    pub filtered: Vec<String>,
    /// In a folder kept by format 1: the runner left out cases, and did not say whose.
    #[serde(skip_serializing)]
    pub left_out: bool,
    /// When the process was started.
    pub started: Option<Timestamp>,
    /// In the manifest of a whole run: the tree that it ran on, and the folders of its processes.
    pub tree: Option<Arc<Fingerprint>>,
    pub folders: Vec<String>,
    /// The test binary, where the output does not name it.
    pub class: Option<String>,
    /// How it ended, where its exit code is the result of its one test.
    pub exit: Option<Exit>,
    /// What kept the process from doing its job.
    pub problem: Option<Problem>,
    /// The SHA-256 of each file that the process left in its folder. A later run deletes no other.
    pub files: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(bool, String)", into = "(bool, String)")]
pub struct Exit {
    pub is_success: bool,
    pub output: String,
}

impl From<(bool, String)> for Exit {
    fn from((is_success, output): (bool, String)) -> Self {
        Self { is_success, output }
    }
}

impl From<Exit> for (bool, String) {
    fn from(exit: Exit) -> Self {
        (exit.is_success, exit.output)
    }
}

impl Manifest {
    /// `None` if `folder` has no manifest.
    pub fn read(folder: &Path) -> Option<Result<Self>> {
        let file = folder.join(FILE);
        file.is_file().then(|| read_note(&file))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_note(&folder.join(FILE), self)
    }

    /// Lists the files that are now in its `folder`, and writes it there.
    pub fn write_with_inventory(&mut self, folder: &Path) -> Result<()> {
        let names = files_below(folder)
            .into_iter()
            .filter(|name| &**name != FILE);
        let files = names.filter_map(|name| {
            let bytes = std::fs::read(folder.join(&*name)).ok()?;
            Some((name.to_string(), hash(&bytes)))
        });
        self.files = Some(files.collect());
        self.write(folder)
    }

    /// The names and hashes of the listed files, but for logs.
    pub(super) fn result_files(&self) -> impl Iterator<Item = (&String, &String)> {
        let files = self.files.iter().flatten();
        files.filter(|(name, _)| !RUNNER_FILES.contains(&paths::file_name(name)))
    }

    /// Whether it ran some of the tests of an `earlier` process again, for the same cells.
    pub(super) fn repeats(&self, earlier: &Self) -> bool {
        self.runner == earlier.runner
            && self.revs == earlier.revs
            && self.roles == earlier.roles
            && self.tests.iter().any(|test| earlier.tests.contains(test))
    }

    pub fn is_file_name(path: &Path) -> bool {
        path.ends_with(FILE)
    }

    /// Whether the file at `name`, below the manifest's `folder`, is as the process left it.
    pub fn accounts_for(&self, folder: &Path, name: &str) -> bool {
        match &self.files {
            _ if name == FILE => true,
            Some(files) => files
                .get(name)
                .zip(ContentHashes::of(&folder.join(name)))
                .is_some_and(|(listed, hashes)| hashes.matches(listed)),
            // With no list, as after a kill, only results and the runner's logs are taken for its own.
            None => has_result_name(name) || RUNNER_FILES.contains(&paths::file_name(name)),
        }
    }

    /// What the manifest in `folder` says itself: the result that an exit code stands for, and
    /// whether some of the results that it lists have been lost.
    pub(super) fn results(&self, folder: &Path) -> Parsed {
        let files = self.result_files().map(|(name, _)| name);
        let mut listed = files
            .filter(|name| has_result_name(name))
            .chain(&self.folders);
        let lost = listed.find(|name| !folder.join(name).exists());
        let message =
            |name: &String| format!("`{}` is missing from its run", shown(&folder.join(name)));
        Parsed {
            records: self.exit.iter().map(Exit::record).collect(),
            problems: lost
                .map(|name| Problem::new(message(name), ""))
                .into_iter()
                .collect(),
        }
    }
}

impl Exit {
    /// It needs no name, because the manifest names the one test.
    fn record(&self) -> Record {
        let name = ReportedName::case("", "");
        if self.is_success {
            Record::new(name, Outcome::Passed, "")
        } else {
            Record::new(name, Outcome::Failed, &self.output)
        }
    }
}

fn hash(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The hashes that a file may have been listed with. A checkout may have changed its line endings.
pub(super) struct ContentHashes([String; 2]);

impl ContentHashes {
    pub fn of(file: &Path) -> Option<Self> {
        let mut bytes = std::fs::read(file).ok()?;
        let as_it_is = hash(&bytes);
        bytes.retain(|&byte| byte != b'\r');
        Some(Self([as_it_is, hash(&bytes)]))
    }

    pub fn matches(&self, listed: &String) -> bool {
        self.0.contains(listed)
    }
}

fn has_result_name(path: &str) -> bool {
    let extension = paths::extension(path);
    ["xml", "json", "jsonl", "ndjson"].contains(&&*extension)
        || paths::file_name(path) == LIBTEST_FILE
}

pub(super) fn read_note<T: DeserializeOwned>(file: &Path) -> Result<T> {
    let name = shown(file);
    let bytes = read_file(file, &name, limits::RESULT_BYTES)?;
    document::json(&Source::decode(&name, &bytes)?)
}

pub(super) fn write_note(file: &Path, note: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(note).unwrap_or_default();
    write_text(file, &text).map(drop)
}
