//! Chooses the sources among the documents that have ids, and says why each other one is none.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::PassedOver;
use super::document::Document;
use super::place::{Place, has_language};
use crate::catalogue::shape::{family, states_rule};
use crate::catalogue::{hints, says_the_same_in_part};
use crate::diagnostic::count;
use crate::files::paths;
use crate::model::{Requirement, natural_order};

/// How plainly a document holds the project's requirements, from the plainest. Only the best tier
/// that there is gets taken, with the documents that lie beside it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Plain,
    Likely,
    /// An example or a fixture, in a repository that has nothing else.
    Aside,
    /// A series of ids with sentences, and no more.
    Possible,
}

pub fn choose(documents: Vec<Document>) -> (Vec<Document>, Vec<PassedOver>) {
    let has_cited = documents
        .iter()
        .any(|it| it.is_cited() && tier(it, false) == Some(Tier::Plain));
    let has_principal = documents.iter().any(is_principal);
    let is_side_paper = |document: &Document| has_principal && document.is_of_work();
    let tier_of = |it: &Document| tier(it, has_cited).filter(|_| !is_side_paper(it));
    let tiers = documents.into_iter().map(|it| (tier_of(&it), it));
    let mut tiered: Vec<(Option<Tier>, Document)> = tiers.collect();
    let best = tiered.iter().filter_map(|(tier, _)| *tier).min();
    tiered.sort_by(|(_, a), (_, b)| natural_order(&b.path, &a.path));
    tiered.sort_by_key(|(tier, document)| (*tier != best, Reverse(as_source(document))));

    let (mut sources, mut passed_over) = (Sources::default(), Vec::new());
    for (tier, document) in tiered {
        let is_wanted = tier.is_some()
            && (tier == best || (document.place == Place::Own && sources.is_beside(&document)))
            || document.place == Place::Own && sources.is_among_rules(&document);
        let objection = sources
            .restated_by(&document)
            .or_else(|| sources.renumbered_by(&document));
        let doubt = || match is_side_paper(&document) {
            true => "it is a paper about the work, beside requirements that the tests cite",
            false => doubt(&document, has_cited),
        };
        match objection.or_else(|| (!is_wanted).then(|| doubt().to_owned())) {
            None => sources.add(document),
            // Any data file has ids, and naming them all would bury what matters.
            Some(_) if tier.is_none() && document.sign_count() == 0 => {}
            Some(reason) => passed_over.push(document.passed_over(&reason)),
        }
    }
    sources.documents.sort_by(|a, b| a.path.cmp(&b.path));
    passed_over.sort_by(|a, b| a.path.cmp(&b.path));
    (sources.documents, passed_over)
}

/// Whether `document` is beyond doubt one of the project's requirements, which its tests cite.
pub fn is_principal(document: &Document) -> bool {
    document.cited_count > 2
        && (document.is_cited() || document.has_rules)
        && !document.is_of_work()
        && tier(document, false) == Some(Tier::Plain)
}

/// Where the tests cite some documents, another has to be named as requirements to count as plain.
fn tier(document: &Document, has_cited: bool) -> Option<Tier> {
    let signs = document.sign_count();
    let is_preferred =
        !has_cited || document.is_cited() || document.is_named || document.signs.is_declared;
    let is_series =
        (document.requirements.len() > 1 || document.is_item()) && document.has_coded_ids();
    match document.place {
        Place::Template if document.is_filled_in() => Some(Tier::Aside),
        Place::Template | Place::Foreign => None,
        _ if document.asks_questions() => None,
        Place::Aside => (signs > 1).then_some(Tier::Aside),
        Place::Own if signs > 1 && is_preferred => Some(Tier::Plain),
        Place::Own if signs > 0 && (document.is_named || document.has_sentences()) => {
            Some(Tier::Likely)
        }
        Place::Own => (is_series && document.has_sentences()).then_some(Tier::Possible),
    }
}

/// Of the documents that share ids, the greatest is the source.
fn as_source(document: &Document) -> impl Ord + use<> {
    let is_export =
        paths::file_name(&document.path) == "needs.json" || document.path.contains(".reqif");
    (
        !document.is_generated,
        document.signs.is_declared && !is_export,
        !document.is_derived(),
        document.has_rules,
        document.is_named,
        document.mean_words.max(1).ilog(3),
        document.requirements.len(),
        !has_language(&document.path),
    )
}

fn doubt(document: &Document, has_cited: bool) -> &'static str {
    match document.place {
        Place::Template | Place::Foreign => "its path is that of a template or a guide",
        _ if document.asks_questions() => "they are questions, as those of a checklist are",
        Place::Aside => "its path is that of an example or an old copy",
        Place::Own if has_cited && !document.is_cited() => {
            "no test cites them, and it is not named as requirements"
        }
        Place::Own => "little says that they are requirements",
    }
}

