//! Ruby: the tests of RSpec and of minitest, their runners and their results.
//!
//! `reader` and `dsl` turn one file into `declarations`. `suite` links those of several files, and
//! `outline` says which tests count. A test is named by its class or its groups, and then its title.

mod body;
mod collection;
mod declarations;
mod dsl;
mod focus;
mod guests;
mod identify;
mod lexer;
mod literals;
mod metadata;
mod outline;
mod reader;
mod runners;
mod runs;
mod suite;
mod syntax;
mod title;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Guest, Outline, ResultOrigin, TestFile, TestFiles, whole_file};
use crate::model::{Notation, ReportedName, TestId};
use declarations::Tool;

pub struct Ruby;

pub static FRAMEWORK: Ruby = Ruby;

/// What stands between the titles in a name.
const SEPARATOR: &str = " > ";

impl Framework for Ruby {
    fn name(&self) -> &'static str {
        "ruby"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rb"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        let known = outline::outline(path, text, files);
        whole_file::unless_tests_are_known(known, self, path, text, files)
    }

    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        outline.items.is_empty() || outline.has_live_test()
    }

    fn guests(&self, file: &TestFile, files: &TestFiles) -> Vec<Guest> {
        guests::of_file(file, files)
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    fn opens_test(&self, line: &str) -> bool {
        static OPENING: LazyLock<Regex> = lazy_regex!(
            r#"(?x)^(
                def\ test_\w+
                | class\ [\w:]+\ <\ [\w:]*(Test|TestCase|Spec)$
                | (RSpec\.)?[xf]?(it|its|specify|example|scenario|test|describe|context|feature)
                  (\ ?\{ | \ do$ | [\ (].*(\ do|\ do\ \|.*\||\)\ ?\{.*|["'],)$)
            )"#
        );
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation::joined_by(SEPARATOR)
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&Tool::RSpec, &Tool::Minitest]
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        runners::selector(test, files)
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
        guests::hosts(failed, origin, files)
    }

    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId> {
        identify::tests(reported, origin, files)
    }

    fn lookalikes(&self, test: &TestId, result_count: usize, files: &TestFiles) -> Vec<TestId> {
        identify::lookalikes(test, result_count, files)
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{describe_outline, survives_damage, test_file};

    const RSPEC: (&str, &str) = ("spec/cart_spec.rb", include_str!("fixture.rspec.rb.txt"));
    const MINITEST: (&str, &str) = ("test/cart_test.rb", include_str!("fixture.minitest.rb.txt"));

    #[test]
    fn outline_of_rspec() {
        insta::assert_snapshot!(describe_outline(RSPEC.0, RSPEC.1));
    }

    #[test]
    fn outline_of_minitest() {
        insta::assert_snapshot!(describe_outline(MINITEST.0, MINITEST.1));
    }

    #[test]
    fn a_damaged_file_has_an_outline() {
        for (path, text) in [RSPEC, MINITEST] {
            survives_damage(path, text);
        }
    }

    #[test]
    fn a_heredoc_is_data() {
        let text = "describe A do\n  it('a') { f(<<~X, 'b') }\n    # c\n  X\nend\n";
        let outline = &test_file("spec/a_spec.rb", text).outline;
        let strings: Vec<&str> = outline.strings.iter().map(|it| &text[it.clone()]).collect();
        assert_eq!(strings, ["'a'", "'b'", "    # c\n  X\n"]);
        assert!(outline.comments.is_empty());
    }

    #[test]
    fn nesting_is_limited() {
        for opener in ["\"#{", "it 'a' do\n", "describe 'a' do\n", "def a = "] {
            let text = format!("describe A do\n{}", opener.repeat(100_000));
            assert!(
                test_file("spec/a_spec.rb", &text)
                    .outline
                    .unbalanced
                    .is_some()
            );
        }
    }
}
