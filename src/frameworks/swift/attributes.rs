//! The attributes of a type or a function, such as `@Test("…", .disabled())`.

use std::ops::Range;

use crate::frameworks::tokens::{Kind, Tokens};

pub struct Attribute {
    /// Without its module.
    pub name: String,
    pub span: Range<usize>,
    /// The bytes of the display name that it gives.
    pub title: Option<Range<usize>>,
    /// It keeps the test or the suite from ever running.
    pub disables: bool,
}

impl Attribute {
    /// The attribute whose `@` is the token at `first`, and the index after it.
    pub fn read(tokens: &Tokens, first: usize) -> (Self, usize) {
        let mut last = first + 1;
        while tokens.at(last + 1) == "." && tokens.kind(last + 2) == Some(Kind::Word) {
            last += 2;
        }
        let name = tokens.at(last);
        last += usize::from(tokens.at(last + 1) == "(");
        let arguments = tokens.split_at_commas(last);
        let is_of_testing = matches!(name, "Test" | "Suite");
        let title =
            is_of_testing && !arguments.is_empty() && tokens.kind(last + 1) == Some(Kind::Str);
        let attribute = Self {
            name: name.to_owned(),
            span: tokens.span(first, last),
            title: title.then(|| between_quotes(tokens, last + 1)),
            disables: is_of_testing && arguments.into_iter().any(|it| disables(tokens, it))
                || name == "available" && tokens.reads(last + 1, &["*", ",", "unavailable"]),
        };
        (attribute, tokens.after(last))
    }
}

fn between_quotes(tokens: &Tokens, string: usize) -> Range<usize> {
    let (literal, start) = (tokens.at(string), tokens.start(string));
    let text = literal.trim_start_matches('"');
    let start = start + literal.len() - text.len();
    start..start + text.trim_end_matches('"').len()
}

/// Whether `argument` is a trait that always holds a test back, or an empty list of cases.
fn disables(tokens: &Tokens, argument: Range<usize>) -> bool {
    if tokens.spelled(argument.clone()) == "arguments:[]" {
        return true;
    }
    let call = argument.start + 2;
    // A closure after the brackets is a condition.
    if tokens.at(argument.start) != "." || tokens.after(call) != argument.end {
        return false;
    }
    let condition = tokens.split_at_commas(call).into_iter().next();
    let is_condition = |text: &str| {
        condition
            .clone()
            .is_some_and(|it| tokens.spelled(it) == text)
    };
    let has_condition = || {
        tokens.at(call) == "{"
            || tokens.reads(call + 1, &["if", ":"])
            || tokens.children(call).any(|index| tokens.at(index) == "{")
    };
    match tokens.at(call - 1) {
        "disabled" => is_condition("if:true") || !has_condition(),
        "enabled" => is_condition("if:false"),
        _ => false,
    }
}
