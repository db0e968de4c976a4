//! A project on disk, for the unit tests of what reads several files.

use std::fs;
use std::sync::Arc;

use tempfile::TempDir;

use crate::files::Tree;
use crate::frameworks::TestFiles;

/// Writes each text to its path in a new folder, which lasts until the `TempDir` is dropped.
pub fn project(contents: &[(&str, &str)]) -> (TempDir, TestFiles) {
    let folder = TempDir::new().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    for (path, text) in contents {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    (folder, TestFiles::new(Arc::new(Tree::new(&root))))
}
