//! Decides each candidate that its own place left in doubt, by the ids around it.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Catalogue;
use super::candidate::{Candidate, Decision, Doubt, Form, Outcome};
use super::shape::{family, outer_ids, series_key, states_rule};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::{Requirement, natural_order};

/// A file that cites this many ids of a series in rules, and defines none, defines them that way.
const CITED_IN_RULES: usize = 3;

/// Lifts the doubts that the rest of one `file` answers.
pub fn weigh_in_file(file: &mut Catalogue) {
    if !has_doubts(file) {
        return;
    }
    let families = defined_families(file);
    let cited = families_cited_in_rules(&file.tentative);
    let groups = ids_that_head_rows(file);
    for candidate in &mut file.tentative {
        let row = &candidate.requirement;
        let is_of_known_series = families.contains(series_key(&row.id));
        candidate.doubt.take_if(|doubt| match doubt {
            Doubt::TestCase => is_of_known_series,
            Doubt::Alone => {
                is_of_known_series
                    || (families.is_empty()
                        && states_rule(&row.text)
                        && series_key(&row.id) != family(&row.id))
            }
            Doubt::MayHeadRows => !groups.contains(&row.id),
            Doubt::OtherTable => !file.signs.has_plain_requirements,
            Doubt::Cited | Doubt::Misplaced => {
                !is_of_known_series && states_rule(&row.text) && cited.contains(series_key(&row.id))
            }
            _ => false,
        });
    }
}

/// The ids in doubt that others of the `file` are numbered below.
fn ids_that_head_rows(file: &Catalogue) -> FxHashSet<String> {
    let asked = ids_with(Doubt::MayHeadRows, file);
    if asked.is_empty() {
        return FxHashSet::default();
    }
    let tentative = file.tentative.iter().map(|it| &it.requirement);
    let rows = file.requirements.iter().chain(tentative);
    let outer = rows.flat_map(|row| outer_ids(&row.id));
    outer
        .filter(|id| asked.contains(id))
        .map(str::to_owned)
        .collect()
}

fn ids_with(doubt: Doubt, catalogue: &Catalogue) -> FxHashSet<&str> {
    let doubted = catalogue
        .tentative
        .iter()
        .filter(|it| it.doubt == Some(doubt));
    doubted.map(|it| it.requirement.bare_id()).collect()
}

fn families_cited_in_rules(candidates: &[Candidate]) -> FxHashSet<String> {
    let mut ids_by_family = FxHashMap::<&str, FxHashSet<&str>>::default();
    for candidate in candidates {
        let row = &candidate.requirement;
        let is_cited = matches!(candidate.doubt, Some(Doubt::Cited | Doubt::Misplaced));
        if is_cited && states_rule(&row.text) && super::series::is_counted(&row.id) {
            let ids = ids_by_family.entry(series_key(&row.id)).or_default();
            ids.insert(&row.id);
        }
    }
    ids_by_family.retain(|_, ids| ids.len() >= CITED_IN_RULES);
    ids_by_family.into_keys().map(str::to_owned).collect()
}

/// Takes out the candidates that are still in doubt once every file is read.
pub fn take_doubtful(catalogue: &mut Catalogue) -> Doubtful {
    if !has_doubts(catalogue) {
        return Doubtful::default();
    }
    let families = defined_families(catalogue);
    let numbered_titles = titles_in_a_series(catalogue);
    let mut candidates = Vec::new();
    for mut candidate in std::mem::take(&mut catalogue.tentative) {
        let family = series_key(candidate.requirement.bare_id());
        let is_of_known_series = !family.is_empty() && families.contains(family);
        let is_requirement = |row: &Requirement| {
            numbered_titles.contains(row.bare_id())
                || !row.parents.is_empty()
                || (is_of_known_series && states_rule(&row.text))
        };
        candidate
            .doubt
            .take_if(|doubt| *doubt == Doubt::Title && is_requirement(&candidate.requirement));
        match candidate.doubt {
            Some(Doubt::Alone | Doubt::OtherTable) if is_of_known_series => {
                // It must not contest the id of a row that was never in doubt.
                candidate.form = Form::Citation;
                catalogue.tentative.push(candidate);
            }
            Some(doubt) => candidates.push((doubt, candidate.requirement)),
            None => catalogue.tentative.push(candidate),
        }
    }
    Doubtful {
        candidates,
        families,
    }
}

/// The ids of titles that differ from the id of a requirement only in their last number, or that one
/// is numbered below with a dot.
fn titles_in_a_series(catalogue: &Catalogue) -> FxHashSet<String> {
    fn stem(id: &str) -> &str {
        id.trim_end_matches(|c: char| c.is_ascii_digit())
    }
    let titles = ids_with(Doubt::Title, catalogue);
    if titles.is_empty() {
        return FxHashSet::default();
    }
    let stems: FxHashSet<&str> = defined_ids(catalogue).map(stem).collect();
    let outer: FxHashSet<&str> = defined_ids(catalogue)
        .filter_map(|id| Some(id.split_once('.')?.0))
        .collect();
    let numbered = titles
        .into_iter()
        .filter(|id| stems.contains(stem(id)) || outer.contains(id));
    numbered.map(str::to_owned).collect()
}

