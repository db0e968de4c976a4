//! Unity. A test is a function that `RUN_TEST` names, or that a generated runner finds.

pub mod fixture;
pub mod generator;

use std::path::Path;

use super::identify::{Lookup, Reported};
use super::library::Library;
use crate::files::paths;
use crate::model::TestId;

pub const RUN_MACROS: &[&str] = &["RUN_TEST"];
pub const SKIP_MACROS: &[&str] = &["TEST_IGNORE", "TEST_IGNORE_MESSAGE"];

/// The macros that stand above a test, and give it arguments.
pub const PARAMETER_MACROS: [&str; 3] = ["TEST_CASE", "TEST_RANGE", "TEST_MATRIX"];

/// A result is `name` or `name(arguments)`. Unity's text has its file. Ceedling gives that as the
/// suite and Unity's scripts as the class, both without the extension.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let declared = |name, case| lookup.declared(name, case, |test| test.library == Library::Unity);
    let mut tests = declared(reported.name, "");
    if tests.is_empty()
        && let Some((name, arguments)) = reported
            .name
            .strip_suffix(')')
            .and_then(|name| name.split_once('('))
    {
        tests = declared(name, arguments);
    }
    if let Some(file) = reported.file {
        let in_file = lookup.in_file(tests.clone(), Some(file));
        // The file is the one that has `UNITY_BEGIN`, which may only run the test.
        let runs_it = |path: &str| {
            tests
                .iter()
                .any(|test| lookup.mentions(path, &test.name().path[0]))
        };
        let is_runner = || lookup.reported_as(file).iter().any(|path| runs_it(path));
        return if in_file.is_empty() && is_runner() {
            tests
        } else {
            in_file
        };
    }
    tests.retain(|test| {
        let path = test.owner_name();
        let without_extension = path.rsplit_once('.').map_or(path, |(rest, _)| rest);
        match reported.class {
            "" => Path::new(without_extension).ends_with(reported.suite.trim_start_matches("./")),
            class => class
                .split(['.', '/'])
                .any(|part| part == paths::stem(path)),
        }
    });
    tests
}
