//! The parts of JSON output that several commands share. The field names are a contract.

use std::borrow::Cow;

use serde::Serialize;

use super::locate::{LocatedEdit, Locator};
use crate::claims::lock::Acceptance;
use crate::diagnostic::{Diagnostic, Severity};
use crate::matrix::{Direction, Matrix};
use crate::model::{Cell, Labels, Level, ManualRecord, Status, TestId, Unscored, Verb};
use crate::results::verdict::{Evidence, TestResult};

const SCHEMA_VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<T> {
    schema: u32,
    #[serde(flatten)]
    body: T,
}

/// The fields of `body`, after the version of the schema.
pub fn document(body: impl Serialize) -> String {
    let document = Document {
        schema: SCHEMA_VERSION,
        body,
    };
    serde_json::to_string_pretty(&document).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
pub struct CellView<'a> {
    id: &'a str,
    rev: Option<&'a str>,
    role: Option<&'a str>,
    level: Level,
    area: &'a str,
    text: &'a str,
    url: Option<Cow<'a, str>>,
    status: Status,
    scored: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    unscored: Option<&'a Unscored>,
    tests: &'a [TestId],
    #[serde(skip_serializing_if = "Option::is_none")]
    manual: Option<&'a ManualRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    accepted: Option<&'a Acceptance>,
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unless: Option<&'a str>,
    issue: Option<&'a str>,
    labels: Cow<'a, Labels>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layer: Option<&'a str>,
    parents: Vec<&'a str>,
    children: Vec<&'a str>,
    links: Vec<LinkView<'a>>,
    #[serde(flatten)]
    pub results: Option<ResultView<'a>>,
}

#[derive(Serialize)]
pub struct ResultView<'a> {
    pub result: Option<TestResult>,
    pub evidence: &'a [Evidence<'a>],
}

#[derive(Serialize)]
struct LinkView<'a> {
    verb: Verb,
    path: &'a str,
}

impl<'a> CellView<'a> {
    pub fn new(matrix: &'a Matrix, cell: &'a Cell) -> Self {
        let requirement = matrix.requirement(cell);
        let links = matrix.links(cell).into_iter();
        Self {
            id: &requirement.id,
            rev: matrix.rev(cell),
            role: matrix.role(cell),
            level: requirement.level,
            area: &requirement.area,
            text: &requirement.text,
            url: matrix.url(cell),
            status: cell.status(),
            scored: cell.is_scored(),
            unscored: cell.unscored.as_deref(),
            tests: &cell.tests,
            manual: cell.record.as_deref(),
            accepted: matrix.acceptance(cell),
            reason: cell.reason(),
            unless: cell.unless(),
            issue: cell.issue(),
            labels: matrix.labels(cell),
            layer: matrix.layer_name(matrix.layer_of(cell)),
            parents: matrix.relative_ids(cell, Direction::Up),
            children: matrix.relative_ids(cell, Direction::Down),
            links: links.map(|(verb, path)| LinkView { verb, path }).collect(),
            results: None,
        }
    }
}

#[derive(Serialize)]
pub struct DiagnosticView<'a> {
    severity: Severity,
    code: &'static str,
    message: &'a str,
    /// The key `mend` is part of the released schema, so it keeps that name.
    #[serde(rename = "mend")]
    help: &'a str,
    path: Option<&'a str>,
    line: Option<usize>,
    column: Option<usize>,
    detail: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fix: Vec<EditView<'a>>,
}

#[derive(Serialize)]
struct EditView<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    text: &'a str,
}

impl<'a> DiagnosticView<'a> {
    fn new(diagnostic: &'a Diagnostic, locator: &Locator) -> Self {
        let position = locator.position_of(diagnostic);
        let edits = locator.fix_of(diagnostic).into_iter();
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code.name(),
            message: &diagnostic.message,
            help: &diagnostic.help,
            path: diagnostic.span.as_ref().map(|span| &*span.path),
            line: position.map(|position| position.line),
            column: position.map(|position| position.column),
            detail: diagnostic.detail.as_deref(),
            fix: edits.map(EditView::from).collect(),
        }
    }
}

impl<'a> From<LocatedEdit<'a>> for EditView<'a> {
    fn from(edit: LocatedEdit<'a>) -> Self {
        Self {
            path: edit.path,
            line: edit.start.line,
            column: edit.start.column,
            end_line: edit.end.line,
            end_column: edit.end.column,
            text: edit.text,
        }
    }
}

pub fn diagnostics<'a>(
    diagnostics: &'a [Diagnostic],
    locator: &Locator,
) -> Vec<DiagnosticView<'a>> {
    diagnostics
        .iter()
        .map(|diagnostic| DiagnosticView::new(diagnostic, locator))
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::DiagnosticView;
    use crate::render::locate::tests::{diagnostic_with_fix, locator};

    #[test]
    fn a_fix_is_a_list_of_edits_that_is_left_out_when_empty() {
        let mut diagnostic = diagnostic_with_fix();
        assert_eq!(
            json!(DiagnosticView::new(&diagnostic, &locator()))["fix"],
            json!([{
                "path": "a.rs", "line": 2, "column": 3, "end_line": 3, "end_column": 1,
                "text": "ping ",
            }])
        );
        diagnostic.fix.clear();
        let view = json!(DiagnosticView::new(&diagnostic, &locator()));
        assert_eq!(view.get("fix"), None);
    }
}
