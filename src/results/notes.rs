//! Finds what `run` has noted of a result file, in the folders above it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Fingerprint, Ledger, Manifest};
use crate::diagnostic::{Diagnostic, Failure, OrReport, Result};

/// It is empty for a file from elsewhere.
#[derive(Clone, Default)]
pub struct Origin {
    /// The process that wrote the file.
    pub process: Option<Arc<Manifest>>,
    /// The whole run, if the file lies in its folder.
    pub run: Option<Arc<Manifest>>,
    /// The tree that it ran on, if the results were meant to be kept.
    pub tree: Option<Arc<Fingerprint>>,
}

impl Origin {
    /// Whether `run` started the process that wrote the file. Release 0.1.0 left no note of that.
    pub fn was_started_by_run(&self) -> bool {
        self.process.as_ref().is_some_and(|it| it.started.is_some())
    }
}

struct FolderNotes {
    manifest: Option<Arc<Manifest>>,
    ledger: Ledger,
}

impl FolderNotes {
    fn read(folder: &Path) -> Result<Self> {
        Ok(Self {
            manifest: Manifest::read(folder).transpose()?.map(Arc::new),
            ledger: Ledger::read(folder)?,
        })
    }
}

/// The notes of each folder, or `None` where one of them is broken.
pub(super) struct Notes(BTreeMap<PathBuf, Option<FolderNotes>>);

impl Notes {
    pub fn above<'a>(
        files: impl Iterator<Item = &'a Path>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut folders = BTreeMap::new();
        for folder in files.flat_map(|file| file.ancestors().skip(1)) {
            if !folders.contains_key(folder) {
                let notes = FolderNotes::read(folder).map_err(with_help_for_note);
                folders.insert(folder.to_owned(), notes.or_report(diagnostics));
            }
        }
        Self(folders)
    }

    /// `None` if a note above the file is broken, since that may be the one that speaks against it.
    pub fn origin_of(&self, file: &Path) -> Option<Origin> {
        let folders = file.ancestors().filter_map(|folder| self.0.get(folder));
        let above: Vec<&FolderNotes> = folders.map(Option::as_ref).collect::<Option<_>>()?;
        let mut manifests = above.iter().filter_map(|notes| notes.manifest.as_ref());
        if manifests.clone().next().is_none() {
            let origin = above.iter().find_map(|notes| notes.ledger.origin_of(file));
            return Some(origin.unwrap_or_default());
        }
        // The manifest of a whole run names no runner.
        let run = manifests
            .clone()
            .find(|manifest| manifest.runner.is_empty());
        Some(Origin {
            process: manifests
                .find(|manifest| !manifest.runner.is_empty())
                .cloned(),
            tree: run.and_then(|run| run.tree.clone()),
            run: run.cloned(),
        })
    }
}

fn with_help_for_note(mut failure: Failure) -> Failure {
    for diagnostic in &mut failure.0 {
        diagnostic.help =
            "no result beside this note of `run` counts; remove them all, and run the tests again"
                .into();
    }
    failure
}
