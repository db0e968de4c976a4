//! pytest, which runs unittest's tests too.

use std::sync::Arc;

use super::outline::runtime_name;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, program_in};
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

const MANIFESTS: [&str; 5] = [
    "pyproject.toml",
    "pytest.ini",
    "tox.ini",
    "setup.cfg",
    "setup.py",
];

pub struct Pytest;

impl Runner for Pytest {
    fn name(&self) -> &'static str {
        "pytest"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(
            files
                .folders_with(path, &MANIFESTS)
                .next()
                .unwrap_or_default(),
        )
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        batches(job, files)
    }
}

fn batches(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let python = own_environment(job, files);
    let program: &[&str] = match &python {
        Some(python) => &[python, "-m", "pytest"],
        None if which::which("pytest").is_ok() => &["pytest"],
        None => &[
            if cfg!(windows) { "python" } else { "python3" },
            "-m",
            "pytest",
        ],
    };
    let node_id = |test: &TestId| {
        format!(
            "{}::{}",
            job.path_argument(test.owner_name()),
            runtime_name(test.spelling())
        )
    };
    let capture = Capture::Options(|folder| {
        Ok(vec![format!(
            "--junitxml={}",
            folder.join("pytest.xml").display()
        )])
    });
    let batch = |tests: &[TestId]| Batch {
        retry: Some(without_unknown),
        has_deselected: |output| {
            output
                .lines()
                .rev()
                .take(3)
                .any(|line| line.contains(" deselected"))
        },
        ..job.batch(
            job.command(program, &[]),
            tests.iter().map(node_id).collect(),
            capture.clone(),
            tests,
        )
    };
    Ok(chunks(&job.tests, |test| test.as_str().len())
        .into_iter()
        .map(batch)
        .collect())
}

/// The Python of the project's `.venv`, unless another environment is active.
fn own_environment(job: &Job, files: &TestFiles) -> Option<String> {
    let folder = if cfg!(windows) {
        ".venv/Scripts"
    } else {
        ".venv/bin"
    };
    let inside = paths::join(&job.cwd, "file");
    let mut homes = paths::ancestors(&inside).filter(|_| std::env::var_os("VIRTUAL_ENV").is_none());
    let home = homes
        .find(|home| program_in(&files.tree.root().join(home).join(folder), "pytest").is_some())?;
    Some(job.relative(&paths::join(home, &format!("{folder}/python"))))
}

/// pytest runs nothing at all if one id is unknown. For an unknown case it names only the function, so then
/// the function is run whole, and its results show which case is not there.
fn without_unknown(selection: &[String], output: &str) -> Vec<String> {
    let unknown: Vec<String> = output
        .lines()
        .filter_map(|line| line.strip_prefix("ERROR: not found: "))
        .map(|id| id.replace('\\', "/"))
        .collect();
    let is_unknown = |id: &str| {
        unknown.iter().any(|it| {
            it.ends_with(&format!(
                "/{}",
                id.trim_start_matches("./").replace('\\', "/")
            ))
        })
    };
    let mut kept: Vec<String> = Vec::new();
    for id in selection.iter().filter(|id| !is_unknown(id)) {
        let function = id.split('[').next().unwrap_or(id);
        kept.push(if is_unknown(function) { function } else { id }.to_owned());
    }
    kept.dedup();
    kept
}

/// The class is the module's dotted path from pytest's root, then any classes.
pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    let parts: Vec<&str> = class.split('.').collect();
    for module_length in (1..=parts.len()).rev() {
        let (module, classes) = parts.split_at(module_length);
        let spelling = [classes, &[name]].concat().join("::");
        let paths = files_of_module(module, origin, files);
        if !paths.is_empty() {
            return paths.iter().map(|path| files.id(path, &spelling)).collect();
        }
    }
    Vec::new()
}

/// The files that the parts of a module's dotted name could stand for.
fn files_of_module(module: &[&str], origin: &ResultOrigin, files: &TestFiles) -> Vec<Arc<str>> {
    let paths = files.reported_as(&(module.join("/") + ".py"), origin);
    if !paths.is_empty() {
        return paths;
    }
    // A folder's name may have dots of its own, so the path is taken from a file that fits.
    let dotted = module.join(".") + ".py";
    for path in files.named(&format!("{}.py", module.last().unwrap_or(&""))) {
        let tail = path
            .len()
            .checked_sub(dotted.len())
            .and_then(|start| path.get(start..))
            .unwrap_or_default();
        if tail.replace('/', ".") == dotted && tail.matches('/').count() + 1 < module.len() {
            return files.reported_as(tail, origin);
        }
    }
    Vec::new()
}
