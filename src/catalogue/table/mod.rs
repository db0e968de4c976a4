//! Reads the rows of a table, whatever format the table came from.

mod axis_cell;
mod row;

use std::ops::Range;
use std::sync::Arc;

use super::columns::{self, Column, Field};
use super::restated::Form;
use super::test_plan::{self, TestTable};
use super::{Catalogue, Context};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Source;
use crate::files::markup::Inline;
use crate::model::Level;
use axis_cell::AxisCell;
use row::Row;

/// The part of a document that a table stands in.
#[derive(Default)]
pub struct Section {
    /// The area of rows that name none.
    pub area: Arc<str>,
    /// Its title says that it lists requirements which are defined elsewhere.
    pub is_summary: bool,
}

/// A table that has an id column.
pub struct Table<'a> {
    source: &'a Source,
    context: &'a Context<'a>,
    headers: Vec<String>,
    columns: Vec<Column>,
    /// The area of rows that name none. A row that is only a title changes it.
    area: Arc<str>,
    form: Form,
    /// The id column holds an id only where a cell looks like one.
    has_guessed_id: bool,
    /// It has the columns of a test plan, so only some rows may be requirements.
    is_test_plan: bool,
    /// The header of the text column says that it holds requirements.
    has_requirement_text: bool,
}

impl<'a> Table<'a> {
    /// `None` if a table with this header does not hold requirements.
    pub fn open(
        header: &[Inline],
        section: Section,
        source: &'a Source,
        context: &'a Context<'a>,
        catalogue: &mut Catalogue,
    ) -> Option<Self> {
        let columns = classify_header(header, source, context, catalogue)?;
        let headers: Vec<String> = header.iter().map(|cell| cell.text.clone()).collect();
        let header_of = |field: Field| field.position(&columns).map(|index| &headers[index]);
        let test_table = TestTable::recognise(&headers, &columns);
        let is_test_plan = test_table == Some(TestTable::Plan) && !has_axis_columns(&columns);
        if is_test_plan && catalogue.unrecognised_header.is_empty() {
            catalogue.unrecognised_header.clone_from(&headers);
        }
        Some(Self {
            source,
            context,
            form: form_of(&columns, test_table, &section),
            area: section.area,
            has_guessed_id: header_of(Field::Id)
                .is_some_and(|name| columns::is_guessed_id(name, context)),
            is_test_plan,
            has_requirement_text: header_of(Field::Text)
                .is_some_and(|name| columns::is_requirement_text(name, context)),
            headers,
            columns,
        })
    }

    fn row<'r>(&'r self, cells: &'r [Inline]) -> Row<'r> {
        Row::new(&self.columns, cells)
    }

    pub fn id_of<'r>(&'r self, cells: &'r [Inline]) -> Option<&'r str> {
        self.row(cells).id()
    }

    /// In a test plan, a row is a test case unless it states a requirement under an id that is not a
    /// test's.
    pub fn is_test_case(&self, cells: &[Inline]) -> bool {
        if !self.is_test_plan {
            return false;
        }
        let row = self.row(cells);
        match (row.id(), row.text(Field::Text)) {
            (Some(id), Some(text)) => test_plan::is_test_id(id) || !self.states_requirement(text),
            _ => true,
        }
    }

    /// A test plan's "Requirement" column may also hold a list of ids, which has no plain words.
    fn states_requirement(&self, text: &str) -> bool {
        let words = text
            .split(' ')
            .filter(|word| word.chars().all(char::is_alphabetic));
        Level::has_upper_case_keyword(text) || (self.has_requirement_text && words.count() > 1)
    }

    /// Whether a `line` outside the table, which splits at each `|` into `cells`, looks like one of
    /// its rows.
    pub fn could_hold(&self, line: &str, cells: &[&str]) -> bool {
        if self.is_test_plan {
            return false;
        }
        let id = Field::Id
            .position(&self.columns)
            .and_then(|index| cells.get(index));
        let has_id = id.is_some_and(|id| !id.contains([' ', '`']));
        line.starts_with('|') || (cells.len() == self.columns.len() && has_id)
    }

