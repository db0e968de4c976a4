//! Real git, run in a project.

use std::process::Command;

use super::{Project, Run};

impl Project {
    /// Runs git, which may fail, without the user's own settings.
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
