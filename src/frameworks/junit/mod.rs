//! Java: JUnit methods. They are run by a `[[runner]]` command of the project's own.

mod header;
mod identify;
mod outline;

use std::sync::LazyLock;

use regex::Regex;

use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct JUnit;

pub static FRAMEWORK: JUnit = JUnit;

impl Framework for JUnit {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn outline(&self, _path: &str, text: &str, _files: &TestFiles) -> Outline {
        outline::outline(text)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // `@Test`, `@ParameterizedTest` or `public void name(`.
        static OPENING: LazyLock<Regex> = lazy_regex!(r"^(@\w*Test\b|(public )?void \w+\()");
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation {
            separator: "::",
            case_open: "[",
            case_close: "]",
        }
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        match files.get(test.owner_name()) {
            Some(file) => identify::qualified_name(&file, test.name()),
            None => test.spelling().to_owned(),
        }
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
