//! Rust: functions with a test attribute, run by `cargo test` or cargo-nextest.

mod arguments;
mod attributes;
mod binaries;
mod block;
mod builds;
mod cargo;
mod cfg;
mod contents;
mod features;
mod identify;
mod lexer;
mod manifest;
mod modules;
mod nextest;
mod outline;
mod package;
mod placeholder;
mod target;

use std::sync::LazyLock;

use regex::Regex;

use super::runner::Runner;
use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct Rust;

pub static FRAMEWORK: Rust = Rust;

impl Framework for Rust {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["rs"]
    }

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    fn is_whole_file_a_test(&self, _outline: &Outline) -> bool {
        false
    }

    fn comment_leader(&self) -> &'static str {
        "//"
    }

    fn opens_test(&self, line: &str) -> bool {
        // `#[test]`, `#[tokio::test]` or `pub async fn name(`.
        static OPENING: LazyLock<Regex> =
            lazy_regex!(r"^(#\[[\w:]*test|(pub )?(async )?fn \w+\s*[(<])");
        OPENING.is_match(line)
    }

    fn notation(&self) -> Notation {
        Notation::joined_by("::")
    }

    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[&cargo::Cargo, &nextest::Nextest]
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
}
