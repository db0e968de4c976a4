//! What each column of a table holds, judged by its header and never by its position.

use super::Context;
use crate::config::Columns;
use crate::diagnostic::{Result, closest, quoted_list};
use crate::model::{AxisSet, List};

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
    Notes(AxisSet),
    Label(String),
}

/// Headers that mean an id only beside another known column, since any table may number its rows.
const WEAK_IDS: [&str; 9] = [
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

    /// Best first, in the form that `normalize` gives.
    fn headers(self) -> &'static [&'static str] {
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

    fn configured(self, columns: &Columns) -> Option<&List> {
        let Columns {
            id,
            text,
            level,
            revs,
            roles,
            area,
            url,
        } = columns;
        [id, text, level, revs, roles, area, url][self as usize].as_ref()
    }
}

/// The meaning of each column, or `None` if the table does not hold requirements.
pub fn classify(headers: &[&str], context: &Context) -> Result<Option<Vec<Column>>> {
    let normal: Vec<String> = headers.iter().map(|header| normalize(header)).collect();
    let mut fields: Vec<Option<Field>> = vec![None; headers.len()];
    let mut assign = |field: Field, names: &mut dyn Iterator<Item = String>| {
        let free = |name: &String| {
            (0..headers.len()).find(|&at| fields[at].is_none() && normal[at] == *name)
        };
        if let Some(at) = names
            .filter(|_| !fields.contains(&Some(field)))
            .find_map(|name| free(&name))
        {
            fields[at] = Some(field);
        }
        fields.iter().any(Option::is_some)
    };
    for field in Field::ALL {
        assign(
            field,
            &mut field
                .configured(context.columns)
                .into_iter()
                .flat_map(List::strs)
                .map(normalize),
        );
    }
    let mut any_known = false;
    for field in Field::ALL.into_iter().filter(|field| {
        field
            .configured(context.columns)
            .is_none_or(|names| !names.is_empty())
    }) {
        any_known = assign(
            field,
            &mut field.headers().iter().map(|&name| name.to_owned()),
        );
    }
    if any_known {
        assign(Field::Id, &mut WEAK_IDS.into_iter().map(str::to_owned));
    }
    // "Requirement | Description" may be an id and its text. `is_guessed_id` leaves that to the rows.
    let position = |name: &str| {
        normal
            .iter()
            .position(|header| header == name)
            .filter(|_| !fields.contains(&Some(Field::Id)))
    };
    if let Some((id, text)) = position("requirement")
        .zip(position("description"))
        .filter(|_| context.columns.text.is_none())
    {
        (fields[id], fields[text]) = (Some(Field::Id), Some(Field::Text));
    }
    if !fields.contains(&Some(Field::Id)) {
        return Ok(None);
    }
    let column = |at: usize| match fields[at] {
        Some(field) => Ok(Column::Field(field)),
        None => Ok(noted_roles(&normal[at], context)?
            .map_or(Column::Label(headers[at].replace('`', "")), Column::Notes)),
    };
    (0..headers.len())
        .map(column)
        .collect::<Result<_>>()
        .map(Some)
}

pub fn is_guessed_id(header: &str, context: &Context) -> bool {
    normalize(header) == "requirement" && context.columns.id.is_none()
}

pub fn names_requirement(header: &str, context: &Context) -> bool {
    normalize(header).starts_with("req") || context.columns.text.is_some()
}

/// The roles of a header that ends in `as ROLE`.
fn noted_roles(header: &str, context: &Context) -> Result<Option<AxisSet>> {
    let header = format!(" {header}");
    let Some((_, role)) = header.rsplit_once(" as ") else {
        return Ok(None);
    };
    let role = role
        .strip_prefix("a ")
        .or(role.strip_prefix("an "))
        .unwrap_or(role);
    let roles = &context.axes.roles;
    match roles.vocabulary().find(|name| normalize(name) == role) {
        Some(name) => roles.parse(name).map(Some),
        None if closest(role, roles.vocabulary()).is_some() => roles.parse(role).map(Some),
        None => Ok(None),
    }
}

/// Lower-case words with single spaces. Jira wraps its own fields as "Custom field (Name)".
fn normalize(header: &str) -> String {
    let header = header.to_lowercase();
    let words = header
        .trim()
        .trim_start_matches("custom field (")
        .split(|c: char| !c.is_alphanumeric() && c != '#');
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// The fix for a file whose table has these headers and no id column.
pub fn advice(headers: &[String]) -> String {
    let Some(id) = headers.first() else {
        return "give it a table with an `id` column, or narrow `catalogue` in the config".into();
    };
    let text = headers
        .get(1)
        .map_or(String::new(), |text| format!("\ntext = {text:?}"));
    let headers = quoted_list(headers.iter().map(String::as_str));
    format!(
        "its headers are {headers}; say in reqmatrix.toml which hold the id and the text:\n[columns]\nid = {id:?}{text}"
    )
}

pub enum TestColumns {
    /// The rows are test cases, and the ids are theirs.
    Cases,
    /// The ids are those of requirements, set beside their tests.
    Trace,
}

pub fn beside_tests(headers: &[String], columns: &[Column]) -> Option<TestColumns> {
    let normal: Vec<String> = headers.iter().map(|header| normalize(header)).collect();
    let has = |names: &[&str]| normal.iter().any(|header| names.contains(&header.as_str()));
    let id = columns
        .iter()
        .position(|column| *column == Column::Field(Field::Id))
        .map_or("", |at| &normal[at]);
    let describes_tests = has(&[
        "steps",
        "test steps",
        "expected",
        "expected result",
        "expected results",
        "expected outcome",
        "verifies",
    ]);
    let names_tests = has(&["test id", "test case", "test case id", "tc", "tc id"]);
    match id.starts_with("req") {
        false
            if describes_tests
                || has(&["test case"])
                    && !columns.contains(&Column::Field(Field::Level))
                    && !has(&["description", "text"]) =>
        {
            Some(TestColumns::Cases)
        }
        _ => (describes_tests || names_tests).then_some(TestColumns::Trace),
    }
}
