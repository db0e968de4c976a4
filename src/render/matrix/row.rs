//! One requirement in one revision. All but its line is worked out only when a template asks.

use std::fmt;
use std::sync::Arc;

use minijinja::value::{Enumerator, Object, Serde};
use minijinja::{Value, context};

use super::Page;
use crate::config::Layout;
use crate::files::markdown::escape::{code, escape, href, link, path_href};
use crate::files::paths;
use crate::matrix::Digest;
use crate::model::{Cell, Exemption, Requirement, StatusDetail, TestId};
use crate::render::json::CellView;

const SHORT_DIGEST: usize = 8;

pub struct Row {
    page: Arc<Page>,
    first_cell: usize,
    line: Value,
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.requirement().id)
    }
}

impl Object for Row {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let requirement = self.requirement();
        Some(match key.as_str()? {
            "line" => self.line.clone(),
            "id" => requirement.id.as_str().into(),
            "text" => requirement.text.as_str().into(),
            "level" => requirement.shown_level().into(),
            "url" => self.url().map(Value::from_safe_string).into(),
            "labels" => Serde(&requirement.labels).into(),
            "digest" => self.digest().into(),
            "cells" => self.cells().map(|cell| self.cell_value(cell)).collect(),
            _ => return None,
        })
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Str(&[
            "line", "id", "text", "level", "url", "labels", "digest", "cells",
        ])
    }
}

impl Row {
    pub fn new(page: Arc<Page>, first_cell: usize, has_text: bool) -> Self {
        let row = Self {
            page,
            first_cell,
            line: Value::UNDEFINED,
        };
        Self {
            line: Value::from_safe_string(row.line(has_text)),
            ..row
        }
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.page
            .roles
            .iter()
            .map(|role| &self.page.workspace.matrix.cells[self.first_cell + role])
    }

    fn requirement(&self) -> &Requirement {
        let matrix = &self.page.workspace.matrix;
        matrix.requirement(&matrix.cells[self.first_cell])
    }

    fn folder(&self) -> &str {
        paths::folder(&self.page.path)
    }

    fn url(&self) -> Option<String> {
        href(self.folder(), self.requirement().url.as_ref()?)
    }

    fn digest(&self) -> String {
        Digest::default()
            .add_cells(&self.page.workspace.matrix, self.cells())
            .hex()[..SHORT_DIGEST]
            .to_owned()
    }

    fn cell_value(&self, cell: &Cell) -> Value {
        let mut markdown = String::new();
        self.write_cell(&mut markdown, cell);
        let view = Value::from(Serde(CellView::new(&self.page.workspace.matrix, cell)));
        context! { markdown => Value::from_safe_string(markdown), ..view }
    }

    fn line(&self, has_text: bool) -> String {
        let requirement = self.requirement();
        let mut out = String::with_capacity(requirement.text.len() + 200);
        out.push_str("| ");
        link(&mut out, &requirement.id, self.url().as_deref());
        for text in [
            Some(requirement.shown_level()),
            has_text.then_some(&requirement.text),
        ]
        .into_iter()
        .flatten()
        {
            out.push_str(" | ");
            escape(&mut out, text);
        }
        for cell in self.cells() {
            out.push_str(" | ");
            self.write_cell(&mut out, cell);
        }
        if self.page.output.layout == Layout::Mergeable {
            out.extend([" | `", &self.digest(), "`"]);
        }
        out.push_str(" |");
        out
    }

    fn write_cell(&self, out: &mut String, cell: &Cell) {
        let workspace = &self.page.workspace;
        out.push_str(match &cell.status_detail {
            StatusDetail::Tested => "✅ tested",
            StatusDetail::Gap(_) => "⚠️ **gap**",
            StatusDetail::Missing => "❌ **missing**",
            StatusDetail::NotApplicable(Exemption::OtherRole) => {
                return out.push_str("n/a: other role");
            }
            StatusDetail::NotApplicable(Exemption::Unexplained) => "n/a: *no reason given*",
            StatusDetail::NotApplicable(Exemption::Waived { .. }) => "n/a",
        });
        if let Some(issue) = cell.issue() {
            out.push(' ');
            link(
                out,
                issue,
                workspace
                    .project
                    .config
                    .issue_link(issue)
                    .and_then(|url| href("", &url))
                    .as_deref(),
            );
        }
        if let Some(reason) = cell.reason() {
            out.push_str(": ");
            escape(out, reason);
        }
        if let Some(unless) = cell.unless() {
            out.extend([" (unless ", &code(unless), ")"]);
        }
        for (index, test) in cell.tests.iter().enumerate() {
            out.push_str(
                if index == 0 && cell.status_detail == StatusDetail::Tested {
                    ": "
                } else {
                    "<br>"
                },
            );
            self.write_test(out, test);
        }
        for (verb, path) in workspace.matrix.links(cell) {
            out.extend(["<br>", verb.name(), ": "]);
            link(out, path, Some(&path_href(self.folder(), path)));
        }
        if let Some(unscored) = &cell.unscored {
            out.push_str("<br>*not scored:* ");
            escape(out, &unscored.describe());
        }
    }

    /// A link to the test's file. A long path of cases is cut short, and given whole as the link's title.
    fn write_test(&self, out: &mut String, test: &TestId) {
        let (source, name) = (test.owner_name(), test.spelling());
        if test.is_of_suite() {
            return escape(out, test.as_str());
        }
        let mut href = path_href(self.folder(), source);
        let cases = name
            .split_once('/')
            .and_then(|(function, cases)| Some((function, cases.rsplit_once('/')?.1)));
        match cases.filter(|_| !name.contains([' ', '"', '\\', '|', '&', '<', '`'])) {
            Some((function, last)) => {
                href.extend([" \"", name, "\""]);
                let short = if last == self.requirement().bare_id() {
                    format!("{function}/…")
                } else {
                    format!("{function}/…/{last}")
                };
                link(out, &short, Some(&href));
            }
            None => link(
                out,
                if name.is_empty() { source } else { name },
                Some(&href),
            ),
        }
    }
}
