//! Recognises a tracey project, for `init`.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::Tree;

pub struct Discovered {
    pub specifications: Vec<String>,
    pub sources: Vec<String>,
    pub excluded: Vec<String>,
}

/// From tracey's config, where `include (…)` lists specifications and sources alike.
pub fn discover(tree: &Tree) -> Option<Discovered> {
    static LIST: LazyLock<Regex> = lazy_regex!(r"(include|exclude)\s*\(([^)]*)\)");
    let config = tree.read(".config/tracey/config.styx").ok()?;
    let globs = |wanted: &str| -> Vec<String> {
        let lists = LIST
            .captures_iter(&config.text)
            .map(|found| found.extract::<2>().1)
            .filter(|[key, _]| *key == wanted);
        let globs = lists
            .flat_map(|[_, globs]| globs.split_whitespace())
            .map(|glob| glob.trim_matches(['"', ',']));
        globs
            .filter(|glob| {
                !glob.starts_with("..") && tree.matching(glob).is_ok_and(|files| !files.is_empty())
            })
            .map(str::to_owned)
            .collect()
    };
    let (specifications, sources): (Vec<String>, _) = globs("include")
        .into_iter()
        .partition(|glob| crate::files::markdown::is_markdown(glob));
    (!specifications.is_empty()).then(|| Discovered {
        specifications,
        sources,
        excluded: globs("exclude"),
    })
}
