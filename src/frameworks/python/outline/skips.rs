//! Finds the statements that skip a test at run time, such as `pytest.skip()`.

use super::syntax::{Block, Statement, blocks, last_of_dotted_name};
use super::{ALWAYS_SKIPPED, EXPECTED_TO_FAIL};
use crate::frameworks::ItemKind;
use crate::frameworks::tokens::Tokens;

/// What the statement at `start` does to the test that runs it.
pub fn statement_kind(tokens: &Tokens, start: usize) -> ItemKind {
    // `skip = ...` calls nothing.
    if tokens.at(start + 1) == "=" {
        return ItemKind::Test;
    }
    let first_word = tokens.at(start);
    let callee = if first_word == "raise" {
        start + 1
    } else {
        start
    };
    match (first_word, tokens.at(last_of_dotted_name(tokens, callee))) {
        ("pytest" | "skip", "skip") | ("self", "skipTest") | ("raise", "SkipTest") => {
            ALWAYS_SKIPPED
        }
        ("pytest", "xfail") => EXPECTED_TO_FAIL,
        _ => ItemKind::Test,
    }
}

/// Whether a function always skips. Only the statements of the body itself count, and only up to
/// the first block that may return.
pub fn function_kind(tokens: &Tokens, function: Block) -> ItemKind {
    let always_reached = blocks(function.body)
        .take_while(|&block| !may_return(tokens, block))
        .map(|block| block.head.start());
    body_on_same_line(tokens, function.head)
        .into_iter()
        .chain(always_reached)
        .map(|start| statement_kind(tokens, start))
        .fold(ItemKind::Test, ItemKind::or)
}

/// The index of the body in `def test(): body`.
fn body_on_same_line(tokens: &Tokens, head: &Statement) -> Option<usize> {
    let colon = tokens
        .siblings(head.tokens.clone())
        .find(|&index| tokens.at(index) == ":")?;
    let body = colon + 1;
    head.tokens.contains(&body).then_some(body)
}

fn may_return(tokens: &Tokens, block: Block) -> bool {
    // The `return` of a nested function does not leave the test.
    let is_function = tokens.at(block.head.start()) == "def";
    let is_return = |statement: &Statement| tokens.at(statement.start()) == "return";
    !is_function && block.body.iter().any(is_return)
}
