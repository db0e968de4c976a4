//! Traces a result of bats back to its test.

use std::sync::LazyLock;

use regex::Regex;

use super::Bats;
use super::header::has_unknown_name;
use crate::frameworks::{ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{Owner, ReportedName, Scope, TestId};

pub fn tests(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case {
        class, name, file, ..
    } = reported
    else {
        return Vec::new();
    };
    let path = file.as_ref().unwrap_or(class);
    if !is_file_of(&Bats, path) {
        return Vec::new();
    }
    // The class is a path from the folder of bats's first argument, so where bats ran says nothing of it.
    let anywhere = ResultOrigin {
        cwd: None,
        binary: None,
        folder: None,
    };
    let paths = files.reported_as(path, if file.is_some() { origin } else { &anywhere });
    let mut candidates: Vec<_> = paths.iter().filter_map(|path| files.get(path)).collect();
    if candidates.iter().any(|file| file.declares(name)) {
        candidates.retain(|file| file.declares(name) || has_unknown_names(file));
    }
    candidates.iter().map(|file| id_in(file, name)).collect()
}

/// The results that `failed` counts against, if it is what bats reports for a hook.
pub fn scope_of_hook(failed: &ReportedName) -> Option<Scope> {
    let ReportedName::Case {
        suites,
        class,
        name,
        file,
    } = failed
    else {
        return None;
    };
    // Recent versions give this class to any failure that comes before a file's first test.
    let is_of_bats = class == "setup_suite" || is_file_of(&Bats, file.as_ref().unwrap_or(class));
    match name.as_str() {
        "setup_file failed" | "teardown_file failed" if is_of_bats => {
            Some(Scope::Suites(suites.clone()))
        }
        "setup_suite" | "teardown_suite" if is_of_bats => Some(Scope::Run),
        _ => None,
    }
}

/// Whether the file may have a test whose name only Bash can tell.
fn has_unknown_names(file: &TestFile) -> bool {
    file.outline.unbalanced.is_some() || file.outline.items.iter().any(has_unknown_name)
}

/// The test that bats reports as `name`. bats has no cases, so `a::b` is never a result of `a`.
fn id_in(file: &TestFile, name: &str) -> TestId {
    // Once a test has been retried, the JUnit formatter of bats before 1.10 leaves this before each name.
    static STRAY_PREFIX: LazyLock<Regex> = lazy_regex!(r"^begin [0-9]+ ");
    let spellings = [name, &STRAY_PREFIX.replace(name, "")];
    match spellings.iter().find(|spelling| file.declares(spelling)) {
        Some(spelling) => file.id(spelling),
        None => TestId::undeclared(Owner::File(file.path().clone()), name),
    }
}
