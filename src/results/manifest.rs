//! The note that `run` leaves beside each process's results, so that `report` reads them as `run` did.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::formats::{Parsed, Problem};
use super::shown;
use crate::diagnostic::{Diagnostic, OrReport, Result, limits};
use crate::files::{Source, document, files_below, paths, read_file, write_text};
use crate::model::{Outcome, Record, ReportedName};

pub(super) const FILE: &str = "reqmatrix-run.json";

const RUNNER_FILES: [&str; 4] = ["output.log", "nextest.toml", "stdout.txt", "stderr.txt"];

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
    /// Whether a filter of the runner's own kept some of them from running, with no result to say so.
    pub left_out: bool,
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
        file.is_file().then(|| Self::read_file(&file))
    }

    fn read_file(file: &Path) -> Result<Self> {
        let name = shown(file);
        document::json(&Source::decode(
            &name,
            &read_file(file, &name, limits::FILE_BYTES)?,
        )?)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write_text(
            &folder.join(FILE),
            &serde_json::to_string_pretty(self).unwrap_or_default(),
        )
        .map(drop)
    }

    /// Writes the manifest with a list of the files that are now in its `folder`.
    pub fn write_with_inventory(&self, folder: &Path) -> Result<()> {
        let names = files_below(folder)
            .into_iter()
            .filter(|name| &**name != FILE);
        let files = names.filter_map(|name| Some((name.to_string(), hash(&folder.join(&*name))?)));
        Self {
            files: Some(files.collect()),
            ..self.clone()
        }
        .write(folder)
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
            None => {
                super::files::may_hold_results(name)
                    || RUNNER_FILES.contains(&paths::file_name(name))
            }
        }
    }

    /// What the manifest itself says of the process, as if a runner had reported it.
    pub(super) fn results(&self) -> Parsed {
        Parsed {
            records: self.exit.iter().map(Exit::record).collect(),
            problems: self.problem.iter().cloned().collect(),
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

fn hash(file: &Path) -> Option<String> {
    Some(hex::encode(Sha256::digest(std::fs::read(file).ok()?)))
}

/// The manifest of each folder that has been looked in, if it has one.
pub(super) struct Manifests(BTreeMap<PathBuf, Option<Arc<Manifest>>>);

impl Manifests {
    /// Reads the manifests of the folders above `files`.
    pub(super) fn above<'a>(
        files: impl Iterator<Item = &'a Path>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Manifests {
        let mut found = BTreeMap::new();
        for folder in files.flat_map(|file| file.ancestors().skip(1)) {
            if !found.contains_key(folder) {
                found.insert(
                    folder.to_owned(),
                    Manifest::read(folder)
                        .and_then(|read| read.or_report(diagnostics))
                        .map(Arc::new),
                );
            }
        }
        Manifests(found)
    }

    /// The nearest manifest above `file`.
    pub(super) fn of(&self, file: &Path) -> Option<Arc<Manifest>> {
        file.ancestors()
            .find_map(|folder| self.0.get(folder)?.clone())
    }
}
