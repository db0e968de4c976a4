//! Runs tests with `go test`, which builds and runs the packages of one process side by side.

use super::flags::{Flags, split_goflags};
use super::groups::{Group, group_tests};
use super::suites::Suites;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner};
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
        let mut batches = Vec::new();
        for group in group_tests(&job.tests, files) {
            let mut batch = batch(&group, job, &flags);
            if flags.has_filter() {
                let tests = batch.tests.iter();
                let cut = tests.filter(|test| may_be_cut(test, &flags, files));
                batch.filtered = cut.cloned().collect();
            }
            batches.push(batch);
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

fn batch(group: &Group, job: &Job, flags: &Flags) -> Batch {
    let package = |folder: &&str| format!("./{}", job.relative(folder));
    let packages = Vec::from_iter(group.folders.iter().map(package));
    // `-count=1` turns off Go's cache, which would replay an earlier pass without running the test.
    let options = packages
        .iter()
        .map(String::as_str)
        .chain(["-json", "-count=1"]);
    let mut command = job.command(&["go", "test"], &Vec::from_iter(options));
    let mut selection = vec!["-run".to_owned(), group.pattern()];
    // After a failure, `-failfast` lets a parallel test pass without running its subtests.
    selection.extend(flags.fails_fast.then(|| "-failfast=false".to_owned()));
    // `go test` passes all that follows `-args` to the test binary, so `-run` has to come first.
    if let Some(position) = command
        .iter()
        .position(|word| word == "-args" || word == "--args")
    {
        selection.extend(command.drain(position..));
    }
    let tests = group.tests.iter().copied();
    Batch {
        failure_code: Some(1),
        ..job.batch(command, selection, Capture::Stdout("go-test.jsonl"), tests)
    }
}
