use std::fmt;
use std::sync::Arc;

use serde::Serialize;

/// `PATH::NAME`, `RUNNER::NAME`, `RUNNER::NAME#CHECK`, or the `PATH` of a file that is itself the test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct TestId(Arc<str>);

impl TestId {
    /// In `RUNNER::*#CHECK`: whichever test emits the check.
    pub const ANY: &str = "*";

    pub fn new(source: &str, name: &str) -> Self {
        Self(if name.is_empty() {
            source.into()
        } else {
            [source, "::", name].concat().into()
        })
    }

    pub fn parse(text: &str) -> Self {
        Self(text.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The file or runner, and the name inside it.
    pub fn split(&self) -> (&str, &str) {
        let mut colons = memchr::memchr_iter(b':', self.0.as_bytes());
        match colons.find(|&at| self.0[at + 1..].starts_with(':')) {
            Some(at) => (&self.0[..at], &self.0[at + 2..]),
            None => (&self.0, ""),
        }
    }

    pub fn source(&self) -> &str {
        self.split().0
    }

    /// The test that holds this check, if it `is_of_runner` and names one.
    pub fn without_check(&self, is_of_runner: bool) -> Self {
        self.0
            .split_once('#')
            .filter(|_| is_of_runner)
            .map_or(self.clone(), |(test, _)| Self::parse(test))
    }

    pub fn name(&self) -> &str {
        self.split().1
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}
