//! The fixes that diagnostics carry, and links for a test that has none.

use std::ops::Range;

use gen_lsp_types::{CodeAction, CodeActionKind, CodeActionParams, CodeActionTriggerKind};

use super::diagnostics::Places;
use super::view::View;
use crate::actions::link::{self, Request};
use crate::actions::suggest::{Suggester, Suggestion};
use crate::diagnostic::{Diagnostic, Edit, Span, shorten};
use crate::files::{line_end, line_start};
use crate::matrix::TestPatterns;
use crate::model::Cell;
use crate::workspace::LiveTest;

const MOST_TITLE_CHARS: usize = 70;

pub fn offer(view: &View, params: &CodeActionParams) -> Vec<CodeAction> {
    let is_wanted = |only: &Vec<CodeActionKind>| {
        only.iter()
            .any(|it| matches!(it, CodeActionKind::QuickFix | CodeActionKind::Empty))
    };
    if !view.has_true_spans() || !params.context.only.as_ref().is_none_or(is_wanted) {
        return Vec::new();
    }
    let (text, range) = (&view.text, params.range);
    let (start, end) = (text.offset(range.start), text.offset(range.end));
    let mut actions = fixes(
        view,
        &(line_start(&text.content, start)..line_end(&text.content, end)),
    );
    // Ranking reads every test, which is too much for each move of the cursor.
    if params.context.trigger_kind != Some(CodeActionTriggerKind::Automatic) {
        actions.extend(unlinked_test(view, start).map_or(Vec::new(), |test| links(view, &test)));
    }
    actions
}

fn action(title: String, edits: &[Edit], view: &View) -> CodeAction {
    CodeAction {
        title,
        kind: Some(CodeActionKind::QuickFix),
        edit: Some(view.workspace_edit(edits)),
        ..CodeAction::default()
    }
}

fn fixes(view: &View, lines: &Range<usize>) -> Vec<CodeAction> {
    let is_here = |span: &Span| {
        view.is_in_file(span) && span.range().start <= lines.end && lines.start <= span.range().end
    };
    let fix = |diagnostic: &Diagnostic| {
        let (first, span) = (
            diagnostic.fix.first()?,
            diagnostic.span.as_ref().filter(|it| is_here(it))?,
        );
        let verb = if first.span.range().is_empty() {
            "Add"
        } else {
            "Change to"
        };
        let (_, shown) = Places::new(&view.snapshot.files).diagnostic(diagnostic, span);
        Some(CodeAction {
            diagnostics: Some(vec![shown]),
            ..action(
                format!("{verb} `{}`", first.text.trim()),
                &diagnostic.fix,
                view,
            )
        })
    };
    let mut actions = Vec::from_iter(view.snapshot.findings.other.iter().filter_map(fix));
    actions.dedup_by(|a, b| a.edit == b.edit);
    actions
}

fn unlinked_test(view: &View, offset: usize) -> Option<LiveTest> {
    let text = &view.text.content;
    let is_here = |test: &LiveTest| {
        let span = test.span().range();
        !test.is_subtest() && span.start <= line_end(text, offset) && offset <= span.end
    };
    let test = view
        .workspace
        .live_tests_in(Some(&view.path))
        .into_iter()
        .rfind(is_here)?;
    let mut covers = view
        .workspace
        .matrix
        .cells
        .iter()
        .flat_map(|cell| &cell.tests);
    (!covers.any(|cover| cover.contains(&test.id) || test.id.contains(cover))).then_some(test)
}

fn links(view: &View, test: &LiveTest) -> Vec<CodeAction> {
    let all: Vec<&Cell> = view.workspace.matrix.cells.iter().collect();
    let answers = Suggester::new(view.workspace, &all)
        .for_tests(&TestPatterns::new([test.id.as_str()]), None);
    let own = answers
        .into_iter()
        .filter(|answer| answer.subject.id == test.id);
    own.flat_map(|answer| answer.suggestions)
        .flat_map(|it| link_actions(view, &it))
        .collect()
}

/// Where the role is in doubt, there is one for each.
fn link_actions(view: &View, suggestion: &Suggestion) -> Vec<CodeAction> {
    let matrix = &view.workspace.matrix;
    let row = matrix.requirement(suggestion.cells[0]);
    let as_role = |role: Option<&str>| {
        let request = Request {
            id: &row.id,
            test: &suggestion.test,
            rev: None,
            role,
        };
        let link = link::plan(view.workspace, &request).ok()?;
        let title = format!(
            "Add `{}`: {}",
            link.cover,
            shorten(&row.text, MOST_TITLE_CHARS)
        );
        Some(action(title, &[link.edit?], view))
    };
    match as_role(None) {
        Some(action) => vec![action],
        None => suggestion
            .cells
            .iter()
            .filter_map(|cell| as_role(matrix.role(cell)))
            .collect(),
    }
}
