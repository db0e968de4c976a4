//! Reads the arguments of `Deno.test` and of `t.step`. The title and the callback may each be an
//! argument or a property of the options, and a function's name stands in for a missing title.

use std::ops::Range;

use super::arguments::Arguments;
use super::callback::{is_function, past_async};
use crate::frameworks::tokens::{Kind, Tokens};

/// Reads the arguments in the parentheses at `open`.
pub fn arguments<'a>(tokens: &'a Tokens<'a>, open: usize) -> Arguments<'a> {
    let mut parts = entries(tokens, open).into_iter().peekable();
    let is_options = |part: &Range<usize>| tokens.at(part.start) == "{";
    let is_title = |part: &Range<usize>| !is_options(part) && !is_function(tokens, part);
    let title = parts.next_if(is_title);
    let options = parts.next_if(is_options).map(|part| part.start);
    let in_options = |key| property(tokens, options?, key);
    let function = parts.next().or_else(|| in_options("fn"));
    // A lone name, as in `Deno.test(definition)`, stands for both the title and the function.
    let function = function.or_else(|| title.clone().filter(|title| is_name(tokens, title)));
    let (own_name, callback) = split_off_name(tokens, function.unwrap_or(open..open));
    match title.or_else(|| in_options("name")) {
        Some(title) => Arguments::new(tokens, title, options, callback),
        None => Arguments::untitled(tokens, own_name.unwrap_or_default(), options, callback),
    }
}

/// What stands between the commas in the bracket at `open`.
fn entries(tokens: &Tokens, open: usize) -> Vec<Range<usize>> {
    let Range { mut start, end } = tokens.inside(open);
    let commas = tokens
        .children(open)
        .filter(|&index| tokens.at(index) == ",");
    let mut entries = Vec::new();
    for comma in commas.chain([end]) {
        if start < comma {
            entries.push(start..comma);
        }
        start = comma + 1;
    }
    entries
}

/// The value of `key` in the object at `brace`. That of a method starts at its parameters.
fn property(tokens: &Tokens, brace: usize, key: &str) -> Option<Range<usize>> {
    entries(tokens, brace).into_iter().find_map(|entry| {
        let name = past_async(tokens, entry.start);
        let value = match tokens.at(name + 1) {
            ":" => name + 2,
            "(" => name + 1,
            _ => name,
        };
        (tokens.at(name).trim_matches(['"', '\'']) == key).then_some(value..entry.end)
    })
}

fn is_name(tokens: &Tokens, expression: &Range<usize>) -> bool {
    expression.len() == 1 && tokens.kind(expression.start) == Some(Kind::Word)
}

/// The name of `function name(t) {…}`, and what follows it. Any other callback is left whole.
fn split_off_name<'a>(
    tokens: &Tokens<'a>,
    function: Range<usize>,
) -> (Option<&'a str>, Range<usize>) {
    let keyword = past_async(tokens, function.start);
    if tokens.at(keyword) == "function" && tokens.kind(keyword + 1) == Some(Kind::Word) {
        (Some(tokens.at(keyword + 1)), keyword + 2..function.end)
    } else {
        (None, function)
    }
}
