//! `cargo test`: one process for each test binary, since names repeat between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::outline;
use super::package::{self, Package};
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::runner::{Batch, Capture, Job, LIBTEST_FILE, Runner, chunks};
use crate::frameworks::test_files::FilesByName;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

pub struct Cargo;

impl Runner for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        home(files, path)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        batches(job, files)
    }
}

fn package(files: &TestFiles, folder: &str) -> Option<Arc<Package>> {
    Option::clone(&files.cached(folder, || Package::read(files, folder).map(Arc::new)))
}

/// The workspace's root, for a file that some target builds.
pub(super) fn home(files: &TestFiles, path: &str) -> Option<String> {
    let own = files.folders_with(path, &["Cargo.toml"]).next()?;
    let mut manifests = files.folders_with(path, &["Cargo.toml"]);
    Some(
        manifests
            .find(|folder| package::is_workspace_of(files, folder, &own))
            .unwrap_or(own),
    )
}

/// A test binary, and what to ask of it.
pub(super) struct Binary<'a> {
    /// As nextest names it.
    pub id: String,
    /// The options that make cargo build it.
    pub options: Vec<String>,
    pub tests: Vec<Wanted<'a>>,
}

pub(super) struct Wanted<'a> {
    pub test: &'a TestId,
    /// The module path inside the binary.
    pub name: String,
    pub may_have_cases: bool,
}

/// A test of a file that no target builds is in none of these, and so ends with no result.
pub(super) fn binaries<'a>(job: &'a Job, files: &TestFiles) -> Vec<Binary<'a>> {
    let mut binaries = BTreeMap::<String, Binary>::new();
    for test in &job.tests {
        let mut packages = files
            .folders_with(test.owner_name(), &["Cargo.toml"])
            .filter_map(|folder| package(files, &folder));
        let placed = packages.find_map(|package| {
            // A module that several binaries share is run in the first.
            let (target, module) = package
                .targets
                .iter()
                .find_map(|target| Some((target, target.module_of(test.owner_name(), files)?)))?;
            Some((target.id.clone(), target.options.clone(), module))
        });
        let Some((id, options, module)) = placed else {
            continue;
        };
        let file = files.get(test.owner_name());
        let source = file.as_ref().and_then(|file| {
            file.source
                .text
                .get(file.find(test.spelling())?.span.clone())
        });
        let wanted = Wanted {
            test,
            name: module + test.spelling(),
            may_have_cases: source.is_some_and(outline::may_have_cases),
        };
        binaries
            .entry(id.clone())
            .or_insert(Binary {
                id,
                options,
                tests: Vec::new(),
            })
            .tests
            .push(wanted);
    }
    binaries.into_values().collect()
}

fn batches(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    for binary in binaries(job, files) {
        let mut command = job.command(
            &["cargo", "test"],
            &binary
                .options
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        );
        if !command.iter().any(|word| word == "--") {
            command.push("--".into());
        }
        // `--exact` on a parameterised test selects none of its cases, and only the binary knows their names.
        let listing = match binary.tests.iter().any(|wanted| wanted.may_have_cases) {
            true => job.ask(&[&command[..], &["--list".into()]].concat())?,
            false => String::new(),
        };
        let mut listed: Vec<&str> = listing
            .lines()
            .filter_map(|line| line.strip_suffix(": test"))
            .collect();
        listed.sort_unstable();
        let mut names: Vec<(&TestId, &str)> = Vec::new();
        for wanted in &binary.tests {
            let prefix = format!("{}::", wanted.name);
            let cases = listed[listed.partition_point(|name| **name < *prefix)..]
                .iter()
                .take_while(|name| name.starts_with(&prefix));
            let before = names.len();
            names.extend(
                cases
                    .filter(|_| wanted.may_have_cases)
                    .map(|case| (wanted.test, *case)),
            );
            names.extend((names.len() == before).then_some((wanted.test, &*wanted.name)));
        }
        for names in chunks(&names, |(_, name)| name.len()) {
            let selection = ["--exact"]
                .into_iter()
                .chain(names.iter().map(|(_, name)| *name))
                .map(str::to_owned)
                .collect();
            let tests = names.chunk_by(|a, b| a.0 == b.0).map(|cases| cases[0].0);
            let mut batch = job.batch(
                command.clone(),
                selection,
                Capture::Stdout(LIBTEST_FILE),
                tests,
            );
            batch.binary = Some(binary.id.clone());
            batches.push(batch);
        }
    }
    Ok(batches)
}

/// The class is the binary's id: its package, and then its target.
pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    let id = origin.binary.unwrap_or(class);
    let package_name = id.split("::").next().unwrap_or(id);
    let mut folders = files
        .cached("", || PackageFolders::read(files))
        .0
        .get(package_name)
        .cloned()
        .unwrap_or_default();
    if let Some(cwd) = origin.cwd.filter(|_| folders.len() > 1) {
        folders.retain(|folder| {
            home(files, &paths::join(folder, "Cargo.toml")).is_some_and(|home| home == cwd)
        });
    }
    let mut tests = Vec::new();
    for package in origin
        .nearest(folders, |folder| folder)
        .iter()
        .filter_map(|folder| package(files, folder))
    {
        tests.extend(
            package
                .targets
                .iter()
                .filter(|target| target.id == *id)
                .flat_map(|target| target.tests_named(name, files)),
        );
    }
    tests
}

/// The folders of the packages, by their names.
struct PackageFolders(FilesByName);

impl PackageFolders {
    fn read(files: &TestFiles) -> Self {
        let inside = files
            .named("Cargo.toml")
            .into_iter()
            .map(|manifest| paths::folder(&manifest).to_owned());
        let above = files
            .folders_with("", &["Cargo.toml"])
            .filter(|folder| !folder.is_empty());
        let mut by_name = FilesByName::default();
        for folder in inside.chain(above) {
            if let Some(package) = package(files, &folder) {
                by_name
                    .entry(package.name.clone())
                    .or_default()
                    .push(folder.into());
            }
        }
        Self(by_name)
    }
}
