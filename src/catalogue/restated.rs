//! Merges a requirement's definition with the summaries, indexes and test plans that only restate
//! it, so that those are not reported as duplicates.

use rustc_hash::FxHashMap;

use super::candidate::{Candidate, Decision, Form, Outcome};
use super::shape::{Stems, states_rule};
use super::{Catalogue, TITLE_LABEL};
use crate::model::{Label, Level, Requirement};
use crate::spec::sense;

const SUMMARY_LABEL: &str = "summary";

/// The row that defines an id.
#[derive(Clone, Copy)]
struct Defined {
    index: usize,
    form: Form,
}

/// Adds the tentative rows to the requirements. One that restates a definition is merged into it.
pub fn merge(catalogue: &mut Catalogue) {
    let mut tentative = std::mem::take(&mut catalogue.tentative);
    if tentative.is_empty() {
        return;
    }
    let requirements = &mut catalogue.requirements;
    let mut definitions = FxHashMap::<String, Defined>::default();
    for (index, row) in requirements.iter().enumerate() {
        let form = Form::Table;
        definitions.insert(row.id.clone(), Defined { index, form });
    }
    tentative.sort_by_key(|candidate| candidate.form);
    for candidate in tentative {
        let Candidate {
            requirement: mut row,
            form,
            ..
        } = candidate;
        let Some(defined) = definitions.get_mut(&row.id) else {
            if form > Form::Bare {
                catalogue.only_mentioned.push(row.id.clone());
            }
            let index = requirements.len();
            definitions.insert(row.id.clone(), Defined { index, form });
            requirements.push(row);
            continue;
        };
        let definition = &mut requirements[defined.index];
        if !restates(&row, form, definition, defined.form) {
            requirements.push(row);
            continue;
        }
        let mut form = form;
        if is_source_of(&row, form, definition) {
            std::mem::swap(definition, &mut row);
            defined.form = std::mem::replace(&mut form, Form::Mention);
        }
        let outcome = Outcome::Restated(definition.id_span());
        catalogue.decisions.push(Decision::new(&row, outcome));
        absorb(definition, row, form);
    }
}

/// An index has only the title of what another file spells out.
fn is_source_of(row: &Requirement, form: Form, index_row: &Requirement) -> bool {
    form < Form::Bare
        && row.span.path != index_row.span.path
        && row.revs == index_row.revs
        && row.roles == index_row.roles
        && index_row.notes.is_empty()
        && row.text.len() > index_row.text.len()
}

fn restates(row: &Requirement, form: Form, definition: &Requirement, defined_as: Form) -> bool {
    let is_weaker_form = form > defined_as;
    let is_in_same_file = row.span.path == definition.span.path;
    let has_rule = Level::has_keyword(&row.text);
    match form {
        Form::Citation => true,
        _ if has_rule && sense::contradict(&row.text, &definition.text) => false,
        Form::Mention if has_rule => !is_another_rule(row, definition),
        Form::Mention => true,
        _ if levels_conflict(row, definition) => false,
        Form::Bare => is_weaker_form,
        // A document may list its requirements in a table, and spell each out below.
        _ if is_weaker_form && is_in_same_file => {
            let are_both_rules = states_rule(&row.text) && states_rule(&definition.text);
            !are_both_rules || stems(row).overlap(&stems(definition))
        }
        _ if is_weaker_form => says_the_same_in_part(row, definition),
        // Of two that are written alike, only a title or a shortened copy can restate the other.
        _ => {
            row.revs == definition.revs
                && (is_title_of(row, definition) || is_title_of(definition, row))
                && (is_in_same_file || !super::repeats::are_in_namesakes(row, definition))
        }
    }
}

/// A level cell may rate a rule otherwise than its wording does, so only like is compared with like.
fn levels_conflict(a: &Requirement, b: &Requirement) -> bool {
    let of_wording = |row: &Requirement| Level::strongest(&row.text);
    let (a, b) = match (of_wording(a), of_wording(b)) {
        (Some(a), Some(b)) => (a, b),
        _ if a.text.is_empty() || b.text.is_empty() => (a.level, b.level),
        _ => return false,
    };
    a != Level::Other && b != Level::Other && a.strength() != b.strength()
}

