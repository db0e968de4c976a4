//! The JSON of `diff`.

use serde::Serialize;

use super::Conclusion;
use super::sentence::Style;
use crate::actions::diff::{Change, ChangeClass, ChangeDetail, Diff};
use crate::model::{Level, TestId, Totals};
use crate::render::json::{DiagnosticView, diagnostics, document};
use crate::render::locate::Locator;

#[derive(Serialize)]
struct Document<'a> {
    ok: bool,
    #[serde(flatten)]
    commits: Commits<'a>,
    before: Totals,
    after: Totals,
    changes: Vec<ChangeView<'a>>,
    diagnostics: Vec<DiagnosticView<'a>>,
}

/// What was compared.
#[derive(Clone, Copy, Serialize)]
pub struct Commits<'a> {
    pub base: &'a str,
    /// `None` for the working tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub head: Option<&'a str>,
}

#[derive(Serialize)]
struct ChangeView<'a> {
    code: &'static str,
    class: ChangeClass,
    id: &'a str,
    level: Level,
    cells: Vec<CellName<'a>>,
    #[serde(flatten)]
    detail: &'a ChangeDetail,
    tests: &'a [TestId],
    message: String,
    path: Option<&'a str>,
    line: Option<usize>,
}

#[derive(Serialize)]
struct CellName<'a> {
    rev: Option<&'a str>,
    role: Option<&'a str>,
}

impl<'a> ChangeView<'a> {
    fn new(change: &'a Change, locator: &Locator) -> Self {
        let cells = change.cells.iter().map(|(rev, role)| CellName {
            rev: rev.as_deref(),
            role: role.as_deref(),
        });
        let span = change.span.as_ref();
        Self {
            code: change.kind.code().name(),
            class: change.class,
            id: &change.id,
            level: change.level,
            cells: cells.collect(),
            detail: &change.detail,
            tests: &change.tests,
            message: Style::Plain.sentence(change),
            path: span.map(|span| &*span.path),
            line: span.and_then(|span| locator.line_number(span)),
        }
    }
}

pub fn json(diff: &Diff, conclusion: Conclusion, commits: Commits, locator: &Locator) -> String {
    let changes = diff.changes.iter();
    document(Document {
        ok: conclusion == Conclusion::Passed,
        commits,
        before: diff.before,
        after: diff.after,
        changes: changes
            .map(|change| ChangeView::new(change, locator))
            .collect(),
        diagnostics: diagnostics(&diff.diagnostics, locator),
    })
}
