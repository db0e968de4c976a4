//! Every other file. Its tests have no names that reqmatrix can read, so the file is the test, if
//! anything says that it is one.

mod file_type;
mod markdown;
mod markers;
mod outline;
mod placeholders;
mod test_path;
mod verdict;

pub use file_type::FileType;
pub use test_path::{is_test_folder, says_test};
pub use verdict::kind;

use super::{Framework, Outline, ResultOrigin, TestFiles};
use crate::files::paths;
use crate::model::{Notation, Owner, ReportedName, TestId};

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
        result_in_file(self, reported, origin, files)
    }
}

/// The `known` outline, unless the file is a test that has no trace of `framework`. Such a script, or
/// file for a framework that reqmatrix does not know, is read as any other language is. Its folder
/// alone does not make it a test, since the helpers of `framework`'s tests lie there too.
pub fn unless_tests_are_known(
    known: Outline,
    framework: &dyn Framework,
    path: &str,
    text: &str,
    files: &TestFiles,
) -> Outline {
    let opens_test = |line: &str| framework.opens_test(line.trim_start());
    let is_broken_test = known.unbalanced.is_some() && text.lines().any(opens_test);
    let is_test = says_test(paths::file_name(path)) || files.is_named_by_own_runner(path);
    if is_test && known.items.is_empty() && known.groups.is_empty() && !is_broken_test {
        outline::outline(path, text, files)
    } else {
        known
    }
}

/// A JUnit case that names a file of `framework`, as a result of that file and of no test in it.
pub fn result_in_file(
    framework: &dyn Framework,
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
    let path = file.as_ref().unwrap_or(class);
    if !super::is_file_of(framework, path) {
        return Vec::new();
    }
    match &files.reported_as(path, origin)[..] {
        [path] if files.has_named_tests(path) => {
            vec![TestId::undeclared(Owner::File(path.clone()), name)]
        }
        [path] => vec![files.id(path, name)],
        _ => Vec::new(),
    }
}
