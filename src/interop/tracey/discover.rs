//! Recognises a tracey project, for `init`.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::Tree;
use crate::files::markdown::is_markdown;

const CONFIG: &str = ".config/tracey/config.styx";

/// A list in tracey's config, such as `include (docs/spec/*.md src/**/*.rs)`.
static GLOB_LIST: LazyLock<Regex> = lazy_regex!(r"(include|exclude)\s*\(([^)]*)\)");

/// The globs of tracey's config that match files of the project.
pub struct Discovered {
    pub specifications: Vec<String>,
    pub sources: Vec<String>,
    pub excluded: Vec<String>,
}

/// `None` unless tracey's config names a specification that is in the project.
pub fn discover(tree: &Tree) -> Option<Discovered> {
    let config = tree.read(CONFIG).ok()?;
    let mut discovered = Discovered {
        specifications: Vec::new(),
        sources: Vec::new(),
        excluded: Vec::new(),
    };
    for (key, glob) in listed_globs(&config.text) {
        if !matches_project_files(tree, glob) {
            continue;
        }
        // Specifications and sources are both listed under `include`.
        let list = match key {
            "exclude" => &mut discovered.excluded,
            _ if is_markdown(glob) => &mut discovered.specifications,
            _ => &mut discovered.sources,
        };
        list.push(glob.to_owned());
    }
    if discovered.specifications.is_empty() {
        return None;
    }
    Some(discovered)
}

/// Each glob, after the key of its list.
fn listed_globs(config: &str) -> Vec<(&str, &str)> {
    let mut globs = Vec::new();
    for list in GLOB_LIST.captures_iter(config) {
        let (_, [key, items]) = list.extract();
        for item in items.split_whitespace() {
            globs.push((key, item.trim_matches(['"', ','])));
        }
    }
    globs
}

fn matches_project_files(tree: &Tree, glob: &str) -> bool {
    !glob.starts_with("..") && tree.matching(glob).is_ok_and(|files| !files.is_empty())
}

#[cfg(test)]
mod tests {
    use super::listed_globs;

    #[test]
    fn globs_are_read_with_or_without_quotes() {
        assert_eq!(
            listed_globs("name x\ninclude (a/*.md\n \"b/**\", c)\nexclude(d)"),
            [
                ("include", "a/*.md"),
                ("include", "b/**"),
                ("include", "c"),
                ("exclude", "d")
            ]
        );
    }
}
