//! What each column of a table holds, as far as its header says. `table::profile` judges the rest
//! by their cells.

mod assignment;

use super::Context;
use crate::config::Columns;
use crate::diagnostic::quoted_list;
use crate::model::{Axis, AxisSet, List, NotationError};
pub(super) use assignment::{Assignment, PARENT_HEADERS};

/// A part of a requirement that a column can hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Id,
    Text,
    Level,
    Revs,
    Roles,
    Area,
    Url,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    Field(Field),
    /// Notes on these roles, under a header such as "Status as server".
    Notes(AxisSet),
    /// Any other column. Its header is the key of the label.
    Label(String),
}

/// What the columns of a table hold.
#[derive(Clone, Debug)]
pub struct Layout {
    pub columns: Vec<Column>,
    /// The label that stands in for the text of a row which has none.
    pub title: Option<usize>,
    /// The labels that hold the ids of parents, from left to right.
    pub parents: Vec<usize>,
    /// The column of each of `Field::ALL`, so that no row has to search the columns.
    positions: [Option<usize>; Field::ALL.len()],
}

impl Layout {
    fn new(columns: Vec<Column>, title: Option<usize>, parents: Vec<usize>) -> Self {
        Self {
            positions: Field::ALL.map(|field| field.position(&columns)),
            columns,
            title,
            parents,
        }
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.positions[field as usize]
    }

    /// For the attributes of a record, and after them its id and its text. Its "revision" or "role"
    /// is too often something else, so only the plurals name axes.
    pub fn of_attributes(names: &[&str], config: &Columns) -> Self {
        let mut assignment = Assignment::new(names);
        for field in [
            Field::Level,
            Field::Revs,
            Field::Roles,
            Field::Area,
            Field::Url,
        ] {
            match field.configured_headers(config) {
                Some(names) => assignment.assign(field, names.strs().map(normalize)),
                None => assignment.assign(field, field.usual_headers().first()),
            }
        }
        let columns = assignment.fields.iter().zip(names).map(|(field, name)| {
            field.map_or_else(|| Column::Label((*name).to_owned()), Column::Field)
        });
        let columns = columns.chain([Field::Id, Field::Text].map(Column::Field));
        Self::new(columns.collect(), None, assignment.parents(config))
    }
}

/// A header such as "Status as sever", which ends in nearly the name of a role.
#[derive(Debug, PartialEq)]
pub struct MisspeltRole {
    pub column: usize,
    pub error: NotationError,
}

impl Field {
    /// In the order of their declaration.
    const ALL: [Self; 7] = [
        Self::Id,
        Self::Text,
        Self::Level,
        Self::Revs,
        Self::Roles,
        Self::Area,
        Self::Url,
    ];

    /// The first of `columns` that holds this field.
    pub fn position(self, columns: &[Column]) -> Option<usize> {
        columns
            .iter()
            .position(|column| *column == Column::Field(self))
    }

    /// Best first, in the form that `normalize` gives.
    fn usual_headers(self) -> &'static [&'static str] {
        match self {
            Self::Id => &[
                "req id",
                "requirement id",
                "reqid",
                "id",
                "identifier",
                "req #",
                "requirement #",
                "req no",
                "requirement number",
                "issue key",
            ],
            Self::Text => &[
                "text",
                "quote",
                "requirement text",
                "requirement description",
                "req description",
                "requirement statement",
                "requirement",
                "requirements",
                "description",
                "statement",
                "summary",
                "title",
            ],
            Self::Level => &["level", "requirement level", "moscow"],
            Self::Revs => &["revs", "revisions", "rev", "revision"],
            Self::Roles => &["roles", "side", "role", "sides"],
            Self::Area => &["area"],
            Self::Url => &["url"],
        }
    }

    /// The headers that `[columns]` in the config gives for this field.
    fn configured_headers(self, config: &Columns) -> Option<&List> {
        match self {
            Self::Id => config.id.as_ref(),
            Self::Text => config.text.as_ref(),
            Self::Level => config.level.as_ref(),
            Self::Revs => config.revs.as_ref(),
            Self::Roles => config.roles.as_ref(),
            Self::Area => config.area.as_ref(),
            Self::Url => config.url.as_ref(),
        }
    }
}

