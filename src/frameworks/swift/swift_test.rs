//! Runs tests with `swift test`. Each module gets processes of its own, because on Linux XCTest does
//! not print the module of a test.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use super::package::{self, Module};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::frameworks::runner::{
    Batch, Capture, Job, Runner, chunks, gives_own_results, regex_literal,
};
use crate::frameworks::{Item, ItemKind, TestFiles};
use crate::model::TestId;

pub struct SwiftTest;

impl Runner for SwiftTest {
    fn name(&self) -> &'static str {
        "swift"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        package::folder_of(path, files)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut groups = BTreeMap::<(Option<String>, bool), Vec<(&TestId, String)>>::new();
        for asked in &job.tests {
            let module = Module::of(asked.owner_name(), files);
            let known_module = module.package.is_some().then_some(module.name);
            for test in named_tests(asked, files) {
                let group = groups.entry((known_module.clone(), is_of_swift_testing(&test)));
                group.or_default().push((asked, filter(&test, files)));
            }
        }
        let mut batches = Vec::new();
        for ((module, is_of_swift_testing), filters) in groups {
            for chunk in chunks(&filters, |(_, filter)| filter.len()) {
                batches.push(Batch {
                    binary: module.clone(),
                    ..batch(chunk, is_of_swift_testing, job)
                });
            }
        }
        Ok(batches)
    }
}

/// `asked`, or each live test in it if it is a whole file.
fn named_tests(asked: &TestId, files: &TestFiles) -> Vec<TestId> {
    match files.get(asked.owner_name()) {
        Some(file) if asked.name().is_empty() && file.outline.has_live_test() => {
            let is_live = |item: &&Item| item.kind == ItemKind::Test;
            let live = file.outline.items.iter().filter(is_live);
            live.map(|item| file.id_of(item)).collect()
        }
        _ => vec![asked.clone()],
    }
}

fn is_of_swift_testing(test: &TestId) -> bool {
    test.name().path.last().is_some_and(|it| it.ends_with(')'))
}

/// XCTest's results are taken from what it prints, since its XML has a skipped test as a pass.
fn batch(filters: &[(&TestId, String)], is_of_swift_testing: bool, job: &Job) -> Batch {
    let capture = if is_of_swift_testing {
        Capture::Options(xml_options)
    } else {
        Capture::Stdout("xctest.log")
    };
    let patterns: Vec<&str> = filters.iter().map(|(_, filter)| &**filter).collect();
    let selection = vec!["--filter".to_owned(), patterns.join("|")];
    let mut tests: Vec<&TestId> = filters.iter().map(|&(test, _)| test).collect();
    tests.dedup();
    Batch {
        failure_code: Some(1),
        ..job.batch(
            job.command(&["swift", "test"], &[]),
            selection,
            capture,
            tests,
        )
    }
}

fn xml_options(folder: &Path) -> io::Result<Vec<String>> {
    let file = folder.join("results.xml").to_string_lossy().into_owned();
    Ok(vec!["--xunit-output".to_owned(), file])
}

/// The pattern for `--filter` that selects just `test`. Swift Testing ends an id with the test's place.
pub fn filter(test: &TestId, files: &TestFiles) -> String {
    let module = match Module::of(test.owner_name(), files) {
        Module {
            package: Some(_),
            name,
        } => name,
        _ => "[^.]+".to_owned(),
    };
    let segments: Vec<String> = test
        .name()
        .path
        .iter()
        .map(|it| segment_pattern(it))
        .collect();
    format!(r"^{module}\.{}(/|$)", segments.join("/"))
}

/// A name that is no identifier may keep its backticks.
fn segment_pattern(segment: &str) -> String {
    let (name, labels) = segment.split_at(segment.rfind('(').unwrap_or(segment.len()));
    let is_identifier = name.chars().all(|c| c.is_alphanumeric() || c == '_');
    let backtick = if is_identifier { "" } else { "`?" };
    format!(
        "{backtick}{}{backtick}{}",
        regex_literal(name),
        regex_literal(labels)
    )
}