/// A summary may shorten a rule, and use a few other words for that. With another level, another
/// number, mostly other words, or a changed word and none less, it is a second rule.
fn is_another_rule(mention: &Requirement, definition: &Requirement) -> bool {
    if !states_rule(&mention.text) || !states_rule(&definition.text) {
        return false;
    }
    let (short, whole) = (Stems::of(&mention.text), stems(definition));
    let has_level =
        |level: Level| Level::keywords(&definition.text).any(|(_, known)| known == level);
    let has_other_level = Level::has_upper_case_keyword(&definition.text)
        && Level::strongest(&mention.text).is_some_and(|level| !has_level(level));
    let has_changed_word = short.count() == whole.count() && !short.are_all_in(&whole);
    has_other_level || has_changed_word || !short.resemble(&whole)
}

/// Whether two rows of one id are about the same thing, so that one may be a copy of the other.
pub fn says_the_same_in_part(a: &Requirement, b: &Requirement) -> bool {
    let (of_a, of_b) = (stems(a), stems(b));
    let has_title_in = |row: &Requirement, other: &Stems| {
        title(row).is_some_and(|title| Stems::of(title).are_all_in(other))
    };
    let is_alike = of_a.resemble(&of_b) || (has_title_in(a, &of_b) && has_title_in(b, &of_a));
    is_alike && !levels_conflict(a, b)
}

/// The label, or else the words before the colon that joins a title to a text.
fn title(row: &Requirement) -> Option<&str> {
    let label = row
        .labels
        .get(TITLE_LABEL)
        .and_then(|it| it.values().first());
    let in_text = || row.text.split(": ").next().filter(|it| !states_rule(it));
    label.map(String::as_str).or_else(in_text)
}

fn is_title_of(row: &Requirement, other: &Requirement) -> bool {
    let is_shortened = row.span.path == other.span.path
        && row.area != other.area
        && row.level == other.level
        && row.text.len() < other.text.len();
    (is_shortened || !states_rule(&row.text)) && Stems::of(&row.text).are_all_in(&stems(other))
}

/// Those of the text and the title.
fn stems(row: &Requirement) -> Stems {
    let titles = row.labels.iter();
    let titles = titles.filter(|(key, _)| key.eq_ignore_ascii_case(TITLE_LABEL));
    let mut text = row.text.clone();
    for title in titles.flat_map(|(_, label)| label.values()) {
        text.extend([" ", title]);
    }
    Stems::of(&text)
}

/// Gives `definition` the labels of a `row` that restates it, and any text or level that it lacks.
fn absorb(definition: &mut Requirement, row: Requirement, form: Form) {
    if form == Form::Citation {
        return;
    }
    if form < Form::Bare || definition.text.is_empty() {
        absorb_text(definition, row.text);
    } else if states_rule(&row.text) && !Stems::of(&row.text).are_all_in(&stems(definition)) {
        // It is no part of the definition, but an edit to it should still show.
        definition.add_label(SUMMARY_LABEL.to_owned(), Label::One(row.text));
    }
    if definition.level == Level::Other && form != Form::Mention {
        definition.level = row.level;
        if row.level != Level::Other {
            definition.level_as_written = None;
        } else if row.level_as_written.is_some() {
            definition.level_as_written = row.level_as_written;
        }
    }
    definition.has_slip |= row.has_slip && form < Form::Bare;
    if definition.parents.is_empty() {
        definition.parents = row.parents;
    }
    definition.children = [definition.children.clone(), row.children].concat().into();
    for (key, label) in row.labels {
        definition.add_label(key, label);
    }
}

/// Both are parts of one definition, so an edit to either has to show.
fn absorb_text(definition: &mut Requirement, more: String) {
    let text = &mut definition.text;
    let (known, new) = (Stems::of(text), Stems::of(&more));
    if text.is_empty() || (known.are_all_in(&new) && more.len() > text.len()) {
        *text = more;
    } else if !states_rule(text) && states_rule(&more) {
        let title = Label::One(std::mem::replace(text, more));
        definition.add_label(TITLE_LABEL.to_owned(), title);
    } else if !new.are_all_in(&known) {
        super::record::append(text, &more);
    }
}
