//! Java and Kotlin: the tests of JUnit, TestNG and kotlin.test, as Maven and Gradle run them.

mod build;
mod classes;
mod gradle;
mod header;
mod hierarchy;
mod identify;
mod java;
mod kotlin;
mod library;
mod maven;
mod names;
mod outline;
mod selection;
mod skips;
mod suites;
mod syntax;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Guest, ItemKind, Outline, ResultOrigin, TestFile, TestFiles};
use crate::model::{Notation, ReportedName, Scope, TestId};
use selection::Selector;
use syntax::Language;

/// The tests of one language. The two share their classes, builds and results.
pub struct JUnit(Language);

pub static FRAMEWORK: JUnit = JUnit(Language::Java);
pub static KOTLIN: JUnit = JUnit(Language::Kotlin);

impl Framework for JUnit {
    fn name(&self) -> &'static str {
        match self.0 {
            Language::Java => "junit",
            Language::Kotlin => "kotlin",
        }
    }

    fn extensions(&self) -> &'static [&'static str] {
        match self.0 {
            Language::Java => &["java"],
            Language::Kotlin => &["kt"],
        }
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(self.0, path, text, files)
    }

    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        let has_live_test = || outline.items.iter().any(|item| item.kind == ItemKind::Test);
        outline.items.is_empty() || (self.0 == Language::Kotlin && has_live_test())
    }

    fn guests(&self, file: &TestFile, files: &TestFiles) -> Vec<Guest> {
        outline::guests(file, files)
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // `@Test`, `@ParameterizedTest`, `public void name(` or `fun name(`.
        static OPENING: LazyLock<Regex> =
            lazy_regex!(r"^(@\w*Test\b|(public )?void \w+\(|fun (\w+|`[^`]+`)\()");
        OPENING.is_match(line)
    }

    fn opens_attribute(&self, line: &str) -> bool {
        super::commented_out::opens_decorator(line)
    }

    fn notation(&self) -> Notation {
        Notation {
            separator: "::",
            case_open: "[",
            case_close: "]",
        }
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&maven::Maven, &gradle::Gradle]
    }

    /// `package.Outer$Inner#method`, as Maven and the console launcher take it.
    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        let selectors = Selector::all_of(test, files);
        let spell =
            |selector: &Selector| format!("{}#{}", selector.class.binary_name, selector.method);
        match selectors.iter().map(spell).collect::<Vec<_>>() {
            names if names.is_empty() => test.spelling().to_owned(),
            names => names.join(self.selector_separator()),
        }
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

    fn scope_of_failure(
        &self,
        failed: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Option<Scope> {
        identify::scope_of_failure(failed, origin, files)
    }

    fn is_reported_once(&self, test: &TestId, name: &str, files: &TestFiles) -> bool {
        identify::is_reported_once(test, name, files)
    }

    fn lookalikes(&self, test: &TestId, result_count: usize, files: &TestFiles) -> Vec<TestId> {
        identify::lookalikes(test, result_count, files)
    }
}
