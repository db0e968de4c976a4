//! The note that `run` leaves beside each process's results, so that `report` reads them as `run` did.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::formats::{Parsed, Problem};
use super::{Fingerprint, Ledger, shown};
use crate::diagnostic::{Diagnostic, OrReport, Result, limits};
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
    /// In the manifest of a whole run, the tree that it ran on.
    pub tree: Option<Arc<Fingerprint>>,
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
        read_note(&folder.join(FILE))
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_note(&folder.join(FILE), self)
    }

    /// Lists the files that are now in its `folder`, and writes it there.
    pub fn write_with_inventory(&mut self, folder: &Path) -> Result<()> {
        let names = files_below(folder)
            .into_iter()
            .filter(|name| &**name != FILE);
        let files = names.filter_map(|name| Some((name.to_string(), hash(&folder.join(&*name))?)));
        self.files = Some(files.collect());
        self.write(folder)
    }

    /// The listed files that `folder` has with the same content.
    pub(super) fn unchanged_files(&self, folder: &Path) -> impl Iterator<Item = &String> {
        let names = self.files.iter().flat_map(BTreeMap::keys);
        names.filter(move |name| self.accounts_for(folder, name))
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
                .is_some_and(|known| Some(known) == hash(&folder.join(name)).as_ref()),
            // With no list, as after a kill, only results and the runner's logs are taken for its own.
            None => has_result_name(name) || RUNNER_FILES.contains(&paths::file_name(name)),
        }
    }

    /// The result that the process's exit code stands for, if it stands for one.
    pub(super) fn results(&self) -> Parsed {
        let records: Vec<Record> = self.exit.iter().map(Exit::record).collect();
        records.into()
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

fn hash(file: &Path) -> Option<String> {
    Some(hex::encode(Sha256::digest(std::fs::read(file).ok()?)))
}

fn has_result_name(path: &str) -> bool {
    let extension = paths::extension(path);
    ["xml", "json", "jsonl", "ndjson"].contains(&&*extension)
        || paths::file_name(path) == LIBTEST_FILE
}

/// `None` if there is no such file.
pub(super) fn read_note<T: DeserializeOwned>(file: &Path) -> Option<Result<T>> {
    let read = || {
        let name = shown(file);
        let bytes = read_file(file, &name, limits::RESULT_BYTES)?;
        document::json(&Source::decode(&name, &bytes)?)
    };
    file.is_file().then(read)
}

pub(super) fn write_note(file: &Path, note: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(note).unwrap_or_default();
    write_text(file, &text).map(drop)
}

/// What `run` has noted of a result file. It is empty for a file from elsewhere.
#[derive(Clone, Default)]
pub struct Origin {
    /// The process that wrote the file.
    pub process: Option<Arc<Manifest>>,
    /// The whole run, if the file lies in its folder.
    pub run: Option<Arc<Manifest>>,
    /// The tree that it ran on, if the results were meant to be kept.
    pub tree: Option<Arc<Fingerprint>>,
}

/// The manifests and ledgers of the folders above some files.
#[derive(Default)]
pub(super) struct Notes {
    manifests: BTreeMap<PathBuf, Option<Arc<Manifest>>>,
    in_ledgers: BTreeMap<PathBuf, Origin>,
}

impl Notes {
    pub(super) fn above<'a>(
        files: impl Iterator<Item = &'a Path>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut notes = Self::default();
        for folder in files.flat_map(|file| file.ancestors().skip(1)) {
            if !notes.manifests.contains_key(folder) {
                let manifest = Manifest::read(folder).and_then(|read| read.or_report(diagnostics));
                notes
                    .manifests
                    .insert(folder.to_owned(), manifest.map(Arc::new));
                notes
                    .in_ledgers
                    .extend(Ledger::origins_in(folder, diagnostics));
            }
        }
        notes
    }

    pub(super) fn origin_of(&self, file: &Path) -> Origin {
        if let Some(origin) = self.in_ledgers.get(file) {
            return origin.clone();
        }
        let mut above = file
            .ancestors()
            .filter_map(|folder| self.manifests.get(folder)?.as_ref());
        // The manifest of a whole run names no runner.
        let run = above.clone().find(|manifest| manifest.runner.is_empty());
        Origin {
            process: above.find(|manifest| !manifest.runner.is_empty()).cloned(),
            tree: run.and_then(|run| run.tree.clone()),
            run: run.cloned(),
        }
    }
}
