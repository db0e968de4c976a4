//! The JSON that programs read. Its field names are a contract.

use std::borrow::Cow;

use serde::Serialize;

use super::locate::Locator;
use crate::diagnostic::{Diagnostic, Severity};
use crate::matrix::Matrix;
use crate::model::{Cell, Labels, Level, Status, TestId, Unscored, Verb};
use crate::results::verdict::{Evidence, TestResult};

/// What every document opens with.
#[derive(Serialize)]
struct Document<T> {
    schema: u32,
    #[serde(flatten)]
    body: T,
}

pub fn document(body: impl Serialize) -> String {
    serde_json::to_string_pretty(&Document { schema: 1, body }).unwrap_or_default() + "\n"
}

#[derive(Serialize)]
pub struct CellView<'a> {
    id: &'a str,
    rev: Option<&'a str>,
    role: Option<&'a str>,
    level: Level,
    area: &'a str,
    text: &'a str,
    url: Option<&'a str>,
    status: Status,
    scored: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    unscored: Option<&'a Unscored>,
    tests: &'a [TestId],
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unless: Option<&'a str>,
    issue: Option<&'a str>,
    labels: Cow<'a, Labels>,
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
        Self {
            id: &requirement.id,
            rev: matrix.rev(cell),
            role: matrix.role(cell),
            level: requirement.level,
            area: &requirement.area,
            text: &requirement.text,
            url: requirement.url.as_deref(),
            status: cell.status(),
            scored: cell.is_scored(),
            unscored: cell.unscored.as_deref(),
            tests: &cell.tests,
            reason: cell.reason(),
            unless: cell.unless(),
            issue: cell.issue(),
            labels: matrix.labels(cell),
            links: matrix
                .links(cell)
                .into_iter()
                .map(|(verb, path)| LinkView { verb, path })
                .collect(),
            results: None,
        }
    }
}

#[derive(Serialize)]
pub struct DiagnosticView<'a> {
    pub severity: Severity,
    pub code: &'static str,
    pub message: &'a str,
    #[serde(rename = "mend")]
    pub help: &'a str,
    pub path: Option<&'a str>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub detail: Option<&'a str>,
}

pub fn diagnostics<'a>(
    diagnostics: &'a [Diagnostic],
    locator: &mut Locator,
) -> Vec<DiagnosticView<'a>> {
    let view = |diagnostic: &'a Diagnostic| {
        let (line, column) = locator
            .of(diagnostic)
            .map(|spot| (spot.line, spot.column()))
            .unzip();
        let Diagnostic {
            severity,
            code,
            message,
            help,
            span,
            detail,
            ..
        } = diagnostic;
        let path = span.as_ref().map(|span| &*span.path);
        DiagnosticView {
            severity: *severity,
            code: code.name(),
            message,
            help,
            path,
            line,
            column,
            detail: detail.as_deref(),
        }
    };
    diagnostics.iter().map(view).collect()
}
