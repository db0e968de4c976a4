//! Sorts the tests of a job into the test binaries that hold them.

use std::collections::BTreeMap;

use super::attributes::may_have_cases;
use super::manifest::MANIFEST;
use super::package::{Package, Target};
use crate::frameworks::TestFiles;
use crate::frameworks::runner::Job;
use crate::model::TestId;

/// A test binary, with the tests to run in it.
pub struct Binary<'a> {
    /// As nextest names it.
    pub id: String,
    /// The options that make cargo build it.
    pub options: Vec<String>,
    pub tests: Vec<BinaryTest<'a>>,
}

pub struct BinaryTest<'a> {
    pub id: &'a TestId,
    /// What the binary calls it, which includes the modules above its file.
    pub name: String,
    pub may_have_cases: bool,
}

/// The binaries of the job's tests, sorted by id. A test in a file that no target builds is in
/// none of them, and so gets no result.
pub fn binaries<'a>(job: &'a Job, files: &TestFiles) -> Vec<Binary<'a>> {
    let mut by_id = BTreeMap::new();
    for test in &job.tests {
        add_test(&mut by_id, test, files);
    }
    by_id.into_values().collect()
}

/// A file that several targets share is run only in the first of them, in the nearest package.
fn add_test<'a>(by_id: &mut BTreeMap<String, Binary<'a>>, test: &'a TestId, files: &TestFiles) {
    let path = test.owner_name();
    let packages = files
        .folders_with(path, &[MANIFEST])
        .filter_map(|folder| Package::in_folder(files, &folder));
    for package in packages {
        for target in &package.targets {
            if let Some(module) = target.modules(files).module_of(path) {
                let binary = by_id
                    .entry(target.binary_id.clone())
                    .or_insert_with(|| Binary::of(target));
                binary.tests.push(BinaryTest::new(test, module, files));
                return;
            }
        }
    }
}

impl Binary<'_> {
    fn of(target: &Target) -> Self {
        Self {
            id: target.binary_id.clone(),
            options: target.options.clone(),
            tests: Vec::new(),
        }
    }
}

impl<'a> BinaryTest<'a> {
    fn new(id: &'a TestId, module: &str, files: &TestFiles) -> Self {
        let file = files.get(id.owner_name());
        let source = file
            .as_ref()
            .and_then(|file| Some(file.source_of(file.find(id.spelling())?)));
        Self {
            id,
            name: format!("{module}{}", id.spelling()),
            may_have_cases: source.is_some_and(may_have_cases),
        }
    }
}
