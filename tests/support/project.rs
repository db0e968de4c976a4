//! A project in a temporary folder, and the binary run on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use super::{BINARY, Run, files_in, table};

pub struct Project {
    folder: tempfile::TempDir,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self {
            folder: tempfile::Builder::new()
                .prefix("project")
                .tempdir()
                .unwrap(),
        };
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    /// A project with no revisions or roles, and a MUST for each id.
    pub fn with_ids(ids: &str, files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        project.write("catalogue/spec.md", table(ids));
        project
    }

    /// Three revisions and two roles, with `ping` in all of them, `hello` for servers and `bye` in v3 only.
    pub fn protocol(files: &[(&str, &str)]) -> Self {
        let project = Self::new(&[
            (
                "reqmatrix.toml",
                "revisions = ['v1', 'v2', 'v3']\nroles = ['server', 'client']\n",
            ),
            (
                "catalogue/spec.md",
                "| id | revs | roles | level | area | text |\n|-|-|-|-|-|-|\n\
                 | ping | all | both | MUST | core | Peers MUST answer a ping within 30 seconds. |\n\
                 | hello | v2.. | server | SHOULD | core | Servers SHOULD greet. |\n\
                 | bye | v3 | client | MUST NOT | close | Clients MUST NOT linger. |\n",
            ),
        ]);
        for (path, text) in files {
            project.append(path, text);
        }
        project
    }

    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::new(&[]);
        for path in files_in(folder) {
            project.write(&path, fs::read(folder.join(&path)).unwrap());
        }
        project
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
        self
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(
            path,
            fs::read_to_string(self.path(path)).unwrap_or_default() + text,
        )
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old:?}:\n{text}");
        self.write(path, text.replace(old, new))
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.path(path)).unwrap();
        self
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(BINARY);
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.root());
        for variable in [
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "CARGO_TARGET_DIR",
            "GIT_DIR",
            "GIT_INDEX_FILE",
        ] {
            command.env_remove(variable);
        }
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    /// The cells of `list` or `report`, as "id rev role" followed by the field asked for.
    #[track_caller]
    pub fn cells(&self, line: &str, field: &str) -> Vec<String> {
        let json = self.run(&format!("{line} --format json")).json();
        let describe = |cell: &Value| {
            ["id", "rev", "role", field]
                .map(|key| words(&cell[key]))
                .concat()
                .join(" ")
        };
        json["cells"]
            .as_array()
            .unwrap_or_else(|| panic!("no cells in {json}"))
            .iter()
            .map(describe)
            .collect()
    }

    #[track_caller]
    pub fn statuses(&self) -> Vec<String> {
        self.cells("list", "status")
    }

    /// The tested cells, each with its tests.
    #[track_caller]
    pub fn tests(&self) -> Vec<String> {
        self.cells("list --status tested", "tests")
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }
}

/// A JSON value as words: none for null, and one for each item of a list.
fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => vec![],
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(words).collect(),
        other => vec![other.to_string()],
    }
}
