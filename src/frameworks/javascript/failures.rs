//! The failed JUnit cases that are really a hook, a file or an unhandled error.

use std::sync::LazyLock;

use regex::Regex;

use super::FRAMEWORK;
use super::identify::{self, NODE_CLASS};
use super::titles::{self, SEPARATOR, has_placeholder};
use crate::frameworks::{ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{ReportedName, Scope};

const VITEST_UNHANDLED: &str = "vitest unhandled errors";
const MOCHA_UNCAUGHT: &str = "Uncaught error outside test suite";

/// What jest-junit calls a failure of a file, in the name or the class as its templates have it.
const JEST_FAILURES: [&str; 2] = [
    "Test execution failure: could be caused by test hooks",
    "Test suite failed to run",
];

/// Mocha's title for a hook, after the titles of its suites if the reporter gives those.
static MOCHA_HOOK: LazyLock<Regex> = lazy_regex!(r#"(^| )"(before|after) (all|each)" hook"#);

pub fn scope_of_failure(
    failed: &ReportedName,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<Scope> {
    let ReportedName::Case {
        suites,
        class,
        name,
        file,
    } = failed
    else {
        return None;
    };
    if class == VITEST_UNHANDLED || name == MOCHA_UNCAUGHT {
        return Some(Scope::Run);
    }
    if JEST_FAILURES
        .iter()
        .any(|text| name.contains(text) || class.contains(text))
    {
        return Some(Scope::Suites(suites.clone()));
    }
    if MOCHA_HOOK.is_match(name) {
        return Some(mocha_suite(class));
    }
    let files_at = |path: &str| {
        let paths = is_file_of(&FRAMEWORK, path).then(|| files.reported_as(path, origin));
        let paths = paths.unwrap_or_default();
        paths
            .iter()
            .filter_map(|path| files.get(path))
            .collect::<Vec<_>>()
    };
    let is_test = || !identify::identify(failed, origin, files).is_empty();
    if class == NODE_CLASS {
        let file = files_at(name)
            .pop()
            .filter(|file| suites.is_empty() && !file.declares(name))?;
        return Some(node_file(&file));
    }
    // Vitest names the case after the file, or after the suite.
    if is_file_of(&FRAMEWORK, name) && suites.last() == Some(name) {
        let is_declared = files_at(name).iter().any(|file| file.declares(name));
        return (!is_declared).then(|| Scope::Suites(suites.clone()));
    }
    let is_suite =
        |file: &TestFile| has_suite(file, name) || (!is_test() && has_table_of_suites(file, name));
    let path = file.as_ref().unwrap_or(class);
    files_at(path)
        .iter()
        .any(|file| is_suite(file))
        .then(|| Scope::Class {
            class: class.clone(),
            prefix: format!("{name}{SEPARATOR}"),
        })
}

/// Mocha's own reporter gives the suites as the class. Others do not say what lies in the suite.
fn mocha_suite(class: &str) -> Scope {
    if class.is_empty() || MOCHA_HOOK.is_match(class) {
        return Scope::Run;
    }
    Scope::Class {
        class: class.to_owned(),
        prefix: String::new(),
    }
}

/// node's XML may not say which file a case is of, so the file's cases are told by their titles.
fn node_file(file: &TestFile) -> Scope {
    let titles = file
        .outline
        .items
        .iter()
        .filter_map(|item| item.name.path.first());
    let titles: Vec<String> = titles.map(|title| title.to_string()).collect();
    if titles.is_empty() || titles.iter().any(|title| has_placeholder(title)) {
        Scope::Run
    } else {
        Scope::Outermost(titles)
    }
}

fn has_suite(file: &TestFile, name: &str) -> bool {
    let prefix = format!("{name}{SEPARATOR}");
    !file.declares(name)
        && file
            .outline
            .items
            .iter()
            .any(|item| file.spelling(item).starts_with(&prefix))
}

/// Whether `name` could be that of a row of a `describe.each`.
fn has_table_of_suites(file: &TestFile, name: &str) -> bool {
    let depth = name.split(SEPARATOR).count();
    let suites = file
        .outline
        .items
        .iter()
        .filter(|item| item.name.path.len() > depth);
    let mut names: Vec<String> = suites
        .map(|item| item.name.path[..depth].join(SEPARATOR))
        .collect();
    names.dedup();
    names
        .iter()
        .filter(|suite| has_placeholder(suite))
        .any(|suite| titles::regex(suite).is_some_and(|rows| rows.is_match(name)))
}
