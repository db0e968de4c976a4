//! Robot Framework: its tests, its runner and its results.

mod commented_out;
mod folders;
mod identify;
mod kind;
mod lexer;
mod names;
mod outline;
mod runner;
mod suite;
mod tags;
mod words;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct Robot;

pub static FRAMEWORK: Robot = Robot;

impl Framework for Robot {
    fn name(&self) -> &'static str {
        "robot"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["robot"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    /// A file with no test is a resource. A cover of any other holds for the tests of its group.
    fn is_whole_file_a_test(&self, _outline: &Outline) -> bool {
        false
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    /// One line cannot tell, so the outline has the tests that are commented out.
    fn opens_test(&self, _line: &str) -> bool {
        false
    }

    fn opens_attribute(&self, line: &str) -> bool {
        static SETTING: LazyLock<Regex> = lazy_regex!(
            r"(?i)^(\[ ?(Tags|Metadata) ?\]|((Test|Task|Force|Default) Tags|Metadata|\.\.\.)(\s\s|\t))"
        );
        SETTING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation::joined_by("::")
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&Robot]
    }

    fn selector(&self, test: &TestId, _files: &TestFiles) -> String {
        runner::test_pattern(test)
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::tests(reported, origin, files)
    }
}
