//! Reads the arguments of a test or a suite: `(title, callback)` or `(title, options, callback)`.

use std::ops::Range;

use crate::frameworks::ItemKind;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Arguments<'a> {
    tokens: &'a Tokens<'a>,
    /// The title, with a placeholder for each part that is code.
    pub title: String,
    /// Whether no part of the title is a string.
    pub is_title_computed: bool,
    /// What the options say about whether it runs.
    pub options_kind: ItemKind,
    /// The tokens of the callback, and of anything after it.
    callback: Range<usize>,
}

impl<'a> Arguments<'a> {
    /// Reads the arguments in the parentheses at `open`.
    pub fn parse(tokens: &'a Tokens<'a>, open: usize) -> Self {
        let Range { start, end } = tokens.inside(open);
        let comma = find_sibling(tokens, start..end, ",").unwrap_or(end);
        let mut callback = (comma + 1).min(end)..end;
        let mut options_kind = ItemKind::Test;
        if tokens.at(callback.start) == "{" {
            let options = callback.start;
            options_kind =
                ItemKind::skipped_if(has_skip_option(tokens, options), "its options skip it");
            let second_comma = tokens.after(options);
            callback.start = second_comma + 1;
        }
        let title = literal_title(tokens, start..comma);
        Self {
            tokens,
            is_title_computed: title.is_none(),
            title: title.unwrap_or_else(|| placeholder_title(tokens, start..comma)),
            options_kind,
            callback,
        }
    }

    pub fn has_callback(&self) -> bool {
        !self.callback.is_empty()
    }

    /// The callback's first parameter, through which a test makes subtests or skips itself.
    pub fn context(&self) -> Option<&'a str> {
        // It is the third token at the latest: `t =>`, `async (t) =>`, `function (t)`, `({ skip }) =>`.
        let opening = self.callback.clone().take(3);
        opening
            .filter(|&index| self.tokens.kind(index) == Some(Kind::Word))
            .map(|index| self.tokens.at(index))
            .find(|word| !matches!(*word, "async" | "function"))
    }

    /// The tokens in the callback's braces, or the whole callback if it has none. The braces
    /// themselves are left out, so that a callback with a name is not taken for a helper.
    pub fn body(&self) -> Range<usize> {
        match self.body_brace() {
            Some(brace) => self.tokens.inside(brace),
            None => self.callback.clone(),
        }
    }

    fn body_brace(&self) -> Option<usize> {
        find_sibling(self.tokens, self.callback.clone(), "{")
    }

    /// Whether a statement of the body itself skips the test, with no `return` before it.
    pub fn always_calls_skip(&self) -> bool {
        let tokens = self.tokens;
        let Some(brace) = self.body_brace() else {
            return false;
        };
        let context = self.context();
        let skip = tokens
            .siblings(tokens.inside(brace))
            .find(|&index| is_skip_call(tokens, index, context) && is_unconditional(tokens, index));
        skip.is_some_and(|skip| !(brace..skip).any(|index| tokens.at(index) == "return"))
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
            title.push_str("${…}");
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

/// Whether the object at `brace` has a property like `skip: true` or `todo: "reason"`.
fn has_skip_option(tokens: &Tokens, brace: usize) -> bool {
    tokens
        .siblings(tokens.inside(brace))
        .any(|key| is_skip_property(tokens, key))
}

fn is_skip_property(tokens: &Tokens, key: usize) -> bool {
    let [colon, value, end] = [key + 1, key + 2, key + 3];
    matches!(tokens.at(key), "skip" | "todo" | "fails")
        && tokens.at(colon) == ":"
        && (tokens.at(value) == "true" || tokens.kind(value) == Some(Kind::Str))
        && matches!(tokens.at(end), "," | "}")
}

/// Whether `t.skip()`, `this.skip()` or, after `({ skip }) =>`, `skip()` starts at `start`.
/// `todo` counts too. The call may give a reason, but not a condition.
fn is_skip_call(tokens: &Tokens, start: usize, context: Option<&str>) -> bool {
    let receiver = tokens.at(start);
    let is_method =
        (Some(receiver) == context || receiver == "this") && tokens.at(start + 1) == ".";
    let function = if is_method {
        start + 2
    } else if context == Some("skip") {
        start
    } else {
        return false;
    };
    let [open, argument] = [function + 1, function + 2];
    matches!(tokens.at(function), "skip" | "todo")
        && tokens.at(open) == "("
        && (tokens.at(argument) == ")" || tokens.kind(argument) == Some(Kind::Str))
}

/// Whether a statement starts at `index`, other than the body of an `if` or `else` without braces.
fn is_unconditional(tokens: &Tokens, index: usize) -> bool {
    if tokens.opens_statement(index) {
        return true;
    }
    let before_group = tokens.earlier_siblings(index).nth(1);
    let follows_if = before_group.is_some_and(|keyword| tokens.at(keyword) == "if");
    tokens.opens_line(index) && !follows_if && tokens.before(index, 1) != "else"
}
