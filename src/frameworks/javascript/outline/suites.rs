//! What the statements of a suite, or of a file, do to all of its tests.

use std::ops::Range;

use super::call::Aliases;
use super::callback::{Callback, certain_statements, skip_at};
use crate::frameworks::ItemKind;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::tokens::Tokens;

/// What the tests of the suite with this `body` inherit from it, whether they come earlier or later.
pub fn inherited_kind(
    tokens: &Tokens,
    body: Range<usize>,
    tool: Tool,
    aliases: &Aliases,
) -> ItemKind {
    let kind_at = |start| match set_up_hook_at(tokens, start, aliases) {
        Some(hook) => ItemKind::skipped_if(
            hook.skip_kind(tool, aliases) != ItemKind::Test,
            "a hook that runs before it always skips it",
        ),
        None => ItemKind::skipped_if(
            skip_at(tokens, start, tool, aliases, |_| false).is_some(),
            "its suite is always skipped, or expected to fail",
        ),
    };
    let kinds = certain_statements(tokens, body).into_iter().map(kind_at);
    kinds.fold(ItemKind::Test, ItemKind::or)
}

/// The callback of `before(…)`, `test.beforeEach("title", …)` or the like.
fn set_up_hook_at<'a>(
    tokens: &'a Tokens<'a>,
    start: usize,
    aliases: &Aliases,
) -> Option<Callback<'a>> {
    let is_method =
        matches!(aliases.resolve(tokens.at(start)), "test" | "it") && tokens.at(start + 1) == ".";
    let function = if is_method { start + 2 } else { start };
    let is_hook = matches!(
        aliases.resolve(tokens.at(function)),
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
