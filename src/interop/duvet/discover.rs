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
    let file = tree
        .files()
        .iter()
        .find(|path| is_requirements_file(tree, path))?;
    let folder = specifications_folder(file);
    Some(Duvet {
        requirements: List::from_iter([paths::join(folder, "**/*.toml")]),
        specifications: Some(folder.to_owned()),
        ..Duvet::default()
    })
}

/// Whether `path` is a file that `duvet extract` wrote. Those are never at the project root.
fn is_requirements_file(tree: &Tree, path: &str) -> bool {
    if !path.ends_with(".toml") || !path.contains('/') {
        return false;
    }
    tree.read(path)
        .is_ok_and(|file| file.text.contains("[[spec]]") && file.text.contains("\nquote = "))
}

/// Without a config, duvet keeps a specification as `FOLDER/HOST/PATH.txt`, beside the TOML that it
/// extracts from it. This is that `FOLDER`, or the top folder if no host is recognised.
fn specifications_folder(file: &str) -> &str {
    match paths::ancestors(file).find(|folder| paths::file_name(folder).contains(".org")) {
        Some(host) => paths::folder(host),
        None => file.split('/').next().unwrap_or_default(),
    }
}
