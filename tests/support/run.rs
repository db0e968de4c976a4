//! What a finished command printed, and assertions on it.

use std::process::{Command, Output};

use serde_json::Value;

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
