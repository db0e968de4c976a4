//! The note that `run` leaves with the `results` of a `[[runner]]`.
//!
//! Those files outlive the run, and other runs and other programs write to the same place. So the
//! note knows each file by its hash, and says nothing of one that has been written again since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::manifest::{self, Origin};
use super::{Fingerprint, Manifest};
use crate::diagnostic::{Diagnostic, OrReport, Result};

pub(super) const FILE: &str = "reqmatrix-runs.json";

/// Users keep these files, so a field may be added but never renamed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Ledger {
    runs: Vec<LedgerRun>,
}

/// The processes that ran on one tree.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct LedgerRun {
    tree: Arc<Fingerprint>,
    processes: Vec<Arc<Manifest>>,
}

impl Ledger {
    fn read(folder: &Path) -> Option<Result<Self>> {
        manifest::read_note(&folder.join(FILE))
    }

    /// Adds `processes` to the ledger of `folder`, and drops those that have no file left there.
    pub fn record(
        folder: &Path,
        tree: &Arc<Fingerprint>,
        processes: Vec<Arc<Manifest>>,
    ) -> Result<()> {
        let mut runs = Self::read(folder).transpose()?.unwrap_or_default().runs;
        for earlier in runs.iter_mut().flat_map(|run| &mut run.processes) {
            // A process that crashed may have written nothing, and left the last pass standing.
            let mut repeats = processes.iter().filter(|process| process.repeats(earlier));
            if let Some(problem) = repeats.find_map(|process| process.problem.clone()) {
                Arc::make_mut(earlier).problem = Some(problem);
            }
        }
        match runs.last_mut() {
            Some(last) if last.tree == *tree => last.processes.extend(processes),
            _ => runs.push(LedgerRun {
                tree: tree.clone(),
                processes,
            }),
        }
        let mut ledger = Self { runs };
        let origins = ledger.origins(folder);
        let is_origin = |process: &Arc<Manifest>| {
            let mut manifests = origins
                .values()
                .filter_map(|origin| origin.process.as_ref());
            manifests.any(|manifest| Arc::ptr_eq(manifest, process))
        };
        for run in &mut ledger.runs {
            run.processes.retain(is_origin);
        }
        ledger.runs.retain(|run| !run.processes.is_empty());
        manifest::write_note(&folder.join(FILE), &ledger)
    }

    /// The origin of each file that is still as a process left it. The latest process wins.
    fn origins(&self, folder: &Path) -> BTreeMap<PathBuf, Origin> {
        let mut origins = BTreeMap::new();
        for run in &self.runs {
            for process in &run.processes {
                for name in process.unchanged_files(folder) {
                    let origin = Origin {
                        process: Some(process.clone()),
                        run: None,
                        tree: Some(run.tree.clone()),
                    };
                    origins.insert(folder.join(name), origin);
                }
            }
        }
        origins
    }

    /// The origins of the files that the ledger of `folder` knows, if it has one.
    pub(super) fn origins_in(
        folder: &Path,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> BTreeMap<PathBuf, Origin> {
        let ledger = Self::read(folder).and_then(|read| read.or_report(diagnostics));
        ledger.unwrap_or_default().origins(folder)
    }
}
