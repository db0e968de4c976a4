//! Runs tests with `go test`. Each package gets a process of its own, because `-run` would select
//! a name in every package that it is given.

use std::collections::BTreeMap;

use super::subtests::runtime_name;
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

    fn batches(&self, job: &Job, _files: &TestFiles) -> Result<Vec<Batch>> {
        let mut by_folder = BTreeMap::<&str, Vec<Filter>>::new();
        for test in &job.tests {
            let folder = paths::folder(test.owner_name());
            by_folder.entry(folder).or_default().push(Filter::new(test));
        }
        let mut batches = Vec::new();
        for (folder, filters) in by_folder {
            for chunk in chunks(&filters, |filter| filter.pattern.len()) {
                batches.push(batch(folder, chunk, job));
            }
        }
        Ok(batches)
    }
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

fn batch(folder: &str, filters: &[Filter], job: &Job) -> Batch {
    let package = format!("./{}", job.relative(folder));
    // `-count=1` turns off Go's cache, which would replay an earlier pass without running the test.
    let mut command = job.command(&["go", "test"], &[&package, "-json", "-count=1"]);
    let patterns: Vec<&str> = filters.iter().map(|filter| &*filter.pattern).collect();
    let mut selection = vec!["-run".to_owned(), patterns.join("|")];
    // `go test` passes all that follows `-args` to the test binary, so `-run` has to come first.
    if let Some(position) = command.iter().position(|word| word == "-args") {
        selection.extend(command.drain(position..));
    }
    let tests = filters.iter().map(|filter| filter.test);
    job.batch(command, selection, Capture::Stdout("go-test.jsonl"), tests)
}
