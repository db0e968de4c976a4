//! What the body of a function shows: that it always skips, or that it is not written yet.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::names::{Binding, Names};
use super::{ALWAYS_SKIPPED, EXPECTED_TO_FAIL, Marks};
use crate::frameworks::ItemKind;
use crate::frameworks::outline::says_todo;
use crate::frameworks::python::expression::{find, name_end, split, string_content};
use crate::frameworks::python::syntax::Block;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Function {
    pub marks: Marks,
    /// Those without a default, which pytest fills.
    pub parameters: Vec<String>,
    /// What a call does to the test that makes it.
    pub effect: ItemKind,
    /// It always calls the method of its base that it overrides.
    pub calls_super: bool,
    pub is_placeholder: bool,
    pub is_async: bool,
    pub is_generator: bool,
}

impl Function {
    /// `open` is the index of the parenthesis before its parameters.
    pub(super) fn read(
        tokens: &Tokens,
        block: Block,
        open: Option<usize>,
        marks: Marks,
        names: &Names,
    ) -> Self {
        let steps = block.steps(tokens);
        let name = tokens.at(block.head.keyword(tokens) + 1);
        let super_call = ["super", "(", ")", ".", name, "("];
        let mut always_reached = steps.iter().take_while(|step| !may_leave(tokens, step));
        let parameters = open
            .map(|open| split(tokens, tokens.inside(open), ","))
            .unwrap_or_default();
        let is_filled = |parameter: &Range<usize>| {
            tokens.kind(parameter.start) == Some(Kind::Word)
                && !matches!(tokens.at(parameter.start), "self" | "cls")
                && find(tokens, parameter.clone(), "=").is_none()
        };
        Self {
            marks,
            parameters: parameters
                .into_iter()
                .filter(is_filled)
                .map(|name| tokens.at(name.start).to_owned())
                .collect(),
            effect: always_reached
                .clone()
                .map(|step| skip_in(tokens, step.start, names))
                .fold(ItemKind::Test, ItemKind::or),
            calls_super: always_reached.any(|step| tokens.reads(step.start, &super_call)),
            is_placeholder: is_placeholder(tokens, block, &steps),
            is_async: tokens.at(block.head.start()) == "async",
            is_generator: steps.iter().any(|step| yields(tokens, step)),
        }
    }
}

/// What the statement at `start` does to the test that runs it.
pub fn skip_in(tokens: &Tokens, start: usize, names: &Names) -> ItemKind {
    let is_raised = tokens.at(start) == "raise";
    let callee = start + usize::from(is_raised || tokens.at(start) == "return");
    let end = name_end(tokens, callee);
    if !is_raised && tokens.at(end) != "(" {
        return ItemKind::Test;
    }
    let Binding::Imported(name) = names.lookup(tokens, callee) else {
        return ItemKind::Test;
    };
    match name.as_str() {
        "pytest.skip" | "pytest.skip.Exception" | "self.skipTest" => ALWAYS_SKIPPED,
        "pytest.xfail" => EXPECTED_TO_FAIL,
        _ if is_raised && name.ends_with("SkipTest") => ALWAYS_SKIPPED,
        _ => ItemKind::Test,
    }
}

/// Whether the statements after `step` may not run before the test. A nested function's `return`
/// leaves only that function, and what follows a fixture's `yield` is its teardown.
fn may_leave(tokens: &Tokens, step: &Range<usize>) -> bool {
    let is_exit = |index| matches!(tokens.at(index), "return" | "yield");
    let returns_skip = tokens.reads(step.start, &["return", "pytest", ".", "skip"]);
    !is_definition(tokens, step.start)
        && !returns_skip
        && tokens.siblings(step.clone()).any(is_exit)
}

fn is_definition(tokens: &Tokens, start: usize) -> bool {
    matches!(tokens.at(start), "def" | "class") || tokens.reads(start, &["async", "def"])
}

fn yields(tokens: &Tokens, step: &Range<usize>) -> bool {
    // A `yield` after a nested `def` may be that function's.
    let mut words = tokens.siblings(step.clone()).map(|index| tokens.at(index));
    words.find(|word| matches!(*word, "yield" | "def")) == Some("yield")
}

fn is_placeholder(tokens: &Tokens, block: Block, steps: &[Range<usize>]) -> bool {
    let mut acting = steps.iter().filter(|step| !does_nothing(tokens, step));
    match (acting.next(), acting.next()) {
        (None, _) => has_todo(tokens, block, steps),
        (Some(only), None) => says_unwritten(tokens, only),
        _ => false,
    }
}

fn does_nothing(tokens: &Tokens, step: &Range<usize>) -> bool {
    const LONGEST: usize = 3;
    step.len() <= LONGEST
        && (string_content(tokens, step.clone()).is_some()
            || matches!(
                tokens.spelled(step.clone()).as_str(),
                "pass" | "..." | "return" | "assertTrue"
            ))
}

/// Whether a comment or the docstring of a function that does nothing says so.
fn has_todo(tokens: &Tokens, block: Block, steps: &[Range<usize>]) -> bool {
    let span = tokens.start(block.head.start())..block.end_offset(tokens);
    let first = tokens
        .comments
        .partition_point(|comment| comment.start < span.start);
    let comments = tokens.comments[first..]
        .iter()
        .take_while(|comment| comment.end <= span.end);
    let strings = steps
        .iter()
        .filter_map(|step| string_content(tokens, step.clone()));
    comments
        .cloned()
        .chain(strings)
        .any(|text| says_todo(&tokens.text[text]))
}

fn says_unwritten(tokens: &Tokens, step: &Range<usize>) -> bool {
    static UNWRITTEN: LazyLock<Regex> =
        lazy_regex!(r"(?i)not (yet )?(implemented|written)|unimplemented|(implement|write) me");
    const FAILURES: [&[&str]; 5] = [
        &["raise"],
        &["pytest", ".", "fail"],
        &["self", ".", "fail"],
        &["assert", "False"],
        &["assert", "0", ","],
    ];
    if tokens.at(step.start) == "raise" && tokens.at(step.start + 1).starts_with("NotImplemented") {
        return true;
    }
    let text = &tokens.text[tokens.span(step.start, step.end - 1)];
    FAILURES
        .iter()
        .any(|opening| tokens.reads(step.start, opening))
        && (says_todo(text) || UNWRITTEN.is_match(text))
}