/// The meaning of each column by its header alone, or `None` if no header names an id.
pub fn classify(headers: &[&str], context: &Context) -> Result<Option<Vec<Column>>, MisspeltRole> {
    let assignment = Assignment::of(headers, context.columns);
    if assignment.position(Field::Id).is_none() {
        return Ok(None);
    }
    Ok(Some(assignment.into_layout(headers, context)?.columns))
}

/// Whether one of these headers names an id.
pub fn has_id_column(headers: &[&str], context: &Context) -> bool {
    let assignment = Assignment::of(headers, context.columns);
    assignment.position(Field::Id).is_some()
}

/// Whether a header, or the name of an attribute, is a usual one for `field`.
pub fn is_usual_header(header: &str, field: Field) -> bool {
    field.usual_headers().contains(&&*normalize(header))
}

/// Whether a header, or the name of an attribute, is that of the ids of other requirements.
pub fn is_reference_header(header: &str, config: &Columns) -> bool {
    !Assignment::new(&[header]).references(config).is_empty()
}

/// A column that holds no field has notes if its header ends in `as ROLE`, and else a label.
fn notes_or_label(header: &str, roles: &Axis) -> Result<Column, NotationError> {
    // The space lets the header open with "as".
    let words = format!(" {}", normalize(header));
    if let Some((_, role)) = words.rsplit_once(" as ") {
        let role = without_article(role);
        if let Some(name) = roles.vocabulary().find(|name| normalize(name) == role) {
            return roles.try_parse(name).map(Column::Notes);
        }
        // As a label, a misspelt role would lose its notes without a word.
        if roles.closest_name(role).is_some() {
            return roles.try_parse(role).map(Column::Notes);
        }
    }
    Ok(Column::Label(header.replace('`', "")))
}

fn without_article(words: &str) -> &str {
    words
        .strip_prefix("a ")
        .or(words.strip_prefix("an "))
        .unwrap_or(words)
}

/// Lower-case words with single spaces. Jira wraps its own fields as "Custom field (Name)".
pub fn normalize(header: &str) -> String {
    header
        .to_lowercase()
        .trim()
        .trim_start_matches("custom field (")
        .split(|c: char| !c.is_alphanumeric() && c != '#')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The help for a file that defines no requirements. `headers` are those of a table of its
/// that may hold ids.
pub fn help_for_header(headers: &[String]) -> String {
    let Some(id) = headers.first() else {
        return "open each requirement with an id such as `FR-1`, or narrow `catalogue` in the config".into();
    };
    let all = quoted_list(headers.iter().map(String::as_str));
    let mut help = format!(
        "its headers are {all}; say in reqmatrix.toml which hold the id and the text:\n[columns]\nid = {id:?}"
    );
    if let Some(text) = headers.get(1) {
        help += &format!("\ntext = {text:?}");
    }
    help
}

#[cfg(test)]
mod tests {
    use super::{AxisSet, Column, Field, classify};
    use crate::catalogue::formats::testing::with_context;

    const ID: Column = Column::Field(Field::Id);
    const TEXT: Column = Column::Field(Field::Text);

    fn columns(headers: &[&str]) -> Option<Vec<Column>> {
        with_context(|context| classify(headers, context).unwrap())
    }

    #[test]
    fn each_field_takes_its_best_header_and_the_rest_are_notes_or_labels() {
        assert_eq!(
            columns(&["Title", "Custom field (Req. ID)", "Text", "As a server"]).unwrap(),
            [
                Column::Label("Title".into()),
                ID,
                TEXT,
                Column::Notes(AxisSet::only(1))
            ]
        );
    }

    #[test]
    fn a_doubtful_id_header_needs_a_known_one_beside_it() {
        assert_eq!(columns(&["#", "Fruit"]), None);
        assert_eq!(columns(&["#", "Requirement"]).unwrap(), [ID, TEXT]);
    }
}
