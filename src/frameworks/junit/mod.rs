//! Java: the tests of JUnit and TestNG, as Maven and Gradle run them.

mod build;
mod classes;
mod gradle;
mod header;
mod hierarchy;
mod identify;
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
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, Scope, TestId};
use selection::Selector;

pub struct JUnit;

pub static FRAMEWORK: JUnit = JUnit;

impl Framework for JUnit {
    fn name(&self) -> &'static str {
        "junit"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["java"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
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
