//! C and C++: the test libraries of both, and CTest as their runner.

mod calls;
mod code;
mod ctest;
mod functions;
mod googletest;
mod lexer;
mod outline;
mod own;

use std::sync::LazyLock;

use regex::Regex;

use super::conditionals;
use super::runner::Runner;
use super::{Framework, MacroUse, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct C;

pub static FRAMEWORK: C = C;

impl Framework for C {
    fn name(&self) -> &'static str {
        "c"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "cu", "mm"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    /// A file of GoogleTest's has always had to name its tests.
    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        outline.items.iter().all(|item| item.name.path.len() == 1)
    }

    fn unknown_macros(&self, path: &str, files: &TestFiles) -> Vec<MacroUse> {
        let Some(file) = files.get(path) else {
            return Vec::new();
        };
        let mut uses = own::macro_uses(&lexer::lex(file.text()));
        uses.retain(|used| file.index().item_around(used.body).is_none());
        uses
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
        googletest::filter(test, files).unwrap_or_else(|| test.spelling().to_owned())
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
        googletest::identify(reported, origin, files)
    }
}
