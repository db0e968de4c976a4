//! Gives each field the column with its best header.

use super::{Column, Field, Layout, MisspeltRole, normalize, notes_or_label};
use crate::catalogue::Context;
use crate::config::Columns;

pub const PARENT_HEADERS: [&str; 12] = [
    "parent",
    "parents",
    "parent id",
    "parent ids",
    "parent requirement",
    "refines",
    "satisfies",
    "derived from",
    "derives from",
    "mitigates",
    "covers",
    "parent key",
];

/// These hold the ids of other requirements too, but do not say that those are the parents.
const TRACE_HEADERS: [&str; 2] = ["traces to", "source id"];

/// Headers that mean an id only beside another known column, since any table may number its rows.
const WEAK_ID_HEADERS: [&str; 9] = [
    "#", "no", "nr", "number", "ref", "key", "req", "code", "item",
];

/// Which column holds which field.
pub struct Assignment {
    /// In the form that `normalize` gives.
    pub headers: Vec<String>,
    pub(super) fields: Vec<Option<Field>>,
}

impl Assignment {
    pub(super) fn new(headers: &[&str]) -> Self {
        Self {
            headers: headers.iter().map(|header| normalize(header)).collect(),
            fields: vec![None; headers.len()],
        }
    }

    pub fn of(headers: &[&str], config: &Columns) -> Self {
        let mut assignment = Self::new(headers);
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
        assignment
    }

    pub fn position(&self, field: Field) -> Option<usize> {
        self.fields.iter().position(|known| *known == Some(field))
    }

    pub fn field_at(&self, index: usize) -> Option<Field> {
        self.fields[index]
    }

    /// Whether the config names the column of `field`, or turns it off.
    pub fn is_configured(&self, field: Field, config: &Columns) -> bool {
        field.configured_headers(config).is_some_and(|names| {
            let header = self.position(field).map(|index| &self.headers[index]);
            names.is_empty() || names.strs().any(|name| Some(&normalize(name)) == header)
        })
    }

    /// Whether the header of the id column could head the numbers of any table's rows.
    pub fn has_weak_id(&self) -> bool {
        let header = self.position(Field::Id).map(|index| &*self.headers[index]);
        header.is_some_and(|header| WEAK_ID_HEADERS.contains(&header))
    }

    /// Gives `field` the column at `index`, in place of any that it had. If that column held the
    /// text, the next best one does now.
    pub fn reassign(&mut self, field: Field, index: usize) {
        if let Some(old) = self.position(field) {
            self.fields[old] = None;
        }
        if self.fields[index].replace(field) == Some(Field::Text) {
            self.assign(Field::Text, Field::Text.usual_headers());
        }
    }

    /// Unless `field` has a column, gives it a free one with the first of `names` that there is.
    pub(super) fn assign(
        &mut self,
        field: Field,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) {
        if self.position(field).is_none()
            && let Some(index) = self.free_column(names)
        {
            self.fields[index] = Some(field);
        }
    }

    fn free_column(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<usize> {
        names.into_iter().find_map(|name| {
            let mut columns = self.headers.iter().zip(&self.fields);
            columns.position(|(header, field)| field.is_none() && header == name.as_ref())
        })
    }

    pub fn parents(&self, config: &Columns) -> Vec<usize> {
        self.labels_headed(|header| match &config.parent {
            Some(names) => names.strs().any(|name| normalize(name) == header),
            None => PARENT_HEADERS.contains(&header),
        })
    }

    /// The columns that hold the ids of other requirements.
    pub fn references(&self, config: &Columns) -> Vec<usize> {
        let traces = self.labels_headed(|header| TRACE_HEADERS.contains(&header));
        [self.parents(config), traces].concat()
    }

    fn labels_headed(&self, fits: impl Fn(&str) -> bool) -> Vec<usize> {
        let indexes = 0..self.headers.len();
        indexes
            .filter(|&index| self.fields[index].is_none() && fits(&self.headers[index]))
            .collect()
    }

    /// `headers` are as they are written.
    pub fn into_layout(self, headers: &[&str], context: &Context) -> Result<Layout, MisspeltRole> {
        let mut columns = Vec::new();
        for (column, field) in self.fields.iter().enumerate() {
            columns.push(match field {
                Some(field) => Column::Field(*field),
                None => notes_or_label(headers[column], &context.axes.roles)
                    .map_err(|error| MisspeltRole { column, error })?,
            });
        }
        let has_text = self.position(Field::Text).is_some();
        let title_headers = Field::Text.usual_headers().iter().chain(&["name"]);
        let title = self.free_column(title_headers).filter(|_| has_text);
        Ok(Layout::new(columns, title, self.parents(context.columns)))
    }
}
