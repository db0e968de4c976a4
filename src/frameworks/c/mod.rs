//! C and C++: the test libraries of both, and CTest as their runner.

mod boost;
mod calls;
mod catch2;
mod cmake;
mod cmocka;
mod code;
mod cpputest;
mod ctest;
mod doctest;
mod found;
mod functions;
mod googletest;
mod identify;
mod lexer;
mod library;
mod outline;
mod own;
mod registrations;
mod sections;
mod unity;
mod ztest;

use std::sync::LazyLock;

use regex::Regex;

use super::conditionals;
use super::runner::Runner;
use super::{
    Framework, Guest, Item, ItemKind, MacroUse, Outline, ResultOrigin, TestFile, TestFiles,
};
use crate::model::{Notation, ReportedName, Scope, TestId};
use identify::Reported;
use library::Library;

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

    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        let has_live_test = outline.items.iter().any(|item| item.kind == ItemKind::Test);
        outline.items.is_empty() || (has_live_test && !outline.must_name_tests)
    }

    fn unknown_macros(&self, path: &str, files: &TestFiles) -> Vec<MacroUse> {
        let Some(file) = files.get(path) else {
            return Vec::new();
        };
        let mut uses = own::macro_uses(&lexer::lex(file.text()));
        let is_known = |item: &Item| item.kind != ItemKind::Refused(&registrations::NOT_RUN);
        uses.retain(|used| !file.index().item_around(used.body).is_some_and(is_known));
        uses
    }

    fn guests(&self, file: &TestFile, files: &TestFiles) -> Vec<Guest> {
        boost::guests(file, files)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        static OPENING: LazyLock<Regex> = lazy_regex!(
            r"^((TYPED_|IGNORE_|Z)?TEST(_USER)?(_[FP])?|[A-Z_]*(TEST_CASE|SCENARIO)[A-Z_]*|(static )?void test\w*)\s*\("
        );
        OPENING.is_match(line) || sections::opens(line)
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
        let own = outline::tests_in(test, files).pop();
        let filter = own.and_then(|own| match own.library {
            Library::Catch2 => Some(catch2::filter(&own)),
            Library::Doctest => Some(doctest::filter(&own)),
            Library::Boost => Some(boost::filter(&own)),
            Library::Ztest => Some(own.joined("::")),
            _ => googletest::filter(test, files),
        });
        filter.unwrap_or_else(|| test.spelling().to_owned())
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
        Reported::of(reported).map_or_else(Vec::new, |reported| {
            identify::identify(&reported, origin, files)
        })
    }

    fn scope_of_failure(
        &self,
        failed: &ReportedName,
        _origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Option<Scope> {
        boost::scope_of_failure(&Reported::of(failed)?, files)
    }
}
