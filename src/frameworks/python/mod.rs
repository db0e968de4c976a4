//! Python: the tests of pytest and unittest, run by pytest.

mod config;
mod conftest;
pub mod environment;
mod expression;
mod folder;
mod identify;
mod module;
mod outline;
mod patterns;
pub mod pytest;
mod settings;
mod syntax;
mod teardown;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, Record, ReportedName, Scope, TestId};

const NOTATION: Notation = Notation {
    separator: "::",
    case_open: "[",
    case_close: "]",
};

pub struct Python;

pub static FRAMEWORK: Python = Python;

impl Framework for Python {
    fn name(&self) -> &'static str {
        "python"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["py"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    fn opens_test(&self, line: &str) -> bool {
        static OPENING: LazyLock<Regex> = lazy_regex!(r"^(async )?def \w+\(");
        OPENING.is_match(line)
    }

    fn opens_attribute(&self, line: &str) -> bool {
        super::commented_out::opens_decorator(line)
    }

    fn notation(&self) -> Notation {
        NOTATION
    }

    fn runtime_name<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        pytest::runtime_name(spelling).into()
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&pytest::Pytest]
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::identify(reported, origin, files)
    }

    fn scope_of_hook(
        &self,
        failed: &Record,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Option<Scope> {
        teardown::scope(failed, origin, files)
    }
}
