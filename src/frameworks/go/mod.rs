//! Go: test functions, testify suites and subtests, run by `go test`.

mod body;
mod constraint;
mod declared;
mod flags;
mod functions;
mod go_test;
mod groups;
mod identify;
mod module;
mod names;
mod outline;
mod package;
mod subtests;
mod suites;
mod table;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, Scope, TestId};

pub struct Go;

pub static FRAMEWORK: Go = Go;

impl Framework for Go {
    fn name(&self) -> &'static str {
        "go"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    fn is_whole_file_a_test(&self, _outline: &Outline) -> bool {
        false
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // `func Name(`, `func (s *Suite) Name(` or `t.Run(`.
        static OPENING: LazyLock<Regex> = lazy_regex!(r#"^(func (\(.*\) )?\w+\(|\w+\.Run\()"#);
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation::joined_by("/")
    }

    fn runtime_name<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        names::runtime_name(spelling).into()
    }

    fn without_case<'a>(&self, spelling: &'a str) -> &'a str {
        spelling
            .split_once('/')
            .map_or(spelling, |(function, _)| function)
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&go_test::GoTest]
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::identify(reported, origin, files)
    }

    fn scope_of_failure(
        &self,
        failed: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Option<Scope> {
        identify::scope_of_failure(failed, origin, files)
    }

    fn lookalikes(&self, test: &TestId, _result_count: usize, files: &TestFiles) -> Vec<TestId> {
        let mut lookalikes = identify::in_other_files_of_suite(test, files);
        lookalikes.extend(identify::first_row_of_that_name(test, files));
        lookalikes
    }
}
