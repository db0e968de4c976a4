//! One file that has ids, and the signs that they are the project's requirements.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use super::place::{self, Place};
use super::{Miss, PassedOver};
use crate::actions::init::infer;
use crate::catalogue::shape::{
    coded_words, is_coded, last_number, series_key, states_rule, word_count,
};
use crate::catalogue::{Catalogue, Reader, Signs, hints};
use crate::config::Config;
use crate::diagnostic::{Failure, Severity, count};
use crate::files::{Tree, generated, paths};
use crate::model::{Level, List, Requirement};

/// A larger file is data, unless it is named as requirements.
const LARGEST_BYTES: usize = 8 << 20;
const SHORTEST_SERIES: usize = 3;
/// A file that is named after an id, and has more other ids than this, is a whole specification.
const MOST_REFERENCES: usize = 7;
/// A form to fill in has fewer items than this.
const FILLED_IN: usize = 15;
/// A document is cited if one in this many of its ids is.
const CITED_ONE_IN: usize = 5;
/// How much of a file may stand before its notice that it is generated.
const NOTICE_WITHIN: usize = 600;

static GENERATED: LazyLock<Regex> =
    lazy_regex!(r"(?i)generated (by|from|with|on|at|file)|auto-?generated|do not edit");
static RULE_OR_ITEM: LazyLock<Regex> =
    lazy_regex!(r"(?i-u)\b(shall|must|should|normative|active:|n?fr-?[0-9]|req-if)");

pub enum Reading {
    Document(Document),
    Miss(Miss),
    /// It has a series of ids, and defines none of them.
    Mention(PassedOver),
}

pub struct Document {
    pub path: Arc<str>,
    /// Never empty.
    pub requirements: Vec<Requirement>,
    pub signs: Signs,
    pub place: Place,
    /// Its path says that it holds requirements.
    pub is_named: bool,
    pub is_generated: bool,
    /// Half of its requirements or more state a rule.
    pub has_rules: bool,
    pub mean_words: usize,
    /// How many of its ids the project's code and tests name.
    pub cited_count: usize,
}

/// `None` for a file that has nothing to do with requirements.
pub fn read(tree: &Arc<Tree>, reader: &Reader, path: &Arc<str>) -> Option<Reading> {
    let extension = paths::extension(path);
    let is_data = matches!(
        &*extension,
        "json" | "yaml" | "yml" | "toml" | "xml" | "txt"
    );
    if paths::file_name(path) == "CMakeLists.txt" {
        return None;
    }
    let is_named = hints::names_requirements(path) || path.contains("catalog");
    let text = tree
        .read_lossy(path)
        .map_or_else(|_| String::new(), |source| source.text);
    // Most files of these formats are settings, and a search is far quicker than parsing them.
    let may_have_rules =
        || !is_data || RULE_OR_ITEM.is_match(&text) || hints::names_requirements(&text);
    if generated::is_marked(&text)
        || !(is_named || (text.len() < LARGEST_BYTES && may_have_rules()))
    {
        return None;
    }
    let mut catalogue = read_alone(tree, reader, path);
    keep_own(&mut catalogue, path);
    if catalogue.requirements.is_empty() {
        // `requirements.txt` and `requirements.yml` usually list packages.
        let is_expected = hints::names_requirements(paths::stem(path)) && !is_data;
        let is_item = catalogue.signs.is_declared && catalogue.diagnostics.is_empty();
        let is_broken = catalogue.diagnostics.iter().any(|it| it.is_error());
        let is_own_format = matches!(&*extension, "sdoc" | "reqif" | "reqifz");
        let is_worth_naming = is_expected || is_item || (is_broken && (is_named || is_own_format));
        let is_worth_naming = is_worth_naming && Place::of(path) == Place::Own;
        if !is_worth_naming && !is_data {
            return mention(path, &text).map(Reading::Mention);
        }
        let warnings = [catalogue.diagnostics, catalogue.slips].concat();
        return is_worth_naming.then(|| {
            Reading::Miss(Miss {
                path: path.clone(),
                is_item,
                warnings: Failure(warnings).with_severity(Severity::Warning).0,
            })
        });
    }
    let rows = &catalogue.requirements;
    let is_rule =
        |row: &&Requirement| states_rule(&row.text) && Level::of_text(&row.text) != Level::May;
    let notice = GENERATED.find(&text);
    Some(Reading::Document(Document {
        path: path.clone(),
        signs: catalogue.signs,
        place: Place::of(path),
        is_named,
        is_generated: notice.is_some_and(|notice| notice.start() < NOTICE_WITHIN),
        has_rules: rows.iter().filter(is_rule).count() * 2 >= rows.len(),
        mean_words: rows.iter().map(|row| word_count(&row.text)).sum::<usize>() / rows.len(),
        cited_count: 0,
        requirements: catalogue.requirements,
    }))
}

/// `None` unless `text` has several ids of one series, numbered from the start.
fn mention(path: &Arc<str>, text: &str) -> Option<PassedOver> {
    let mut by_series = BTreeMap::<&str, BTreeSet<&str>>::new();
    for (_, id) in coded_words(text).filter(|(_, id)| id.starts_with(char::is_uppercase)) {
        by_series.entry(series_key(id)).or_default().insert(id);
    }
    let is_early = |id: &&str| matches!(last_number(id).parse(), Ok(1 | 2));
    let is_from_start = |ids: &BTreeSet<&str>| ids.iter().any(is_early);
    let ids = by_series
        .into_values()
        .filter(is_from_start)
        .max_by_key(BTreeSet::len)?;
    let reason = format!(
        "it has ids such as {}, but none opens a requirement",
        ids.first()?
    );
    (ids.len() >= SHORTEST_SERIES).then(|| PassedOver {
        path: path.clone(),
        reason,
    })
}

