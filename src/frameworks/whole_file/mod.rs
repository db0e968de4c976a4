//! Every other file. Its tests have no names that reqmatrix can read, so the file is the test.

mod markdown;
mod outline;

use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::model::{Notation, ReportedName, TestId};

pub struct WholeFile;

pub static FRAMEWORK: WholeFile = WholeFile;

impl Framework for WholeFile {
    fn name(&self) -> &'static str {
        "whole file"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &[]
    }

    fn outline(&self, path: &str, text: &str, _files: &TestFiles) -> Outline {
        outline::outline(path, text)
    }

    fn names_tests(&self) -> bool {
        false
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    fn opens_test(&self, _line: &str) -> bool {
        false
    }

    fn notation(&self) -> Notation {
        Notation::joined_by("::")
    }

    /// A JUnit case that names one of these files is a case of that file.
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
        match &files.reported_as(file.as_ref().unwrap_or(class), origin)[..] {
            [path] if super::is_file_of(self, path) => vec![files.id(path, name)],
            _ => Vec::new(),
        }
    }
}
