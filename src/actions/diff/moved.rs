//! Finds the project in the base commit, if the branch has moved its folder or renamed its config.

use std::sync::Arc;

use crate::config::{CONFIG_FILE, DEFAULT_CATALOGUE};
use crate::diagnostic::Result;
use crate::files::{Tree, paths};

/// The name that the config had in the `base`. If the base has no `config_file`, it is that of a
/// file which the branch removed, and which had the default name or the same text.
pub fn former_config(base: &Tree, head: &Tree, config_file: &str) -> Result<Arc<str>> {
    if base.exists(config_file) {
        return Ok(config_file.into());
    }
    let text = head.read_output(config_file);
    for path in base.find_listed("*.toml")?.files {
        if !head.exists(&path) && (*path == *CONFIG_FILE || base.read_output(&path) == text) {
            return Ok(path);
        }
    }
    Ok(config_file.into())
}

/// Where the project was in the `base`, if its folder has since been moved. A project is
/// recognised by its config, or else by the default catalogue folder.
pub fn former_root(base: &Tree, head: &Tree, config_file: &str) -> Result<Option<String>> {
    let markers = [config_file, paths::folder(DEFAULT_CATALOGUE)];
    if markers.iter().any(|marker| base.exists(marker)) {
        return Ok(None);
    }
    for marker in markers {
        if let Some(root) = folder_that_lost(marker, base, head)? {
            return Ok(Some(root));
        }
    }
    Ok(None)
}

/// A folder anywhere in the repository that has `marker` in the `base`, and not in the `head`.
/// Of several, one is preferred in which a file has the same text as the project's.
fn folder_that_lost(marker: &str, base: &Tree, head: &Tree) -> Result<Option<String>> {
    let to_top = "../".repeat(base.depth());
    let mut candidates = Vec::new();
    for path in base.find_listed(&format!("{to_top}**/{marker}"))?.files {
        // For `/old/catalogue/a.md`, the folder is `/old` and the path in it is `catalogue/a.md`.
        let from_top = format!("/{}", base.in_repository(&path));
        let Some((folder, _)) = from_top.rsplit_once(&format!("/{marker}")) else {
            continue;
        };
        let in_folder = &from_top[folder.len() + 1..];
        let root = base.shortest(&paths::normalize(&format!("{to_top}.{folder}")));
        if head.exists(in_folder) && !head.exists(&paths::join(&root, marker)) {
            let is_changed = base.read_output(&path) != head.read_output(in_folder);
            candidates.push((is_changed, root));
        }
    }
    Ok(candidates.into_iter().min().map(|(_, root)| root))
}
