//! `cargo test`: one process for each test binary, since names repeat between them.

mod package;

use std::collections::BTreeMap;
use std::rc::Rc;

pub use package::Package;

use super::index::{Files, Source};
use super::{Batch, Capture, Index, Job, Runner, chunks};
use crate::diagnostic::Result;
use crate::model::TestId;
use crate::project::paths;
use crate::results::{LIBTEST_FILE, Subject};
use crate::scan::language::{RUST, rust};

pub static CARGO: Runner = Runner {
    name: "cargo",
    language: &RUST,
    suits: |_, _| Some(true),
    home,
    batches,
};

fn package(index: &Index, folder: &str) -> Option<Rc<Package>> {
    index
        .packages
        .get(folder, || Package::read(index, folder).map(Rc::new))
}

/// The workspace's root, for a file that some target builds.
pub(super) fn home(index: &Index, path: &str) -> Option<String> {
    let own = index.folders_with(path, &["Cargo.toml"]).next()?;
    let mut manifests = index.folders_with(path, &["Cargo.toml"]);
    Some(
        manifests
            .find(|folder| package::is_workspace_of(index, folder, &own))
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
pub(super) fn binaries<'a>(job: &'a Job, index: &Index) -> Vec<Binary<'a>> {
    let mut binaries = BTreeMap::<String, Binary>::new();
    for test in &job.tests {
        let mut packages = index
            .folders_with(test.source(), &["Cargo.toml"])
            .filter_map(|folder| package(index, &folder));
        let placed = packages.find_map(|package| {
            // A module that several binaries share is run in the first.
            let (target, module) = package
                .targets
                .iter()
                .find_map(|target| Some((target, target.module_of(test.source(), index)?)))?;
            Some((target.id.clone(), target.options.clone(), module))
        });
        let Some((id, options, module)) = placed else {
            continue;
        };
        let file = index.declared(test.source());
        let source = file
            .as_ref()
            .and_then(|file| file.source.text.get(file.find(test.name())?.span.clone()));
        let wanted = Wanted {
            test,
            name: module + test.name(),
            may_have_cases: source.is_some_and(rust::may_have_cases),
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

fn batches(job: &Job, index: &Index) -> Result<Vec<Batch>> {
    let mut batches = Vec::new();
    for binary in binaries(job, index) {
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
            true => job.ask(
                [&command[..], &["--list".into()]].concat(),
                index.tree.root(),
            )?,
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
            batch.manifest.class = Some(binary.id.clone());
            batches.push(batch);
        }
    }
    Ok(batches)
}

/// The class is the binary's id: its package, and then its target.
pub fn identify(subject: &Subject, source: &Source, index: &Index) -> Vec<TestId> {
    let Subject::Case { class, name, .. } = subject else {
        return Vec::new();
    };
    let id = source
        .manifest
        .and_then(|manifest| manifest.class.as_ref())
        .unwrap_or(class);
    let by_name = index.packages_by_name.get_or_init(|| {
        let mut by_name = Files::default();
        let inside = index
            .named("Cargo.toml")
            .iter()
            .map(|manifest| paths::folder(manifest).to_owned());
        for folder in inside.chain(
            index
                .folders_with("", &["Cargo.toml"])
                .filter(|folder| !folder.is_empty()),
        ) {
            package(index, &folder).inspect(|package| {
                by_name
                    .entry(package.name.clone())
                    .or_default()
                    .push(folder.into())
            });
        }
        by_name
    });
    let mut folders = by_name
        .get(id.split("::").next().unwrap_or(id))
        .cloned()
        .unwrap_or_default();
    if let Some(manifest) = source.manifest.filter(|_| folders.len() > 1) {
        folders.retain(|folder| {
            home(index, &paths::join(folder, "Cargo.toml")).is_some_and(|home| home == manifest.cwd)
        });
    }
    let mut tests = Vec::new();
    for package in source
        .nearest(folders, |folder| folder)
        .iter()
        .filter_map(|folder| package(index, folder))
    {
        tests.extend(
            package
                .targets
                .iter()
                .filter(|target| target.id == *id)
                .flat_map(|target| target.tests_named(name, index)),
        );
    }
    tests
}
