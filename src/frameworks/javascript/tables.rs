//! Tables, which are tests whose titles have placeholders, as in `it.each(rows)("adds %i", ...)`.
//! Each row runs under a title of its own, such as "adds 2", and is a case of the table.

use regex::Regex;

use super::titles::{self, PLACEHOLDER, SEPARATOR, has_placeholder};
use crate::frameworks::{Item, TestFile, TestFiles};
use crate::model::TestId;

struct Table {
    /// Its index among the items of its file.
    index: usize,
    /// Matches the names that its rows can run under.
    row_names: Regex,
}

/// The tables of `file` that could have a row called `name`.
pub fn matching<'a>(name: &str, file: &'a TestFile, files: &TestFiles) -> Vec<&'a Item> {
    let tables = files.cached(file.path(), || tables_of(file));
    tables
        .iter()
        .filter(|table| table.row_names.is_match(name))
        .map(|table| &file.outline.items[table.index])
        .collect()
}

fn tables_of(file: &TestFile) -> Vec<Table> {
    let mut tables = Vec::new();
    for (index, item) in file.outline.items.iter().enumerate() {
        let spelling = file.spelling(item);
        if has_placeholder(&spelling)
            && let Some(row_names) = titles::regex(&spelling)
        {
            tables.push(Table { index, row_names });
        }
    }
    tables
}

/// The rows in `file` that could have run as `name`. A table whose title is a bare placeholder
/// would match any name, and is left out.
pub fn rows_named(name: &str, file: &TestFile, files: &TestFiles) -> Vec<TestId> {
    matching(name, file, files)
        .into_iter()
        .map(|table| file.spelling(table))
        .filter(|table| fixed_length(table) > 0)
        .map(|table| file.id(&row_spelling(&table, name)))
        .collect()
}

/// How much of a table's name is not a placeholder.
pub fn fixed_length(table: &str) -> usize {
    PLACEHOLDER.split(table).map(str::len).sum()
}

/// The name of a table, followed by the part of the `reported` name that is the row's own.
pub fn row_spelling(table: &str, reported: &str) -> String {
    let fixed_titles = table
        .split(SEPARATOR)
        .take_while(|title| !has_placeholder(title));
    let mut row = reported;
    for title in fixed_titles {
        if let Some(rest) = row.strip_prefix(title) {
            row = rest.strip_prefix(SEPARATOR).unwrap_or(rest.trim_start());
        }
    }
    format!("{table}{SEPARATOR}{row}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_does_not_repeat_the_suites_of_its_table() {
        for reported in ["sum > adds 2", "sum adds 2"] {
            assert_eq!(
                row_spelling("sum > adds %i", reported),
                "sum > adds %i > adds 2"
            );
        }
    }
}
