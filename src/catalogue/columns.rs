//! What each column of a table holds. Its header decides that, and never its position.

use super::Context;
use crate::config::Columns;
use crate::diagnostic::quoted_list;
use crate::model::{Axis, AxisSet, List, NotationError};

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

/// A header such as "Status as sever", which ends in nearly the name of a role.
#[derive(Debug, PartialEq)]
pub struct MisspeltRole {
    pub column: usize,
    pub error: NotationError,
}

/// Headers that mean an id only beside another known column, since any table may number its rows.
const WEAK_ID_HEADERS: [&str; 9] = [
    "#", "no", "nr", "number", "ref", "key", "req", "code", "item",
];

impl Field {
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

/// The meaning of each column, or `None` if the table has no id column.
pub fn classify(headers: &[&str], context: &Context) -> Result<Option<Vec<Column>>, MisspeltRole> {
    let assignment = Assignment::of(headers, context.columns);
    if !assignment.has(Field::Id) {
        return Ok(None);
    }
    let mut columns = Vec::new();
    for (index, field) in assignment.fields.iter().enumerate() {
        columns.push(match field {
            Some(field) => Column::Field(*field),
            None => notes_or_label(headers[index], &context.axes.roles).map_err(|error| {
                MisspeltRole {
                    column: index,
                    error,
                }
            })?,
        });
    }
    Ok(Some(columns))
}

/// Whether these are the headers of a table of requirements.
pub fn has_id_column(headers: &[&str], context: &Context) -> bool {
    Assignment::of(headers, context.columns).has(Field::Id)
}

/// Which column holds which field.
struct Assignment {
    /// In the form that `normalize` gives.
    headers: Vec<String>,
    fields: Vec<Option<Field>>,
}

impl Assignment {
    fn of(headers: &[&str], config: &Columns) -> Self {
        let mut assignment = Self {
            headers: headers.iter().map(|header| normalize(header)).collect(),
            fields: vec![None; headers.len()],
        };
        for field in Field::ALL {
            if let Some(names) = field.configured_headers(config) {
                assignment.assign(field, names.strs().map(normalize));
            }
        }
        for field in Field::ALL {
            // An empty list in the config turns the usual headers off.
            let configured = field.configured_headers(config);
            if configured.is_none_or(|names| !names.is_empty()) {
                assignment.assign(field, field.usual_headers());
            }
        }
        if assignment.fields.iter().any(Option::is_some) {
            assignment.assign(Field::Id, WEAK_ID_HEADERS);
        }
        if !assignment.has(Field::Id) && config.text.is_none() {
            assignment.guess_id();
        }
        assignment
    }

    fn has(&self, field: Field) -> bool {
        self.fields.contains(&Some(field))
    }

    /// Unless `field` has a column, gives it a free one with the first of `names` that there is.
    fn assign(&mut self, field: Field, names: impl IntoIterator<Item = impl AsRef<str>>) {
        if self.has(field) {
            return;
        }
        for name in names {
            for (header, assigned) in self.headers.iter().zip(&mut self.fields) {
                if assigned.is_none() && header == name.as_ref() {
                    *assigned = Some(field);
                    return;
                }
            }
        }
    }

    /// "Requirement | Description" may be an id and its text. Each row must then show that it is:
    /// see `is_guessed_id`.
    fn guess_id(&mut self) {
        let position = |name: &str| self.headers.iter().position(|header| header == name);
        if let (Some(id), Some(text)) = (position("requirement"), position("description")) {
            self.fields[id] = Some(Field::Id);
            self.fields[text] = Some(Field::Text);
        }
    }
}

/// Whether an id column with this header holds an id only where a cell looks like one.
pub fn is_guessed_id(header: &str, context: &Context) -> bool {
    normalize(header) == "requirement" && context.columns.id.is_none()
}

/// Whether a text column with this header is known to hold requirements, and not, say, test cases.
pub fn is_requirement_text(header: &str, context: &Context) -> bool {
    normalize(header).starts_with("req") || context.columns.text.is_some()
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
pub(super) fn normalize(header: &str) -> String {
    header
        .to_lowercase()
        .trim()
        .trim_start_matches("custom field (")
        .split(|c: char| !c.is_alphanumeric() && c != '#')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The help for a file that defines no requirements. `headers` are those of its table, if it has one.
pub fn help_for_header(headers: &[String]) -> String {
    let Some(id) = headers.first() else {
        return "give it a table with an `id` column, or narrow `catalogue` in the config".into();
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
        assert_eq!(
            columns(&["Requirement", "Description"]).unwrap(),
            [ID, TEXT]
        );
    }
}
