//! Every other file. Its tests have no names that reqmatrix can read, so the file is the test, if
//! anything says that it is one.

mod file_type;
mod markdown;
mod markers;
mod outline;
mod test_path;
mod verdict;

pub use file_type::FileType;
pub use test_path::{is_test_folder, says_test};
pub use verdict::kind;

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

    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline {
        outline::outline(path, text, files)
    }

    fn names_tests(&self) -> bool {
        false
    }

    fn comment_leader(&self) -> &'static str {
        "#"
    }

    fn opens_test(&self, line: &str) -> bool {
        markers::opens_test(line)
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
