//! The runners that Ceedling and Unity's `generate_test_runner.rb` write for a file.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::c::found::File;

const CEEDLING_PROJECT: &str = "project.yml";
const PREFIXES: [&str; 3] = ["test", "spec", "should"];

/// Whether the project's build has the generator write its runners.
struct UsesGenerator(bool);

/// Whether a generated runner calls the `void` function of this name.
pub fn collects(name: &str) -> bool {
    PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

pub fn writes_runner_for(file: &File) -> bool {
    let files = file.files;
    if files.is_named_by_runner(file.path) {
        return true;
    }
    match files.folders_with(file.path, &[CEEDLING_PROJECT]).next() {
        Some(folder) => paths::file_name(file.path).starts_with(&test_file_prefix(&folder, files)),
        None => {
            let once = files.cached("", OnceLock::new);
            once.get_or_init(|| UsesGenerator(is_named_in_build(files)))
                .0
        }
    }
}

fn test_file_prefix(folder: &str, files: &TestFiles) -> String {
    static SETTING: LazyLock<Regex> = lazy_regex!(r#"(?m)^\s*:test_file_prefix:\s*['"]?([\w-]*)"#);
    let project = files.source(&paths::join(folder, CEEDLING_PROJECT));
    let setting = project
        .as_ref()
        .and_then(|project| SETTING.captures(&project.text));
    setting.map_or("test_".to_owned(), |setting| setting[1].to_owned())
}

fn is_named_in_build(files: &TestFiles) -> bool {
    static BUILD_FILE: LazyLock<Regex> = lazy_regex!(
        r"(?i)(makefile|rakefile|cmakelists\.txt|build|\.(cmake|mk|am|rb|py|sh|bzl|bazel))$"
    );
    // The second is the wrapper that the nRF Connect SDK has for it.
    static GENERATOR: LazyLock<Regex> = lazy_regex!("generate_test_runner|test_runner_generate");
    let build_files = files
        .tree
        .files()
        .iter()
        .filter(|path| BUILD_FILE.is_match(path));
    build_files
        .filter_map(|path| files.tree.read_lossy(path).ok())
        .any(|source| GENERATOR.is_match(&source.text))
}
