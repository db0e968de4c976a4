//! Globs for the documents that were chosen, which also take in the files that will join them.

use std::collections::{BTreeMap, BTreeSet};

use super::document::Document;
use crate::files::{Tree, paths};

/// The globs, and the files that they match and are not `taken`. The `harmless` ones may be read,
/// and give nothing.
pub fn covering(
    taken: &[Document],
    harmless: &BTreeSet<&str>,
    tree: &Tree,
) -> (Vec<String>, Vec<String>) {
    let mut by_kind = BTreeMap::<(&str, &str), BTreeSet<&str>>::new();
    let (mut globs, mut excluded) = (Vec::new(), Vec::new());
    let items: BTreeSet<&str> = taken
        .iter()
        .filter(|it| it.is_item())
        .map(|it| &*it.path)
        .collect();
    for path in taken.iter().map(|document| &*document.path) {
        match kind(path) {
            Some(kind) => _ = by_kind.entry(kind).or_default().insert(path),
            None => globs.push(exactly(path)),
        }
    }
    for ((folder, extension), files) in by_kind {
        let below = if folder.is_empty() {
            tree.files()
        } else {
            tree.names_below(folder)
        };
        let siblings = below
            .iter()
            .filter(|path| kind(path) == Some((folder, extension)));
        let others: Vec<&str> = siblings
            .map(|path| &**path)
            .filter(|path| !files.contains(path) && !harmless.contains(path))
            .collect();
        if (files.len() > 1 || files.is_subset(&items)) && others.len() * 2 <= files.len() {
            globs.push(paths::below(
                &globset::escape(folder),
                &format!("*.{extension}"),
            ));
            excluded.extend(others.into_iter().map(exactly));
        } else {
            globs.extend(files.into_iter().map(exactly));
        }
    }
    (globs, excluded)
}

/// The folder and the extension. `None` for a hidden file, which no wildcard takes.
fn kind(path: &str) -> Option<(&str, &str)> {
    let name = paths::file_name(path);
    let (_, extension) = name.rsplit_once('.').filter(|_| !name.starts_with('.'))?;
    Some((paths::folder(path), extension))
}

fn exactly(path: &str) -> String {
    globset::escape(path)
}
