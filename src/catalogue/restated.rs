//! Telling a definition from a summary, an index or a test plan that only restates its id.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mint::significant_words;
use crate::model::{Level, Requirement};

/// How a row was written, from the surest definition to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Table,
    Heading,
    Paragraph,
    /// In a table that has no text, and nothing that decides cells.
    Bare,
    /// Under a heading such as "Summary", or beside the ids of tests.
    Mention,
}

const RESTATING: [&str; 10] = [
    "summary",
    "traceability",
    "index",
    "coverage",
    "mapping",
    "checklist",
    "clarification",
    "changelog",
    "at a glance",
    "contents",
];

pub fn restates<'a>(mut sections: impl Iterator<Item = &'a str>) -> bool {
    sections.any(|title| {
        RESTATING
            .iter()
            .any(|word| title.to_lowercase().contains(word))
    })
}

pub fn is_test_id(id: &str) -> bool {
    let family = id
        .split(|c: char| !c.is_ascii_alphabetic())
        .next()
        .unwrap_or_default();
    ["TC", "T", "TEST", "TS", "UT", "IT", "AT"].contains(&family)
}

pub fn is_test_case<'a>(id: &str, mut sections: impl Iterator<Item = &'a str>) -> bool {
    is_test_id(id) && sections.any(|title| title.to_lowercase().contains("test"))
}

/// A summary may shorten a rule. With another level, another number or mostly other words, it is a second rule,
/// and its heading only happens to hold such a word, as "Order summary" does.
fn is_another_rule(mention: &str, definition: &str) -> bool {
    let (Some(level), Some(_)) = (Level::strongest(mention), Level::strongest(definition)) else {
        return false;
    };
    let known: FxHashSet<String> = significant_words(definition).collect();
    let (shared, new): (Vec<String>, Vec<String>) =
        significant_words(mention).partition(|word| known.contains(word));
    Level::keywords(definition).all(|(_, known)| known != level)
        || !new.is_empty() && new.len() >= shared.len()
        || new
            .iter()
            .any(|word| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// Adds `others` to the rows of `tables`, but for those that only restate an id, whose labels the definition gets.
pub fn merge(tables: &mut Vec<Requirement>, mut others: Vec<(Form, Requirement)>) {
    if others.is_empty() {
        return;
    }
    others.sort_by_key(|(form, _)| *form);
    let mut defined: FxHashMap<String, (usize, Form)> = tables
        .iter()
        .enumerate()
        .map(|(at, row)| (row.id.clone(), (at, Form::Table)))
        .collect();
    for (form, row) in others {
        let is_rule = |row: &Requirement| Level::of_text(&row.text) != Level::Other;
        let restated = defined.get(&row.id).filter(|(at, first)| {
            let known = &tables[*at];
            // A document may list its requirements in a table and spell each out below.
            let is_other_form =
                *first < form && (form >= Form::Bare || known.span.path == row.span.path);
            let clashes = match form {
                Form::Mention => is_another_rule(&row.text, &known.text),
                _ => {
                    [known.level, row.level]
                        .iter()
                        .all(|it| *it != Level::Other)
                        && known.level.strength() != row.level.strength()
                }
            };
            (is_other_form || form == Form::Mention && !is_rule(&row)) && !clashes
        });
        let Some(&(at, _)) = restated else {
            defined
                .entry(row.id.clone())
                .or_insert((tables.len(), form));
            tables.push(row);
            continue;
        };
        let known = &mut tables[at];
        if form < Form::Bare && (known.text.is_empty() || is_rule(&row) && !is_rule(known)) {
            known.text = row.text;
        }
        if known.level == Level::Other && form != Form::Mention {
            (known.level, known.level_as_written) = (
                row.level,
                row.level_as_written
                    .or(known.level_as_written.take())
                    .filter(|_| row.level == Level::Other),
            );
        }
        for (key, label) in row.labels {
            known
                .labels
                .entry(key)
                .and_modify(|known| known.add(label.values()))
                .or_insert(label);
        }
    }
}