fn has_doubts(catalogue: &Catalogue) -> bool {
    let mut candidates = catalogue.tentative.iter();
    candidates.any(|candidate| candidate.doubt.is_some())
}

fn defined_ids(catalogue: &Catalogue) -> impl Iterator<Item = &str> {
    let sure = catalogue.tentative.iter().filter(|row| row.doubt.is_none());
    let rows = (catalogue.requirements.iter()).chain(sure.map(|row| &row.requirement));
    rows.map(|row| row.bare_id())
}

fn defined_families(catalogue: &Catalogue) -> FxHashSet<String> {
    let numbered = defined_ids(catalogue).filter(|id| id.contains(|c: char| c.is_ascii_digit()));
    let families: FxHashSet<&str> = numbered.map(series_key).collect();
    families.into_iter().map(str::to_owned).collect()
}

#[derive(Default)]
pub struct Doubtful {
    candidates: Vec<(Doubt, Requirement)>,
    /// Those of the requirements.
    families: FxHashSet<String>,
}

impl Doubtful {
    /// Records each as restated or ignored. The requirements of `catalogue` must be sorted.
    pub fn decide(self, catalogue: &mut Catalogue) {
        let retired: FxHashSet<&str> = catalogue.retired.iter().map(|row| &*row.id).collect();
        let mut unread = BTreeMap::<(&str, Doubt, &str), Vec<&Requirement>>::new();
        for (doubt, row) in &self.candidates {
            let definition = match doubt {
                Doubt::Excluded(_) => None,
                _ => definition_of(&row.id, &catalogue.requirements),
            };
            let is_accounted_for = definition.is_some()
                || retired.contains(row.bare_id())
                || catalogue.broken_ids.binary_search(&row.id).is_ok();
            if !is_accounted_for && self.may_be_meant(*doubt, row) {
                let key = (&*row.span.path, *doubt, series_key(row.bare_id()));
                unread.entry(key).or_default().push(row);
            }
            let outcome = definition.map_or(Outcome::Ignored(*doubt), Outcome::Restated);
            catalogue.decisions.push(Decision::new(row, outcome));
        }
        for ((_, doubt, _), rows) in unread {
            catalogue.diagnostics.push(warning(doubt, &rows));
        }
    }

    /// Whether the author may well have meant `row` as a requirement, and so has to be told.
    fn may_be_meant(&self, doubt: Doubt, row: &Requirement) -> bool {
        match doubt {
            Doubt::Excluded(_)
            | Doubt::Group
            | Doubt::MayHeadRows
            | Doubt::Part
            | Doubt::Cited
            | Doubt::NoRule => false,
            Doubt::TestCase | Doubt::Alone | Doubt::Title | Doubt::NotAnId => {
                states_rule(&row.text)
            }
            Doubt::Misplaced => self.families.contains(series_key(row.bare_id())),
            Doubt::InNestedTable => {
                states_rule(&row.text) || self.families.contains(series_key(row.bare_id()))
            }
            Doubt::OtherTable | Doubt::MisplacedMarker => true,
        }
    }
}

fn definition_of(id: &str, requirements: &[Requirement]) -> Option<Span> {
    let position = requirements.binary_search_by(|row| natural_order(&row.id, id));
    Some(requirements[position.ok()?].id_span())
}

/// `rows` is not empty.
fn warning(doubt: Doubt, rows: &[&Requirement]) -> Diagnostic {
    let id = &rows[0].id;
    let others: FxHashSet<&String> = rows.iter().map(|row| &row.id).collect();
    let reason = doubt.reason();
    let mut message = format!("`{id}` looks like a requirement, but is not read as one: {reason}");
    if others.len() > 1 {
        message += &format!("; nor are {} more like it", others.len() - 1);
    }
    let help = match doubt {
        Doubt::OtherTable => {
            "say which tables hold requirements, by listing their id headers as `id` under [columns]"
        }
        Doubt::InNestedTable => "if it is a requirement, give it a row of the outer table",
        Doubt::Title => {
            "if it is a requirement, make its heading one level lower; if it is the document's name, put a word before it"
        }
        Doubt::TestCase => "if it is a requirement, move it under a heading that says so",
        _ => {
            "if it is a requirement, open a heading, a list item or a row with its id in bold, \
             outside code; if it is only cited, put it in backticks"
        }
    };
    Diagnostic::warning(Code::UnreadRequirement, message, help).at(&rows[0].id_span())
}
