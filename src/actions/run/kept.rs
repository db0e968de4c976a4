//! Ties the results that outlive a run to the tree that they ran on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Process, RunFolder};
use crate::config::Project;
use crate::diagnostic::Result;
use crate::results::{Fingerprint, Ledger, Manifest};

pub struct Kept<'a> {
    project: &'a Project,
    run_folder: &'a RunFolder,
    /// The tree before the first process. `None` if no result is kept, which saves reading every file.
    tree: Option<Fingerprint>,
    /// The processes that have written to each folder of a `[[runner]]`'s `results`.
    shared: BTreeMap<PathBuf, Vec<Arc<Manifest>>>,
}

impl<'a> Kept<'a> {
    pub fn before(
        processes: &[Process],
        project: &'a Project,
        run_folder: &'a RunFolder,
    ) -> Result<Self> {
        let root = project.tree.root();
        let is_shared = |process: &Process| process.shared_folder(root).is_some();
        let is_wanted = run_folder.is_kept() || processes.iter().any(is_shared);
        let tree = is_wanted.then(|| Fingerprint::of(project));
        if let Some(tree) = &tree {
            // It is written now as well as at the end, in case reqmatrix is killed.
            run_folder.note_tree(Arc::new(tree.clone()))?;
        }
        Ok(Self {
            project,
            run_folder,
            tree,
            shared: BTreeMap::new(),
        })
    }

    /// Takes note of a process that has ended.
    pub fn add(&mut self, process: &Process, manifest: Manifest) {
        if let Some(folder) = process.shared_folder(self.project.tree.root()) {
            self.shared
                .entry(folder)
                .or_default()
                .push(Arc::new(manifest));
        }
    }

    pub fn finish(self) -> Result<()> {
        let Some(before) = self.tree else {
            return Ok(());
        };
        let tree = Arc::new(before.with_files_written(&Fingerprint::of(self.project)));
        self.run_folder.note_tree(tree.clone())?;
        for (folder, processes) in self.shared {
            Ledger::record(&folder, &tree, processes)?;
        }
        Ok(())
    }
}
