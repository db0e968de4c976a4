//! The architecture that CONTRIBUTING.md describes, held against the source.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// A source file below `src/`, without its comments.
struct SourceFile {
    path: String,
    code: String,
}

impl SourceFile {
    fn new(path: &str, text: &str) -> Self {
        let lines: Vec<&str> = text
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect();
        Self {
            path: path.to_owned(),
            code: lines.join("\n"),
        }
    }

    /// The top-level module that the file is part of.
    fn module(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap()
    }

    /// How many `super`s lead from the file to the crate's root.
    fn depth(&self) -> usize {
        self.path.trim_end_matches("/mod.rs").split('/').count()
    }

    /// The first name of each path that starts at the crate's root.
    fn imports(&self) -> Vec<String> {
        static PATH: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(crate::|(?:super::)+)([a-zA-Z_]+|\{[^;]*\})").unwrap());
        // In a unit test's own module, one `super` leads only as far as the file.
        let code = self.code.replace("    use super::", "    use self::");
        let supers_to_root = "super::".repeat(self.depth());
        let mut names = Vec::new();
        for captures in PATH.captures_iter(&code) {
            if captures[1] == *"crate::" || captures[1] == supers_to_root {
                names.extend(first_names(&captures[2]));
            }
        }
        names
    }
}

/// `a` and `d` of `{a::{b, c}, d}`.
fn first_names(use_tree: &str) -> Vec<String> {
    static TAIL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"::([a-zA-Z0-9_]+|\{[^{}]*\}|\*)").unwrap());
    let mut heads = use_tree.to_owned();
    while TAIL.is_match(&heads) {
        heads = TAIL.replace_all(&heads, "").into_owned();
    }
    heads
        .split(['{', '}', ',', ' ', '\n'])
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}

fn source_files() -> Vec<SourceFile> {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in ignore::Walk::new(&src) {
        let entry = entry.unwrap();
        let path = entry.path().strip_prefix(&src).unwrap();
        let path = path.to_str().unwrap().replace('\\', "/");
        if path.ends_with(".rs") && !["lib.rs", "main.rs"].contains(&&*path) {
            let text = fs::read_to_string(entry.path()).unwrap();
            files.push(SourceFile::new(&path, &text));
        }
    }
    assert!(!files.is_empty());
    files
}

/// The top-level modules, in the order in which `src/lib.rs` declares them.
fn layers() -> Vec<&'static str> {
    let declaration = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    declaration
        .captures_iter(include_str!("../src/lib.rs"))
        .map(|captures| captures.get(1).unwrap().as_str())
        .collect()
}

/// The names that `file` imports and that are neither its own module nor one above it.
fn imports_from_below(file: &SourceFile, layers: &[&str]) -> Vec<String> {
    let own = layers.iter().position(|layer| *layer == file.module());
    let allowed = &layers[..=own.unwrap()];
    let mut imports = file.imports();
    imports.retain(|name| !allowed.contains(&name.as_str()));
    imports
}

/// Each place in `modules` where the code matches `pattern`.
fn uses(modules: &[&str], pattern: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let mut uses = Vec::new();
    for file in source_files() {
        if modules.contains(&file.module()) {
            let code = file.code.split("#[cfg(test)]\nmod tests").next().unwrap();
            let matches = pattern.find_iter(code);
            uses.extend(matches.map(|word| format!("{}: {}", file.path, word.as_str())));
        }
    }
    uses
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let layers = layers();
    let mut faults = Vec::new();
    for file in source_files() {
        for name in imports_from_below(&file, &layers) {
            faults.push(format!("src/{} imports `{name}`", file.path));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn each_way_of_writing_an_import_is_seen() {
    let below = |path, text| imports_from_below(&SourceFile::new(path, text), &layers());
    assert_eq!(below("model/a.rs", "use crate::cli::Cli;"), ["cli"]);
    assert_eq!(below("model/a.rs", "let a = crate::cli::a();"), ["cli"]);
    assert_eq!(below("model/a.rs", "use super::super::cli;"), ["cli"]);
    assert_eq!(below("model/mod.rs", "use super::cli;"), ["cli"]);
    assert_eq!(
        below("model/a.rs", "use crate::{diagnostic::{a, b}, cli::c};"),
        ["cli"]
    );
    assert!(below("model/a.rs", "use super::cli;\n// crate::cli").is_empty());
}

#[test]
fn the_model_the_matrix_and_the_renderers_touch_no_file() {
    let file_access = r"\b(Tree|std::fs|File::open|process::Command)\b";
    assert!(!uses(&["files"], file_access).is_empty());
    let faults = uses(&["model", "matrix", "render"], file_access);
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_contributors_map_lists_the_modules_in_order() {
    let row = Regex::new(r"(?m)^\| `(\w+)/` \|").unwrap();
    let listed: Vec<&str> = row
        .captures_iter(include_str!("../CONTRIBUTING.md"))
        .map(|captures| captures.get(1).unwrap().as_str())
        .collect();
    assert_eq!(listed, layers());
}
