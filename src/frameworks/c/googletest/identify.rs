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

use super::macros::Parameter;
use crate::frameworks::TestFiles;
use crate::frameworks::c::found::Test;
use crate::frameworks::c::identify::{Lookup, Reported};
use crate::frameworks::c::library::Library;
use crate::model::TestId;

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
}

/// CppUTest and Unity's fixtures name a test in the same way.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let Reported {
        class, name, file, ..
    } = *reported;
    // CTest gives the whole name as both the class and the name.
    let whole = name.split_once('.').filter(|_| class == name);
    let (class, rest) = whole.unwrap_or((class, name));
    let Some(name) = RunName::parse(class, rest) else {
        return Vec::new();
    };
    let fits = |test: &Test| {
        matches!(
            test.library,
            Library::GoogleTest | Library::CppUTest | Library::UnityFixture | Library::Own
        ) && test.item.name.path.len() == 2
    };
    let mut tests = lookup.declared(&format!("{}.{}", name.suite, name.name), name.case, fits);
    tests.retain(|test| parameter_of(test, lookup.files) == Some(name.parameter));
    lookup.in_file(tests, file)
}
