//! Runs tests with `go test`. Each package gets a process of its own, because `-run` would select
//! a name in every package that it is given.

use std::collections::BTreeMap;

use super::flags::{Flags, split_goflags};
use super::names::runtime_name;
use super::suites::Suites;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, regex_literal};
use crate::model::TestId;

pub struct GoTest;

impl Runner for GoTest {
    fn name(&self) -> &'static str {
        "go"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        files.folders_with(path, &["go.mod"]).next()
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let flags = Flags::parse(&[goflags(job), job.command(&[], &[])].concat());
        let mut by_folder = BTreeMap::<&str, Vec<Filter>>::new();
        for test in &job.tests {
            let folder = paths::folder(test.owner_name());
            by_folder.entry(folder).or_default().push(Filter::new(test));
        }
        let mut batches = Vec::new();
        for (folder, filters) in by_folder {
            for chunk in chunks(&filters, |filter| filter.pattern.len()) {
                let mut batch = batch(folder, chunk, job, &flags);
                if flags.has_filter() {
                    let cut = batch
                        .tests
                        .iter()
                        .filter(|test| may_be_cut(test, &flags, files));
                    batch.filtered = cut.cloned().collect();
                }
                batches.push(batch);
            }
        }
        Ok(batches)
    }
}

/// The flags from the environment or from `go env -w`.
fn goflags(job: &Job) -> Vec<String> {
    let mut words = job.command(&["go", "test"], &[]);
    // A command of the user's own may reach Go through another program.
    match words.iter().position(|word| word == "test") {
        Some(end) if end > 0 && paths::stem(&words[end - 1]).starts_with("go") => {
            words.truncate(end)
        }
        _ => words = vec!["go".to_owned()],
    }
    words.extend(["env", "GOFLAGS"].map(str::to_owned));
    let text = job
        .ask(&words)
        .unwrap_or_else(|_| match job.entry.env.get("GOFLAGS") {
            Some(value) => job.fill(value),
            None => std::env::var("GOFLAGS").unwrap_or_default(),
        });
    split_goflags(&text)
}

fn may_be_cut(test: &TestId, flags: &Flags, files: &TestFiles) -> bool {
    let path = test.owner_name();
    let runs_suite = || {
        Suites::of(paths::folder(path), files)
            .runner(path, test.spelling())
            .is_some()
    };
    files
        .get(path)
        .is_none_or(|file| flags.may_cut(&file, test.spelling()))
        || (flags.filters_methods && runs_suite())
}

/// A test, and the pattern for `-run` that selects it.
struct Filter<'a> {
    test: &'a TestId,
    pattern: String,
}

impl<'a> Filter<'a> {
    /// `TestA/x` gives `^TestA$/^x$`, since Go matches each level of a name separately. Tests cannot
    /// share levels: `^(TestA|TestB)$/^(x|y)$` would select `TestA/y` along with `TestA/x`.
    fn new(test: &'a TestId) -> Self {
        let levels: Vec<String> = runtime_name(test.spelling())
            .split('/')
            .map(|level| format!("^{}$", regex_literal(level)))
            .collect();
        Self {
            test,
            pattern: levels.join("/"),
        }
    }
}

fn batch(folder: &str, filters: &[Filter], job: &Job, flags: &Flags) -> Batch {
    let package = format!("./{}", job.relative(folder));
    // `-count=1` turns off Go's cache, which would replay an earlier pass without running the test.
    let mut command = job.command(&["go", "test"], &[&package, "-json", "-count=1"]);
    let patterns: Vec<&str> = filters.iter().map(|filter| &*filter.pattern).collect();
    let mut selection = vec!["-run".to_owned(), patterns.join("|")];
    // After a failure, `-failfast` lets a parallel test pass without running its subtests.
    selection.extend(flags.fails_fast.then(|| "-failfast=false".to_owned()));
    // `go test` passes all that follows `-args` to the test binary, so `-run` has to come first.
    if let Some(position) = command
        .iter()
        .position(|word| word == "-args" || word == "--args")
    {
        selection.extend(command.drain(position..));
    }
    let tests = filters.iter().map(|filter| filter.test);
    Batch {
        failure_code: Some(1),
        ..job.batch(command, selection, Capture::Stdout("go-test.jsonl"), tests)
    }
}
