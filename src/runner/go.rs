//! `go test`: one process for each package.

use std::collections::BTreeMap;

use super::index::Source;
use super::{Batch, Capture, Index, Job, Runner, chunks, regex_literal};
use crate::diagnostic::Result;
use crate::model::TestId;
use crate::project::paths;
use crate::results::Subject;
use crate::scan::language::GO;

pub static GO_TEST: Runner = Runner {
    name: "go",
    language: &GO,
    suits: |_, _| Some(true),
    home: |index, path| index.folders_with(path, &["go.mod"]).next(),
    batches,
};

fn batches(job: &Job, _index: &Index) -> Result<Vec<Batch>> {
    let mut packages = BTreeMap::<&str, Vec<(&TestId, String)>>::new();
    for test in &job.tests {
        // Each level is anchored on its own. `^(A|B)$/^(x|y)$` would be a cross product.
        let levels: Vec<String> = (GO.runtime_name)(test.name())
            .split('/')
            .map(|level| format!("^{}$", regex_literal(level)))
            .collect();
        packages
            .entry(paths::folder(test.source()))
            .or_default()
            .push((test, levels.join("/")));
    }
    let mut batches = Vec::new();
    for (folder, tests) in packages {
        let package = format!("./{}", paths::relative(&job.cwd, folder));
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
    Ok(batches)
}

pub fn identify(subject: &Subject, source: &Source, index: &Index) -> Vec<TestId> {
    // gotestsum and go-junit-report put the package in the class.
    let (Subject::Go { package, name }
    | Subject::Case {
        class: package,
        name,
        ..
    }) = subject
    else {
        return Vec::new();
    };
    let below_module = |manifest: &&str| {
        let text = index.text(manifest)?;
        let module = text
            .lines()
            .find_map(|line| {
                line.trim()
                    .strip_prefix("module")?
                    .split_whitespace()
                    .next()
            })?
            .trim_matches('"');
        let below = package
            .strip_prefix(module)
            .filter(|below| below.is_empty() || below.starts_with('/'))?;
        let home = paths::folder(manifest).to_owned();
        Some((paths::join(&home, below.trim_start_matches('/')), home))
    };
    let above = index
        .folders_with("", &["go.mod"])
        .find(|folder| folder.starts_with(".."))
        .map(|folder| folder + "/go.mod");
    let modules = index
        .named("go.mod")
        .iter()
        .copied()
        .chain(above.as_deref());
    let mut files = Vec::new();
    for (folder, _) in source.nearest(
        modules
            .filter_map(|manifest| below_module(&manifest))
            .collect(),
        |(_, home)| home,
    ) {
        let folder = index.tree.shortest(&folder);
        let declares = |path: &&str| {
            path.ends_with("_test.go")
                && index
                    .declared(path)
                    .is_some_and(|file| file.find(name).is_some())
        };
        let candidates: Vec<&str> = index.files_in(&folder).filter(declares).collect();
        // A suite's method is in one file, and the function that runs the suite may be in another.
        let depth = |path: &&str| {
            index
                .declared(path)
                .and_then(|file| Some(file.find(name)?.name.contains('/')))
        };
        let deepest = candidates.iter().map(depth).max().flatten();
        files.extend(candidates.into_iter().filter(|path| depth(path) == deepest));
    }
    files
        .into_iter()
        .map(|path| TestId::new(path, name))
        .collect()
}
