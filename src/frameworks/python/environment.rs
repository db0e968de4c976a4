//! How a Python tool is started: from a virtual environment, through uv or Poetry, or from the `PATH`.

use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Job, program_in};

const SYSTEM_PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const VENV_PROGRAMS: &str = if cfg!(windows) {
    ".venv/Scripts"
} else {
    ".venv/bin"
};

/// A test runner that is written in Python.
pub struct Tool {
    /// The name of its command, and of its module.
    pub program: &'static str,
    pub package: &'static str,
}

/// A program that keeps a project's environment, with a file that shows it to be in use.
struct Manager {
    file: &'static str,
    /// The file has all of these, since the environment must also hold the tool.
    signs: &'static [&'static str],
    command: &'static [&'static str],
}

const MANAGERS: [Manager; 4] = [
    // `--frozen` leaves the lock file as it is.
    Manager {
        file: "uv.lock",
        signs: &["name = \"{package}\""],
        command: &["uv", "run", "--frozen"],
    },
    Manager {
        file: "poetry.lock",
        signs: &["name = \"{package}\""],
        command: &["poetry", "run"],
    },
    Manager {
        file: "pyproject.toml",
        signs: &["[tool.uv", "\"{package}"],
        command: &["uv", "run"],
    },
    Manager {
        file: "pyproject.toml",
        signs: &["[tool.poetry", "{package}"],
        command: &["poetry", "run"],
    },
];

/// The command that starts `tool` with `options`.
pub fn command(tool: &Tool, options: &[&str], job: &Job, files: &TestFiles) -> Vec<String> {
    let with_python =
        |python: &[&str]| job.command(&[python, &["-m", tool.program]].concat(), options);
    // An environment that the user has activated comes before the project's own.
    if std::env::var_os("VIRTUAL_ENV").is_none() {
        if let Some(python) = venv_python(tool, job) {
            return with_python(&[&python]);
        }
        if let Some(manager) = MANAGERS
            .iter()
            .find(|manager| manager.keeps(tool, &job.cwd, files))
        {
            return with_python(&[manager.command, &["python"]].concat());
        }
    }
    if which::which(tool.program).is_ok() {
        job.command(&[tool.program], options)
    } else {
        with_python(&[SYSTEM_PYTHON])
    }
}

impl Manager {
    /// A workspace has one lock file, above its members.
    fn keeps(&self, tool: &Tool, folder: &str, files: &TestFiles) -> bool {
        let nearest = files
            .folders_with(&paths::below(folder, self.file), &[self.file])
            .next();
        let source = nearest.and_then(|folder| files.source(&paths::join(&folder, self.file)));
        source.is_some_and(|source| {
            self.signs.iter().all(|sign| {
                source
                    .text
                    .contains(&sign.replace("{package}", tool.package))
            })
        }) && which::which(self.command[0]).is_ok()
    }
}

/// The Python of the nearest `.venv` that has `tool`.
fn venv_python(tool: &Tool, job: &Job) -> Option<String> {
    let above_root = (1..=job.tree.depth()).map(|levels| vec![".."; levels].join("/"));
    let programs = std::iter::once(job.cwd.as_str())
        .chain(paths::ancestors(&job.cwd))
        .map(str::to_owned)
        .chain(above_root)
        .map(|folder| paths::join(&folder, VENV_PROGRAMS))
        .find(|programs| program_in(&job.tree.root().join(programs), tool.program).is_some())?;
    Some(job.relative(&paths::join(&programs, "python")))
}
