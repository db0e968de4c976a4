//! From the titles that a JavaScript runner reports to the tests that were declared.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::titles::{PLAYWRIGHT_SEPARATOR, SEPARATOR, has_placeholder, words_of};
use super::{FRAMEWORK, tables};
use crate::frameworks::{Item, ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{ReportedName, TestId};

/// The `classname` of every case in node's JUnit XML.
pub const NODE_CLASS: &str = "test";

/// The key under which all tables are indexed, since no one title leads to a table.
const TABLE_KEY: &str = "";

/// What a result says of its test, whatever the format.
pub struct Reported<'a> {
    pub file: Option<&'a str>,
    /// The titles, joined.
    pub name: String,
    line: Option<usize>,
    /// A JUnit class that is neither the file nor a part of the name.
    pub other_class: Option<&'a str>,
    /// The test's own title, where only spaces stand between those of its suites, as in Mocha.
    own_title: Option<&'a str>,
}

impl<'a> Reported<'a> {
    pub fn of(reported: &'a ReportedName) -> Option<Self> {
        match reported {
            ReportedName::Titled { file, titles, line } => Some(Self {
                file: Some(file),
                name: titles.join(SEPARATOR),
                line: *line,
                other_class: None,
                own_title: None,
            }),
            ReportedName::Case {
                suites,
                class,
                name,
                file,
            } if class == NODE_CLASS => Some(Self {
                file: file.as_deref(),
                name: node_name(suites, name),
                line: None,
                other_class: None,
                own_title: None,
            }),
            ReportedName::Case {
                suites,
                class,
                name,
                file,
            } if suites[..] == [ReportedName::MOCHA_SUITE] => Some(Self {
                file: file.as_deref(),
                name: match class.trim() {
                    "" => name.clone(),
                    class => [class, SEPARATOR, name].concat(),
                },
                line: None,
                other_class: None,
                own_title: Some(name),
            }),
            ReportedName::Case {
                class, name, file, ..
            } => {
                // Vitest and Playwright give the file as the class.
                let class_as_file = is_file_of(&FRAMEWORK, class).then_some(class.as_str());
                Some(Self {
                    file: file.as_deref().or(class_as_file),
                    name: name.trim_start().replace(PLAYWRIGHT_SEPARATOR, SEPARATOR),
                    own_title: None,
                    line: None,
                    other_class: Some(class.trim())
                        .filter(|class| class_as_file.is_none() && !name.contains(class)),
                })
            }
            _ => None,
        }
    }

    /// Whether `item` holds the reported line, as far as that is known.
    fn could_be_in(&self, item: &Item, file: &TestFile) -> bool {
        let Some(line) = self.line else {
            return true;
        };
        // When a table is written as a template, Vitest reports unrelated lines for its rows.
        let callee = file.source_of(item).split('(').next().unwrap_or_default();
        let lines = file.line_of(item.span.start)..=file.line_of(item.span.end);
        callee.contains('`') || lines.contains(&line)
    }
}

/// node's JUnit XML has an element for each suite, and escapes quotes twice.
fn node_name(suites: &[String], title: &str) -> String {
    let titles: Vec<&str> = suites.iter().map(String::as_str).chain([title]).collect();
    titles.join(SEPARATOR).replace("&quot;", "\"")
}

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some(reported) = Reported::of(reported) else {
        return Vec::new();
    };
    if let Some(class) = reported.other_class {
        // Mocha gives the suites as the class, and so do some templates of jest-junit.
        let name = format!("{class} {}", reported.name);
        let tests = tests_named(&Reported { name, ..reported }, origin, files);
        let is_in_suite = |test: &TestId| test.name().path.len() > 1;
        if tests.iter().any(is_in_suite) {
            return tests;
        }
        // One word in an unknown class is a method of some other language.
        if reported.file.is_none() && !reported.name.contains(' ') {
            return Vec::new();
        }
    }
    tests_named(&reported, origin, files)
}

fn tests_named(reported: &Reported, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    match reported.file {
        Some(path) => tests_in_files(&files.reported_as(path, origin), reported, files),
        None => tests_in_any_file(reported, files),
    }
}

