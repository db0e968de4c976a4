//! JavaScript and TypeScript: the `describe` and `it` calls of Vitest, Jest, Mocha, Playwright and the like.

mod after_all;
mod collection;
mod failures;
mod guests;
mod identify;
mod lexer;
mod outline;
mod runners;
mod tables;
mod titles;

use std::sync::LazyLock;

use regex::Regex;

pub use runners::program;

use super::runner::Runner;
use super::{Framework, Guest, Outline, ResultOrigin, TestFile, TestFiles};
use crate::model::{Notation, Record, ReportedName, Scope, TestId};

pub struct JavaScript;

pub static FRAMEWORK: JavaScript = JavaScript;

impl Framework for JavaScript {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    fn guests(&self, file: &TestFile, _files: &TestFiles) -> Vec<Guest> {
        guests::of_file(file)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // Such as `it(`, `xdescribe(`, `await t.test(`, or `test.each` before a template.
        static OPENING: LazyLock<Regex> = lazy_regex!(
            r"^(await )?((t\.|Deno\.)?[xf]?(it|test|describe|suite)|t\.step)(\.\w+)*\s*[(`]"
        );
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation::joined_by(titles::SEPARATOR)
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[
            &runners::Node,
            &runners::Vitest,
            &runners::Jest,
            &runners::Mocha,
            &runners::Playwright,
        ]
    }

    fn hosts(
        &self,
        failed: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        guests::hosts(failed, origin, files)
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
        failures::scope_of_failure(failed, origin, files)
    }

    fn scope_of_hook(
        &self,
        failed: &Record,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Option<Scope> {
        after_all::scope(failed, origin, files)
    }

    fn lookalikes(&self, test: &TestId, result_count: usize, files: &TestFiles) -> Vec<TestId> {
        let Some(file) = files.get(test.owner_name()) else {
            return Vec::new();
        };
        // If a test is declared once and has several results, the others may be rows of a table
        // that happen to have the same title.
        if result_count > 1 && file.namesakes(test.spelling()).count() == 1 {
            tables::rows_named(test.spelling(), &file, files)
        } else {
            Vec::new()
        }
    }
}
