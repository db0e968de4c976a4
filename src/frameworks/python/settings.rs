//! The settings that decide what pytest collects. Their paths are from the top of the repository,
//! since the config file may lie above the project's root.

use globset::{GlobBuilder, GlobSet};

use super::config::Config;
use super::patterns::{Fnmatch, NamePatterns, PathPatterns, has_wildcard};
use crate::files::{Tree, paths};

const NORECURSEDIRS: [&str; 9] = [
    "*.egg",
    ".*",
    "_darcs",
    "build",
    "CVS",
    "dist",
    "node_modules",
    "venv",
    "{arch}",
];

pub struct Settings {
    /// The folder of the config file, if there is one.
    pub root: Option<String>,
    pub files: PathPatterns,
    pub classes: NamePatterns,
    pub functions: NamePatterns,
    /// `None` if they name nothing that exists, since pytest then searches everywhere.
    pub testpaths: Option<GlobSet>,
    pub norecursedirs: PathPatterns,
    /// `--ignore` and `--ignore-glob`.
    pub ignored: Fnmatch,
    /// The openings of the node ids that `--deselect` leaves out.
    deselected: Vec<String>,
    /// pytest-repeat adds a parameter to every test.
    pub repeats_tests: bool,
}

impl Settings {
    /// `folder` is that of the config file, from the project's root.
    pub fn new(config: &Config, folder: Option<&str>, tree: &Tree) -> Self {
        let root = folder.map(|folder| tree.in_repository(folder));
        let base = root.as_deref().unwrap_or_default();
        let names = config
            .option_values("--ignore")
            .into_iter()
            .map(|name| literal_below(base, &name));
        let globs = config
            .option_values("--ignore-glob")
            .into_iter()
            .map(|glob| glob_below(base, &glob));
        Self {
            files: PathPatterns::new(config.get("python_files", &["test_*.py", "*_test.py"])),
            classes: NamePatterns::new(config.get("python_classes", &["Test"])),
            functions: NamePatterns::new(config.get("python_functions", &["test"])),
            testpaths: folder.and_then(|folder| testpaths(config, folder, tree)),
            norecursedirs: PathPatterns::new(config.get("norecursedirs", &NORECURSEDIRS)),
            ignored: Fnmatch::new(names.chain(globs)),
            deselected: config
                .option_values("--deselect")
                .iter()
                .map(|id| paths::below(base, id))
                .collect(),
            repeats_tests: !config.option_values("--count").is_empty(),
            root,
        }
    }

    /// `name` is what follows the path in a node id.
    pub fn deselects(&self, path: &str, name: impl FnOnce() -> String) -> bool {
        if self.deselected.is_empty() {
            return false;
        }
        let id = format!("{path}::{}", name());
        self.deselected
            .iter()
            .any(|opening| id.starts_with(opening))
    }
}

/// A pattern for just the file or folder `name` in `folder`.
pub fn literal_below(folder: &str, name: &str) -> String {
    escaped(&paths::join(folder, name))
}

pub fn glob_below(folder: &str, glob: &str) -> String {
    paths::join(&escaped(folder), glob)
}

fn escaped(path: &str) -> String {
    path.replace('[', "[[]")
        .replace('*', "[*]")
        .replace('?', "[?]")
}

fn testpaths(config: &Config, folder: &str, tree: &Tree) -> Option<GlobSet> {
    // With `--pyargs` they are the names of packages, which may be installed anywhere.
    if config.has_flag("--pyargs") {
        return None;
    }
    let (entries, base) = (config.get("testpaths", &[]), tree.in_repository(folder));
    let glob = |entry: &String| {
        GlobBuilder::new(&glob_below(&base, entry))
            .literal_separator(true)
            .build()
            .ok()
    };
    let set = GlobSet::new(entries.iter().filter_map(glob)).ok()?;
    let holds = |file: &str| {
        set.is_match(file) || paths::ancestors(file).any(|folder| set.is_match(folder))
    };
    let exists = |entry: &String| {
        let path = paths::join(folder, entry);
        if has_wildcard(entry) || path.starts_with("..") {
            // What lies above the root is not listed.
            let listed = paths::sorted_below(tree.files(), folder, |path| path);
            folder.starts_with("..") || listed.iter().any(|file| holds(&tree.in_repository(file)))
        } else {
            tree.exists(&path) || !paths::sorted_below(tree.files(), &path, |path| path).is_empty()
        }
    };
    entries.iter().any(exists).then_some(set)
}
