//! The notes that `run` leaves with the `results` of a `[[runner]]`.
//!
//! Those files outlive the run, and other runs and other programs write to the same place. So a
//! note knows each file by its hash, and says nothing of one that has been written again since.
//! Each run has a note of its own, so that the folders of several shards can be merged.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::manifest::{self, ContentHashes};
use super::notes::Origin;
use super::{Fingerprint, Manifest};
use crate::diagnostic::Result;
use crate::files::{files_below, paths};

/// The folder of the notes, beside the results.
pub(super) const FOLDER: &str = "reqmatrix-runs";

/// Users keep these files, so a field may be added but never renamed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Note {
    tree: Arc<Fingerprint>,
    processes: Vec<Manifest>,
}

/// A process that has written to the folder.
struct Entry {
    note: PathBuf,
    tree: Arc<Fingerprint>,
    process: Arc<Manifest>,
}

/// All the notes of one folder.
pub struct Ledger {
    folder: PathBuf,
    /// The latest first.
    entries: Vec<Entry>,
}

impl Ledger {
    pub(super) fn read(folder: &Path) -> Result<Self> {
        let mut entries = Vec::new();
        for path in note_paths(folder) {
            let note: Note = manifest::read_note(&path)?;
            entries.extend(note.processes.into_iter().map(|process| Entry {
                note: path.clone(),
                tree: note.tree.clone(),
                process: Arc::new(process),
            }));
        }
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.process.started));
        Ok(Self {
            folder: folder.to_owned(),
            entries,
        })
    }

    /// Adds a note of `processes` to `folder`, and removes the notes that have nothing left to say.
    pub fn record(folder: &Path, tree: Arc<Fingerprint>, processes: Vec<Manifest>) -> Result<()> {
        let started = processes.iter().find_map(|process| process.started);
        let name = started
            .unwrap_or_default()
            .strftime("%Y%m%dT%H%M%S-%N.json");
        let path = folder.join(FOLDER).join(name.to_string());
        manifest::write_note(&path, &Note { tree, processes })?;
        // A note that cannot be read is for `report` to complain of.
        if let Ok(ledger) = Self::read(folder) {
            ledger.remove_spent_notes();
        }
        Ok(())
    }

    fn remove_spent_notes(&self) {
        let mut needed: Vec<&Path> = Vec::new();
        for name in files_below(&self.folder) {
            if let Some(writer) = self.writer_of(&self.folder.join(&*name)) {
                needed.push(&writer.note);
                needed.extend(self.crash_after(writer).map(|crash| &*crash.note));
            }
        }
        for entry in &self.entries {
            if !needed.contains(&&*entry.note) {
                // Another run may have removed it just now.
                let _ = fs::remove_file(&entry.note);
            }
        }
    }

    pub(super) fn origin_of(&self, file: &Path) -> Option<Origin> {
        let writer = self.writer_of(file)?;
        let mut process = writer.process.clone();
        if let Some(crash) = self.crash_after(writer) {
            Arc::make_mut(&mut process).problem = crash.process.problem.clone();
        }
        Some(Origin {
            process: Some(process),
            run: None,
            tree: Some(writer.tree.clone()),
        })
    }

    /// The latest process that wrote this content under this name, or else under any name.
    fn writer_of(&self, file: &Path) -> Option<&Entry> {
        if self.entries.is_empty() {
            return None;
        }
        let name = paths::normalize(&file.strip_prefix(&self.folder).ok()?.to_string_lossy());
        let hashes = ContentHashes::of(file)?;
        let wrote_there = |entry: &&Entry| {
            let mut results = entry.process.result_files();
            results.any(|(own, hash)| *own == name && hashes.matches(hash))
        };
        let wrote_anywhere = |entry: &&Entry| {
            let mut results = entry.process.result_files();
            results.any(|(_, hash)| hashes.matches(hash))
        };
        let entries = self.entries.iter();
        entries
            .clone()
            .find(wrote_there)
            .or_else(|| entries.clone().find(wrote_anywhere))
    }

    /// The latest process that ran the same tests, if it failed outside them. It may have written
    /// nothing, and so left the results of `writer` standing.
    fn crash_after(&self, writer: &Entry) -> Option<&Entry> {
        let mut entries = self.entries.iter();
        let latest = entries.find(|entry| entry.process.repeats(&writer.process))?;
        latest.process.problem.is_some().then_some(latest)
    }
}

fn note_paths(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder.join(FOLDER)).into_iter().flatten();
    let paths = entries.flatten().map(|entry| entry.path());
    paths.filter(|path| is_note(path)).collect()
}

pub(super) fn is_note(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == "json")
        && path.parent().is_some_and(|folder| folder.ends_with(FOLDER))
}
