//! Rows of a table to requirements, whatever file the table came from.

use std::sync::Arc;

use super::columns::{self, Column, Field, TestColumns};
use super::restated::Form;
use super::{Context, Found};
use crate::diagnostic::{Code, Diagnostic, Place, Report, Result};
use crate::model::{Axis, AxisSet, Label, Level, Note, Requirement};
use crate::project::markdown::Inline;
use crate::project::paths;

pub struct Table {
    headers: Vec<String>,
    columns: Vec<Column>,
    /// The area of rows that name none.
    area: Arc<str>,
    form: Form,
    /// The id column is one only where its cells look like ids.
    is_guessed: bool,
}

impl Table {
    /// `None` if a table with this header does not hold requirements.
    pub fn open(
        header: &[Inline],
        area: Arc<str>,
        restating: bool,
        place: &Place,
        context: &Context,
        found: &mut Found,
    ) -> Option<Self> {
        let names: Vec<&str> = header.iter().map(|cell| cell.text.as_str()).collect();
        let columns =
            columns::classify(&names, context).map_err(|failure| failure.at(place)).report(&mut found.diagnostics)?;
        let headers: Vec<String> = names.into_iter().map(str::to_owned).collect();
        if columns.is_none() && headers.iter().filter(|name| !name.is_empty()).count() > found.unrecognised.len() {
            found.unrecognised = headers.iter().filter(|name| !name.is_empty()).cloned().collect();
        }
        let columns = columns?;
        let decides_cells =
            columns.iter().any(|it| matches!(it, Column::Notes(_) | Column::Field(Field::Revs | Field::Roles)));
        let form = match columns::beside_tests(&headers, &columns) {
            _ if decides_cells => Form::Table,
            Some(TestColumns::Cases) => return None,
            Some(TestColumns::Trace) => Form::Mention,
            None if columns.contains(&Column::Field(Field::Text)) => {
                if restating {
                    Form::Mention
                } else {
                    Form::Table
                }
            }
            None => {
                if restating {
                    Form::Mention
                } else {
                    Form::Bare
                }
            }
        };
        let is_guessed = headers
            .iter()
            .zip(&columns)
            .any(|(name, it)| *it == Column::Field(Field::Id) && columns::is_guessed_id(name, context));
        Some(Self { headers, columns, area, form, is_guessed })
    }

    fn cell<'a>(&self, cells: &'a [Inline], field: Field) -> Option<&'a Inline> {
        let at = self.columns.iter().position(|column| *column == Column::Field(field))?;
        cells.get(at).filter(|cell| !cell.text.is_empty())
    }

    pub fn read_row(&mut self, cells: &[Inline], place: Place, context: &Context, found: &mut Found) {
        let mut filled = cells.iter().filter(|cell| !cell.text.is_empty());
        let (Some(first), second) = (filled.next(), filled.next()) else { return };
        let id = self.cell(cells, Field::Id);
        let is_retired =
            id.is_some_and(|id| id.opens_struck) || self.cell(cells, Field::Text).is_some_and(|text| text.is_struck);
        if is_retired || cells.iter().map(|cell| &cell.text).eq(&self.headers) {
            return;
        }
        if self.is_guessed
            && id.is_none_or(|id| id.text.contains(' ') || !id.text.contains(|c: char| c.is_ascii_digit()))
        {
            found.unrecognised.clone_from(&self.headers);
            return;
        }
        let is_title = id.is_none() || first.text.contains(' ') && self.columns.len() > 1;
        if second.is_none() && is_title && Level::of_text(&first.text) == Level::Other {
            self.area = first.text.as_str().into();
            return;
        }
        let Some(id) = id else {
            let diagnostic =
                Diagnostic::error(Code::MalformedRow, "this row has no id", "give it one, or remove the row");
            return found.diagnostics.push(diagnostic.at(&place));
        };
        let requirement = self.requirement(id, cells, &place, context).map_err(|failure| failure.at(&place));
        match requirement.report(&mut found.diagnostics) {
            Some(requirement) if self.form == Form::Table => found.requirements.push(requirement),
            Some(requirement) => found.others.push((self.form, requirement)),
            None => found.broken_ids.extend(self.id_of(cells)),
        }
    }

    pub fn id_of(&self, cells: &[Inline]) -> Option<String> {
        self.id_cell(cells).map(str::to_owned)
    }

    pub fn id_cell<'a>(&self, cells: &'a [Inline]) -> Option<&'a str> {
        self.cell(cells, Field::Id).map(|id| bare_id(&id.text))
    }

    fn requirement(&self, id: &Inline, cells: &[Inline], place: &Place, context: &Context) -> Result<Requirement> {
        let text_of = |field: Field| self.cell(cells, field).map(|cell| cell.text.as_str());
        let set_of = |field: Field, axis: &Axis| -> Result<AxisSet> {
            text_of(field).map_or(Ok(axis.all()), |text| axis.parse(text))
        };
        let (revs, roles) = match (set_of(Field::Revs, &context.axes.revs), set_of(Field::Roles, &context.axes.roles)) {
            (Err(mut both), Err(second)) => {
                both.0.extend(second.0);
                return Err(both);
            }
            (revs, roles) => (revs?, roles?),
        };
        let area = text_of(Field::Area).map_or_else(|| self.area.clone(), Arc::from);
        let text = text_of(Field::Text).unwrap_or_default().to_owned();
        let mut requirement = Requirement::new(bare_id(&id.text).to_owned(), text, revs, roles, area, place.clone());
        match text_of(Field::Level) {
            Some(level) => requirement.set_level(level),
            None => requirement.level = Level::of_text(&requirement.text),
        }
        let url =
            self.cell(cells, Field::Url).map(|cell| cell.link.as_ref().unwrap_or(&cell.text)).or(id.link.as_ref());
        requirement.url = url.map(|url| from_root(url, &place.path).into());
        for (column, cell) in self.columns.iter().zip(cells).filter(|(_, cell)| !cell.text.is_empty()) {
            match column {
                Column::Notes(roles) if !cell.opens_struck => {
                    requirement.notes.push(Note { roles: *roles, text: cell.text.clone() })
                }
                Column::Label(key) if !key.is_empty() => {
                    let label = requirement.labels.entry(key.clone());
                    label
                        .and_modify(|label| label.add(std::slice::from_ref(&cell.text)))
                        .or_insert_with(|| Label::One(cell.text.clone()));
                }
                _ => {}
            }
        }
        requirement.notes.sort();
        Ok(requirement)
    }
}

fn bare_id(text: &str) -> &str {
    let id = text.trim_matches(['`', ' ']);
    id.strip_prefix('[').and_then(|id| id.strip_suffix(']')).unwrap_or(id)
}

/// A link as it would be written at the project root, so that any output can follow it.
fn from_root(url: &str, file: &str) -> String {
    let (path, anchor) = url.split_at(url.find('#').unwrap_or(url.len()));
    match path {
        _ if path.contains(':') || path.starts_with('/') => url.to_owned(),
        "" => format!("{file}{anchor}"),
        _ => paths::join(paths::folder(file), path) + anchor,
    }
}
