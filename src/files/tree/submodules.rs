//! Which folders are submodules.

use std::io::Read;

use super::Tree;
use crate::diagnostic::limits;
use crate::files::store::Located;
use crate::files::{decode_lossy, paths};

impl Tree {
    /// The folder of each submodule of the repository, at any depth.
    pub fn submodules(&self) -> Vec<String> {
        let mut folders = self.submodules_of("");
        let mut next = 0;
        while let Some(folder) = folders.get(next) {
            folders.extend(self.submodules_of(folder));
            next += 1;
        }
        let from_root = |folder: &String| paths::relative(&self.root_from_top, folder);
        folders.iter().map(from_root).collect()
    }

    /// Those that the `.gitmodules` of one checkout lists. Folders are from the top of the repository.
    fn submodules_of(&self, checkout: &str) -> Vec<String> {
        let file = paths::below(checkout, ".gitmodules");
        let mut bytes = Vec::new();
        // git follows no link to this file, and one could lead round in a circle.
        if matches!(self.store().locate(&file), Located::File(real) if real == file)
            && let Ok(content) = self.store().open(&file)
        {
            let _ = content
                .take(limits::OUTPUT_BYTES as u64)
                .read_to_end(&mut bytes);
        }
        let mut folders: Vec<String> = decode_lossy(&bytes)
            .lines()
            .filter_map(|line| line.split_once('='))
            .filter(|(key, _)| key.trim() == "path")
            .map(|(_, path)| paths::join(checkout, path.trim().trim_matches('"')))
            .filter(|folder| folder != checkout && paths::is_within(folder, checkout))
            .collect();
        folders.sort();
        folders.dedup();
        folders
    }
}
