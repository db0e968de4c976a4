//! What the statements of a suite, or of a file, do to all of its tests.

use std::ops::Range;

use super::callback::{Callback, certain_statements, skip_at};
use crate::frameworks::ItemKind;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::tokens::Tokens;

/// What the tests of the suite with this `body` inherit from it, whether they come earlier or later.
pub fn inherited_kind(tokens: &Tokens, body: Range<usize>, tool: Tool) -> ItemKind {
    let kind_at = |start| match set_up_hook_at(tokens, start) {
        Some(hook) => ItemKind::skipped_if(
            hook.skip_kind(tool) != ItemKind::Test,
            "a hook that runs before it always skips it",
        ),
        None => ItemKind::skipped_if(
            skip_at(tokens, start, tool, |_| false).is_some(),
            "its suite is always skipped, or expected to fail",
        ),
    };
    let kinds = certain_statements(tokens, body).into_iter().map(kind_at);
    kinds.fold(ItemKind::Test, ItemKind::or)
}

/// The callback of `before(…)`, `test.beforeEach("title", …)` or the like.
fn set_up_hook_at<'a>(tokens: &'a Tokens<'a>, start: usize) -> Option<Callback<'a>> {
    let function = if tokens.reads(start, &["test", "."]) {
        start + 2
    } else {
        start
    };
    let is_hook = matches!(
        tokens.at(function),
        "before" | "beforeAll" | "beforeEach" | "setup" | "suiteSetup"
    );
    if !is_hook || tokens.at(function + 1) != "(" {
        return None;
    }
    let Range { start, end } = tokens.inside(function + 1);
    let has_title = tokens.string(start).is_some();
    Some(Callback::new(
        tokens,
        if has_title { start + 2 } else { start }..end,
    ))
}

/// Whether the bracket at `open` holds the arguments of a hook.
pub fn opens_hook(tokens: &Tokens, open: usize) -> bool {
    tokens.at(open) == "("
        && matches!(
            tokens.before(open, 1),
            "before" | "beforeAll" | "beforeEach" | "after" | "afterAll" | "afterEach"
        )
}

/// A test or a suite that has `.only`.
pub struct Focus {
    pub span: Range<usize>,
    pub is_suite: bool,
}

/// The spans whose tests run, in order and apart. An `.only` inside a suite's narrows it further,
/// except that in Jest only a test's does.
pub fn focused_spans(mut focused: Vec<Focus>, tool: Tool) -> Vec<Range<usize>> {
    focused.sort_by_key(|focus| focus.span.start);
    let mut spans: Vec<Range<usize>> = Vec::new();
    for focus in focused {
        if spans
            .last()
            .is_some_and(|outer| outer.contains(&focus.span.start))
        {
            if tool == Tool::Jest && focus.is_suite {
                continue;
            }
            spans.pop();
        }
        spans.push(focus.span);
    }
    spans
}
