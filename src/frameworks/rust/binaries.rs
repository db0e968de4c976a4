//! Sorts the tests of a job into the test binaries that hold them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::attributes::Expansion;
use super::builds::{Build, Builds};
use super::cfg::Cfg;
use super::contents::{Contents, Function};
use super::features::Selection;
use super::lexer::lex;
use crate::frameworks::runner::Job;
use crate::frameworks::{TestFile, TestFiles};
use crate::model::TestId;

/// A test binary as one choice of features builds it, with the tests to run in it.
pub struct Binary<'a> {
    /// As nextest names it.
    pub id: String,
    pub package: String,
    /// The options that make cargo build it, apart from `features`.
    pub options: Vec<String>,
    /// The options that choose its features.
    pub features: Vec<String>,
    pub tests: Vec<BinaryTest<'a>>,
}

pub struct BinaryTest<'a> {
    pub id: &'a TestId,
    /// What the binary calls it, which includes the modules above its file. It is empty if the
    /// whole binary is the test.
    pub name: String,
    pub may_have_cases: bool,
}

impl BinaryTest<'_> {
    /// What the names of its cases start with.
    pub fn case_prefix(&self) -> String {
        if self.name.is_empty() {
            String::new()
        } else {
            format!("{}::", self.name)
        }
    }
}

/// The binaries of the job's tests, sorted by id. A test runs in each target that has it. One in a
/// file that no target builds is in none of them, and so gets no result.
pub fn binaries<'a>(job: &'a Job, files: &TestFiles) -> Vec<Binary<'a>> {
    let mut sorter = Sorter {
        are_features_chosen: Arguments::split(job.command(&[], &[])).chooses_features(),
        binaries: BTreeMap::new(),
    };
    for same_file in job.tests.chunk_by(|a, b| a.owner() == b.owner()) {
        if let Some(file) = files.get(same_file[0].owner_name()) {
            sorter.add_file(&file, same_file, files);
        }
    }
    sorter.binaries.into_values().collect()
}

struct Sorter<'a> {
    /// The user's own choice of features stands, since others may not build together with those.
    are_features_chosen: bool,
    /// By id and features.
    binaries: BTreeMap<(String, Vec<String>), Binary<'a>>,
}

impl<'a> Sorter<'a> {
    fn add_file(&mut self, file: &TestFile, tests: &'a [TestId], files: &TestFiles) {
        let builds = Builds::of(file.path(), files);
        let contents = Contents::read(&lex(file.text()));
        let functions = contents.tests.iter().chain(&contents.main);
        let by_start: FxHashMap<usize, &Function> =
            functions.map(|it| (it.span.start, it)).collect();
        for id in tests {
            let Some(item) = file.find(id.spelling()) else {
                continue;
            };
            // Each choice of features may have a test of its own under one name.
            let namesakes = file.namesakes(&file.spelling(item));
            for function in namesakes.filter_map(|item| by_start.get(&item.span.start)) {
                let is_program = item.name.path.is_empty();
                let running: Vec<&Build> = if is_program {
                    builds.programs().collect()
                } else {
                    builds.running(&function.built_if).collect()
                };
                for build in running {
                    let test = BinaryTest {
                        id,
                        name: format!("{}{}", build.placement.module, id.spelling()),
                        may_have_cases: is_program
                            || function.attributes.expansion >= Expansion::Rstest,
                    };
                    self.add_test(test, build, &function.built_if);
                }
            }
        }
    }

    fn add_test(&mut self, test: BinaryTest<'a>, build: &Build, built_if: &Cfg) {
        let target = &build.target;
        let features = self.feature_options(build, built_if);
        let key = (target.binary_id.clone(), features.clone());
        let binary = self.binaries.entry(key).or_insert_with(|| Binary {
            id: target.binary_id.clone(),
            package: build.package.name.clone(),
            options: target.options.clone(),
            features,
            tests: Vec::new(),
        });
        if binary
            .tests
            .last()
            .is_none_or(|last| last.id != test.id || last.name != test.name)
        {
            binary.tests.push(test);
        }
    }

    fn feature_options(&self, build: &Build, built_if: &Cfg) -> Vec<String> {
        let required = build.target.required_features.iter();
        if self.are_features_chosen {
            return required.map(|name| format!("--features={name}")).collect();
        }
        let mut selection = Selection::new(&build.package.features);
        for name in required {
            selection.enable(name);
        }
        build.placement.built_if.select(true, &mut selection);
        built_if.select(true, &mut selection);
        selection.options()
    }
}
