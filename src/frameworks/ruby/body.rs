//! What the body of a test or a hook does. A body is the `do`, `{` or `def` that opens it.

use std::ops::Range;

use super::syntax::{Call, modifier, statements};
use crate::frameworks::ItemKind;
use crate::frameworks::outline::says_todo;
use crate::frameworks::statements::says_unwritten;
use crate::frameworks::tokens::Tokens;

/// Whether a test with this `body` is always skipped, or is a placeholder.
pub fn kind(tokens: &Tokens, body: usize) -> ItemKind {
    if is_placeholder(tokens, body) {
        ItemKind::PLACEHOLDER
    } else {
        skip(tokens, body)
    }
}

/// Whether every run of `body` skips its test, or expects it to fail.
pub fn skip(tokens: &Tokens, body: usize) -> ItemKind {
    let reason = always_called(tokens, body).find_map(|name| match name {
        "skip" => Some("`skip` is always called"),
        "pending" => Some("`pending` is always called"),
        _ => None,
    });
    reason.map_or(ItemKind::Test, ItemKind::Skipped)
}

/// The methods that statements of `body` call under no condition, before any way out of it.
pub fn always_called<'a>(tokens: &Tokens<'a>, body: usize) -> impl Iterator<Item = &'a str> {
    let leaves = |&index: &usize| {
        matches!(tokens.at(index), "return" | "next") && tokens.before(index, 1) != "."
    };
    let may_be_left = move |statement: &Range<usize>| {
        tokens.at(statement.start) == "rescue" || statement.clone().any(|index| leaves(&index))
    };
    statements_of(tokens, body)
        .into_iter()
        .take_while(move |statement| !may_be_left(statement))
        .filter(|statement| modifier(tokens, statement.clone()).is_none())
        .filter_map(|statement| Call::of(tokens, statement))
        .map(|call| call.name)
}

/// Those of a `def` start after its name and its parameters.
fn statements_of(tokens: &Tokens, body: usize) -> Vec<Range<usize>> {
    let mut inside = tokens.inside(body);
    if tokens.at(body) == "def" {
        inside.start += 1;
        if tokens.at(inside.start) == "(" {
            inside.start = tokens.after(inside.start);
        }
    }
    statements(tokens, inside)
}

fn is_placeholder(tokens: &Tokens, body: usize) -> bool {
    match &statements_of(tokens, body)[..] {
        [] => says_todo(&tokens.text[tokens.span(body, body)]),
        [only] if modifier(tokens, only.clone()).is_none() => {
            matches!(tokens.at(only.start), "raise" | "fail" | "flunk")
                && (says_unwritten(tokens, body)
                    || only
                        .clone()
                        .any(|it| tokens.at(it) == "NotImplementedError"))
        }
        _ => false,
    }
}
