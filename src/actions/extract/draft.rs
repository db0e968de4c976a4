//! The rows as they are to be, and which of their cells are people's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::record::Record;
use super::table::Tables;
use super::{cells, history};
use crate::catalogue::columns::Field;
use crate::catalogue::quotes::{Matcher, Quote};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Overwrite;
use crate::model::{Axes, AxisSet, Requirement};
use crate::spec::{Revision, Sentence};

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
    /// The link of the sentence that it last stood for, to tell whether its own link was edited.
    pub last_url: Option<&'a str>,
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
            last_url: None,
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
    revisions: &[Revision],
    tables: &Tables,
    record: &Record,
    overwrite: Overwrite,
) -> Vec<Draft<'a>> {
    let matcher = Matcher::new(project);
    let sentences = revisions.iter().flat_map(|revision| &revision.sentences);
    let current_wordings: FxHashSet<&str> =
        sentences.map(|sentence| sentence.text.as_str()).collect();
    let mut revs_of_wording = FxHashMap::<&str, AxisSet>::default();
    for row in requirements {
        *revs_of_wording.entry(&row.text).or_default() |= row.revs;
    }
    let rows = requirements.iter().filter(|row| matcher.should_quote(row));
    let is_known = |text: &str| current_wordings.contains(text) || record.has_wording(text);
    let unknown_rows = rows
        .clone()
        .filter(|row| row.url.is_some() && !is_known(&row.text));
    let former_wordings = history::former_wordings(project, unknown_rows);
    let mut drafts = Vec::new();
    for row in rows {
        // `extract` gives every row a link, so it wrote none that lacks one.
        let is_quote =
            row.url.is_some() && (is_known(&row.text) || former_wordings.contains(&*row.text));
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
            quote: Quote::of(row),
            revs: row.revs,
            origin: DraftOrigin::Existing {
                row,
                edited,
                may_be_reworded: row.url.is_some(),
            },
            is_quote,
            last_url: None,
        });
    }
    drafts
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
