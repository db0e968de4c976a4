//! Traces a result of bats back to its test.

use std::sync::LazyLock;

use regex::Regex;

use super::Bats;
use crate::frameworks::{Item, ItemKind, ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{Owner, ReportedName, TestId};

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

/// Whether the file may have a test whose name only Bash can tell.
fn has_unknown_names(file: &TestFile) -> bool {
    let is_unreachable = |item: &Item| matches!(item.kind, ItemKind::Unreachable(_));
    file.outline.unbalanced.is_some()
        || file.outline.items.iter().any(is_unreachable)
        || file.text().contains("bats_test_function")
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
