//! Gherkin: the scenarios of `.feature` files, run by Cucumber, behave or pytest-bdd.

mod behave;
mod bindings;
mod dialect;
mod identify;
mod kind;
mod outline;
mod parser;
mod pickles;
mod runners;
mod scenarios;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};
use dialect::Grammar;
use runners::FeatureRunner;

/// The second row of an outline's first `Examples` is `Rule::Outline/1/2`.
const NOTATION: Notation = Notation {
    separator: "::",
    case_open: "/",
    case_close: "",
};

pub struct Gherkin;

pub static FRAMEWORK: Gherkin = Gherkin;

impl Framework for Gherkin {
    fn name(&self) -> &'static str {
        "gherkin"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["feature"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(text, Grammar::of(path, files))
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    /// That depends on the file's language, so the outline has the scenarios that are commented out.
    fn opens_test(&self, _line: &str) -> bool {
        false
    }

    fn opens_attribute(&self, line: &str) -> bool {
        line.split_whitespace().all(|word| word.starts_with('@'))
    }

    fn notation(&self) -> Notation {
        NOTATION
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[
            &FeatureRunner::PytestBdd,
            &FeatureRunner::Behave,
            &FeatureRunner::CucumberJs,
        ]
    }

    /// `features/a.feature:12:13`, as every Cucumber takes it.
    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        let lines = runners::lines(test, files).into_iter();
        lines.fold(test.owner_name().to_owned(), |path, line| {
            format!("{path}:{line}")
        })
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::tests(reported, origin, files)
    }

    fn run_by(&self, test: &TestId, files: &TestFiles) -> Option<TestId> {
        bindings::run_by(test, files)
    }
}
