//! The ids that tests report as properties, and that nothing in their source claims. A result never
//! makes a link, since the matrix must not depend on a run.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Observation;
use crate::claims::annotation::spell_id;
use crate::claims::tags::Sighting;
use crate::claims::tags::ids::{IdIndex, IdList};
use crate::claims::tags::wording::claims_proof;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::frameworks::{TestFile, TestFiles};
use crate::matrix::Matrix;
use crate::model::TestId;

/// A warning for each id and test.
pub fn unclaimed_properties(
    project: &Project,
    matrix: &Matrix,
    files: &TestFiles,
    observations: &[Observation],
) -> Vec<Diagnostic> {
    if observations.iter().all(|it| it.properties.is_empty()) {
        return Vec::new();
    }
    let index = IdIndex::new(&matrix.requirements, &project.config.tag_prefixes);
    let mut claimed = FxHashSet::default();
    for cell in &matrix.cells {
        let id = matrix.requirement(cell).bare_id();
        claimed.extend(matrix.covers(cell).map(|test| (id, whole_test(&test))));
    }
    // The cases of a test are told of once.
    let mut unclaimed = BTreeMap::new();
    for observation in observations {
        for (name, value) in &observation.properties {
            for id in ids_in(name, value, &index) {
                let key = (id, whole_test(&observation.test));
                if !claimed.contains(&key) {
                    unclaimed.entry(key).or_insert((&observation.test, name));
                }
            }
        }
    }
    let mut advice = Advice {
        index: &index,
        files,
        sightings: FxHashMap::default(),
    };
    let warn = |((id, _), (test, name)): ((&str, _), (&TestId, _))| {
        let message = format!(
            "`{test}` reports `{id}` in its property `{name}`, but no tag says that it covers it"
        );
        advice.warning(message, id, test)
    };
    unclaimed.into_iter().map(warn).collect()
}

/// What a test shares with its cases.
fn whole_test(test: &TestId) -> (String, Vec<Arc<str>>) {
    (test.owner_name().to_owned(), test.name().path.clone())
}

/// A number is an id only in a property that is named for requirements.
fn ids_in<'a>(name: &str, value: &str, index: &IdIndex<'a>) -> Vec<&'a str> {
    let written = IdList::read(value, 0, index).ids;
    let ids = written.iter().filter_map(|id| index.bare_id(id));
    ids.filter(|id| id.contains(char::is_alphabetic) || claims_proof(name))
        .collect()
}

struct Advice<'a> {
    index: &'a IdIndex<'a>,
    files: &'a TestFiles,
    /// By path.
    sightings: FxHashMap<String, Vec<Sighting>>,
}

impl Advice<'_> {
    fn warning(&mut self, message: String, id: &str, test: &TestId) -> Diagnostic {
        let annotation = format!("req:covers {}", spell_id(id));
        let mut help = format!("put `{annotation}` in a comment above the test");
        let file = test.file().and_then(|path| self.files.get(path));
        let place = file
            .as_ref()
            .and_then(|file| Some(file.source.span(file.find(test.spelling())?.span.clone())));
        if let Some((file, place)) = file.zip(place.as_ref())
            && let Some(marker) = self.marker_before(id, &file, place)
        {
            help = format!(
                "add a [[tag]] with `marker = {}` to the config",
                toml_edit::Value::from(marker)
            );
        }
        Diagnostic {
            span: place,
            ..Diagnostic::warning(Code::UnclaimedProperty, message, help)
        }
    }

    /// What stands before `id` in the source of the `test`, if the id is written there.
    fn marker_before(&mut self, id: &str, file: &TestFile, test: &Span) -> Option<&str> {
        let index = self.index;
        let known = self.sightings.entry(file.path().to_string());
        let sightings = known.or_insert_with(|| Sighting::all_in(file, index));
        let names_id = |sighting: &&Sighting| {
            let list = IdList::read(&file.text()[sighting.id_start..], 0, index);
            list.ids
                .iter()
                .any(|written| index.bare_id(written) == Some(id))
        };
        let mut inside = sightings
            .iter()
            .filter(|it| test.range().contains(&it.id_start));
        inside
            .rfind(names_id)
            .map(|sighting| sighting.marker.as_str())
    }
}
