//! Swift: the tests of XCTest and Swift Testing, and SwiftPM as their runner.

mod attributes;
mod body;
mod identify;
mod index;
mod lexer;
mod outline;
mod package;
mod swift_test;
mod syntax;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Guest, Outline, Refusal, ResultOrigin, TestFile, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct Swift;

pub static FRAMEWORK: Swift = Swift;

impl Framework for Swift {
    fn name(&self) -> &'static str {
        "swift"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["swift"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        outline.items.is_empty() || outline.has_live_test()
    }

    fn guests(&self, file: &TestFile, files: &TestFiles) -> Vec<Guest> {
        outline::guests(file, files)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // `@Test`, `@Test("…")` or `func testName(`.
        static OPENING: LazyLock<Regex> =
            lazy_regex!(r"^(@Test($|\(| func )|(@\w+ )?(public )?func test\w*\()");
        OPENING.is_match(line)
    }

    fn opens_attribute(&self, line: &str) -> bool {
        super::commented_out::opens_decorator(line)
    }

    /// As `swift test list` has it, without the module.
    fn notation(&self) -> Notation {
        Notation {
            separator: "/",
            case_open: "[",
            case_close: "]",
        }
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&swift_test::SwiftTest]
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        swift_test::filter(test, files)
    }

    fn selector_separator(&self) -> &'static str {
        "|"
    }

    fn hosts(
        &self,
        failed: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::hosts(failed, origin, files)
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::identify(reported, origin, files)
    }

    fn doubt_of_pass(
        &self,
        test: &TestId,
        reported: &ReportedName,
        files: &TestFiles,
    ) -> Option<&'static Refusal> {
        identify::doubt_of_pass(test, reported, files)
    }
}
