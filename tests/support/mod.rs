//! Throwaway projects, driven through the real binary and real git.
#![allow(dead_code, reason = "each test target uses its own part of this")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_reqmatrix");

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

    pub fn try_git(&self, line: &str) -> Run {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        ])
        .args(shlex::split(line).unwrap());
        git.env("GIT_CONFIG_GLOBAL", self.path(".git/none"))
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE");
        Run::of(git.current_dir(self.root()))
    }

    #[track_caller]
    pub fn git(&self, line: &str) -> String {
        self.try_git(line).exits(0).stdout.clone()
    }

    /// Adds `other`, which has a commit, as a submodule at `path`, and commits that.
    pub fn add_submodule(&self, other: &Self, path: &str) -> &Self {
        self.commit().git(&format!(
            "-c protocol.file.allow=always submodule add -q {} {path}",
            other.root().display()
        ));
        self.commit()
    }

    /// A clone of the checked-out branch, with no submodules.
    pub fn cloned(&self, options: &str) -> Self {
        let clone = Self::new(&[]);
        clone.git(&format!(
            "clone -q {options} file://{} .",
            self.root().display()
        ));
        clone
    }

    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        self
    }

    /// Commits everything, on `main` if there is no repository yet.
    pub fn commit(&self) -> &Self {
        if !self.path(".git").exists() {
            self.git("init -q -b main");
        }
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
        self
    }
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Null => vec![],
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(words).collect(),
        other => vec![other.to_string()],
    }
}

pub fn table(ids: &str) -> String {
    let rows: String = ids
        .split(' ')
        .map(|id| format!("| {id} | It MUST do {id}. |\n"))
        .collect();
    format!("| id | text |\n|---|---|\n{rows}")
}

/// What Git LFS commits in place of `content`, and the path at which it keeps the content.
pub fn lfs_pointer(content: &str) -> (String, String) {
    use sha2::Digest;
    let hash = hex::encode(sha2::Sha256::digest(content));
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize {}\n",
        content.len()
    );
    (
        pointer,
        format!(".git/lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]),
    )
}

/// A Rust test under an annotation.
pub fn covering(name: &str, annotation: &str) -> String {
    format!("// req:covers {annotation}\n#[test]\nfn {name}() {{}}\n")
}

pub fn files_in(folder: &Path) -> Vec<String> {
    let files = ignore::WalkBuilder::new(folder)
        .hidden(false)
        .build()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    files
        .map(|entry| {
            entry
                .path()
                .strip_prefix(folder)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
        .collect()
}

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// As GitHub would render it, near enough.
pub fn html(markdown: &str) -> String {
    let options =
        pulldown_cmark::Options::ENABLE_TABLES | pulldown_cmark::Options::ENABLE_STRIKETHROUGH;
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(markdown, options),
    );
    html
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command
            .output()
            .unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        Self::from(output)
    }

    fn all(&self) -> String {
        format!("{}\n{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, Some(code), "\n{}", self.all());
        self
    }

    #[track_caller]
    pub fn stdout_has(&self, text: &str) -> &Self {
        assert!(
            self.stdout.contains(text),
            "expected {text:?} on stdout:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn stderr_has(&self, text: &str) -> &Self {
        assert!(
            self.stderr.contains(text),
            "expected {text:?} on stderr:\n{}",
            self.all()
        );
        self
    }

    /// An error of this code has `message` in its first line. Its excerpt and its help do not count.
    #[track_caller]
    pub fn has_error(&self, code: &str, message: &str) -> &Self {
        self.has_diagnostic(&format!("error[{code}]: "), message)
    }

    /// As [`Self::has_error`], for a warning.
    #[track_caller]
    pub fn has_warning(&self, code: &str, message: &str) -> &Self {
        self.has_diagnostic(&format!("warning[{code}]: "), message)
    }

    /// A line of stderr opens with `opening`, and has `message` after that.
    #[track_caller]
    pub fn has_diagnostic(&self, opening: &str, message: &str) -> &Self {
        let mut messages = self
            .stderr
            .lines()
            .filter_map(|line| line.strip_prefix(opening));
        assert!(
            messages.any(|line| line.contains(message)),
            "expected {opening:?} with {message:?} on stderr:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn stderr_is_empty(&self) -> &Self {
        assert_eq!(self.stderr, "");
        self
    }

    #[track_caller]
    pub fn stdout_lacks(&self, text: &str) -> &Self {
        assert!(
            !self.stdout.contains(text),
            "did not expect {text:?} on stdout:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn stderr_lacks(&self, text: &str) -> &Self {
        assert!(
            !self.stderr.contains(text),
            "did not expect {text:?} on stderr:\n{}",
            self.all()
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error} in:\n{}", self.all()))
    }
}
