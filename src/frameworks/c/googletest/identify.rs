//! The names that GoogleTest gives a test when it runs, and the way back from them to its file.
//!
//! | Macro                        | Name when it runs                       |
//! |------------------------------|-----------------------------------------|
//! | `TEST`, `TEST_F`             | `Suite.Name`                            |
//! | `TEST_P`                     | `Suite.Name/0` or `Prefix/Suite.Name/0` |
//! | `TYPED_TEST`, `TYPED_TEST_P` | `Suite/0.Name` or `Prefix/Suite/0.Name` |
//!
//! Each of these is the test `Suite.Name`, and the `0` is its case. CTest has a value in place of
//! the `0`, and writes a typed test as `Suite.Name<int>`.

use std::sync::Arc;

use super::macros::Parameter;
use crate::files::paths;
use crate::frameworks::c::FRAMEWORK;
use crate::frameworks::{ResultOrigin, TestFile, TestFiles};
use crate::model::{ReportedName, TestId};

pub fn parameter_of(test: &TestId, files: &TestFiles) -> Option<Parameter> {
    let file = files.get(test.owner_name())?;
    Some(Parameter::of(file.find(test.spelling())?, &file))
}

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
    let pattern = match parameter_of(test, files)? {
        Parameter::None => return Some(format!("{suite}.{name}")),
        Parameter::Value => format!("{suite}.{name}/{case}"),
        Parameter::Type => format!("{suite}/{case}.{name}"),
    };
    Some(format!("{pattern}:*/{pattern}"))
}

/// A name as it is when a test runs, in its parts.
struct RunName<'a> {
    suite: &'a str,
    name: &'a str,
    parameter: Parameter,
    case: &'a str,
}

impl<'a> RunName<'a> {
    /// `class` and `rest` are what stands before and after the `.`.
    fn parse(class: &'a str, rest: &'a str) -> Option<Self> {
        let (name, tail) = rest.split_at(rest.find(['/', '<']).unwrap_or(rest.len()));
        let mut parts = class.rsplit('/');
        let last = parts.next()?;
        let (suite, parameter, case) = if let Some(value) = tail.strip_prefix('/') {
            // CTest leaves GoogleTest's comment on a case that has a name of its own.
            (last, Parameter::Value, value.split("  # ").next()?)
        } else if let Some(type_name) = tail.strip_prefix('<') {
            (last, Parameter::Type, type_name.strip_suffix('>')?)
        } else if let Some(suite) = parts.next() {
            (suite, Parameter::Type, last)
        } else {
            (last, Parameter::None, "")
        };
        Some(Self {
            suite,
            name,
            parameter,
            case,
        })
    }

    fn spelling(&self) -> String {
        match self.parameter {
            Parameter::None => format!("{}.{}", self.suite, self.name),
            _ => format!("{}.{}/{}", self.suite, self.name, self.case),
        }
    }
}

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case {
        class, name, file, ..
    } = reported
    else {
        return Vec::new();
    };
    // CTest gives the whole name as both the class and the name.
    let whole = name.split_once('.').filter(|_| class == name);
    let (class, rest) = whole.unwrap_or((class, name));
    let Some(name) = RunName::parse(class, rest) else {
        return Vec::new();
    };
    let by_name = files.by_test(&FRAMEWORK, TestFile::spelling);
    let Some(declaring) = by_name.get(&format!("{}.{}", name.suite, name.name)) else {
        return Vec::new();
    };
    let is_reported = file_matcher(file.as_deref(), origin, files);
    let in_files = declaring.iter().filter(|path| is_reported(path));
    in_files
        .map(|path| files.id(path, &name.spelling()))
        .filter(|test| parameter_of(test, files) == Some(name.parameter))
        .collect()
}

/// Tells whether a path may be the `reported` file, which is named as the compiler saw it.
fn file_matcher(
    reported: Option<&str>,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> impl Fn(&Arc<str>) -> bool {
    let reported = reported.map(paths::normalize);
    // The compiler often runs in a build folder.
    let known = reported.as_ref().map_or_else(Vec::new, |reported| {
        files.reported_as(reported.trim_start_matches("../"), origin)
    });
    move |path| reported.is_none() || known.contains(path)
}
