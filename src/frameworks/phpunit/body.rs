//! What the body of a method does to the test that runs it.

use super::names::name_at;
use crate::frameworks::ItemKind;
use crate::frameworks::statements::{
    always_reached, is_empty_with_todo, only_statement, says_unwritten,
};
use crate::frameworks::tokens::Tokens;

/// Whether every run of `body` skips its test.
pub fn skip(tokens: &Tokens, body: usize) -> ItemKind {
    let reason = |first| match called_method(tokens, first) {
        "markTestSkipped" => Some("`markTestSkipped` is always called"),
        "markTestIncomplete" => Some("`markTestIncomplete` is always called"),
        _ => None,
    };
    let reason = always_reached(tokens, body).find_map(reason);
    reason.map_or(ItemKind::Test, ItemKind::Skipped)
}

pub fn is_placeholder(tokens: &Tokens, body: usize) -> bool {
    let only_fails = only_statement(tokens, body)
        .is_some_and(|first| tokens.at(first) == "throw" || called_method(tokens, first) == "fail");
    is_empty_with_todo(tokens, body) || (only_fails && says_unwritten(tokens, body))
}

/// Whether `body` calls the method called `name` of the parent class.
pub fn calls_parent(tokens: &Tokens, body: usize, name: &str) -> bool {
    always_reached(tokens, body).any(|first| tokens.reads(first, &["parent", ":", ":", name]))
}

/// The method of a statement such as `$this->a()` or `self::a()`, or else `""`.
fn called_method<'a>(tokens: &Tokens<'a>, first: usize) -> &'a str {
    let (receiver, next) = name_at(tokens, first);
    let operator = if receiver == "$this" {
        ["-", ">"]
    } else {
        [":", ":"]
    };
    if tokens.reads(next, &operator) {
        tokens.at(next + operator.len())
    } else {
        ""
    }
}
