//! Warns of a misspelt name for the column of parents, which would leave a project with no hierarchy.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::columns::{PARENT_HEADERS, normalize};
use super::shape::coded_words;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, closest, did_you_mean};
use crate::model::{Label, Requirement};

/// With more letters changed, a header is another phrase, as "satisfied by" is to "satisfies".
const MOST_SLIPS: usize = 2;

pub fn warnings(requirements: &[Requirement], project: &Project) -> Vec<Diagnostic> {
    let labels = requirements.iter().flat_map(|row| row.labels.keys());
    let keys: FxHashSet<&str> = labels.map(String::as_str).collect();
    let configured = project.config.columns.parent.as_ref();
    let headers: Vec<String> = match configured {
        Some(names) => names.strs().map(normalize).collect(),
        None => PARENT_HEADERS.map(str::to_owned).into(),
    };
    let near_misses: FxHashMap<&str, &str> = keys
        .iter()
        .filter_map(|&key| Some((key, misspelt_header(key, &headers)?)))
        .collect();
    let mut warnings = of_columns(&near_misses, requirements);
    let has_no_parents = || requirements.iter().all(|row| row.parents.is_empty());
    if let Some(name) = configured.and_then(|names| names.first())
        && warnings.is_empty()
        && !requirements.is_empty()
        && has_no_parents()
    {
        warnings.push(unused_header(name, keys).at(&project.config_span.of(name)));
    }
    warnings
}

/// The one of `headers` that `key` nearly is.
fn misspelt_header<'h>(key: &str, headers: &'h [String]) -> Option<&'h str> {
    let key = normalize(key);
    let header = closest(&key, headers.iter().map(String::as_str))?;
    (1..=MOST_SLIPS)
        .contains(&strsim::osa_distance(&key, header))
        .then_some(header)
}

/// Any word may be close to a header, so a column is reported only if it names another requirement.
fn of_columns(
    near_misses: &FxHashMap<&str, &str>,
    requirements: &[Requirement],
) -> Vec<Diagnostic> {
    if near_misses.is_empty() {
        return Vec::new();
    }
    let ids: FxHashSet<&str> = requirements
        .iter()
        .flat_map(Requirement::spellings)
        .collect();
    let mut by_file_and_key = BTreeMap::new();
    for row in requirements.iter().filter(|row| row.parents.is_empty()) {
        for (key, label) in &row.labels {
            if let Some(header) = near_misses.get(key.as_str())
                && possible_ids(label).any(|id| id != row.id && ids.contains(id))
            {
                let first = by_file_and_key.entry((&row.span.path, key));
                first.or_insert_with(|| misspelt_column(key, header).at(&row.span));
            }
        }
    }
    by_file_and_key.into_values().collect()
}

fn possible_ids(label: &Label) -> impl Iterator<Item = &str> {
    label.values().iter().flat_map(|value| {
        let words = value.split([',', ';', '|', ' ', '`']);
        let coded = coded_words(value).map(|(_, word)| word);
        words.chain(coded).chain([value.as_str()])
    })
}

fn misspelt_column(key: &str, header: &str) -> Diagnostic {
    let message = format!("`{key}` names other requirements, but they are not read as parents");
    let help = format!(
        "did you mean `{header}`? If these are no parents, give the column a name that is less like it"
    );
    Diagnostic::warning(Code::AmbiguousColumns, message, help)
}

/// `keys` are those of all the labels, one of which may be the header that is meant.
fn unused_header(name: &str, keys: FxHashSet<&str>) -> Diagnostic {
    let message =
        format!("no requirement has a value under `{name}`, so no parents are read from it");
    let help = match keys.is_empty() {
        true => "add that column, or remove `parent` from [columns]".to_owned(),
        false => did_you_mean(name, BTreeSet::from_iter(keys)),
    };
    Diagnostic::warning(Code::AmbiguousColumns, message, help)
}
