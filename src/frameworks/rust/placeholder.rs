//! Tells a test that says that it is not written yet.

use std::sync::LazyLock;

use regex::Regex;

use super::lexer::{last_segment, lex};
use crate::frameworks::outline::says_todo;
use crate::frameworks::tokens::Tokens;

/// `body` is a function's, with its braces.
pub fn is_placeholder(body: &str) -> bool {
    let Some(code) = body.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
        return false;
    };
    if !may_be_placeholder(code) {
        return false;
    }
    let tokens = lex(code);
    if does_nothing(&tokens, 0) {
        return says_todo(code);
    }
    let name = last_segment(&tokens, 0);
    let arguments = name + 2;
    let says_unwritten = match tokens.at(name) {
        "todo" | "unimplemented" => true,
        "panic" => says_unwritten(tokens.at(arguments + 1)),
        _ => false,
    };
    says_unwritten && tokens.at(name + 1) == "!" && does_nothing(&tokens, tokens.after(arguments))
}

/// Most bodies show by their first word that they are not worth lexing.
fn may_be_placeholder(code: &str) -> bool {
    const OPENINGS: [&str; 8] = [
        "todo",
        "unimplemented",
        "panic",
        "std",
        "core",
        "::",
        "Ok",
        "/*",
    ];
    let mut lines = code.lines().map(str::trim_start);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with("//"));
    first.is_none_or(|line| OPENINGS.iter().any(|opening| line.starts_with(opening)))
}

/// Whether the tokens from `start` on only end the function.
fn does_nothing(tokens: &Tokens, start: usize) -> bool {
    let rest = tokens.spelled(start..tokens.len());
    matches!(rest.trim_start_matches(';'), "" | "Ok(())")
}

fn says_unwritten(message: &str) -> bool {
    static PHRASE: LazyLock<Regex> =
        lazy_regex!(r"(?i)not (yet )?(implemented|written)|unimplemented");
    says_todo(message) || PHRASE.is_match(message)
}
