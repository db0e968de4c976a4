//! What the body of a test does, in a language that ends its statements with `;`.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::outline::says_todo;
use super::tokens::{Kind, Tokens};

/// The first token of each statement that every run of `body` comes to. One inside an `if` or a
/// loop may not be reached, and nor may one after a `return`.
pub fn always_reached(tokens: &Tokens, body: usize) -> impl Iterator<Item = usize> {
    before_return(tokens, body).filter(|&index| tokens.opens_statement(index))
}

/// The tokens directly inside `body` that come before any `return`.
pub fn before_return(tokens: &Tokens, body: usize) -> impl Iterator<Item = usize> {
    let first_return = tokens
        .inside(body)
        .find(|&index| tokens.at(index) == "return");
    tokens
        .children(body)
        .take_while(move |&index| first_return.is_none_or(|end| index < end))
}

/// Whether `body` has no statement, and a comment that says TODO or FIXME.
pub fn is_empty_with_todo(tokens: &Tokens, body: usize) -> bool {
    tokens.inside(body).all(|index| tokens.at(index) == ";")
        && says_todo(&tokens.text[tokens.span(body, body)])
}

/// The first token of the statement of `body`, if it has just one.
pub fn only_statement(tokens: &Tokens, body: usize) -> Option<usize> {
    let end = tokens
        .children(body)
        .find(|&index| tokens.at(index) == ";")?;
    (end + 1 == tokens.group_end(body)).then_some(body + 1)
}

/// Whether a string in `body` says that the test is still to be written.
pub fn says_unwritten(tokens: &Tokens, body: usize) -> bool {
    static PHRASE: LazyLock<Regex> = lazy_regex!(
        r"(?i-u)not (yet )?(been )?(implemented|written)|unimplemented|implement me|is a prototype"
    );
    tokens
        .inside(body)
        .filter(|&index| tokens.kind(index) == Some(Kind::Str))
        .map(|index| tokens.at(index))
        .any(|text| says_todo(text) || PHRASE.is_match(text.as_bytes()))
}
