//! pytest, which runs unittest's tests too.

use super::index::Source;
use super::{Batch, Capture, Index, Job, Runner, chunks, executable, on_path};
use crate::diagnostic::Result;
use crate::model::TestId;
use crate::project::paths;
use crate::results::Subject;
use crate::scan::language::PYTHON;

const MANIFESTS: [&str; 5] = [
    "pyproject.toml",
    "pytest.ini",
    "tox.ini",
    "setup.cfg",
    "setup.py",
];

pub static PYTEST: Runner = Runner {
    name: "pytest",
    language: &PYTHON,
    suits: |_, _| Some(true),
    home: |index, path| {
        Some(
            index
                .folders_with(path, &MANIFESTS)
                .next()
                .unwrap_or_default(),
        )
    },
    batches,
};

fn batches(job: &Job, index: &Index) -> Result<Vec<Batch>> {
    let python = own_environment(job, index);
    let program: &[&str] = match &python {
        Some(python) => &[python, "-m", "pytest"],
        None if on_path("pytest").is_some() => &["pytest"],
        None => &[
            if cfg!(windows) { "python" } else { "python3" },
            "-m",
            "pytest",
        ],
    };
    let node_id = |test: &TestId| {
        format!(
            "{}::{}",
            job.argument(test.source()),
            (PYTHON.runtime_name)(test.name())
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
        leaves_out: |output| {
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
fn own_environment(job: &Job, index: &Index) -> Option<String> {
    let folder = if cfg!(windows) {
        ".venv/Scripts"
    } else {
        ".venv/bin"
    };
    let inside = paths::join(&job.cwd, "file");
    let mut homes = paths::ancestors(&inside).filter(|_| std::env::var_os("VIRTUAL_ENV").is_none());
    let home = homes
        .find(|home| executable(&index.tree.root().join(home).join(folder), "pytest").is_some())?;
    Some(paths::relative(
        &job.cwd,
        &paths::join(home, &format!("{folder}/python")),
    ))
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
pub fn identify(subject: &Subject, source: &Source, index: &Index) -> Vec<TestId> {
    let Subject::Case { class, name, .. } = subject else {
        return Vec::new();
    };
    let parts: Vec<&str> = class.split('.').collect();
    let in_module = |length: usize| {
        let (module, classes) = parts.split_at(length);
        let test = classes
            .iter()
            .copied()
            .chain([&**name])
            .collect::<Vec<_>>()
            .join("::");
        // A folder's name may have dots of its own, so the path is taken from a file that fits.
        let dotted = module.join(".") + ".py";
        let fitting = index
            .named(&format!("{}.py", module.last()?))
            .iter()
            .find_map(|path| {
                let tail = path.get(path.len().checked_sub(dotted.len())?..)?;
                (tail.replace('/', ".") == dotted && tail.matches('/').count() + 1 < module.len())
                    .then_some(tail)
            });
        let files = Some(index.files_reported_as(&(module.join("/") + ".py"), source))
            .filter(|files| !files.is_empty());
        let files = files.or_else(|| Some(index.files_reported_as(fitting?, source)))?;
        (!files.is_empty()).then(|| {
            files
                .into_iter()
                .map(|path| TestId::new(path, &test))
                .collect()
        })
    };
    (1..=parts.len())
        .rev()
        .find_map(in_module)
        .unwrap_or_default()
}
