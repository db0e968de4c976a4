//! Whether a path that a runner reported, and that ends like a file of the project, is that file's.

use std::path::Path;
use std::sync::Arc;

use crate::files::{Tree, paths};

/// Of the `fitting` files, whose paths `reported` ends with, the one that it stands for.
pub fn own_file(
    reported: &str,
    fitting: impl Iterator<Item = Arc<str>>,
    tree: &Tree,
) -> Option<Arc<str>> {
    let lead_of = |path: &str| &reported[..reported.len() - path.len()];
    let best = fitting.max_by_key(|path| (names_project(lead_of(path), tree), path.len()))?;
    is_same_file(lead_of(&best), &best, tree).then_some(best)
}

/// Whether `lead` ends with the folders in which the project lies in its repository.
fn names_project(lead: &str, tree: &Tree) -> bool {
    tree.depth() > 0 && Path::new(lead).ends_with(tree.in_repository(""))
}

/// `lead` is what comes before `path` in the reported path.
fn is_same_file(lead: &str, path: &str, tree: &Tree) -> bool {
    if is_absolute(lead) {
        return !is_in_this_repository(lead, tree) && !leads_elsewhere(lead, path, tree);
    }
    // A relative path starts in some folder above the project, or in a build folder below it.
    tree.root().ends_with(lead.trim_start_matches("../"))
}

/// On whichever system it was written.
fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.get(1..3) == Some(":/")
}

fn is_in_this_repository(folder: &str, tree: &Tree) -> bool {
    let top = tree.root().ancestors().nth(tree.depth());
    top.is_some_and(|top| Path::new(folder).starts_with(top))
}

/// Whether the last folders of `lead`, a folder of another machine, are some other place in the
/// repository. They need not name the project, which may have been copied into a container.
fn leads_elsewhere(lead: &str, path: &str, tree: &Tree) -> bool {
    let folders: Vec<&str> = lead.split('/').filter(|name| !name.is_empty()).collect();
    // Where they do name it, only a longer match speaks against it.
    let accounted_for = if names_project(lead, tree) {
        tree.depth()
    } else {
        0
    };
    let has_namesake = (0..=tree.depth()).any(|levels| {
        let above = "../".repeat(levels);
        (0..folders.len().saturating_sub(accounted_for)).any(|skipped| {
            let other = paths::join(&format!("{above}{}", folders[skipped..].join("/")), path);
            tree.in_repository(&other) != tree.in_repository(path) && tree.exists(&other)
        })
    });
    has_namesake || folders.contains(&"node_modules") || names_sibling(&folders, tree)
}

/// Whether `folders` end in a package beside the project, which need not have the file any more.
fn names_sibling(folders: &[&str], tree: &Tree) -> bool {
    let project = tree.in_repository("");
    let Some((last, earlier)) = folders.split_last().filter(|_| !project.is_empty()) else {
        return false;
    };
    let parent = paths::folder(&project);
    *last != paths::file_name(&project)
        && (tree.root().with_file_name(last).is_dir()
            || (!parent.is_empty() && Path::new(&earlier.join("/")).ends_with(parent)))
}
