//! The rows as they are to be, and which of their cells are people's.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::Record;
use super::restating::Forms;
use super::table::Tables;
use super::{cells, history, restating};
use crate::catalogue::columns::Field;
use crate::catalogue::quotes::{Matcher, Quote};
use crate::claims::lock;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Overwrite;
use crate::model::{Axes, Axis, AxisSet, Requirement, link};
use crate::spec::{Revision, Sentence, context};

/// The fields whose cells follow from the specification.
const DERIVED_FIELDS: [Field; 5] = [
    Field::Text,
    Field::Level,
    Field::Roles,
    Field::Revs,
    Field::Url,
];

pub struct Draft<'a> {
    pub id: String,
    pub quote: Quote,
    pub revs: AxisSet,
    pub origin: DraftOrigin<'a>,
    /// Its text is, word for word, a sentence that the specification has or had.
    pub is_quote: bool,
    /// The link of its sentence in each revision.
    pub urls: BTreeMap<usize, &'a str>,
}

pub enum DraftOrigin<'a> {
    Existing {
        row: &'a Requirement,
        /// The cells that `extract` did not write, or that were edited since. It leaves them alone.
        edited: Vec<Field>,
        /// It may stand for a sentence with other words. A row with no link is the project's own.
        may_be_reworded: bool,
    },
    New {
        sentence: &'a Sentence,
        /// The draft that it is a rewording of.
        rewords: Option<usize>,
        /// The draft that it goes below.
        follows: Option<usize>,
    },
}

/// The specification asks for a change to a cell that is a person's.
pub struct Conflict<'a> {
    pub row: &'a Requirement,
    pub field: Field,
    pub sentence: &'a Sentence,
}

impl<'a> Draft<'a> {
    pub fn new(
        id: String,
        rev: usize,
        sentence: &'a Sentence,
        rewords: Option<usize>,
        follows: Option<usize>,
    ) -> Self {
        Self {
            id,
            quote: Quote {
                text: sentence.text.clone(),
                key: sentence.key.clone(),
                url: Some(sentence.url.clone()),
            },
            revs: AxisSet::only(rev),
            origin: DraftOrigin::New {
                sentence,
                rewords,
                follows,
            },
            is_quote: true,
            urls: BTreeMap::new(),
        }
    }

    pub fn existing(&self) -> Option<&'a Requirement> {
        match self.origin {
            DraftOrigin::Existing { row, .. } => Some(row),
            DraftOrigin::New { .. } => None,
        }
    }

    pub fn is_edited(&self, field: Field) -> bool {
        matches!(&self.origin, DraftOrigin::Existing { edited, .. } if edited.contains(&field))
    }

    /// What its link cell is to hold. A link that someone has pointed elsewhere stays.
    pub fn url(&self, matcher: &Matcher, revs: &Axis) -> Option<String> {
        let urls = self
            .urls
            .iter()
            .filter(|(rev, _)| self.revs.contains(**rev));
        let urls = Vec::from_iter(urls.map(|(rev, url)| (*rev, *url)));
        let Some(row) = self.existing() else {
            return Some(link::spell(&urls, revs));
        };
        let written = row.url.as_deref()?;
        let is_of_sentence = |it: &str| {
            urls.iter()
                .any(|(_, url)| matcher.location(url) == matcher.location(it))
        };
        let is_right = urls
            .iter()
            .all(|&(rev, url)| link::in_revision(written, rev, revs) == url);
        let is_own = !self.is_edited(Field::Url) && link::all(written).any(is_of_sentence);
        Some(if is_own && !is_right {
            link::spell(&urls, revs)
        } else {
            written.to_owned()
        })
    }

    pub fn take_words_of(&mut self, sentence: &Sentence) {
        (self.quote.text, self.quote.key) = (sentence.text.clone(), sentence.key.clone());
        self.is_quote = true;
    }

    pub fn may_be_reworded(&self) -> bool {
        !matches!(
            self.origin,
            DraftOrigin::Existing {
                may_be_reworded: false,
                ..
            }
        )
    }
}

