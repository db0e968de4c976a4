//! JavaScript and TypeScript: the `describe` and `it` calls of Vitest, Jest and node:test.

mod identify;
mod lexer;
mod outline;
mod runners;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct JavaScript;

pub static FRAMEWORK: JavaScript = JavaScript;

impl Framework for JavaScript {
    fn name(&self) -> &'static str {
        "javascript"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"]
    }

    fn outline(&self, path: &str, text: &str) -> Outline {
        outline::outline(path, text)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        static OPENING: LazyLock<Regex> =
            lazy_regex!(r"^(await )?(t\.)?[xf]?(it|test|describe|suite)(\.\w+)*\s*[(`]");
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation::joined_by(outline::SEPARATOR)
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&runners::NODE, &runners::VITEST, &runners::JEST]
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::identify(reported, origin, files)
    }

    fn lookalikes(&self, test: &TestId, result_count: usize, files: &TestFiles) -> Vec<TestId> {
        // A name that ran more often than it is declared is also a row of a table.
        let is_declared_once = files
            .get(test.owner_name())
            .is_some_and(|file| file.namesakes(test.spelling()).count() == 1);
        if result_count > 1 && is_declared_once {
            identify::rows_titled(test.owner_name(), test.spelling(), files)
        } else {
            Vec::new()
        }
    }
}
