//! Recognises a tracey project, for `init`.

use super::config::Config;
use crate::files::{Tree, paths};

const CONFIG: &str = ".config/tracey/config.styx";

/// The globs of tracey's config that match files of the project.
pub struct Discovered {
    pub specifications: Vec<String>,
    pub sources: Vec<String>,
    pub excluded: Vec<String>,
}

/// `None` unless tracey's config names a specification that is in the project.
pub fn discover(tree: &Tree) -> Option<Discovered> {
    let source = tree.read(CONFIG).ok()?;
    let config = Config::parse(&source.text);
    let specifications = config
        .specifications
        .into_iter()
        .flat_map(of_specifications);
    let discovered = Discovered {
        specifications: in_project(tree, specifications),
        sources: in_project(tree, config.sources.into_iter().map(str::to_owned)),
        excluded: in_project(tree, config.excluded.into_iter().map(str::to_owned)),
    };
    (!discovered.specifications.is_empty()).then_some(discovered)
}

/// `glob` narrowed to the formats that tracey reads, which are Markdown and StrictDoc.
fn of_specifications(glob: &str) -> Vec<String> {
    let any_file = match paths::file_name(glob) {
        "**" => format!("{glob}/*"),
        "*" => glob.to_owned(),
        _ => return vec![glob.to_owned()],
    };
    Vec::from(["md", "sdoc"].map(|extension| format!("{any_file}.{extension}")))
}

/// Those of `globs` that match any file, each as reqmatrix would write it.
fn in_project(tree: &Tree, globs: impl Iterator<Item = String>) -> Vec<String> {
    let count = |glob: &str| tree.matching(glob).map_or(0, |files| files.len());
    let mut found = Vec::new();
    for glob in globs.filter(|glob| !glob.starts_with("..")) {
        // In tracey a `*` also matches `/`, so `src/*.rs` takes in the folders below.
        let name = paths::file_name(&glob);
        let deep = paths::below(paths::folder(&glob), &format!("**/{name}"));
        let is_deep = name.starts_with('*') && count(&deep) > count(&glob);
        let glob = if is_deep { deep } else { glob };
        if count(&glob) > 0 && !found.contains(&glob) {
            found.push(glob);
        }
    }
    found
}
