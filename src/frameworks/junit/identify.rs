//! The names that JUnit's tools give a test, and the way back from them to its file.

use super::FRAMEWORK;
use crate::frameworks::{ResultOrigin, TestFile, TestFiles};
use crate::model::{ReportedName, TestId, TestName};

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    let (method, case) = method_and_case(name);
    let by_name = files.by_test(&FRAMEWORK, |file, item| qualified_name(file, &item.name));
    let Some(declaring) = by_name.get(&format!("{class}#{method}")) else {
        return Vec::new();
    };
    // `com.example.Outer$Inner` is `Outer::Inner` in its file.
    let classes = class.rsplit('.').next().unwrap_or(class).replace('$', "::");
    let spelling = format!("{classes}::{method}{case}");
    // Two modules of one build can each have a class of this name.
    let nearest = origin.nearest(declaring.clone(), |path| module_folder(path));
    nearest
        .iter()
        .map(|path| files.id(path, &spelling))
        .collect()
}

/// Takes `method` and `[1]` from `method(String)[1]`, or from Surefire's `method{String}[1]`.
fn method_and_case(name: &str) -> (&str, &str) {
    let method_length = name.find(['(', '{', '[']).unwrap_or(name.len());
    let (method, rest) = name.split_at(method_length);
    let case = rest.find('[').map_or("", |start| &rest[start..]);
    (method, case)
}

/// The folder of the Maven or Gradle module that holds the file at `path`.
fn module_folder(path: &str) -> &str {
    path.split_once("/src/").map_or("", |(module, _)| module)
}

/// `package.Outer$Inner#method`, as Maven and the console launcher take it.
pub fn qualified_name(file: &TestFile, name: &TestName) -> String {
    let Some((method, classes)) = name.path.split_last() else {
        return String::new();
    };
    let class = classes.join("$");
    match package(file.text()) {
        "" => format!("{class}#{method}"),
        package => format!("{package}.{class}#{method}"),
    }
}

/// The name in the file's `package com.example;` line. Empty for the default package.
fn package(text: &str) -> &str {
    text.lines()
        .filter_map(|line| line.trim().strip_prefix("package "))
        .find_map(|rest| rest.split_once(';'))
        .map_or("", |(name, _)| name.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameter_types_are_dropped_from_a_reported_name() {
        assert_eq!(method_and_case("plain"), ("plain", ""));
        assert_eq!(method_and_case("plain()"), ("plain", ""));
        assert_eq!(method_and_case("table(String)[1]"), ("table", "[1]"));
        assert_eq!(method_and_case("table{String}[1]"), ("table", "[1]"));
    }

    #[test]
    fn the_package_is_read_from_its_line() {
        assert_eq!(
            package("// A licence.\npackage com.example ;"),
            "com.example"
        );
        assert_eq!(package("class A {}"), "");
    }
}
