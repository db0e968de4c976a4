//! A row of the matrix's table: one requirement in one revision.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, ObjectRepr, Serde};
use minijinja::{Value, context};

use super::PageView;
use crate::files::markdown::escape::{code, escape};
use crate::matrix::labels::values_of;
use crate::matrix::{Digest, Direction, Matrix};
use crate::model::{Cell, ManualRecord, Requirement, Status, StatusDetail, TestId};
use crate::render::cells::is_unexplained;
use crate::render::json::CellView;
use crate::render::links::{url_href, write_link};

/// How many hex digits of a row's digest the mergeable layout shows.
const SHORT_DIGEST_LENGTH: usize = 8;

/// The rows of one area, for a template of the user's. Each field is worked out when it is asked for.
pub struct Rows {
    view: Arc<PageView>,
    first_cells: Vec<usize>,
}

impl Rows {
    pub(super) fn new(view: Arc<PageView>, first_cells: Vec<usize>) -> Self {
        Self { view, first_cells }
    }
}

impl fmt::Debug for Rows {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let requirement = |&first_cell: &usize| Row::new(&self.view, first_cell).requirement();
        let rows = self.first_cells.iter().map(requirement);
        f.debug_list().entries(rows.map(|row| &row.id)).finish()
    }
}

impl Object for Rows {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        ObjectRepr::Seq
    }

    fn get_value(self: &Arc<Self>, index: &Value) -> Option<Value> {
        Some(Value::from_object(RowFields {
            view: self.view.clone(),
            first_cell: *self.first_cells.get(index.as_usize()?)?,
        }))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Seq(self.first_cells.len())
    }
}

struct RowFields {
    view: Arc<PageView>,
    first_cell: usize,
}

impl fmt::Debug for RowFields {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&Row::new(&self.view, self.first_cell).requirement().id)
    }
}

impl Object for RowFields {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let row = Row::new(&self.view, self.first_cell);
        let requirement = row.requirement();
        Some(match key.as_str()? {
            "line" => {
                let mut line = String::new();
                row.write_line(&mut line);
                Value::from_safe_string(line)
            }
            "id" => requirement.id.as_str().into(),
            "text" => requirement.text.as_str().into(),
            "level" => requirement.shown_level().into(),
            "url" => row.url().map(Value::from_safe_string).into(),
            "labels" => Serde(&requirement.labels).into(),
            "digest" => row.digest().into(),
            "cells" => row.cells().map(|cell| row.cell_value(cell)).collect(),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Str(&[
            "line", "id", "text", "level", "url", "labels", "digest", "cells",
        ])
    }
}

pub struct Row<'a> {
    view: &'a PageView,
    /// The index in the matrix of the cell of the first role. Those of the other roles follow it.
    first_cell: usize,
}

impl<'a> Row<'a> {
    pub(super) fn new(view: &'a PageView, first_cell: usize) -> Self {
        Self { view, first_cell }
    }

