//! What a search for annotations found, kept for an editor that searches again on each keystroke.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::Scanned;

/// It holds for one config, one catalogue and one list of files.
pub struct Memo<T>(Mutex<Findings<T>>);

struct Findings<T> {
    /// By the sorted paths that were searched together.
    batches: FxHashMap<Vec<Arc<str>>, Arc<Scanned<T>>>,
    /// The files that had a say in which tests of other files count, as a `mod.rs` or a base class has.
    consulted: FxHashSet<String>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::new(Findings {
            batches: FxHashMap::default(),
            consulted: FxHashSet::default(),
        }))
    }
}

impl<T: Clone> Memo<T> {
    /// Forgets all that may depend on the text of the file at `path`.
    pub fn forget(&self, path: &str) {
        let mut findings = self.findings();
        if findings.consulted.contains(path) {
            findings.batches.clear();
        }
        let is_among = |paths: &[Arc<str>]| paths.binary_search_by(|it| (**it).cmp(path)).is_ok();
        findings.batches.retain(|paths, _| !is_among(paths));
    }

    /// What was found in `paths`, or else what `scan` finds there now.
    pub(super) fn batch(
        &self,
        paths: &[Arc<str>],
        scan: impl FnOnce() -> Scanned<T>,
    ) -> Scanned<T> {
        let known = self.findings().batches.get(paths).cloned();
        let batch = known.unwrap_or_else(|| {
            let batch = Arc::new(scan());
            self.findings()
                .batches
                .insert(paths.to_vec(), batch.clone());
            batch
        });
        Scanned::clone(&batch)
    }

    pub(super) fn note_consulted(&self, paths: Vec<String>) {
        self.findings().consulted.extend(paths);
    }

    fn findings(&self) -> MutexGuard<'_, Findings<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
