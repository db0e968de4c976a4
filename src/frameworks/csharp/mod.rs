//! C#: the tests of xUnit, NUnit and MSTest.

mod attributes;
mod body;
mod class;
mod filter;
mod identify;
mod lexer;
mod library;
mod members;
mod outline;
mod parser;
mod project;
mod rules;
mod syntax;
mod types;

use std::sync::LazyLock;

use regex::Regex;

use super::{Framework, Guest, Outline, Refusal, ResultOrigin, TestFile, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct CSharp;

pub static FRAMEWORK: CSharp = CSharp;

impl Framework for CSharp {
    fn name(&self) -> &'static str {
        "csharp"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["cs"]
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
        // `[Fact]`, `[TestCase(1)]` or `public async Task Name(`.
        static OPENING: LazyLock<Regex> = lazy_regex!(concat!(
            r"^(\[(\w*(Fact|Theory|TestMethod)|Test|TestCase|TestCaseSource)(\]$|\] public|\(|,)",
            r"|public (async )?(void|Task) \w+\()",
        ));
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation {
            separator: ".",
            case_open: "(",
            case_close: ")",
        }
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        filter::of(test, files).unwrap_or_else(|| test.spelling().to_owned())
    }

    fn selector_separator(&self) -> &'static str {
        filter::OR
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
