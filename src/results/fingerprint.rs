//! What the files held when `run` ran, so that its results are not taken for those of another tree.

use std::collections::{BTreeMap, BTreeSet};

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{configured_paths, ledger, manifest};
use crate::config::Project;
use crate::files::{Tree, paths};
use crate::frameworks;

/// A short hash of each file, by its path from the project root.
type Hashes = BTreeMap<String, String>;

/// Stands for the hash of a file that this checkout leaves out.
const UNKNOWN: &str = "";
const HASH_LENGTH: usize = 16;
/// The hash of no bytes.
const EMPTY: &str = "e3b0c44298fc1c14";

/// Users keep these, so a field may be added but never renamed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    /// The files that git tracks, in the whole repository.
    tracked: Hashes,
    /// The project's other files, but for those that are ignored.
    untracked: Hashes,
    /// The files that the run itself wrote, as it left them.
    written_by_run: Hashes,
    /// The tracked files that are executable. Only the loss of that is a change, so a fingerprint
    /// from before this field still fits its tree.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    executable: BTreeSet<String>,
}

/// How one file differs between two fingerprints.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub path: String,
    pub kind: ChangeKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ChangeKind {
    Added,
    Changed,
    Removed,
    NoLongerExecutable,
}

impl Fingerprint {
    /// It leaves out results, which differ from run to run and from shard to shard.
    pub fn of(project: &Project) -> Self {
        // The project's own listing is from before any tests ran.
        let tree = &project.tree.rooted_at("");
        let mut tracked = tree.tracked_files();
        let listed = tree.files().iter().map(|path| &**path);
        let results = ResultPaths::among(tracked.iter().map(String::as_str).chain(listed), project);
        tracked.retain(|path| !results.contains(path));
        let untracked = tree
            .files()
            .iter()
            .map(|path| &**path)
            .filter(|path| !tracked.contains(*path) && !results.contains(path));
        Self {
            untracked: hashes(tree, untracked.collect()),
            tracked: hashes(tree, tracked.iter().map(String::as_str).collect()),
            written_by_run: Hashes::new(),
            executable: tree.executable_files(),
        }
    }

    /// Notes what has been written between this fingerprint and one taken `after` the run.
    pub fn with_files_written(mut self, after: &Self) -> Self {
        for (path, hash) in after.tracked.iter().chain(&after.untracked) {
            if self.hash_of(path) != Some(hash) {
                self.written_by_run.insert(path.clone(), hash.clone());
            }
        }
        self
    }

    /// The tracked files and the code that were there before the run, and that changed during it.
    pub(super) fn edited_during_run(&self) -> impl Iterator<Item = &str> {
        let written = self.written_by_run.keys().map(String::as_str);
        written.filter(|&path| {
            self.tracked.contains_key(path) || (self.has(path) && frameworks::is_code(path))
        })
    }

    /// The differences in the tree of `now` that could change what the tests do.
    pub fn changes(&self, now: &Self) -> Vec<Change> {
        let paths: BTreeSet<&String> = self.paths().chain(now.paths()).collect();
        let mut changes = Vec::new();
        for path in paths {
            let kind = match (self.hash_of(path), now.hash_of(path)) {
                (old, new) if old == new && !self.loses_executable_bit(path, now) => continue,
                _ if self.leaves_out(path) || now.leaves_out(path) => continue,
                (old, new) if old == new => ChangeKind::NoLongerExecutable,
                (Some(_), Some(_)) => ChangeKind::Changed,
                (None, _) => ChangeKind::Added,
                (_, None) => ChangeKind::Removed,
            };
            if !self.is_by_product(path, now) {
                let path = path.clone();
                changes.push(Change { path, kind });
            }
        }
        changes
    }

    /// A copy of the project that has no repository says nothing of modes.
    fn loses_executable_bit(&self, path: &str, now: &Self) -> bool {
        self.executable.contains(path)
            && now.tracked.contains_key(path)
            && !now.executable.contains(path)
    }

    /// Whether the checkout lacked the file, or the submodule that holds it.
    fn leaves_out(&self, path: &str) -> bool {
        let mut around = std::iter::once(path).chain(paths::ancestors(path));
        around.any(|path| self.hash_of(path).is_some_and(|hash| hash == UNKNOWN))
    }

    /// Builds, tests and shells leave logs, caches and lock files behind, and not every project
    /// ignores them. Code is taken for one of those only if the run has added it.
    fn is_by_product(&self, path: &str, now: &Self) -> bool {
        let (old, new) = (self.hash_of(path), now.hash_of(path));
        let as_run_left_it = self.written_by_run.get(path);
        let is_as_run_left_it = as_run_left_it.is_some() && as_run_left_it == new;
        if frameworks::is_code(path) {
            return old.is_none() && is_as_run_left_it;
        }
        if self.tracked.contains_key(path) || now.tracked.contains_key(path) {
            return is_as_run_left_it;
        }
        // A shell empties the file of `> log.txt` or `| tee log.txt` before the command starts.
        let has_content = |hash: Option<&String>| hash.is_some_and(|hash| hash != EMPTY);
        as_run_left_it.is_some() || !has_content(old) || !has_content(new)
    }

    pub fn has(&self, path: &str) -> bool {
        self.hash_of(path).is_some()
    }

    fn paths(&self) -> impl Iterator<Item = &String> {
        self.tracked.keys().chain(self.untracked.keys())
    }

    fn hash_of(&self, path: &str) -> Option<&String> {
        self.tracked.get(path).or(self.untracked.get(path))
    }
}

/// Where results are kept in the project.
struct ResultPaths {
    /// The folders that `run` made.
    runs: Vec<String>,
    /// The `results` of each `[[runner]]`. Such a folder may hold code too.
    configured: Vec<String>,
}

impl ResultPaths {
    fn among<'a>(files: impl Iterator<Item = &'a str>, project: &Project) -> Self {
        let manifests = files.filter(|path| paths::file_name(path) == manifest::FILE);
        let configured = configured_paths(project).into_iter();
        Self {
            runs: manifests
                .map(|path| paths::folder(path).to_owned())
                .collect(),
            configured: configured.map(|path| project.tree.path_to(&path)).collect(),
        }
    }

    fn contains(&self, path: &str) -> bool {
        let is_in = |folders: &[String]| {
            let mut below_root = folders.iter().filter(|folder| !folder.is_empty());
            below_root.any(|folder| paths::is_within(path, folder))
        };
        ledger::is_note(Path::new(path))
            || is_in(&self.runs)
            || (is_in(&self.configured) && !frameworks::is_code(path))
    }
}

/// A file that has been deleted gets no entry.
fn hashes(tree: &Tree, paths: Vec<&str>) -> Hashes {
    let entry = |path: &str| {
        let hash = match tree.content_hash(path) {
            Some(hash) => hash[..HASH_LENGTH].to_owned(),
            None if tree.exists(path) => UNKNOWN.to_owned(),
            None => return None,
        };
        Some((path.to_owned(), hash))
    };
    paths.into_par_iter().filter_map(entry).collect()
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
            Self::NoLongerExecutable => "chmod -x",
        }
    }
}
