//! From the titles that a JavaScript runner reports to the tests that were declared.

use std::collections::BTreeSet;
use std::rc::Rc;

use regex::Regex;

use super::Index;
use super::index::Source;
use super::javascript::pattern;
use crate::model::TestId;
use crate::results::Subject;
use crate::scan::declared::Declared;
use crate::scan::language::javascript::{PLACEHOLDER, SEPARATOR};
use crate::scan::language::{JAVASCRIPT, Language};
use crate::scan::outline::Item;

/// The tests of one file whose titles are filled in at run time, each with the pattern of its names.
pub struct Titles(Vec<(usize, Regex)>);

pub fn identify(subject: &Subject, source: &Source, index: &Index) -> Vec<TestId> {
    let (file, name, line) = match subject {
        Subject::Titled { file, titles, line } => (Some(&**file), titles.join(SEPARATOR), *line),
        // node nests its suites, and escapes quotes twice.
        Subject::Case {
            suites,
            class,
            name,
            file,
        } if class == "test" => (
            file.as_deref(),
            suites
                .iter()
                .chain([name])
                .map(|title| title.replace("&quot;", "\""))
                .collect::<Vec<_>>()
                .join(SEPARATOR),
            None,
        ),
        Subject::Case {
            class, name, file, ..
        } => {
            let is_script = |path: &&str| Language::of(path) == &JAVASCRIPT;
            (
                file.as_deref().or(Some(&**class).filter(is_script)),
                name.trim_start().to_owned(),
                None,
            )
        }
        _ => return Vec::new(),
    };
    let mut rows = Vec::new();
    let files: Vec<String> = match file {
        Some(file) => index
            .files_reported_as(file, source)
            .into_iter()
            .map(str::to_owned)
            .collect(),
        None => {
            let key = |_: &Declared, name: &str| {
                if PLACEHOLDER.is_match(name) {
                    String::new()
                } else {
                    name.replace(SEPARATOR, " ")
                }
            };
            let declaring = index.by_test_name(&JAVASCRIPT, key);
            let (literal, with_tables) = (
                declaring.get(&name.replace(SEPARATOR, " ")),
                declaring.get(""),
            );
            if let Some(literal) = literal {
                let others = with_tables
                    .into_iter()
                    .flatten()
                    .filter(|path| !literal.contains(path));
                rows.extend(others.flat_map(|path| rows_titled(path, &name, index)));
            }
            literal
                .or(with_tables)
                .into_iter()
                .flatten()
                .map(ToString::to_string)
                .collect()
        }
    };
    let in_file = |path: &String| {
        index
            .declared(path)
            .filter(|file| file.language == &JAVASCRIPT)
            .map(|file| declared_names(&file, &name, line, index))
    };
    files
        .iter()
        .flat_map(|path| {
            in_file(path)
                .into_iter()
                .flatten()
                .map(move |name| TestId::new(path, &name))
        })
        .chain(rows)
        .collect()
}

/// The declared test that ran as `name`, with a row's own title as its case. Several, if that cannot be told.
fn declared_names(file: &Declared, name: &str, line: Option<usize>, index: &Index) -> Vec<String> {
    let items = &file.outline.items;
    let holds_line = |item: &Item| line.is_none_or(|line| could_be_at(line, item, file));
    let literal = file.namesakes(name);
    if !literal.is_empty() {
        let is_it = literal.iter().any(|&at| holds_line(&items[at]));
        if is_it || !tables_with(file, name, index).into_iter().any(holds_line) {
            return vec![name.to_owned()];
        }
    }
    // jest-junit joins titles with spaces.
    let spaced = items.iter().filter(|item| {
        item.name.len() > name.len()
            && item
                .name
                .split(SEPARATOR)
                .flat_map(|title| title.split(' '))
                .eq(name.split(' '))
    });
    let spaced: BTreeSet<String> = spaced.map(|item| item.name.clone()).collect();
    if !spaced.is_empty() {
        return spaced.into_iter().collect();
    }
    let mut matched = tables_with(file, name, index);
    // A title that only fits a table's, from a line outside that table, was declared by something else.
    matched.retain(|item| holds_line(item));
    let best = matched.iter().map(|item| fixed_length(item)).max();
    matched.retain(|item| Some(fixed_length(item)) == best);
    if matched.is_empty() {
        return file
            .find(name)
            .map(|_| name.to_owned())
            .into_iter()
            .collect();
    }
    matched
        .into_iter()
        .map(|item| with_row(&item.name, name))
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// The rows of tables in the file at `path` that could have run as `name`, by more than a bare placeholder.
pub fn rows_titled(path: &str, name: &str, index: &Index) -> Vec<TestId> {
    let Some(file) = index
        .declared(path)
        .filter(|file| file.language == &JAVASCRIPT)
    else {
        return Vec::new();
    };
    let tables = tables_with(&file, name, index)
        .into_iter()
        .filter(|item| fixed_length(item) > 0);
    tables
        .map(|item| TestId::new(path, &with_row(&item.name, name)))
        .collect()
}

fn tables_with<'a>(file: &'a Declared, name: &str, index: &Index) -> Vec<&'a Item> {
    let items = &file.outline.items;
    let titles = index.titles.get(&file.source.path, || {
        let tables = items
            .iter()
            .enumerate()
            .filter(|(_, item)| PLACEHOLDER.is_match(&item.name));
        let compile = |name: &str| {
            Regex::new(&format!("^{}$", pattern(name).replace("[^]*", "(?s:.*)"))).ok()
        };
        Rc::new(Titles(
            tables
                .filter_map(|(at, item)| Some((at, compile(&item.name)?)))
                .collect(),
        ))
    });
    titles
        .0
        .iter()
        .filter(|(_, pattern)| pattern.is_match(name))
        .map(|(at, _)| &items[*at])
        .collect()
}

/// Vitest gives the rows of a template table lines that have nothing to do with it.
fn could_be_at(line: usize, item: &Item, file: &Declared) -> bool {
    let opening = file.source.text[item.span.clone()]
        .split('(')
        .next()
        .unwrap_or_default();
    opening.contains('`')
        || (file.line_of(item.span.start)..=file.line_of(item.span.end)).contains(&line)
}

fn fixed_length(table: &Item) -> usize {
    PLACEHOLDER.split(&table.name).map(str::len).sum()
}

/// The name of a table, with the part of `ran_as` that is the row's own as its case.
fn with_row(table: &str, ran_as: &str) -> String {
    let fixed = table
        .split(SEPARATOR)
        .take_while(|title| !PLACEHOLDER.is_match(title));
    let row = fixed.fold(ran_as, |rest, title| {
        rest.strip_prefix(title).map_or(rest, |rest| {
            rest.strip_prefix(SEPARATOR).unwrap_or(rest.trim_start())
        })
    });
    format!("{table}{SEPARATOR}{row}")
}
