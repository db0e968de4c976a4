//! Reads the files that `render` needs, since it reads none itself.

use crate::files::Tree;
use crate::render::locate::Locator;
use crate::render::template::Templates;
use crate::workspace::Workspace;

/// Gives `locator` each of the files at `paths` that it does not have yet.
pub fn read_into<'a>(locator: &mut Locator, tree: &Tree, paths: impl IntoIterator<Item = &'a str>) {
    for path in paths {
        if !locator.has_file(path) {
            let text = tree.read_lossy(path).ok().map(|source| source.text);
            locator.add_file(path, tree.in_repository(path), text);
        }
    }
}

/// The built-in templates, and the user's by their paths from the project root.
pub fn templates(workspace: &Workspace) -> Templates {
    let tree = workspace.project.tree.clone();
    Templates::new(workspace.matrix.cells.len(), move |path| {
        if !tree.exists(path) {
            return Ok(None);
        }
        Ok(Some(tree.read(path)?.text))
    })
}
