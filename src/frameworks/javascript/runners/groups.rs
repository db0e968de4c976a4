//! Groups test files into as few processes as possible.
//!
//! All the runners take a list of files and one pattern over names, which applies to every file.
//! Two files can therefore share a process only if a name selected in one does not also match a
//! test that is not selected in the other.

use std::collections::BTreeSet;

use crate::frameworks::javascript::titles::{
    self, PLACEHOLDER, SEPARATOR, has_placeholder, joined_by_spaces,
};
use crate::frameworks::runner::{ARGUMENT_BYTES, Batch, Capture, Job, chunks};
use crate::frameworks::{TestFile, TestFiles};
use crate::model::{TestId, TestName};

/// What a runner matches its pattern against.
#[derive(Clone, Copy)]
pub enum Matching {
    /// The test's title after those of its suites.
    FullName,
    /// The test's own title alone.
    OwnTitle,
}

impl Matching {
    fn part_of(self, name: &str) -> &str {
        match self {
            Self::FullName => name,
            Self::OwnTitle => name.rsplit(SEPARATOR).next().unwrap_or(name),
        }
    }

    /// The form in which two names are equal if one pattern could match both.
    fn key(self, name: &str) -> String {
        joined_by_spaces(self.part_of(name)).to_lowercase()
    }
}

/// The tests for one process.
pub struct Group<'a> {
    tests: Vec<&'a TestId>,
    pub paths: Vec<&'a str>,
    /// The names that the pattern has to match.
    selected: BTreeSet<String>,
    /// The [keys](Matching::key) of the other tests in those files, which it must not match.
    unselected: BTreeSet<String>,
    /// An estimate of the length of its arguments.
    bytes: usize,
}

pub fn group_tests<'a>(
    tests: &'a [TestId],
    files: &TestFiles,
    matching: Matching,
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let by_file = tests.chunk_by(|a, b| a.owner_name() == b.owner_name());
    for tests in by_file.flat_map(|tests| chunks(tests, argument_bytes)) {
        let path = tests[0].owner_name();
        let Some(file) = files.get(path) else {
            continue;
        };
        let new = Group::of_file(path, &file, tests, matching);
        match groups
            .iter_mut()
            .find(|group| group.can_merge(&new, matching))
        {
            Some(group) => group.merge(new),
            None => groups.push(new),
        }
    }
    groups
}

/// Escaping can double the length of a name.
fn argument_bytes(test: &TestId) -> usize {
    2 * test.as_str().len()
}

impl<'a> Group<'a> {
    fn of_file(path: &'a str, file: &TestFile, tests: &'a [TestId], matching: Matching) -> Self {
        let selected: BTreeSet<String> = tests
            .iter()
            .map(|test| matching.part_of(&name_to_select(test)).to_owned())
            .collect();
        let declared = file.outline.items.iter().map(|item| file.spelling(item));
        let unselected = declared
            .filter(|name| !selected.contains(matching.part_of(name)))
            .map(|name| matching.key(&name))
            .collect();
        Self {
            tests: tests.iter().collect(),
            paths: vec![path],
            selected,
            unselected,
            bytes: tests.iter().map(argument_bytes).sum(),
        }
    }

    fn can_merge(&self, other: &Self, matching: Matching) -> bool {
        self.bytes + other.bytes <= ARGUMENT_BYTES
            && !self.collides_with(&other.selected, matching)
            && !other.collides_with(&self.selected, matching)
    }

    /// Whether a pattern for `names` could match one of this group's unselected tests.
    fn collides_with(&self, names: &BTreeSet<String>, matching: Matching) -> bool {
        !self.unselected.is_empty() && names.iter().any(|name| self.has_unselected(name, matching))
    }

    fn has_unselected(&self, name: &str, matching: Matching) -> bool {
        let Some(placeholder) = PLACEHOLDER.find(name) else {
            return self.unselected.contains(&matching.key(name));
        };
        // A placeholder matches anything, so only the text before it can rule a test out.
        let prefix = matching.key(&name[..placeholder.start()]);
        let first_from_prefix = self.unselected.range::<String, _>(&prefix..).next();
        first_from_prefix.is_some_and(|key| key.starts_with(&prefix))
    }

    fn merge(&mut self, other: Self) {
        self.tests.extend(other.tests);
        self.paths.extend(other.paths);
        self.selected.extend(other.selected);
        self.unselected.extend(other.unselected);
        self.bytes += other.bytes;
    }

    pub fn tests(&self) -> impl Iterator<Item = &'a TestId> {
        self.tests.iter().copied()
    }

    /// A pattern for any of its names, where the pattern `gap` is what the runner puts between titles.
    pub fn pattern(&self, gap: &str) -> String {
        let names = self.selected.iter();
        let patterns: Vec<String> = names.map(|name| titles::pattern(name, gap)).collect();
        format!("(?:{})", patterns.join("|"))
    }

    /// The process for this group. `pattern_option` is the runner's option for the pattern, and
    /// `spell_path` writes a path as the runner reads it.
    pub fn batch(
        &self,
        job: &Job,
        command: Vec<String>,
        pattern_option: &str,
        spell_path: fn(&str) -> String,
        capture: Capture,
    ) -> Batch {
        let mut selection = vec![format!("{pattern_option}=^{}$", self.pattern(" "))];
        selection.extend(
            self.paths
                .iter()
                .map(|path| spell_path(&job.path_argument(path))),
        );
        Batch {
            failure_code: Some(1),
            ..job.batch(command, selection, capture, self.tests())
        }
    }
}

/// The name to ask the runner for. A subtest is selected through its parent. A row of a table is
/// selected by the name it runs under, so `sum > adds %i > adds 2` gives `sum > adds 2`.
fn name_to_select(test: &TestId) -> String {
    let TestName { path, case } = test.name();
    let is_row = !case.is_empty() && path.iter().any(|title| has_placeholder(title));
    if !is_row {
        return path.join(SEPARATOR);
    }
    let mut titles: Vec<&str> = path
        .iter()
        .flat_map(|title| title.split(SEPARATOR))
        .take_while(|title| !has_placeholder(title))
        .collect();
    titles.extend(case.iter().map(|title| &**title));
    titles.join(SEPARATOR)
}
