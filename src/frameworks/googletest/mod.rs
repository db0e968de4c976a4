//! C and C++: GoogleTest's macros, and CTest as their runner.

mod conditionals;
mod ctest;
mod fixtures;
mod identify;
mod instantiations;
mod lexer;
mod macros;
mod outline;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct GoogleTest;

pub static FRAMEWORK: GoogleTest = GoogleTest;

impl Framework for GoogleTest {
    fn name(&self) -> &'static str {
        "googletest"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "cu", "mm"]
    }

    fn outline(&self, _path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(text, files)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // `TEST(`, `TEST_F(` or `TYPED_TEST_P(`.
        static OPENING: LazyLock<Regex> = lazy_regex!(r"^(TYPED_)?TEST(_[FP])?\s*\(");
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation {
            separator: ".",
            case_open: "/",
            case_close: "",
        }
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&ctest::CTest]
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        identify::filter(test, files).unwrap_or_else(|| test.spelling().to_owned())
    }

    fn selector_separator(&self) -> &'static str {
        ":"
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::identify(reported, origin, files)
    }
}
