//! Listing a folder without git.

use std::path::Path;
use std::sync::{Arc, mpsc};

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::store::{Entry, EntryKind};

/// What to do with the files that a `.gitignore` inside the folder names.
#[derive(Clone, Copy, PartialEq)]
pub enum Ignored {
    Skip,
    Include,
}

/// The files and links below `folder`, by their paths from there, in no order.
pub fn entries(folder: &Path, ignored: Ignored) -> Vec<Entry> {
    let mut walker = WalkBuilder::new(folder);
    walker
        .standard_filters(false)
        .git_ignore(ignored == Ignored::Skip)
        .require_git(false);
    walker.filter_entry(|entry| !is_tool_folder(entry.path()));
    let (sender, receiver) = mpsc::channel();
    walker.build_parallel().run(|| {
        Box::new(|found| {
            let entry = match found {
                Ok(found) => entry_of(folder, &found),
                Err(error) => Some(Entry::unlistable(error.to_string())),
            };
            // The receiver outlives the walk, so sending cannot fail.
            let _ = sender.send(entry);
            WalkState::Continue
        })
    });
    drop(sender);
    receiver.into_iter().flatten().collect()
}

/// Every file below `folder`, ignored or not, by its path from there. Sorted.
pub fn files_below(folder: &Path) -> Vec<Arc<str>> {
    let is_file = |entry: &Entry| match entry.kind {
        EntryKind::File => true,
        EntryKind::Link => folder.join(&entry.path).is_file(),
        _ => false,
    };
    let files = entries(folder, Ignored::Include)
        .into_iter()
        .filter(is_file);
    let mut paths: Vec<Arc<str>> = files.map(|entry| entry.path.into()).collect();
    paths.sort_unstable();
    paths
}

/// `None` for a folder, and for a special file such as a pipe.
fn entry_of(folder: &Path, found: &DirEntry) -> Option<Entry> {
    let kind = EntryKind::of(found.file_type()?)?;
    let below = found.path().strip_prefix(folder).ok()?;
    Some(match below.to_str() {
        Some(path) => Entry {
            path: path.replace(std::path::MAIN_SEPARATOR, "/"),
            kind,
        },
        None => Entry::misnamed(&below.to_string_lossy()),
    })
}

/// Whether git, npm or Cargo keeps its own files there. Unless someone has committed them, they
/// are not the project's, even where no `.gitignore` says so.
pub fn is_tool_folder(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name == ".git"
        || name == "node_modules"
        || name == "target" && path.join("CACHEDIR.TAG").exists()
}