/// Leaves out the ids that the file only refers to, if it defines others. A file that is named after
/// a requirement defines that one and its parts.
fn keep_own(catalogue: &mut Catalogue, path: &str) {
    let mentioned: FxHashSet<&String> = catalogue.only_mentioned.iter().collect();
    let is_defined = |row: &Requirement| !row.text.is_empty() && !mentioned.contains(&row.id);
    let rows = &mut catalogue.requirements;
    if rows.iter().any(is_defined) {
        rows.retain(is_defined);
    }
    let item = rows.iter().find(|row| is_named_after(path, &row.id));
    if let Some(id) = item.map(|row| row.id.clone())
        && rows.iter().filter(|row| !row.id.starts_with(&id)).count() <= MOST_REFERENCES
    {
        rows.retain(|row| row.id.starts_with(&id));
    }
}

/// A number before a file's name only orders the chapters.
fn is_named_after(path: &str, id: &str) -> bool {
    let rest = paths::stem(path)
        .strip_prefix(id)
        .filter(|_| id.starts_with(char::is_alphabetic));
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The catalogue that the file would be by itself, with any revisions and roles that it names.
fn read_alone(tree: &Arc<Tree>, reader: &Reader, path: &str) -> Catalogue {
    let catalogue = reader.read_file(path).settle(reader.context().axes);
    if catalogue.unknown_revisions.is_empty() && catalogue.unknown_roles.is_empty() {
        return catalogue;
    }
    let mut config = Config {
        catalogue: Some(List::from_iter([globset::escape(path)])),
        ..Config::default()
    };
    match infer::complete_config(tree, &mut config) {
        Ok(mut complete) => {
            complete.signs = catalogue.signs;
            complete
        }
        Err(_) => catalogue,
    }
}

impl Document {
    /// How many different things say that its ids are those of requirements.
    pub fn sign_count(&self) -> usize {
        let has_prefix = self.mostly(|row| hints::has_requirement_prefix(&row.id));
        let is_series = self.requirements.len() > 1;
        let signs = [
            self.signs.is_declared,
            self.signs.is_declared && (is_series || self.has_rules || self.is_item()),
            self.is_named,
            // Hardly anything but a requirement is worded so.
            is_series && !self.is_derived() && self.mostly(|row| row.text.contains(" shall ")),
            hints::names_requirements(&self.path) && self.has_coded_ids() && self.has_sentences(),
            self.signs.is_headed && !has_prefix,
            has_prefix,
            has_prefix && self.requirements.len() > 2 && self.has_sentences() && !self.is_derived(),
            self.has_rules
                && (is_series || self.is_item() || self.is_named)
                && (self.is_named || self.has_coded_ids()),
            self.is_cited() && self.has_sentences(),
        ];
        signs.into_iter().filter(|&sign| sign).count()
    }

    pub fn is_cited(&self) -> bool {
        let count = self.requirements.len();
        self.cited_count * CITED_ONE_IN >= count && self.cited_count >= count.min(2)
    }

    /// Whether it is about the work on requirements, as a plan or the record of a decision is.
    pub fn is_of_work(&self) -> bool {
        // The name of a task often has that of its requirement in it.
        let is_among_work = place::is_in_folder_of_work(&self.path)
            && !hints::names_requirements(paths::folder(&self.path));
        let is_report = self.is_derived() && !(self.is_named && self.has_rules);
        !self.signs.is_declared && (is_among_work || is_report)
    }

    /// Whether it is the file of one requirement, and named after that.
    pub fn is_item(&self) -> bool {
        is_named_after(&self.path, &self.requirements[0].id)
    }

    /// Whether a requirements tool has so many rules in it that it is more than a form.
    pub fn is_filled_in(&self) -> bool {
        self.signs.is_declared && self.has_sentences() && self.requirements.len() >= FILLED_IN
    }

    pub fn asks_questions(&self) -> bool {
        !self.signs.is_declared
            && self.mostly(|row| {
                row.text
                    .split(". ")
                    .next()
                    .is_some_and(|it| it.contains('?'))
            })
    }

    pub fn has_sentences(&self) -> bool {
        self.mean_words >= 3
    }

    pub fn has_coded_ids(&self) -> bool {
        self.mostly(|row| is_coded(&row.id))
    }

    /// Whether it is called a report, an index or the like, or says that it is generated.
    pub fn is_derived(&self) -> bool {
        self.is_generated || (place::is_named_as_derived(&self.path) && !self.is_item())
    }

    fn mostly(&self, holds: impl Fn(&Requirement) -> bool) -> bool {
        let rows = &self.requirements;
        rows.iter().filter(|row| holds(row)).count() * 2 >= rows.len()
    }

    pub fn passed_over(&self, reason: &str) -> PassedOver {
        let ids = count(self.requirements.len(), "id");
        PassedOver {
            path: self.path.clone(),
            reason: format!(
                "it has {ids} such as {}, but {reason}",
                self.requirements[0].id
            ),
        }
    }
}
