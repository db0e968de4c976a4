//! Recognises a tracey project, for `init`.

use super::config::{self, Config, Impl};
use super::implementations::Files;
use crate::files::{Tree, paths};

/// The globs of tracey's config that match files of the project.
pub struct Discovered {
    pub specifications: Vec<String>,
    pub sources: Vec<String>,
    pub excluded: Vec<String>,
    /// The implementations that have to be kept apart.
    pub roles: Vec<String>,
}

/// `None` unless tracey's config names a specification that is in the project.
pub fn discover(tree: &Tree) -> Option<Discovered> {
    let source = tree.read(config::PATH).ok()?;
    let config = Config::parse(&source.text);
    let specifications = config.specs.iter().flat_map(|spec| &spec.include);
    let sources = config.impls().flat_map(Impl::sources);
    let excluded = config.impls().flat_map(|it| it.exclude.iter().copied());
    let mut discovered = Discovered {
        specifications: in_project(tree, specifications.flat_map(|it| of_specifications(it))),
        sources: in_project(tree, sources.map(str::to_owned)),
        excluded: in_project(tree, excluded.map(str::to_owned)),
        roles: config
            .rival_names()
            .into_iter()
            .map(str::to_owned)
            .collect(),
    };
    if !discovered.roles.is_empty() {
        let implementations = Vec::from_iter(config.impls().map(Files::of));
        discovered
            .excluded
            .retain(|glob| !has_sources(tree, glob, &implementations));
    }
    (!discovered.specifications.is_empty()).then_some(discovered)
}

/// One implementation may exclude the files of another, and those still have to be read.
fn has_sources(tree: &Tree, glob: &str, implementations: &[Files]) -> bool {
    let files = tree.matching(glob).unwrap_or_default();
    files
        .iter()
        .any(|path| implementations.iter().any(|it| it.contains(path)))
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
