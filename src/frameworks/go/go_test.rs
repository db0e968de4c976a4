//! `go test`: one process for each package.

use std::collections::BTreeMap;

use super::outline::runtime_name;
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
        Ok(batches(job))
    }
}

fn batches(job: &Job) -> Vec<Batch> {
    let mut packages = BTreeMap::<&str, Vec<(&TestId, String)>>::new();
    for test in &job.tests {
        // Each level is anchored on its own. `^(A|B)$/^(x|y)$` would be a cross product.
        let levels: Vec<String> = runtime_name(test.spelling())
            .split('/')
            .map(|level| format!("^{}$", regex_literal(level)))
            .collect();
        packages
            .entry(paths::folder(test.owner_name()))
            .or_default()
            .push((test, levels.join("/")));
    }
    let mut batches = Vec::new();
    for (folder, tests) in packages {
        let package = format!("./{}", job.relative(folder));
        for tests in chunks(&tests, |(_, pattern)| pattern.len()) {
            // A cached result would replay as a pass.
            let command = job.command(&["go", "test"], &[&package, "-json", "-count=1"]);
            let pattern = tests
                .iter()
                .map(|(_, pattern)| &**pattern)
                .collect::<Vec<_>>()
                .join("|");
            let (command, passed_on) = command.split_at(
                command
                    .iter()
                    .position(|word| word == "-args")
                    .unwrap_or(command.len()),
            );
            let selection = [&["-run".to_owned(), pattern], passed_on].concat();
            batches.push(job.batch(
                command.to_vec(),
                selection,
                Capture::Stdout("go-test.jsonl"),
                tests.iter().map(|(test, _)| *test),
            ));
        }
    }
    batches
}