    /// Adds to `catalogue` what the row at `range` holds: a requirement, a struck id or an error.
    pub fn read_row(&mut self, cells: &[Inline], range: Range<usize>, catalogue: &mut Catalogue) {
        let row = self.row(cells);
        catalogue.retired.extend(row.struck());
        if row.is_retired() || row.is_blank() || row.repeats(&self.headers) {
            return;
        }
        if self.has_guessed_id && !row.text(Field::Id).is_some_and(looks_like_id) {
            catalogue.unrecognised_header.clone_from(&self.headers);
            return;
        }
        if let Some(title) = row.title() {
            self.area = title.into();
            return;
        }
        let span = self.source.span(range);
        let Some(id) = row.id_cell() else {
            let help = "give it one, or remove the row";
            let error = Diagnostic::error(Code::MalformedRow, "this row has no id", help);
            catalogue.diagnostics.push(error.at(&span));
            return;
        };
        let Some(scope) = row.scope(self.source, self.context.axes, catalogue) else {
            self.mark_broken(cells, catalogue);
            return;
        };
        let requirement = row.requirement(id, scope, &self.area, span);
        match self.form {
            Form::Table => catalogue.requirements.push(requirement),
            form => catalogue.tentative.push((form, requirement)),
        }
    }

    /// Records the id of a row that has an error, so that its uses are not reported as unknown too.
    pub fn mark_broken(&self, cells: &[Inline], catalogue: &mut Catalogue) {
        catalogue
            .broken_ids
            .extend(self.id_of(cells).map(str::to_owned));
    }
}

/// The meaning of each column. If there is none, `catalogue` is told why.
fn classify_header(
    header: &[Inline],
    source: &Source,
    context: &Context,
    catalogue: &mut Catalogue,
) -> Option<Vec<Column>> {
    let mut names: Vec<&str> = header.iter().map(|cell| cell.text.as_str()).collect();
    match columns::classify(&names, context) {
        Ok(Some(columns)) => return Some(columns),
        Ok(None) => {
            // The widest table of a file is the most likely to be meant as its catalogue.
            names.retain(|name| !name.is_empty());
            if names.len() > catalogue.unrecognised_header.len() {
                catalogue.unrecognised_header = names.into_iter().map(str::to_owned).collect();
            }
        }
        Err(misspelt) => {
            let cell = AxisCell::new(&header[misspelt.column], source, &context.axes.roles);
            cell.report(
                misspelt.error,
                &mut catalogue.diagnostics,
                &mut catalogue.unknown_roles,
            );
        }
    }
    None
}

/// Only a table that defines requirements says which revisions or roles they apply to.
fn has_axis_columns(columns: &[Column]) -> bool {
    columns.iter().any(|column| {
        matches!(
            column,
            Column::Notes(_) | Column::Field(Field::Revs | Field::Roles)
        )
    })
}

fn form_of(columns: &[Column], test_table: Option<TestTable>, section: &Section) -> Form {
    if has_axis_columns(columns) {
        Form::Table
    } else if test_table.is_some() || section.is_summary {
        Form::Mention
    } else if Field::Text.position(columns).is_some() {
        Form::Table
    } else {
        Form::Bare
    }
}

fn looks_like_id(text: &str) -> bool {
    !text.contains(' ') && text.contains(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::formats::testing::{outline, read};
    use crate::diagnostic::Edit;

    #[test]
    fn an_id_is_located_inside_its_markup() {
        let text = "| id | text |\n|-|-|\n| **`[a-1]`** | A |\n| [b\\_2](x) | B |\n\
                    | ~~c-3~~ c-4 | C |\n| ~~d-5~~ (dropped) | D |\n";
        assert_eq!(
            outline("a.md", text),
            ["a-1 <a-1> A", "b_2 <b\\_2> B", "c-4 <c-4> C"]
        );
        let retired = read("a.md", text).retired;
        let retired: Vec<_> = retired.iter().map(|row| (&*row.id, &*row.text)).collect();
        assert_eq!(retired, [("c-3", ""), ("d-5", "D")]);
    }

    #[test]
    fn unknown_names_are_returned_and_point_at_their_cell() {
        let text = "| id | text | revs | roles |\n|-|-|-|-|\n| a | A sever | v1, next | sever |\n\n\
                    | id | as clint |\n|-|-|\n";
        assert_eq!(
            outline("a.md", text),
            [
                "unknown revision `next` <v1, next>",
                "unknown role `sever` <sever>",
                "unknown role `clint` <as clint>",
            ]
        );
        let catalogue = read("a.md", text);
        assert_eq!(catalogue.unknown_revisions, ["next"]);
        assert_eq!(catalogue.unknown_roles, ["sever", "clint"]);
        assert_eq!(catalogue.broken_ids, ["a"]);
        let fixes = catalogue
            .diagnostics
            .into_iter()
            .flat_map(|error| error.fix);
        assert_eq!(
            Edit::apply(text, fixes.collect()),
            text.replace("| sever |", "| server |")
        );
    }
}
