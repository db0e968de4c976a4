//! Recognises a duvet project, for `init`.

use super::files::CONFIG;
use crate::config::Duvet;
use crate::files::{Tree, paths};
use crate::model::List;

/// The `[duvet]` table, if the repository has duvet's config or its files of requirements.
pub fn discover(tree: &Tree) -> Option<Duvet> {
    if tree.exists(CONFIG) {
        return Some(Duvet::default());
    }
    // Without a config, duvet keeps `FOLDER/HOST/PATH.txt` beside the TOML that it extracts from it.
    let is_requirements = |path: &&str| {
        tree.read(path)
            .is_ok_and(|file| file.text.contains("[[spec]]") && file.text.contains("\nquote = "))
    };
    let file = tree
        .files()
        .iter()
        .map(|path| &**path)
        .filter(|path| path.ends_with(".toml") && path.contains('/'))
        .find(is_requirements)?;
    let folder = paths::ancestors(file)
        .find(|folder| paths::file_name(folder).contains(".org"))
        .map_or(file.split('/').next()?, paths::folder);
    Some(Duvet {
        requirements: List::from_iter([paths::join(folder, "**/*.toml")]),
        specifications: Some(folder.to_owned()),
        ..Duvet::default()
    })
}
