//! GoogleTest, which is run by a `[[runner]]` command of the project's own.

use super::Index;
use super::index::Source;
use crate::model::TestId;
use crate::results::Subject;
use crate::scan::language::CPP;

/// The patterns for `--gtest_filter` that select a test under every instantiation.
pub fn filter(path: &str, name: &str, index: &Index) -> String {
    let (test, case) = name.split_once('/').unwrap_or((name, "*"));
    let (suite, method) = test.split_once('.').unwrap_or((test, "*"));
    let declaration = index
        .declared(path)
        .and_then(|file| {
            Some(
                file.source
                    .text
                    .get(file.find(test)?.span.clone())?
                    .to_owned(),
            )
        })
        .unwrap_or_default();
    match declaration {
        _ if declaration.starts_with("TYPED") => {
            format!("{suite}/{case}.{method}:*/{suite}/{case}.{method}")
        }
        _ if declaration.starts_with("TEST_P") => format!("{test}/{case}:*/{test}/{case}"),
        _ => test.to_owned(),
    }
}

/// `Suite.Name`, `Prefix/Suite.Name/0` and `Suite/0.Name` all become `Suite.Name`, with any `/0` as its case.
pub fn identify(subject: &Subject, source: &Source, index: &Index) -> Vec<TestId> {
    let Subject::Case {
        class, name, file, ..
    } = subject
    else {
        return Vec::new();
    };
    let declaring = index.by_test_name(&CPP, |_, name| name.to_owned());
    let (method, value) = name
        .split_once('/')
        .map_or((&**name, None), |(method, value)| (method, Some(value)));
    let parts: Vec<&str> = class.split('/').collect();
    let found = (0..parts.len())
        .rev()
        .find_map(|at| Some((at, declaring.get(&format!("{}.{method}", parts[at]))?)));
    let Some((at, files)) = found else {
        return Vec::new();
    };
    let name = [format!("{}.{method}", parts[at])].into_iter().chain(
        parts[at + 1..]
            .iter()
            .copied()
            .chain(value)
            .map(str::to_owned),
    );
    let name = name.collect::<Vec<_>>().join("/");
    let reported = file
        .as_ref()
        .map(|file| index.files_reported_as(file.trim_start_matches("../"), source))
        .filter(|files| !files.is_empty());
    let files = files.iter().filter(|path| {
        reported
            .as_ref()
            .is_none_or(|reported| reported.contains(&&***path))
    });
    files.map(|path| TestId::new(path, &name)).collect()
}
