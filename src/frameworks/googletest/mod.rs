//! C and C++: GoogleTest's macros. They are run by a `[[runner]]` command of the project's own.

mod outline;

use std::sync::LazyLock;

use regex::Regex;

use super::{Framework, Outline, ResultOrigin, TestFile, TestFiles};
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

    fn outline(&self, _path: &str, text: &str) -> Outline {
        outline::outline(text)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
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

    /// The patterns for `--gtest_filter` that select a test under every instantiation.
    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        let file = files.get(test.owner_name());
        let declaration = file
            .as_ref()
            .and_then(|file| Some(file.source_of(file.find(test.spelling())?)));
        let (Some(declaration), [suite, method]) = (declaration, &test.name().path[..]) else {
            return test.spelling().to_owned();
        };
        let case = if test.name().case.is_empty() {
            "*".to_owned()
        } else {
            test.name().case.join("/")
        };
        if declaration.starts_with("TYPED") {
            format!("{suite}/{case}.{method}:*/{suite}/{case}.{method}")
        } else if declaration.starts_with("TEST_P") {
            format!("{suite}.{method}/{case}:*/{suite}.{method}/{case}")
        } else {
            format!("{suite}.{method}")
        }
    }

    fn selector_separator(&self) -> &'static str {
        ":"
    }

    /// `Suite.Name`, `Prefix/Suite.Name/0` and `Suite/0.Name` are all `Suite.Name`, with any `0` as its case.
    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        let ReportedName::Case {
            class, name, file, ..
        } = reported
        else {
            return Vec::new();
        };
        let by_name = files.by_test(self, TestFile::spelling);
        let (method, value_case) = name.split_at(name.find('/').unwrap_or(name.len()));
        let class_parts: Vec<&str> = class.split('/').collect();
        for (position, suite) in class_parts.iter().enumerate().rev() {
            let Some(declaring) = by_name.get(&format!("{suite}.{method}")) else {
                continue;
            };
            let type_case: String = class_parts[position + 1..]
                .iter()
                .flat_map(|part| ["/", part])
                .collect();
            let spelling = format!("{suite}.{method}{type_case}{value_case}");
            let named = file
                .as_ref()
                .map(|file| files.reported_as(file.trim_start_matches("../"), origin))
                .unwrap_or_default();
            let fitting = declaring
                .iter()
                .filter(|path| named.is_empty() || named.contains(path));
            return fitting.map(|path| files.id(path, &spelling)).collect();
        }
        Vec::new()
    }
}