/// The documents that are taken.
#[derive(Default)]
struct Sources {
    documents: Vec<Document>,
    /// For each id, the first document that has it, and its position there.
    by_id: FxHashMap<String, (usize, usize)>,
    /// For each text, the first document that has it.
    by_text: FxHashMap<String, usize>,
    /// The folder, the extension and the family of ids of each document.
    kinds: FxHashSet<(String, String, String)>,
}

impl Sources {
    fn add(&mut self, document: Document) {
        for (row, requirement) in document.requirements.iter().enumerate() {
            let position = (self.documents.len(), row);
            self.by_id.entry(requirement.id.clone()).or_insert(position);
            self.by_text
                .entry(requirement.text.clone())
                .or_insert(position.0);
        }
        self.kinds.insert(kind(&document));
        self.documents.push(document);
    }

    /// Whether `document` carries on a series of the files in its folder.
    fn is_beside(&self, document: &Document) -> bool {
        self.kinds.contains(&kind(document))
    }

    /// Whether `document` is one more file of rules, in a folder that has several with other series.
    fn is_among_rules(&self, document: &Document) -> bool {
        let (folder, extension, _) = kind(document);
        let is_neighbour = |(a, b, _): &&(String, String, String)| *a == folder && *b == extension;
        document.has_rules
            && document.has_coded_ids()
            && self.kinds.iter().filter(is_neighbour).nth(2).is_some()
    }

    /// If `document` only numbers the texts of the sources anew, the words that say so.
    fn renumbered_by(&self, document: &Document) -> Option<String> {
        let rows = &document.requirements;
        let source_of = |row: &Requirement| {
            self.by_text
                .get(&row.text)
                .filter(|_| !self.by_id.contains_key(&row.id))
        };
        let sources: Vec<&usize> = rows.iter().filter_map(source_of).collect();
        let source = &self.documents[**sources.first()?];
        let is_copy = sources.len() * 10 >= rows.len() * 9
            && !document.has_coded_ids()
            && document.has_sentences();
        is_copy.then(|| format!("it has the texts of {} under other numbers", source.path))
    }

    /// If `document` only repeats the ids of the sources, the words that say so.
    fn restated_by(&self, document: &Document) -> Option<String> {
        let rows = &document.requirements;
        let known = rows
            .iter()
            .filter_map(|row| Some((row, *self.by_id.get(&row.id)?)));
        let shared: Vec<_> = known.collect();
        let source = &self.documents[shared.first()?.1.0];
        let alike = shared.iter().filter(|(row, (index, position))| {
            says_the_same_in_part(row, &self.documents[*index].requirements[*position])
        });
        let is_alike = alike.count() * 2 >= shared.len();
        let numbers_its_own = !is_alike && are_peers(document, source);
        // A report may keep ids that have since gone.
        let share = if document.is_derived() && !document.signs.is_declared {
            4
        } else {
            2
        };
        let mut others = rows.iter().filter(|row| !self.by_id.contains_key(&row.id));
        let is_requirement =
            |row: &Requirement| states_rule(&row.text) || hints::has_requirement_prefix(&row.id);
        // What a requirements tool keeps is not carried on in a README.
        let is_outside_tool =
            source.signs.is_declared && !document.signs.is_declared && !document.is_named;
        let adds_requirements = shared.len() * share < rows.len()
            && !is_outside_tool
            && (shared.len() == 1
                || shared.len() * 4 < rows.len()
                || document.is_named
                || others.clone().any(is_requirement));
        if numbers_its_own || adds_requirements {
            return None;
        }
        let verb = if is_alike {
            "restates"
        } else {
            "has other words for"
        };
        let mut reason = format!("it {verb} those of {}", source.path);
        if let Some(first) = others.next() {
            let ids = count(1 + others.count(), "id");
            reason += &format!(", apart from {ids} such as {}", first.id);
        }
        Some(reason)
    }
}

fn kind(document: &Document) -> (String, String, String) {
    let path = &document.path;
    let family = family(&document.requirements[0].id).to_owned();
    (
        paths::folder(path).to_owned(),
        paths::extension(path),
        family,
    )
}

/// Whether the two are documents of one kind, such as the specifications of two features, and
/// neither is a translation.
fn are_peers(a: &Document, b: &Document) -> bool {
    let are_namesakes = paths::file_name(&a.path) == paths::file_name(&b.path);
    let are_siblings = paths::folder(&a.path) == paths::folder(&b.path);
    let are_named = a.is_named && b.is_named && (a.has_rules == b.has_rules || a.has_sentences());
    let are_rules_side_by_side = are_siblings && a.has_rules && b.has_rules;
    paths::extension(&a.path) == paths::extension(&b.path)
        && !has_language(&a.path)
        && !has_language(&b.path)
        && (are_namesakes || (!a.is_derived() && (are_named || are_rules_side_by_side)))
}
