//! What sets behave apart: where it finds its steps, and how it is run.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use super::runners::{TESTS_FAILED, locations};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::python::environment::{self, Tool};
use crate::frameworks::runner::{Batch, Capture, Job, chunks};
use crate::model::TestId;

const BEHAVE: Tool = Tool {
    program: "behave",
    package: "behave",
};
const FORMATTER: &str = "reqmatrix_behave";
const SETTINGS_FILES: [&str; 5] = [
    "behave.ini",
    ".behaverc",
    "setup.cfg",
    "tox.ini",
    "pyproject.toml",
];

struct HasSteps(bool);

/// The nearest folder above `path` whose `steps` are written for behave.
pub fn base<'a>(path: &'a str, files: &TestFiles) -> Option<&'a str> {
    let uses_behave = |path: &str| {
        path.ends_with(".py")
            && files
                .source(path)
                .is_some_and(|it| it.text.contains("behave"))
    };
    paths::ancestors(path).find(|folder| {
        let steps = files.below(&paths::join(folder, "steps"));
        files
            .cached(folder, || HasSteps(steps.iter().any(|it| uses_behave(it))))
            .0
    })
}

pub fn home(path: &str, files: &TestFiles) -> Option<String> {
    let configured = files.folders_with(path, &SETTINGS_FILES).next();
    configured.or_else(|| Some(paths::folder(base(path, files)?).to_owned()))
}

/// behave takes its steps from around the first feature, so each such folder needs a process.
pub fn batches(job: &Job, files: &TestFiles) -> Vec<Batch> {
    let command = environment::command(&BEHAVE, &["--no-skipped"], job, files);
    let mut by_base = BTreeMap::<_, Vec<&TestId>>::new();
    for test in &job.tests {
        let base = base(test.owner_name(), files);
        by_base.entry(base).or_default().push(test);
    }
    let arguments = |test: &&TestId| locations(test, job, files);
    let batch = |tests: &[&TestId]| {
        let selection = tests.iter().flat_map(arguments).collect();
        let capture = Capture::Options(install_formatter);
        Batch {
            failure_code: Some(TESTS_FAILED),
            search_path: Some("PYTHONPATH"),
            ..job.batch(command.clone(), selection, capture, tests.iter().copied())
        }
    };
    let runs = by_base.values();
    runs.flat_map(|tests| chunks(tests, |test| arguments(test).join(" ").len()))
        .map(batch)
        .collect()
}

fn install_formatter(folder: &Path) -> io::Result<Vec<String>> {
    let path = folder.join(format!("{FORMATTER}.py"));
    fs::write(path, include_str!("formatter.py"))?;
    Ok(vec![format!("--format={FORMATTER}:Formatter")])
}