    fn matrix(&self) -> &'a Matrix {
        &self.view.workspace.matrix
    }

    /// The cells of the roles that the page shows.
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        let roles = self.view.page.roles.iter();
        roles.map(|role| &self.matrix().cells[self.first_cell + role])
    }

    fn requirement(&self) -> &'a Requirement {
        let matrix = self.matrix();
        matrix.requirement(&matrix.cells[self.first_cell])
    }

    fn url(&self) -> Option<String> {
        let matrix = self.matrix();
        self.view
            .links
            .url_href(&matrix.url(&matrix.cells[self.first_cell])?)
    }

    fn digest(&self) -> String {
        let mut hex = Digest::default()
            .add_cells(self.matrix(), self.cells())
            .hex();
        hex.truncate(SHORT_DIGEST_LENGTH);
        hex
    }

    /// The fields that a cell has in JSON, and its `markdown`.
    fn cell_value(&self, cell: &Cell) -> Value {
        let mut markdown = String::new();
        self.write_cell(&mut markdown, cell);
        let fields = Value::from(Serde(CellView::new(self.matrix(), cell)));
        context! { markdown => Value::from_safe_string(markdown), ..fields }
    }

    pub fn write_line(&self, out: &mut String) {
        let requirement = self.requirement();
        out.push_str("| ");
        write_link(out, &requirement.id, self.url().as_deref());
        out.push_str(" | ");
        escape(out, requirement.shown_level());
        if self.view.has_text {
            out.push_str(" | ");
            escape(out, &requirement.text);
        }
        self.write_parents(out);
        for key in self.view.page.output.labels.strs() {
            out.push_str(" | ");
            escape(out, &self.label(key));
        }
        for cell in self.cells() {
            out.push_str(" | ");
            self.write_cell(out, cell);
        }
        if self.view.is_mergeable() {
            out.extend([" | `", &self.digest(), "`"]);
        }
        out.push_str(" |");
    }

    /// Each value that the label has in any of the row's cells.
    fn label(&self, key: &str) -> String {
        let labels = Vec::from_iter(self.cells().map(|cell| self.matrix().labels(cell)));
        let mut seen = BTreeSet::new();
        let values = labels.iter().flat_map(|labels| values_of(labels, key));
        Vec::from_iter(values.filter(|value| seen.insert(*value))).join(", ")
    }

    fn write_parents(&self, out: &mut String) {
        let matrix = self.matrix();
        let parents = matrix.relative_ids(&matrix.cells[self.first_cell], Direction::Up);
        if !parents.is_empty() {
            out.push_str("<br>*under:* ");
            escape(out, &parents.join(", "));
        }
    }

    fn write_cell(&self, out: &mut String, cell: &Cell) {
        out.push_str(status_text(cell));
        if !cell.is_addressed() {
            return;
        }
        self.write_explanation(out, cell);
        for (index, test) in cell.tests.iter().enumerate() {
            let follows_status = index == 0 && cell.status_detail == StatusDetail::Tested;
            out.push_str(if follows_status { ": " } else { "<br>" });
            self.write_test(out, test);
        }
        if let Some(record) = &cell.record {
            let follows_status = cell.status_detail == StatusDetail::Manual;
            out.push_str(if follows_status { ": " } else { "<br>" });
            self.write_record(out, record);
        }
        for (verb, path) in self.matrix().links(cell) {
            out.extend(["<br>", verb.name(), ": "]);
            write_link(out, path, Some(&self.view.links.file_href(path)));
        }
        if let Some(unscored) = &cell.unscored {
            out.push_str("<br>*not scored:* ");
            escape(out, &unscored.describe());
        }
    }

    fn write_explanation(&self, out: &mut String, cell: &Cell) {
        if let Some(issue) = cell.issue() {
            let url = self.view.workspace.project.config.issue_link(issue);
            out.push(' ');
            write_link(out, issue, url.and_then(|url| url_href(&url)).as_deref());
        }
        if let Some(reason) = cell.reason() {
            out.push_str(": ");
            escape(out, reason);
        }
        if let Some(condition) = cell.unless() {
            out.extend([" (unless ", &code(condition), ")"]);
        }
    }

    fn write_record(&self, out: &mut String, record: &ManualRecord) {
        escape(out, &record.summary());
        if let Some(evidence) = &record.evidence {
            out.push_str(": ");
            write_link(out, evidence, self.view.links.url_href(evidence).as_deref());
        }
    }

    /// A link to the test's file. A name that is shortened is given whole as the link's title.
    fn write_test(&self, out: &mut String, test: &TestId) {
        if test.is_of_suite() {
            return escape(out, test.as_str());
        }
        let (path, name) = (test.owner_name(), test.spelling());
        let mut href = self.view.links.file_href(path);
        if name.is_empty() {
            write_link(out, path, Some(&href));
        } else if let Some(short_name) = self.shortened(name) {
            href.extend([" \"", name, "\""]);
            write_link(out, &short_name, Some(&href));
        } else {
            write_link(out, name, Some(&href));
        }
    }

    /// `TestPing/v2/server/idle` becomes `TestPing/…/idle`. The last part goes too if it only
    /// repeats the requirement's id.
    fn shortened(&self, name: &str) -> Option<String> {
        const UNSAFE_IN_TITLE: [char; 7] = [' ', '"', '\\', '|', '&', '<', '`'];
        let (function, cases) = name.split_once('/')?;
        let (_, last) = cases.rsplit_once('/')?;
        if name.contains(UNSAFE_IN_TITLE) {
            None
        } else if last == self.requirement().bare_id() {
            Some(format!("{function}/…"))
        } else {
            Some(format!("{function}/…/{last}"))
        }
    }
}

fn status_text(cell: &Cell) -> &'static str {
    match cell.status() {
        Status::Tested => "✅ tested",
        Status::Manual => "📝 manual",
        Status::Suspect => "❓ **suspect**",
        Status::Gap => "⚠️ **gap**",
        Status::Missing => "❌ **missing**",
        Status::NotApplicable if !cell.is_addressed() => "n/a: other role",
        Status::NotApplicable if is_unexplained(cell) => "n/a: *no reason given*",
        Status::NotApplicable => "n/a",
    }
}
