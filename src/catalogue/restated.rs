//! Merges a requirement's definition with the summaries, indexes and test plans that only restate
//! it, so that those are not reported as duplicates.

use rustc_hash::{FxHashMap, FxHashSet};

use super::mint::significant_words;
use crate::model::{Level, Requirement};

/// How a row was written, from the most likely to be a definition to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Table,
    Heading,
    Paragraph,
    /// In a table that has no column for text, revisions, roles or notes.
    Bare,
    /// Under a heading such as "Summary", or beside the ids of tests.
    Mention,
}

/// Words in the title of a section that lists requirements which are defined elsewhere.
const SUMMARY_WORDS: [&str; 10] = [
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

pub fn is_summary_title(title: &str) -> bool {
    let title = title.to_lowercase();
    SUMMARY_WORDS.iter().any(|word| title.contains(word))
}

/// The first row that defines an id.
#[derive(Clone, Copy)]
struct Defined {
    index: usize,
    form: Form,
}

/// Adds the `tentative` rows to `requirements`, which come from tables. A row that only restates a
/// definition is merged into it.
pub fn merge(requirements: &mut Vec<Requirement>, mut tentative: Vec<(Form, Requirement)>) {
    if tentative.is_empty() {
        return;
    }
    let mut definitions = FxHashMap::<String, Defined>::default();
    for (index, row) in requirements.iter().enumerate() {
        let form = Form::Table;
        definitions.insert(row.id.clone(), Defined { index, form });
    }
    tentative.sort_by_key(|(form, _)| *form);
    for (form, row) in tentative {
        if let Some(defined) = definitions.get(&row.id) {
            let definition = &mut requirements[defined.index];
            if restates(&row, form, definition, defined.form) {
                absorb(definition, row, form);
                continue;
            }
        } else {
            let index = requirements.len();
            definitions.insert(row.id.clone(), Defined { index, form });
        }
        requirements.push(row);
    }
}

fn restates(row: &Requirement, form: Form, definition: &Requirement, defined_as: Form) -> bool {
    let is_weaker_form = form > defined_as;
    match form {
        Form::Mention => {
            (is_weaker_form || !Level::has_keyword(&row.text))
                && !is_another_rule(&row.text, &definition.text)
        }
        Form::Bare => is_weaker_form && !levels_conflict(row.level, definition.level),
        // A document may list its requirements in a table, and spell each out below.
        Form::Table | Form::Heading | Form::Paragraph => {
            is_weaker_form
                && row.span.path == definition.span.path
                && !levels_conflict(row.level, definition.level)
        }
    }
}

fn levels_conflict(a: Level, b: Level) -> bool {
    a != Level::Other && b != Level::Other && a.strength() != b.strength()
}

/// A summary may shorten a rule. With another level, another number or mostly other words, it is a
/// second rule, under a heading that only happens to sound like a summary, as "Order summary" does.
fn is_another_rule(mention: &str, definition: &str) -> bool {
    let Some(level) = Level::strongest(mention) else {
        return false;
    };
    if !Level::has_upper_case_keyword(definition) {
        return false;
    }
    let known_words: FxHashSet<String> = significant_words(definition).collect();
    let (shared, new): (Vec<String>, Vec<String>) =
        significant_words(mention).partition(|word| known_words.contains(word));
    let has_other_level = Level::keywords(definition).all(|(_, known)| known != level);
    let has_mostly_new_words = !new.is_empty() && new.len() >= shared.len();
    let has_new_number = new
        .iter()
        .any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    has_other_level || has_mostly_new_words || has_new_number
}

/// Gives `definition` the labels of a `row` that restates it, and any text or level that it lacks.
fn absorb(definition: &mut Requirement, row: Requirement, form: Form) {
    if form < Form::Bare && is_better_text(&row.text, &definition.text) {
        definition.text = row.text;
    }
    if definition.level == Level::Other && form != Form::Mention {
        definition.level = row.level;
        if row.level != Level::Other {
            definition.level_as_written = None;
        } else if row.level_as_written.is_some() {
            definition.level_as_written = row.level_as_written;
        }
    }
    for (key, label) in row.labels {
        definition.add_label(key, label);
    }
}

/// Any text is better than none, and a rule is better than a title.
fn is_better_text(new: &str, old: &str) -> bool {
    old.is_empty() || (Level::has_keyword(new) && !Level::has_keyword(old))
}
