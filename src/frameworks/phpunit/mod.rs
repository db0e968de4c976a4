//! PHPUnit: its tests, its runner and its results.
//!
//! A test is named `Class::method`. One that an abstract class or a trait declares is a test of each
//! class that inherits it, and is named after that class.

mod body;
mod classes;
mod collection;
mod hierarchy;
mod identify;
mod lexer;
mod metadata;
mod names;
mod outline;
mod providers;
mod runner;

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Guest, Outline, ResultOrigin, TestFile, TestFiles, whole_file};
use crate::model::{Notation, ReportedName, Scope, TestId};

pub struct PhpUnit;

pub static FRAMEWORK: PhpUnit = PhpUnit;

/// What PHPUnit writes between the name of a test and that of a data set.
const DATA_SET: &str = " with data set ";

impl Framework for PhpUnit {
    fn name(&self) -> &'static str {
        "phpunit"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["php"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        whole_file::unless_tests_are_known(
            outline::outline(path, text, files),
            self,
            path,
            text,
            files,
        )
    }

    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        outline.items.is_empty() || outline.has_live_test()
    }

    fn guests(&self, file: &TestFile, files: &TestFiles) -> Vec<Guest> {
        identify::guests(file, files)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        static OPENING: LazyLock<Regex> = lazy_regex!(
            r"^((\w+ )*function test\w*\s*\(|public function \w+\s*\(|#?\[Test\]|(it|test)\(['\x22])"
        );
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation {
            separator: "::",
            case_open: DATA_SET,
            case_close: "",
        }
    }

    /// PHPUnit quotes the name of a data set, and `case=` does not.
    fn runtime_name<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        let unquoted = spelling.split_once(DATA_SET).and_then(|(test, set)| {
            let set = set.strip_prefix('"')?.strip_suffix('"')?;
            Some([test, DATA_SET, set].concat())
        });
        unquoted.map_or(spelling.into(), Cow::Owned)
    }

    fn without_case<'a>(&self, spelling: &'a str) -> &'a str {
        spelling.split(DATA_SET).next().unwrap_or(spelling)
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&PhpUnit]
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        runner::selector(test, files)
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
        identify::groups(failed, origin, files)
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::tests(reported, origin, files)
    }

    fn scope_of_failure(
        &self,
        failed: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Option<Scope> {
        identify::scope_of_hook(failed, origin, files)
    }

    fn lookalikes(&self, test: &TestId, _result_count: usize, files: &TestFiles) -> Vec<TestId> {
        identify::in_file_of_heir(test, files)
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{describe_outline, survives_damage};

    const FIXTURE: &str = include_str!("fixture.php.txt");

    #[test]
    fn outline() {
        insta::assert_snapshot!(describe_outline("tests/CartTest.php", FIXTURE));
    }

    #[test]
    fn a_damaged_file_has_an_outline() {
        survives_damage("tests/CartTest.php", FIXTURE);
    }
}
