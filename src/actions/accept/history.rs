//! Finds the wording that a fingerprint is of, in the catalogue as it is or as it was.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::claims::lock::{self, Fingerprint};
use crate::config::Project;
use crate::files::git;
use crate::interop;
use crate::model::Requirement;
use crate::workspace::Workspace;

/// Each search reads the history of the lock file, and then a whole catalogue.
const MOST_SEARCHES: usize = 25;

#[derive(Clone, Serialize)]
pub struct OldWording {
    pub level: String,
    pub text: String,
}

pub struct History<'a> {
    project: &'a Project,
    known: FxHashMap<Fingerprint, OldWording>,
    read_commits: FxHashSet<String>,
    searches_left: usize,
}

impl<'a> History<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let mut history = Self {
            project: &workspace.project,
            known: FxHashMap::default(),
            read_commits: FxHashSet::default(),
            searches_left: MOST_SEARCHES,
        };
        // An earlier revision may still have it.
        history.learn(&workspace.matrix.requirements);
        history
    }

    pub fn find(&mut self, fingerprint: Fingerprint) -> Option<OldWording> {
        let folder = self.project.tree.root();
        if !self.known.contains_key(&fingerprint) && self.searches_left > 0 {
            self.searches_left -= 1;
            let path = lock::path_of(self.project);
            let recording = || git::commits_changing(folder, &fingerprint.to_string(), &path);
            let head = git::head(folder).into_iter();
            for commit in head.chain(std::iter::once_with(recording).flatten()) {
                self.read(commit);
                if self.known.contains_key(&fingerprint) {
                    break;
                }
            }
        }
        self.known.get(&fingerprint).cloned()
    }

    /// A commit that cannot be read only leaves a wording unknown.
    fn read(&mut self, commit: String) {
        if !self.read_commits.insert(commit.clone()) {
            return;
        }
        let Ok(tree) = self.project.tree.at_commit(&commit) else {
            return;
        };
        if let Ok(project) = Project::open(Arc::new(tree), &self.project.config_span.path) {
            self.learn(&interop::catalogue_reader(&project).read().requirements);
        }
    }

    fn learn(&mut self, requirements: &[Requirement]) {
        for row in requirements {
            self.known
                .entry(Fingerprint::of(row))
                .or_insert_with(|| OldWording {
                    level: row.shown_level().to_owned(),
                    text: row.wording().into_owned(),
                });
        }
    }
}
