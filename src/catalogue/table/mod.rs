//! Rows of a table to requirements, whatever file the table came from.

use std::sync::Arc;

use super::columns::{self, Column, Field, TestColumns};
use super::restated::{self, Form};
use super::{Catalogue, Context, StruckRow};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Span};
use crate::files::markdown::Inline;
use crate::files::paths;
use crate::model::{Axis, AxisSet, Label, Level, Note, Requirement};

pub struct Table {
    headers: Vec<String>,
    columns: Vec<Column>,
    /// The area of rows that name none.
    area: Arc<str>,
    form: Form,
    /// The id column is one only where its cells look like ids.
    is_guessed: bool,
    /// It has the columns of a test plan, so only some rows may be requirements.
    is_plan: bool,
    /// The header of its text says that it is a requirement's.
    names_its_text: bool,
}

impl Table {
    /// `None` if a table with this header does not hold requirements.
    pub fn open(
        header: &[Inline],
        area: Arc<str>,
        restating: bool,
        span: &Span,
        context: &Context,
        found: &mut Catalogue,
    ) -> Option<Self> {
        let names: Vec<&str> = header.iter().map(|cell| cell.text.as_str()).collect();
        let columns = columns::classify(&names, context)
            .map_err(|failure| failure.at(span))
            .or_report(&mut found.diagnostics)?;
        let headers: Vec<String> = names.into_iter().map(str::to_owned).collect();
        if columns.is_none()
            && headers.iter().filter(|name| !name.is_empty()).count() > found.unrecognised.len()
        {
            found.unrecognised = headers
                .iter()
                .filter(|name| !name.is_empty())
                .cloned()
                .collect();
        }
        let columns = columns?;
        let decides_cells = columns.iter().any(|it| {
            matches!(
                it,
                Column::Notes(_) | Column::Field(Field::Revs | Field::Roles)
            )
        });
        let tests = columns::beside_tests(&headers, &columns).filter(|_| !decides_cells);
        let form = match tests {
            _ if decides_cells => Form::Table,
            Some(_) => Form::Mention,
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
        let header = |field: Field| {
            Some(&headers[columns.iter().position(|it| *it == Column::Field(field))?])
        };
        let is_guessed =
            header(Field::Id).is_some_and(|name| columns::is_guessed_id(name, context));
        let names_its_text =
            header(Field::Text).is_some_and(|name| columns::names_requirement(name, context));
        let is_plan = matches!(tests, Some(TestColumns::Cases));
        if is_plan && found.unrecognised.is_empty() {
            found.unrecognised.clone_from(&headers);
        }
        Some(Self {
            headers,
            columns,
            area,
            form,
            is_guessed,
            is_plan,
            names_its_text,
        })
    }

    /// In a test plan, a row is a test case unless its text is a requirement's own, and not a list of ids.
    pub fn is_test_case(&self, cells: &[Inline]) -> bool {
        let states = |cell: &Inline| {
            let words = cell
                .text
                .split(' ')
                .filter(|word| word.chars().all(char::is_alphabetic));
            Level::strongest(&cell.text).is_some() || self.names_its_text && words.count() > 1
        };
        self.is_plan
            && (self.id_cell(cells).is_none_or(restated::is_test_id)
                || !self.cell(cells, Field::Text).is_some_and(states))
    }

    /// Whether a line of prose, cut at each `|`, looks like one of its rows.
    pub fn could_hold(&self, line: &str, cells: &[&str]) -> bool {
        let is_id = |(column, cell): (&Column, &&str)| {
            *column == Column::Field(Field::Id) && !cell.contains([' ', '`'])
        };
        !self.is_plan
            && (line.starts_with('|')
                || cells.len() == self.columns.len() && self.columns.iter().zip(cells).any(is_id))
    }

    fn any_cell<'a>(&self, cells: &'a [Inline], field: Field) -> Option<&'a Inline> {
        cells.get(
            self.columns
                .iter()
                .position(|column| *column == Column::Field(field))?,
        )
    }

    fn cell<'a>(&self, cells: &'a [Inline], field: Field) -> Option<&'a Inline> {
        self.any_cell(cells, field)
            .filter(|cell| !cell.text.is_empty())
    }

    /// Notes what the row strikes out, and says whether that is all of it.
    fn retires(&self, cells: &[Inline], found: &mut Catalogue) -> bool {
        let (Some(id), text) = (
            self.any_cell(cells, Field::Id),
            self.any_cell(cells, Field::Text),
        ) else {
            return false;
        };
        // "~~R-4~~ R-5" is a new id, and "~~R-4~~ (dropped)" is not.
        let has_new_id = id.text.starts_with(char::is_alphanumeric)
            && !id.text.contains(' ')
            && id.text.contains(|c: char| !c.is_alphabetic());
        let is_retired = id.opens_struck && !has_new_id || text.is_some_and(Inline::is_struck);
        if is_retired || id.opens_struck {
            let words = text
                .filter(|_| is_retired)
                .map(|it| if it.is_struck() { &it.struck } else { &it.text });
            let id = bare_id(if id.opens_struck {
                &id.struck
            } else {
                &id.text
            });
            found.retired.push(StruckRow {
                id: id.to_owned(),
                text: words.cloned().unwrap_or_default(),
            });
        }
        is_retired
    }

    pub fn read_row(
        &mut self,
        cells: &[Inline],
        span: Span,
        context: &Context,
        found: &mut Catalogue,
    ) {
        if cells.iter().any(|cell| cell.opens_struck) && self.retires(cells, found) {
            return;
        }
        let mut filled = cells.iter().filter(|cell| !cell.text.is_empty());
        let (Some(first), second) = (filled.next(), filled.next()) else {
            return;
        };
        let id = self
            .cell(cells, Field::Id)
            .filter(|id| !bare_id(&id.text).is_empty());
        if cells.iter().map(|cell| &cell.text).eq(&self.headers) {
            return;
        }
        if self.is_guessed
            && id.is_none_or(|id| {
                id.text.contains(' ') || !id.text.contains(|c: char| c.is_ascii_digit())
            })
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
            let diagnostic = Diagnostic::error(
                Code::MalformedRow,
                "this row has no id",
                "give it one, or remove the row",
            );
            return found.diagnostics.push(diagnostic.at(&span));
        };
        let requirement = self
            .requirement(id, cells, &span, context)
            .map_err(|failure| failure.at(&span));
        match requirement.or_report(&mut found.diagnostics) {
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

    fn requirement(
        &self,
        id: &Inline,
        cells: &[Inline],
        span: &Span,
        context: &Context,
    ) -> Result<Requirement> {
        let text_of = |field: Field| self.cell(cells, field).map(|cell| cell.text.as_str());
        let set_of = |field: Field, axis: &Axis| -> Result<AxisSet> {
            text_of(field).map_or(Ok(axis.all()), |text| axis.parse(text))
        };
        let (revs, roles) = match (
            set_of(Field::Revs, &context.axes.revs),
            set_of(Field::Roles, &context.axes.roles),
        ) {
            (Err(mut both), Err(second)) => {
                both.0.extend(second.0);
                return Err(both);
            }
            (revs, roles) => (revs?, roles?),
        };
        let area = text_of(Field::Area).map_or_else(|| self.area.clone(), Arc::from);
        let text = text_of(Field::Text).unwrap_or_default().to_owned();
        let mut requirement = Requirement::new(
            bare_id(&id.text).to_owned(),
            text,
            revs,
            roles,
            area,
            span.clone(),
        );
        match text_of(Field::Level) {
            Some(level) => {
                requirement.set_level(level);
                // "Mandatory" or a slip must not hide a MUST. Only `other` or a remark says that there is no level.
                if requirement.level == Level::Other
                    && !level.starts_with('(')
                    && !level.eq_ignore_ascii_case("other")
                {
                    requirement.level = Level::strongest(&requirement.text).unwrap_or(Level::Other);
                }
            }
            None => requirement.level = Level::of_text(&requirement.text),
        }
        let url = self
            .cell(cells, Field::Url)
            .map(|cell| cell.link.as_ref().unwrap_or(&cell.text))
            .or(id.link.as_ref());
        requirement.url = url.map(|url| from_root(url, &span.path).into());
        for (column, cell) in self
            .columns
            .iter()
            .zip(cells)
            .filter(|(_, cell)| !cell.text.is_empty())
        {
            match column {
                Column::Notes(roles) => requirement.notes.push(Note {
                    roles: *roles,
                    text: cell.text.clone(),
                }),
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
    id.strip_prefix('[')
        .and_then(|id| id.strip_suffix(']'))
        .unwrap_or(id)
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
