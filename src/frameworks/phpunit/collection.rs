//! Which files PHPUnit loads, and which versions of it a project may use.

use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::metadata::{Marks, Metadata};
use crate::files::xml_tree::{self, Element};
use crate::files::{Globs, paths};
use crate::frameworks::TestFiles;
use crate::frameworks::test_files::default_home;

/// In the order in which PHPUnit looks for them.
const CONFIGS: &[&str] = &["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];
const MANIFESTS: &[&str] = &["composer.json"];
const DEFAULT_SUFFIX: &str = "Test.php";

/// The `<testsuite>`s of one config.
struct Suites(Vec<Suite>);

struct Suite {
    sources: Vec<Source>,
    excluded: Globs,
}

/// A `<directory>` or a `<file>`.
struct Source {
    place: Globs,
    prefix: String,
    suffix: String,
}

pub fn is_collected(path: &str, files: &TestFiles) -> bool {
    let mut configs = files
        .folders_with(path, CONFIGS)
        .map(|folder| Suites::of(&folder, files))
        .filter(|suites| !suites.0.is_empty())
        .peekable();
    let is_in_suite = match configs.peek() {
        Some(_) => configs.any(|suites| suites.hold(path)),
        None => path.ends_with(DEFAULT_SUFFIX),
    };
    is_in_suite || files.is_named_by_runner(path)
}

/// The folder from which PHPUnit runs the file.
pub fn home(path: &str, files: &TestFiles) -> String {
    let holds_file = |folder: &String| Suites::of(folder, files).hold(path);
    (files.folders_with(path, CONFIGS).find(holds_file))
        .or_else(|| files.folders_with(path, CONFIGS).next())
        .or_else(|| files.folders_with(path, MANIFESTS).next())
        .unwrap_or_else(|| default_home(path))
}

impl Suites {
    fn of(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || Self::read(folder, files))
    }

    fn read(folder: &str, files: &TestFiles) -> Self {
        let mut sources = CONFIGS.iter().map(|name| paths::join(folder, name));
        let source = sources.find_map(|path| files.source(&path));
        let document = source.and_then(|source| xml_tree::parse(&source).ok());
        let elements = document.iter().flat_map(|it| it.find_all("testsuite"));
        Self(elements.map(|suite| Suite::read(suite, folder)).collect())
    }

    fn hold(&self, path: &str) -> bool {
        let name = paths::file_name(path);
        let holds = |source: &Source| {
            name.starts_with(&source.prefix)
                && name.ends_with(&source.suffix)
                && source.place.is_match(path)
        };
        let mut suites = self.0.iter();
        suites.any(|suite| suite.sources.iter().any(holds) && !suite.excluded.is_match(path))
    }
}

impl Suite {
    fn read(suite: &Element, folder: &str) -> Self {
        let globs = |elements: &[&Element]| {
            let folder = globset::escape(folder);
            let globs = elements.iter().map(|it| paths::join(&folder, it.text()));
            Globs::new(globs.collect::<Vec<_>>().iter().map(String::as_str)).unwrap_or_default()
        };
        let mut sources = Vec::new();
        for (tag, default_suffix) in [("directory", DEFAULT_SUFFIX), ("file", "")] {
            sources.extend(suite.find_all(tag).into_iter().map(|element| Source {
                place: globs(&[element]),
                prefix: element.attribute("prefix").unwrap_or_default().to_owned(),
                suffix: (element.attribute("suffix").unwrap_or(default_suffix)).to_owned(),
            }));
        }
        let excluded = globs(&suite.find_all("exclude"));
        Self { sources, excluded }
    }
}

/// The major versions of PHPUnit that a project's `composer.json` allows.
#[derive(Clone)]
pub struct Versions(RangeInclusive<u32>);

const FIRST_WITH_ATTRIBUTES: u32 = 10;
const FIRST_WITHOUT_DOCBLOCKS: u32 = 12;

impl Versions {
    pub fn of(path: &str, files: &TestFiles) -> Self {
        let mut stated = files.folders_with(path, MANIFESTS).filter_map(|folder| {
            Option::clone(&files.cached(&folder, || Self::read(&folder, files)))
        });
        stated.next().unwrap_or(Self(0..=u32::MAX))
    }

    fn read(folder: &str, files: &TestFiles) -> Option<Self> {
        static VERSION: LazyLock<Regex> = lazy_regex!(r"([0-9]+)[.0-9*x]*");
        let source = files.source(&paths::join(folder, MANIFESTS[0]))?;
        let manifest: serde_json::Value = serde_json::from_str(&source.text).ok()?;
        let constraint = ["require-dev", "require"]
            .iter()
            .find_map(|list| manifest[list]["phpunit/phpunit"].as_str())?;
        let majors: Vec<u32> = VERSION
            .captures_iter(constraint)
            .filter_map(|version| version[1].parse().ok())
            .collect();
        let lowest = majors.iter().min().filter(|_| !constraint.starts_with('<'));
        let highest = majors.iter().max().filter(|_| !constraint.contains('>'));
        Some(Self(*lowest.unwrap_or(&0)..=*highest.unwrap_or(&u32::MAX)))
    }

    /// What some version reads of `marks`. One that knows attributes reads a docblock only where it
    /// finds none of its own.
    pub fn read_from<'a>(&self, marks: &'a Marks) -> impl Iterator<Item = &'a Metadata> + use<'a> {
        let (lowest, highest) = (*self.0.start(), *self.0.end());
        let reads_docblock = lowest < FIRST_WITH_ATTRIBUTES
            || (lowest < FIRST_WITHOUT_DOCBLOCKS && !marks.attributes.is_given);
        let attributes = (highest >= FIRST_WITH_ATTRIBUTES).then_some(&marks.attributes);
        attributes
            .into_iter()
            .chain(reads_docblock.then_some(&marks.docblock))
    }
}
