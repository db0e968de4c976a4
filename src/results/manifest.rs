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
    /// Whether the one test passed, where the exit code is its result, and what it printed.
    pub exit: Option<(bool, String)>,
    /// What kept the process from doing its job, and what it printed.
    pub problem: Option<Problem>,
    /// The SHA-256 of each file that the process left in its folder. A later run deletes no other.
    pub files: Option<BTreeMap<String, String>>,
}

impl Manifest {
    pub fn read(folder: &Path) -> Option<Result<Self>> {
        let file = folder.join(FILE);
        let read = || {
            document::json(&Source::decode(
                &shown(&file),
                &read_file(&file, &shown(&file), limits::FILE_BYTES)?,
            )?)
        };
        file.is_file().then(read)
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

    /// Whether `file`, below the manifest's `folder`, is as the process left it.
    pub fn accounts_for(&self, folder: &Path, file: &Path) -> bool {
        let name = paths::normalize(&file.strip_prefix(folder).unwrap_or(file).to_string_lossy());
        match &self.files {
            _ if name == FILE => true,
            Some(files) => files
                .get(&name)
                .is_some_and(|known| Some(known) == hash(file).as_ref()),
            // With no list, as after a kill, only results and the runner's logs are taken for its own.
            None => {
                super::files::may_hold_results(&name)
                    || RUNNER_FILES.contains(&paths::file_name(&name))
            }
        }
    }

    pub(super) fn results(&self) -> Parsed {
        let record = |(passed, output): &(bool, String)| match passed {
            true => Record::new(ReportedName::case("", ""), Outcome::Passed, ""),
            false => Record::new(ReportedName::case("", ""), Outcome::Failed, output),
        };
        Parsed {
            records: self.exit.iter().map(record).collect(),
            problems: self.problem.iter().cloned().collect(),
        }
    }
}

fn hash(file: &Path) -> Option<String> {
    Some(hex::encode(Sha256::digest(std::fs::read(file).ok()?)))
}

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

    pub(super) fn of(&self, file: &Path) -> Option<Arc<Manifest>> {
        file.ancestors()
            .find_map(|folder| self.0.get(folder)?.clone())
    }
}
