//! bats, the Bash Automated Testing System: its tests, its runner and its results.
//!
//! bats finds tests line by line, and rewrites each into a function for Bash to read. So a test is a
//! line that bats takes for a header, at a place where Bash takes it for code.

mod commands;
mod header;
mod identify;
mod lexer;
mod outline;
mod runner;

use super::runner::Runner;
use super::{Framework, Item, ItemKind, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, Scope, TestId};
use header::Header;

pub struct Bats;

pub static FRAMEWORK: Bats = Bats;

impl Framework for Bats {
    fn name(&self) -> &'static str {
        "bats"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["bats"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    /// bats runs a file as readily as a test, and that is the only way to cover a computed name.
    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        let may_pass = |item: &Item| item.kind == ItemKind::Test || header::has_unknown_name(item);
        outline.items.iter().any(may_pass)
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    fn opens_test(&self, line: &str) -> bool {
        Header::of(line).is_some()
    }

    fn notation(&self) -> Notation {
        Notation::joined_by("::")
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&Bats]
    }

    fn selector(&self, test: &TestId, files: &TestFiles) -> String {
        runner::filter_pattern(test, files)
    }

    fn selector_separator(&self) -> &'static str {
        "|"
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
        _origin: &ResultOrigin,
        _files: &TestFiles,
    ) -> Option<Scope> {
        identify::scope_of_hook(failed)
    }
}
