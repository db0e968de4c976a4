//! What the folders above a file say of its tests.

use super::kind::Inherited;
use super::suite::Suite;
use crate::files::paths;
use crate::frameworks::TestFiles;

pub const INIT_FILE: &str = "__init__.robot";

/// Whether Robot passes over a file or folder of this name when it runs the folder that holds it.
pub fn is_ignored(name: &str) -> bool {
    (name.starts_with(['_', '.']) && name != "..") || name == "CVS"
}

/// The folders that have an initialisation file, and whose run reaches `path`, from the nearest out.
pub fn initialised<'a>(path: &'a str, files: &TestFiles) -> Vec<&'a str> {
    let children = std::iter::once(path).chain(paths::ancestors(path));
    children
        .zip(paths::ancestors(path))
        .take_while(|(child, _)| !is_ignored(paths::file_name(child)))
        .map(|(_, folder)| folder)
        .filter(|folder| files.source(&paths::join(folder, INIT_FILE)).is_some())
        .collect()
}

/// What the initialisation files above `path` pass on to it.
pub fn inherited(path: &str, files: &TestFiles) -> Inherited {
    let outermost_first = initialised(path, files).into_iter().rev();
    outermost_first.fold(Inherited::default(), |outer, folder| {
        *files.cached(folder, || {
            let source = files.source(&paths::join(folder, INIT_FILE));
            source.map_or(outer, |source| outer.with(&Suite::read(&source.text)))
        })
    })
}
