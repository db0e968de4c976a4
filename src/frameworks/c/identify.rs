//! The way from a result back to its test, which each library takes by its own naming.

use std::sync::Arc;

use super::found::Test;
use super::library::Library;
use super::outline::test_of;
use super::{FRAMEWORK, boost, catch2, cmocka, doctest, googletest, own, unity, ztest};
use crate::files::paths;
use crate::frameworks::{Item, ResultOrigin, TestFile, TestFiles};
use crate::model::{Owner, ReportedName, TestId};

/// The parts of a JUnit case's name.
pub struct Reported<'a> {
    /// The innermost one.
    pub suite: &'a str,
    pub class: &'a str,
    pub name: &'a str,
    pub file: Option<&'a str>,
}

impl<'a> Reported<'a> {
    pub fn of(reported: &'a ReportedName) -> Option<Self> {
        let ReportedName::Case {
            suites,
            class,
            name,
            file,
        } = reported
        else {
            return None;
        };
        Some(Self {
            suite: suites.last().map_or("", String::as_str),
            class,
            name,
            file: file.as_deref(),
        })
    }
}

type Naming = fn(&Reported, &Lookup) -> Vec<TestId>;

const NAMINGS: [Naming; 8] = [
    googletest::identify,
    catch2::identify,
    doctest::identify,
    boost::identify,
    unity::identify,
    cmocka::identify,
    ztest::identify,
    own::identify,
];

pub fn identify(reported: &Reported, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let lookup = Lookup { origin, files };
    let mut tests: Vec<TestId> = NAMINGS
        .iter()
        .flat_map(|naming| naming(reported, &lookup))
        .collect();
    tests.sort();
    tests.dedup();
    // To tell namesakes apart, `run` starts only the programs that were built from one file.
    let is_started = |test: &TestId| test.file() == origin.binary;
    if tests.iter().any(is_started) {
        tests.retain(is_started);
    }
    tests
}

/// The files that declare a test which is spelt so.
pub fn declaring(spelling: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let key = |file: &TestFile, item: &Item| match ztest::key(file, item) {
        Some(name) => name.to_owned(),
        None => file.spelling(item),
    };
    files
        .by_test(&FRAMEWORK, key)
        .get(spelling)
        .cloned()
        .unwrap_or_default()
}

pub struct Lookup<'a> {
    origin: &'a ResultOrigin<'a>,
    pub files: &'a TestFiles,
}

impl Lookup<'_> {
    pub fn files_with(&self, spelling: &str) -> Vec<Arc<TestFile>> {
        let paths = declaring(spelling, self.files).into_iter();
        paths.filter_map(|path| self.files.get(&path)).collect()
    }

    /// The `case` of each test that is spelt so and `fits`, or the test itself if `case` is empty.
    pub fn declared(
        &self,
        spelling: &str,
        case: &str,
        fits: impl Fn(&Test) -> bool,
    ) -> Vec<TestId> {
        let id_in = |file: &Arc<TestFile>| {
            let mut tests = file
                .namesakes(spelling)
                .filter_map(|item| test_of(item, file, self.files));
            let name = tests.find(&fits)?.item.name;
            let segments = case.split('/').filter(|_| !case.is_empty());
            let name = segments.fold(name, |name, segment| name.with_case(segment.trim()));
            let spelling = file.framework.notation().spell(&name);
            Some(TestId::new(
                Owner::File(file.path().clone()),
                name,
                &spelling,
            ))
        };
        self.files_with(spelling).iter().filter_map(id_in).collect()
    }

    /// The tests that `reported` could be, as a title with any type between `brackets`, and then any
    /// sections, each after a `/`. A title may have those characters too.
    pub fn titled(&self, library: Library, reported: &str, brackets: (&str, &str)) -> Vec<TestId> {
        // Without a limit, one long name would take quadratic time.
        const MAX_SPLITS: usize = 64;
        let (reported, (open, close)) = (reported.trim(), brackets);
        let ends = reported
            .match_indices('/')
            .chain(reported.match_indices(open));
        let mut ends: Vec<usize> = ends
            .map(|(end, _)| end)
            .take(MAX_SPLITS)
            .chain([reported.len()])
            .collect();
        ends.sort_unstable();
        let mut tests = Vec::new();
        for end in ends.into_iter().rev() {
            let (title, rest) = reported.split_at(end);
            let typed = rest.strip_prefix(open);
            let case =
                match typed.map(|typed| typed.split_at(typed.find('/').unwrap_or(typed.len()))) {
                    Some((name, sections)) => {
                        [name.strip_suffix(close).unwrap_or(name), sections].concat()
                    }
                    None => rest.get(1..).unwrap_or_default().to_owned(),
                };
            let fits =
                |test: &Test| test.library == library && test.has_variants == typed.is_some();
            let mut found = self.declared(title.trim(), &case, fits);
            // A longer title wins, unless the rest is also spelt out as a section of this one.
            if !tests.is_empty() && typed.is_none() {
                let section = format!("\"{}\"", case.split('/').next().unwrap_or_default());
                found.retain(|test| self.source_has(test, title, &section));
            }
            tests.extend(found);
        }
        tests
    }

    fn source_has(&self, test: &TestId, title: &str, text: &str) -> bool {
        let file = self.files.get(test.owner_name());
        file.is_some_and(|file| {
            file.namesakes(title)
                .any(|item| file.source_of(item).contains(text))
        })
    }

    /// Those of `tests` that may be in the reported `file`.
    pub fn in_file(&self, mut tests: Vec<TestId>, file: Option<&str>) -> Vec<TestId> {
        if let Some(file) = file.filter(|_| !tests.is_empty()) {
            let known = self.reported_as(file);
            tests.retain(|test| known.iter().any(|path| **path == *test.owner_name()));
        }
        tests
    }

    /// A file is named as the compiler saw it, which often runs in a build folder.
    pub fn reported_as(&self, file: &str) -> Vec<Arc<str>> {
        let file = paths::normalize(file);
        self.files
            .reported_as(file.trim_start_matches("../"), self.origin)
    }

    pub fn mentions(&self, path: &str, word: &str) -> bool {
        self.files
            .source(path)
            .is_some_and(|source| source.text.contains(word))
    }
}
