//! The names that GoogleTest gives a test when it runs, and the way back from them to its file.
//!
//! | Macro                        | Name when it runs                       |
//! |------------------------------|-----------------------------------------|
//! | `TEST`, `TEST_F`             | `Suite.Name`                            |
//! | `TEST_P`                     | `Suite.Name/0` or `Prefix/Suite.Name/0` |
//! | `TYPED_TEST`, `TYPED_TEST_P` | `Suite/0.Name` or `Prefix/Suite/0.Name` |
//!
//! Each of these is the test `Suite.Name`, and the `0` is its case.

use super::FRAMEWORK;
use crate::frameworks::{ResultOrigin, TestFile, TestFiles};
use crate::model::{ReportedName, TestId};

/// The patterns for `--gtest_filter` that select `test`, with any prefix or none.
pub fn filter(test: &TestId, files: &TestFiles) -> Option<String> {
    let [suite, name] = &test.name().path[..] else {
        return None;
    };
    let case = if test.name().case.is_empty() {
        "*".to_owned()
    } else {
        test.name().case.join("/")
    };
    // The macro decides where the case goes. An outline does not keep the macro, since only this
    // needs it, but it is always the first word of the test's source.
    let file = files.get(test.owner_name())?;
    let source = file.source_of(file.find(test.spelling())?);
    let pattern = if source.starts_with("TYPED_TEST") {
        format!("{suite}/{case}.{name}")
    } else if source.starts_with("TEST_P") {
        format!("{suite}.{name}/{case}")
    } else {
        return Some(format!("{suite}.{name}"));
    };
    Some(format!("{pattern}:*/{pattern}"))
}

/// A result has the part of the name before the `.` as its class, and the rest as its name.
pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case {
        class, name, file, ..
    } = reported
    else {
        return Vec::new();
    };
    let by_name = files.by_test(&FRAMEWORK, TestFile::spelling);
    let (test_name, value_case) = name.split_at(name.find('/').unwrap_or(name.len()));
    // `A/B` could be a prefix and a suite, or a suite and a case. So try each part as the suite,
    // from the right, and take what follows it as the case.
    let mut suite_end = class.len();
    for suite in class.rsplit('/') {
        let type_case = &class[suite_end..];
        suite_end = suite_end.saturating_sub("/".len() + suite.len());
        let Some(declaring) = by_name.get(&format!("{suite}.{test_name}")) else {
            continue;
        };
        let spelling = format!("{suite}.{test_name}{type_case}{value_case}");
        // The file is named as the compiler saw it, which is often from a build folder.
        let reported_files = match file {
            Some(file) => files.reported_as(file.trim_start_matches("../"), origin),
            None => Vec::new(),
        };
        return declaring
            .iter()
            .filter(|path| reported_files.is_empty() || reported_files.contains(path))
            .map(|path| files.id(path, &spelling))
            .collect();
    }
    Vec::new()
}
