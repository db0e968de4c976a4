//! Ties the results that outlive a run to the tree that they ran on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Process, RunFolder};
use crate::config::Project;
use crate::diagnostic::{Diagnostic, Result};
use crate::results::{self, Fingerprint, Ledger, Manifest};

pub struct Kept<'a> {
    project: &'a Project,
    run_folder: &'a RunFolder,
    /// The tree before the first process. `None` if no result is kept, which saves reading every file.
    tree: Option<Fingerprint>,
    /// The name of each process's folder.
    folders: Vec<String>,
    /// The processes that have written to each folder of a `[[runner]]`'s `results`.
    shared: BTreeMap<PathBuf, Vec<Manifest>>,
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
        let folders: Vec<String> = (1..)
            .zip(processes)
            .map(|(number, process)| process.folder_name(number))
            .collect();
        let tree = is_wanted.then(|| Fingerprint::of(project));
        if let Some(tree) = &tree {
            // It is written now as well as at the end, in case reqmatrix is killed.
            run_folder.write_manifest(Arc::new(tree.clone()), folders.clone())?;
        }
        Ok(Self {
            project,
            run_folder,
            tree,
            folders,
            shared: BTreeMap::new(),
        })
    }

    /// Takes note of a process that has ended.
    pub fn add(&mut self, process: &Process, manifest: Manifest) {
        if let Some(folder) = process.shared_folder(self.project.tree.root()) {
            self.shared.entry(folder).or_default().push(manifest);
        }
    }

    pub fn finish(self, diagnostics: &mut Vec<Diagnostic>) -> Result<()> {
        let Some(before) = self.tree else {
            return Ok(());
        };
        let tree = Arc::new(before.with_files_written(&Fingerprint::of(self.project)));
        diagnostics.extend(results::changed_during_run(&tree));
        self.run_folder.write_manifest(tree.clone(), self.folders)?;
        for (folder, processes) in self.shared {
            Ledger::record(&folder, tree.clone(), processes)?;
        }
        Ok(())
    }
}
