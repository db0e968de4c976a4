//! Groups packages into as few processes as possible.
//!
//! `-run` selects a name in every package that `go test` is given. So two packages share a process
//! only if each function that both declare is wanted alike in both.

use std::collections::{BTreeMap, BTreeSet};

use super::names::runtime_name;
use super::package;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{ARGUMENT_BYTES, chunks, regex_literal};
use crate::model::TestId;

/// The tests for one process.
pub struct Group<'a> {
    pub folders: Vec<&'a str>,
    pub tests: Vec<&'a TestId>,
    /// Each test function of the packages, with the names of what is wanted of it.
    wanted: BTreeMap<String, BTreeSet<String>>,
    /// An estimate of the length of its arguments.
    bytes: usize,
}

pub fn group_tests<'a>(tests: &'a [TestId], files: &TestFiles) -> Vec<Group<'a>> {
    let mut by_folder = BTreeMap::<&str, Vec<&TestId>>::new();
    for test in tests {
        let folder = paths::folder(test.owner_name());
        by_folder.entry(folder).or_default().push(test);
    }
    let mut groups: Vec<Group> = Vec::new();
    for (folder, tests) in by_folder {
        for tests in chunks(&tests, |test| argument_bytes(test)) {
            let new = Group::of_package(folder, tests, files);
            match groups.iter_mut().find(|group| group.can_merge(&new)) {
                Some(group) => group.merge(new),
                None => groups.push(new),
            }
        }
    }
    groups
}

fn argument_bytes(test: &TestId) -> usize {
    pattern_of(&runtime_name(test.spelling())).len()
}

/// `TestA/x` gives `^TestA$/^x$`, since Go matches each level of a name separately. Tests cannot
/// share levels: `^(TestA|TestB)$/^(x|y)$` would select `TestA/y` along with `TestA/x`.
fn pattern_of(name: &str) -> String {
    let level = |level| format!("^{}$", regex_literal(level));
    Vec::from_iter(name.split('/').map(level)).join("/")
}

impl<'a> Group<'a> {
    fn of_package(folder: &'a str, tests: &[&'a TestId], files: &TestFiles) -> Self {
        let mut wanted = BTreeMap::<String, BTreeSet<String>>::new();
        for file in package::test_files(folder, files).filter_map(|path| files.get(path)) {
            for item in &file.outline.items {
                wanted.entry(item.name.path.concat()).or_default();
            }
        }
        for test in tests {
            let name = runtime_name(test.spelling());
            let function = name.split('/').next().unwrap_or_default().to_owned();
            wanted.entry(function).or_default().insert(name);
        }
        let patterns: usize = tests.iter().map(|test| argument_bytes(test) + 1).sum();
        Self {
            folders: vec![folder],
            tests: tests.to_vec(),
            wanted,
            bytes: folder.len() + patterns,
        }
    }

    fn can_merge(&self, other: &Self) -> bool {
        let is_alike = |(function, names)| self.wanted.get(function).is_none_or(|own| own == names);
        self.bytes + other.bytes <= ARGUMENT_BYTES && other.wanted.iter().all(is_alike)
    }

    fn merge(&mut self, other: Self) {
        self.folders.extend(other.folders);
        self.tests.extend(other.tests);
        self.wanted.extend(other.wanted);
        self.bytes += other.bytes;
    }

    /// The value for `-run`. Go compiles each alternative again for each test that it tries, so the
    /// functions that are wanted whole share one.
    pub fn pattern(&self) -> String {
        let names = self.wanted.values().flatten();
        let (subtests, functions): (Vec<_>, Vec<_>) = names.partition(|name| name.contains('/'));
        let functions = Vec::from_iter(functions.iter().map(|name| regex_literal(name)));
        let of_functions = match &functions[..] {
            [] => None,
            [only] => Some(format!("^{only}$")),
            _ => Some(format!("^({})$", functions.join("|"))),
        };
        let of_subtests = subtests.into_iter().map(|name| pattern_of(name));
        Vec::from_iter(of_functions.into_iter().chain(of_subtests)).join("|")
    }
}
