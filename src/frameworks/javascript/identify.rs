//! From the titles that a JavaScript runner reports to the tests that were declared.
//!
//! A "table" here is a test whose title has placeholders, as those of `it.each` do. Each of its
//! rows runs under a title of its own, and is a case of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use regex::Regex;

use super::FRAMEWORK;
use super::outline::{PLACEHOLDER, SEPARATOR};
use super::runners::pattern;
use crate::frameworks::{Item, ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{ReportedName, TestId};

/// What a result says of its test, whatever the format.
struct Reported<'a> {
    file: Option<&'a str>,
    /// The titles, joined.
    name: String,
    line: Option<usize>,
}

impl<'a> Reported<'a> {
    fn of(reported: &'a ReportedName) -> Option<Self> {
        match reported {
            ReportedName::Titled { file, titles, line } => Some(Self {
                file: Some(file),
                name: titles.join(SEPARATOR),
                line: *line,
            }),
            // node nests its suites, and escapes quotes twice.
            ReportedName::Case {
                suites,
                class,
                name,
                file,
            } if class == "test" => {
                let titles: Vec<String> = suites
                    .iter()
                    .chain([name])
                    .map(|title| title.replace("&quot;", "\""))
                    .collect();
                Some(Self {
                    file: file.as_deref(),
                    name: titles.join(SEPARATOR),
                    line: None,
                })
            }
            ReportedName::Case {
                class, name, file, ..
            } => {
                let class_as_file = is_file_of(&FRAMEWORK, class).then_some(class.as_str());
                Some(Self {
                    file: file.as_deref().or(class_as_file),
                    name: name.trim_start().to_owned(),
                    line: None,
                })
            }
            _ => None,
        }
    }
}

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some(reported) = Reported::of(reported) else {
        return Vec::new();
    };
    let in_files = |paths: &[Arc<str>]| -> Vec<TestId> {
        let scripts = paths
            .iter()
            .filter(|path| is_file_of(&FRAMEWORK, path))
            .filter_map(|path| files.get(path));
        scripts
            .flat_map(|file| tests_in(&file, &reported, files))
            .collect()
    };
    if let Some(path) = reported.file {
        return in_files(&files.reported_as(path, origin));
    }
    let by_title = files.by_test(&FRAMEWORK, title_key);
    let with_tables = by_title.get(TABLE_KEY).map_or(&[][..], Vec::as_slice);
    let Some(with_title) = by_title.get(&spaced(&reported.name)) else {
        return in_files(with_tables);
    };
    // A row of a table in another file may have run under the same title.
    let others = with_tables.iter().filter(|path| !with_title.contains(path));
    let mut tests = in_files(with_title);
    tests.extend(others.flat_map(|path| rows_titled(path, &reported.name, files)));
    tests
}

/// The key of every table, since no one title leads to it.
const TABLE_KEY: &str = "";

fn title_key(file: &TestFile, item: &Item) -> String {
    let spelling = file.spelling(item);
    if PLACEHOLDER.is_match(&spelling) {
        TABLE_KEY.to_owned()
    } else {
        spaced(&spelling)
    }
}

/// jest-junit joins titles with spaces.
fn spaced(name: &str) -> String {
    name.replace(SEPARATOR, " ")
}

/// The test of `file` that ran, or several if that cannot be told.
fn tests_in(file: &TestFile, reported: &Reported, files: &TestFiles) -> Vec<TestId> {
    let name = &reported.name;
    let holds_line = |item: &Item| {
        reported
            .line
            .is_none_or(|line| could_be_at(line, item, file))
    };
    // A title that only fits a table's, from a line outside that table, was declared by something else.
    let fitting_tables = || {
        tables_with(file, name, files)
            .into_iter()
            .filter(|table| holds_line(table))
    };
    if file.declares(name)
        && (file.namesakes(name).any(holds_line) || fitting_tables().next().is_none())
    {
        return vec![file.id(name)];
    }
    let spellings = file.outline.items.iter().map(|item| file.spelling(item));
    let mut candidates: BTreeSet<String> = spellings
        .filter(|spelling| spelling != name && spaced(spelling) == *name)
        .collect();
    if candidates.is_empty() {
        let tables: Vec<String> = fitting_tables().map(|table| file.spelling(table)).collect();
        let most_fixed = tables.iter().map(|table| fixed_length(table)).max();
        candidates.extend(
            tables
                .iter()
                .filter(|table| Some(fixed_length(table)) == most_fixed)
                .map(|table| with_row(table, name)),
        );
    }
    if candidates.is_empty() && file.find(name).is_some() {
        return vec![file.id(name)];
    }
    candidates
        .iter()
        .map(|spelling| file.id(spelling))
        .collect()
}

/// The rows of the tables in the file at `path` that could have run as `name`. A table whose title
/// is a bare placeholder would fit any name, and is left out.
pub fn rows_titled(path: &str, name: &str, files: &TestFiles) -> Vec<TestId> {
    let Some(file) = files.get(path) else {
        return Vec::new();
    };
    let tables = tables_with(&file, name, files)
        .into_iter()
        .map(|table| file.spelling(table));
    tables
        .filter(|table| fixed_length(table) > 0)
        .map(|table| file.id(&with_row(&table, name)))
        .collect()
}

/// The position of each table of a file, with the pattern of its rows' names.
struct TablePatterns(Vec<(usize, Regex)>);

impl TablePatterns {
    fn of(file: &TestFile) -> Self {
        let spellings = file
            .outline
            .items
            .iter()
            .map(|item| file.spelling(item))
            .enumerate();
        let tables = spellings.filter(|(_, spelling)| PLACEHOLDER.is_match(spelling));
        // `[^]` is JavaScript's way to say any character.
        let compile = |table: &str| {
            Regex::new(&format!("^{}$", pattern(table).replace("[^]*", "(?s:.*)"))).ok()
        };
        Self(
            tables
                .filter_map(|(position, table)| Some((position, compile(&table)?)))
                .collect(),
        )
    }
}

/// The tables of `file` that could have a row called `name`.
fn tables_with<'a>(file: &'a TestFile, name: &str, files: &TestFiles) -> Vec<&'a Item> {
    let patterns = files.cached(file.path(), || TablePatterns::of(file));
    let fitting = patterns
        .0
        .iter()
        .filter(|(_, pattern)| pattern.is_match(name));
    fitting
        .map(|(position, _)| &file.outline.items[*position])
        .collect()
}

fn could_be_at(line: usize, item: &Item, file: &TestFile) -> bool {
    // Vitest gives the rows of a template table lines that have nothing to do with it.
    let is_template_table = file
        .source_of(item)
        .split('(')
        .next()
        .is_some_and(|opening| opening.contains('`'));
    is_template_table
        || (file.line_of(item.span.start)..=file.line_of(item.span.end)).contains(&line)
}

/// How much of a table's name is not a placeholder.
fn fixed_length(table: &str) -> usize {
    PLACEHOLDER.split(table).map(str::len).sum()
}

/// The name of a table, followed by the part of `ran_as` that is the row's own.
fn with_row(table: &str, ran_as: &str) -> String {
    let mut row = ran_as;
    for title in table
        .split(SEPARATOR)
        .take_while(|title| !PLACEHOLDER.is_match(title))
    {
        if let Some(rest) = row.strip_prefix(title) {
            row = rest.strip_prefix(SEPARATOR).unwrap_or(rest.trim_start());
        }
    }
    format!("{table}{SEPARATOR}{row}")
}