/// The candidates for a result that does not name its file.
fn tests_in_any_file(reported: &Reported, files: &TestFiles) -> Vec<TestId> {
    let index = files.by_test(&FRAMEWORK, index_key);
    let paths_with_tables = index.get(TABLE_KEY).map_or(&[][..], Vec::as_slice);
    let Some(paths_with_name) = index.get(&words_of(&reported.name)) else {
        return tests_in_files(paths_with_tables, reported, files);
    };
    let mut tests = tests_in_files(paths_with_name, reported, files);
    // A row of a table in another file may have run under the same name.
    for path in paths_with_tables {
        if !paths_with_name.contains(path)
            && let Some(file) = files.get(path)
        {
            tests.extend(tables::rows_named(&reported.name, &file, files));
        }
    }
    tests
}

fn index_key(file: &TestFile, item: &Item) -> String {
    let spelling = file.spelling(item);
    if has_placeholder(&spelling) {
        TABLE_KEY.to_owned()
    } else {
        words_of(&spelling)
    }
}

fn tests_in_files(paths: &[Arc<str>], reported: &Reported, files: &TestFiles) -> Vec<TestId> {
    paths
        .iter()
        .filter(|path| is_file_of(&FRAMEWORK, path))
        .filter_map(|path| files.get(path))
        .flat_map(|file| tests_in_file(&file, reported, files))
        .collect()
}

/// The test of `file` that ran, or several if that cannot be told.
fn tests_in_file(file: &TestFile, reported: &Reported, files: &TestFiles) -> Vec<TestId> {
    let name = &reported.name;
    if let Some(title) = reported.own_title {
        let mut spellings = spellings_with_words(file, name, files);
        spellings.retain(|spelling| {
            spelling == title || spelling.ends_with(&[SEPARATOR, title].concat())
        });
        if spellings.is_empty() {
            spellings = closest_rows(file, reported, files);
        }
        return spellings.iter().map(|spelling| file.id(spelling)).collect();
    }
    let is_declared_there = file
        .namesakes(name)
        .any(|item| reported.could_be_in(item, file));
    if is_declared_there {
        return vec![file.id(name)];
    }
    // A test with this name on another line is still the best candidate, unless a table on the
    // reported line matches.
    let rows = closest_rows(file, reported, files);
    if rows.is_empty() && file.declares(name) {
        return vec![file.id(name)];
    }
    let mut spellings = spellings_with_words(file, name, files);
    if spellings.is_empty() {
        spellings = rows;
    }
    // What is left is a subtest that the outline does not have, under a test that it has.
    if spellings.is_empty() && file.find(name).is_some() {
        return vec![file.id(name)];
    }
    spellings.iter().map(|spelling| file.id(spelling)).collect()
}

/// The spellings of a file's tests, by their [words](words_of).
struct ByWords(FxHashMap<String, BTreeSet<String>>);

/// The tests that jest-junit or Mocha could report as `name`, since they join titles with spaces.
fn spellings_with_words(file: &TestFile, name: &str, files: &TestFiles) -> BTreeSet<String> {
    let index = files.cached(file.path(), || {
        let mut index = ByWords(FxHashMap::default());
        for spelling in file.outline.items.iter().map(|item| file.spelling(item)) {
            index
                .0
                .entry(words_of(&spelling))
                .or_default()
                .insert(spelling);
        }
        index
    });
    index.0.get(&words_of(name)).cloned().unwrap_or_default()
}

/// The result as a row of each table that matches it best, which is the one with the most fixed
/// text in its name. A table elsewhere than on the reported line does not count.
fn closest_rows(file: &TestFile, reported: &Reported, files: &TestFiles) -> BTreeSet<String> {
    let names: Vec<String> = tables::matching(&reported.name, file, files)
        .into_iter()
        .filter(|table| reported.could_be_in(table, file))
        .map(|table| file.spelling(table))
        .collect();
    let longest = names.iter().map(|name| tables::fixed_length(name)).max();
    names
        .iter()
        .filter(|name| Some(tables::fixed_length(name)) == longest)
        .map(|name| tables::row_spelling(name, &reported.name))
        .collect()
}
