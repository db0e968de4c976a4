//! Runs PHPUnit on chosen tests.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::collection::{self, Versions};
use super::hierarchy::{Lineage, test_class};
use super::identify::hosts_of;
use super::{DATA_SET, PhpUnit};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{
    Batch, Capture, Job, Runner, chunks, gives_own_results, regex_literal,
};
use crate::model::TestId;

/// Where Composer puts the program.
const INSTALLED: &str = "vendor/bin/phpunit";

impl Runner for PhpUnit {
    fn name(&self) -> &'static str {
        "phpunit"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    /// A file that is itself the test is written for something else, such as Pest.
    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        Some(files.has_named_tests(path) || test_class(path, files).is_some())
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(collection::home(path, files))
    }

    /// One process for each class, since PHPUnit 9 takes only one file. With no file it would call
    /// every data provider of the project, whatever the filter.
    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let program = program(job);
        let default: Vec<&str> = program.iter().map(String::as_str).collect();
        let capture = if has_event_log(job, &default) {
            Capture::Options(junit_and_events)
        } else {
            Capture::Options(junit)
        };
        let mut batches = Vec::new();
        for (path, (host, tests)) in by_class(&job.tests, files) {
            let patterns = |test: &TestId| patterns(test, &host, files);
            for tests in chunks(&tests, |test| patterns(test).join("|").len()) {
                let mut selection = Vec::new();
                if !tests.iter().any(|test| test.name().is_empty()) {
                    let all: BTreeSet<String> = tests.iter().flat_map(patterns).collect();
                    let filter = format!("/{}/sD", Vec::from_iter(all).join("|"));
                    selection.extend(["--filter".to_owned(), filter]);
                }
                selection.push(job.path_argument(&path));
                let command = job.command(&default, &[]);
                batches.push(job.batch(command, selection, capture.clone(), tests));
            }
        }
        Ok(batches)
    }
}

/// The project's own PHPUnit, or else the one on the `PATH`.
fn program(job: &Job) -> Vec<String> {
    let here = paths::join(&job.cwd, "vendor");
    let mut candidates = paths::ancestors(&here).map(|folder| paths::join(folder, INSTALLED));
    let installed = candidates.find(|path| job.tree.root().join(path).is_file());
    match installed {
        Some(path) => vec!["php".to_owned(), job.path_argument(&path)],
        None => vec!["phpunit".to_owned()],
    }
}

/// From version 10, the JUnit XML leaves out a failure after a class's last test. The log of events
/// that came with that version has it.
fn has_event_log(job: &Job, default: &[&str]) -> bool {
    static RECENT: LazyLock<Regex> = lazy_regex!(r"PHPUnit [0-9]{2,}\.");
    let version = job.ask(&job.command(default, &["--version"]));
    version.is_ok_and(|version| RECENT.is_match(&version))
}

fn junit(folder: &Path) -> io::Result<Vec<String>> {
    log_option("--log-junit", &folder.join("phpunit.xml"))
}

fn junit_and_events(folder: &Path) -> io::Result<Vec<String>> {
    let events = log_option("--log-events-text", &folder.join("events.txt"))?;
    Ok([junit(folder)?, events].concat())
}

fn log_option(option: &str, path: &Path) -> io::Result<Vec<String>> {
    let path = std::path::absolute(path)?;
    Ok(vec![option.to_owned(), path.display().to_string()])
}

/// The tests that each class runs, by the class's file.
fn by_class(
    tests: &[TestId],
    files: &TestFiles,
) -> BTreeMap<Arc<str>, (Arc<Lineage>, Vec<TestId>)> {
    let mut classes = BTreeMap::new();
    for test in tests {
        for host in hosts_of(test, files) {
            let entry = classes.entry(host.class().path.clone());
            entry.or_insert((host, Vec::new())).1.push(test.clone());
        }
    }
    classes
}

/// A pattern for `--filter`.
pub fn selector(test: &TestId, files: &TestFiles) -> String {
    match hosts_of(test, files).first() {
        Some(host) if !test.name().is_empty() => patterns(test, host, files).join("|"),
        _ => test.spelling().to_owned(),
    }
}

/// A pattern for `test`, and one for each test that it depends on, without which it is skipped.
fn patterns(test: &TestId, host: &Lineage, files: &TestFiles) -> Vec<String> {
    let Some(method) = test.name().path.last() else {
        return Vec::new();
    };
    let class = &host.class().name;
    let pattern = |method: &str, data_set: &str| {
        format!("^{}{data_set}$", literal(&format!("{class}::{method}")))
    };
    let any_data_set = "( .*)?";
    let data_set = match test.name().case.join(DATA_SET).as_str() {
        "" => any_data_set.to_owned(),
        name => format!("{DATA_SET}\"?{}\"?", literal(name)),
    };
    let versions = Versions::of(&host.class().path, files);
    let mut patterns = vec![pattern(method, &data_set)];
    let (mut pending, mut seen) = (vec![&**method], BTreeSet::new());
    while let Some(name) = pending.pop() {
        let marks = host.method(name).map(|(_, method)| &method.marks);
        let metadata = marks.into_iter().flat_map(|it| versions.read_from(it));
        for dependency in metadata.flat_map(|it| &it.dependencies) {
            if seen.insert(dependency) {
                patterns.push(pattern(dependency, any_data_set));
                pending.push(dependency);
            }
        }
    }
    patterns
}

/// A `/` would end the filter, and `#` and `@` have a meaning in one that has no delimiters.
fn literal(text: &str) -> String {
    regex_literal(text)
        .replace('/', r"\x2f")
        .replace('#', r"\x23")
        .replace('@', r"\x40")
}
