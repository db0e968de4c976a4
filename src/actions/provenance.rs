//! Which commit a report is of.

use std::collections::BTreeSet;

use rayon::prelude::*;

use crate::files::{Tree, generated, git};
use crate::frameworks;

pub struct Commit {
    pub hash: String,
    /// The working tree has other code or inputs than the commit.
    pub has_changes: bool,
}

/// `None` outside a repository. Call this after the project has been read.
pub fn commit(tree: &Tree) -> Option<Commit> {
    let hash = git::head(tree.root())?;
    let committed = tree.at_commit(&hash).ok()?;
    let inputs = BTreeSet::from_iter(tree.files_read());
    let present = tree.files().iter();
    let present = present.filter(|path| frameworks::is_code(path) || inputs.contains(&***path));
    let paths = BTreeSet::from_iter(present.chain(committed.files()));
    let is_generated = |path: &str| {
        tree.read_output(path)
            .is_some_and(|it| generated::is_marked(&it))
    };
    let is_changed = |path: &str| {
        committed.differs_from(tree, path) && (inputs.contains(path) || !is_generated(path))
    };
    let has_changes = paths.into_par_iter().any(|path| is_changed(path));
    Some(Commit { hash, has_changes })
}
