//! Reads the arguments of a test or a suite: `(title, callback)` or `(title, options, callback)`.

use std::ops::Range;

use super::callback::{Callback, is_function};
use crate::frameworks::ItemKind;
use crate::frameworks::javascript::titles::ANY_TITLE;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Arguments<'a> {
    /// The title, with a placeholder for each part that is code.
    pub title: String,
    /// Whether no part of the title is a string.
    pub is_title_computed: bool,
    /// What the options say about whether it runs.
    pub options_kind: ItemKind,
    /// Whether the options have `only: true`.
    pub is_focused: bool,
    pub callback: Callback<'a>,
    /// The bytes of the title and of the options, where a project may write its tags.
    pub attributes: Vec<Range<usize>>,
}

impl<'a> Arguments<'a> {
    /// Reads the arguments in the parentheses at `open`.
    pub fn parse(tokens: &'a Tokens<'a>, open: usize) -> Self {
        let Range { start, end } = tokens.inside(open);
        let comma = find_sibling(tokens, start..end, ",").unwrap_or(end);
        let mut callback = (comma + 1).min(end)..end;
        let options = Some(callback.start).filter(|&brace| tokens.at(brace) == "{");
        if let Some(options) = options {
            let second_comma = tokens.after(options);
            callback.start = (second_comma + 1).min(end);
        }
        // Up to version 3, Vitest also takes them after the callback.
        let options = options.or_else(|| {
            let last_comma = find_sibling(tokens, callback.clone(), ",")?;
            Some(last_comma + 1).filter(|&brace| tokens.at(brace) == "{")
        });
        Self::new(tokens, start..comma, options, callback)
    }

    /// The same for a suite, which may have nothing but a callback.
    pub fn of_suite(tokens: &'a Tokens<'a>, open: usize) -> Self {
        let inside = tokens.inside(open);
        let first = inside.start..find_sibling(tokens, inside.clone(), ",").unwrap_or(inside.end);
        if is_function(tokens, &first) {
            Self::untitled(tokens, "", None, first)
        } else {
            Self::parse(tokens, open)
        }
    }

    /// Those of a call that has no title, so that `name` stands in.
    pub fn untitled(
        tokens: &'a Tokens<'a>,
        name: &str,
        options: Option<usize>,
        callback: Range<usize>,
    ) -> Self {
        Self {
            title: name.to_owned(),
            is_title_computed: false,
            ..Self::new(tokens, 0..0, options, callback)
        }
    }

    /// Whether they have neither a written title nor a callback.
    pub fn are_of_no_test(&self) -> bool {
        self.is_title_computed && (self.callback.is_absent() || self.callback.is_text())
    }

    /// `options` is the brace that opens them.
    pub fn new(
        tokens: &'a Tokens<'a>,
        title: Range<usize>,
        options: Option<usize>,
        callback: Range<usize>,
    ) -> Self {
        let has = |names: &[&str]| options.is_some_and(|brace| has_option(tokens, brace, names));
        let literal = literal_title(tokens, title.clone());
        let written_title = literal
            .is_some()
            .then(|| tokens.span(title.start, title.end - 1));
        // Deno takes the callback among the options too, and that is no attribute.
        let plain_options = options
            .filter(|&brace| !tokens.inside(brace).contains(&callback.start))
            .map(|brace| tokens.span(brace, brace));
        Self {
            attributes: written_title.into_iter().chain(plain_options).collect(),
            is_title_computed: literal.is_none(),
            title: literal.unwrap_or_else(|| placeholder_title(tokens, title)),
            options_kind: ItemKind::skipped_if(
                has(&["skip", "todo", "ignore"]),
                "its options skip it",
            )
            .or(ItemKind::skipped_if(
                has(&["fails", "expectFailure"]),
                "it is expected to fail",
            )),
            is_focused: has(&["only"]),
            callback: Callback::new(tokens, callback),
        }
    }
}

fn find_sibling(tokens: &Tokens, range: Range<usize>, text: &str) -> Option<usize> {
    tokens
        .siblings(range)
        .find(|&index| tokens.at(index) == text)
}

/// The value of a string, or of strings and code joined by `+`. `"row " + n` gives `row ${…}`.
fn literal_title(tokens: &Tokens, range: Range<usize>) -> Option<String> {
    let parts: Vec<usize> = tokens.siblings(range).collect();
    let mut title = String::new();
    let mut has_string = false;
    for term in parts.split(|&index| tokens.at(index) == "+") {
        if let [only] = term
            && let Some(text) = tokens.string(*only)
        {
            title.push_str(&text);
            has_string = true;
        } else {
            title.push_str(ANY_TITLE);
        }
    }
    has_string.then_some(title)
}

/// A title that is all code, as one placeholder: `Parser.name` gives `${Parser.name}`.
fn placeholder_title(tokens: &Tokens, range: Range<usize>) -> String {
    // These would read as the end of the placeholder, or as the separator between titles.
    let code = tokens.spelled(range).replace(['{', '}', '>'], "");
    format!("${{{code}}}")
}

/// Whether the object at `brace` sets one of `names` to a literal that is true, such as a reason.
fn has_option(tokens: &Tokens, brace: usize, names: &[&str]) -> bool {
    tokens.children(brace).any(|key| {
        names.contains(&tokens.at(key).trim_matches(['"', '\'']))
            && tokens.at(key + 1) == ":"
            && is_true_literal(tokens, key + 2)
    })
}

fn is_true_literal(tokens: &Tokens, value: usize) -> bool {
    let text = tokens.at(value);
    let is_true = match tokens.kind(value) {
        Some(Kind::Str) => text.len() > 2,
        // `expectFailure` also takes a regular expression, with any flags, or an object.
        Some(Kind::Literal) => return true,
        _ => matches!(text, "true" | "1" | "{"),
    };
    is_true && matches!(tokens.at(tokens.after(value)), "," | "}")
}