/// A draft for each row that claims to quote the specification.
pub fn of_existing_rows<'a>(
    project: &Project,
    requirements: &'a [Requirement],
    revisions: &'a [Revision],
    tables: &Tables,
    record: &Record,
    overwrite: Overwrite,
) -> Vec<Draft<'a>> {
    let matcher = Matcher::new(project);
    let sentences = revisions.iter().flat_map(|revision| &revision.sentences);
    let wordings = sentences.flat_map(|it| [&*it.text, context::split(&it.text).0]);
    let current_wordings: FxHashSet<&str> = wordings.collect();
    let mut revs_of_wording = FxHashMap::<&str, AxisSet>::default();
    for row in requirements {
        *revs_of_wording.entry(&row.text).or_default() |= row.revs;
    }
    let rows = Vec::from_iter(requirements.iter().filter(|row| matcher.should_quote(row)));
    let may_be_restated = |row: &Requirement| {
        row.url.is_some() && (overwrite == Overwrite::Forced || !record.has_wording(&row.text))
    };
    let mut forms = match rows.iter().any(|row| may_be_restated(row)) {
        true => restating::find(project, &rows, revisions),
        false => BTreeMap::new(),
    };
    // Where wordings are locked, a context is not worth making a requirement suspect, unless
    // the sentence could be about anything without it.
    let adds_contexts =
        overwrite == Overwrite::Forced || !project.tree.exists(&lock::path_of(project));
    let is_known = |text: &str| current_wordings.contains(text) || record.has_wording(text);
    let unknown_rows = rows
        .iter()
        .copied()
        .filter(|row| row.url.is_some() && !is_known(&row.text));
    let former_wordings = history::former_wordings(project, unknown_rows);
    let (mut drafts, mut restatements) = (Vec::new(), Vec::new());
    for (position, row) in rows.into_iter().enumerate() {
        let forms = forms
            .remove(&position)
            .filter(|_| may_be_restated(row))
            .unwrap_or_default();
        // `extract` gives every row a link, so it wrote none that lacks one.
        let is_quote = row.url.is_some()
            && (is_known(&row.text) || former_wordings.contains(&*row.text) || !forms.is_empty());
        let mut revs_without_it = (project.axes.revs.all() - revs_of_wording[&*row.text]).iter();
        let was_narrowed =
            revs_without_it.any(|rev| record.has_row(&row.text, project.axes.revs.name(rev)));
        let is_edited = |field: &Field| match overwrite {
            Overwrite::Forced => !can_be_written(*field, row, tables),
            Overwrite::OwnFiles if *field == Field::Text && !is_quote => true,
            Overwrite::OwnFiles if *field == Field::Revs && was_narrowed => true,
            Overwrite::OwnFiles => is_edited(*field, row, tables, &project.axes),
        };
        let edited = DERIVED_FIELDS.into_iter().filter(is_edited).collect();
        drafts.push(Draft {
            id: row.bare_id().to_owned(),
            quote: Quote::of(row, row.revs.iter().last().unwrap_or(0), &project.axes.revs),
            revs: row.revs,
            origin: DraftOrigin::Existing {
                row,
                edited,
                may_be_reworded: row.url.is_some(),
            },
            is_quote,
            urls: BTreeMap::new(),
        });
        let is_optional = !context::depends_on_context(&row.text)
            && forms
                .values()
                .all(|it| it.key == drafts[position].quote.key);
        if !drafts[position].is_edited(Field::Text) && (adds_contexts || !is_optional) {
            restatements.push((position, forms, is_optional));
        }
    }
    for (position, forms, is_optional) in restatements {
        restate(&mut drafts, position, &forms, is_optional);
    }
    drafts
}

/// Gives a row the form that its sentence has now. Where that is not the same in all its revisions,
/// the row is split, unless that `is_optional`: it would only gain a context that it can do without.
fn restate<'a>(drafts: &mut Vec<Draft<'a>>, row: usize, forms: &Forms<'a>, is_optional: bool) {
    let forms = Vec::from_iter(forms.iter().map(|(rev, sentence)| (*rev, *sentence)));
    let is_alike = |a: &Sentence, b: &Sentence| a.key == b.key && context::agree(&a.text, &b.text);
    let mut runs = forms.chunk_by(|a, b| is_alike(a.1, b.1)).rev();
    let Some(newest @ [.., (_, sentence)]) = runs.next() else {
        return;
    };
    let must_split = newest.len() < forms.len();
    if must_split && (is_optional || drafts[row].is_edited(Field::Revs)) {
        return;
    }
    drafts[row].take_words_of(sentence);
    for run in runs {
        let mut older = Draft::new(
            drafts[row].id.clone(),
            run[0].0,
            run[0].1,
            Some(row),
            Some(row),
        );
        older.revs = run.iter().map(|(rev, _)| *rev).collect();
        drafts[row].revs = drafts[row].revs - older.revs;
        drafts.push(older);
    }
}

/// A level or roles that a row leaves out follow from its text, and need no cell.
fn can_be_written(field: Field, row: &Requirement, tables: &Tables) -> bool {
    matches!(field, Field::Level | Field::Roles)
        || tables
            .row_of(row)
            .is_some_and(|(cells, _)| cells.cell(field).is_some())
}

fn is_edited(field: Field, row: &Requirement, tables: &Tables, axes: &Axes) -> bool {
    let cell = tables
        .row_of(row)
        .and_then(|(cells, text)| text.get(cells.cell(field)?));
    match cell.filter(|cell| !cell.trim().is_empty()) {
        Some(cell) => !cells::is_as_written(field, cell, row, axes),
        None => !matches!(field, Field::Level | Field::Roles),
    }
}

impl Conflict<'_> {
    pub fn warning(&self) -> Diagnostic {
        let Self {
            row,
            field,
            sentence,
        } = self;
        let cell = match field {
            Field::Level => "level",
            Field::Roles => "roles",
            Field::Revs => "revisions",
            _ => "text",
        };
        let message = format!(
            "`{}` differs from the specification, and is left as it is, because `extract` did not write its {cell}",
            row.id
        );
        let help = "edit the row by hand; or, if it is your own, link it elsewhere, and the sentence gets a row \
                    of its own; `reqmatrix extract --force` takes the specification's side in every such row";
        let detail = if row.text == sentence.text {
            format!(
                "`{}` has this sentence, and the row does not claim that revision",
                sentence.span.path
            )
        } else {
            format!("row:  {}\ntext: {}", row.text, sentence.text)
        };
        Diagnostic::warning(Code::EditedRow, message, help)
            .related(&sentence.span, "the specification's sentence")
            .detail(detail)
    }
}
