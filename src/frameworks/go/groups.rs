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
    /// Each test function of the packages, with what is wanted of it.
    wanted: BTreeMap<String, BTreeSet<Wanted>>,
    /// An estimate of the length of its arguments.
    bytes: usize,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Wanted {
    /// A whole function, by its name.
    Function(String),
    /// A subtest, by its pattern.
    Subtest(String),
}

pub fn group_tests<'a>(tests: &'a [TestId], files: &TestFiles) -> Vec<Group<'a>> {
    let mut by_folder = BTreeMap::<&str, Vec<&TestId>>::new();
    for test in tests {
        let folder = paths::folder(test.owner_name());
        by_folder.entry(folder).or_default().push(test);
    }
    let mut groups: Vec<Group> = Vec::new();
    for (folder, tests) in by_folder {
        for tests in chunks(&tests, |test| pattern_of(test, files).len()) {
            let new = Group::of_package(folder, tests, files);
            match groups.iter_mut().find(|group| group.can_merge(&new)) {
                Some(group) => group.merge(new),
                None => groups.push(new),
            }
        }
    }
    groups
}

/// `TestA/x` gives `^TestA$/^x$`, since Go matches each level of a name separately. Tests cannot
/// share levels: `^(TestA|TestB)$/^(x|y)$` would select `TestA/y` along with `TestA/x`.
///
/// Go calls a second row `x` of a table `x#01`, and a cover means both. So a level that the source
/// does not declare as a subtest of its own may have such a number.
fn pattern_of(test: &TestId, files: &TestFiles) -> String {
    let name = runtime_name(test.spelling());
    let file = files.get(test.owner_name());
    let ends = name
        .match_indices('/')
        .map(|(end, _)| end)
        .chain([name.len()]);
    let pattern = |(level, end): (&str, usize)| {
        let path = &name[..end];
        let is_row = path.contains('/') && file.as_ref().is_none_or(|file| !file.declares(path));
        let number = if is_row { "(#[0-9]+)?" } else { "" };
        format!("^{}{number}$", regex_literal(level))
    };
    Vec::from_iter(name.split('/').zip(ends).map(pattern)).join("/")
}

impl<'a> Group<'a> {
    fn of_package(folder: &'a str, tests: &[&'a TestId], files: &TestFiles) -> Self {
        let mut wanted = BTreeMap::<String, BTreeSet<Wanted>>::new();
        for file in package::test_files(folder, files).filter_map(|path| files.get(path)) {
            for item in &file.outline.items {
                wanted.entry(item.name.path.concat()).or_default();
            }
        }
        let mut bytes = folder.len();
        for test in tests {
            let (name, pattern) = (runtime_name(test.spelling()), pattern_of(test, files));
            bytes += pattern.len() + 1;
            let (function, part) = match name.split_once('/') {
                Some((function, _)) => (function, Wanted::Subtest(pattern)),
                None => (&*name, Wanted::Function(name.clone())),
            };
            wanted.entry(function.to_owned()).or_default().insert(part);
        }
        Self {
            folders: vec![folder],
            tests: tests.to_vec(),
            wanted,
            bytes,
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
        let (mut functions, mut of_subtests) = (Vec::new(), Vec::new());
        for part in self.wanted.values().flatten() {
            match part {
                Wanted::Function(name) => functions.push(regex_literal(name)),
                Wanted::Subtest(pattern) => of_subtests.push(pattern.clone()),
            }
        }
        let of_functions = match &functions[..] {
            [] => None,
            [only] => Some(format!("^{only}$")),
            _ => Some(format!("^({})$", functions.join("|"))),
        };
        Vec::from_iter(of_functions.into_iter().chain(of_subtests)).join("|")
    }
}
