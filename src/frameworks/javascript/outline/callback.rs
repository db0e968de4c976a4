//! The function that is given to a test, a suite or a hook, and what its statements always do.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::call::Aliases;
use crate::frameworks::ItemKind;
use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::outline::says_todo;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Callback<'a> {
    tokens: &'a Tokens<'a>,
    /// Its tokens, and those of any argument after it.
    range: Range<usize>,
}

impl<'a> Callback<'a> {
    pub fn new(tokens: &'a Tokens<'a>, range: Range<usize>) -> Self {
        Self { tokens, range }
    }

    pub fn is_absent(&self) -> bool {
        self.range.is_empty()
    }

    /// Whether a string stands in its place, as the reason of `test.skip(condition, "reason")` does.
    pub fn is_text(&self) -> bool {
        self.tokens.kind(self.range.start) == Some(Kind::Str)
    }

    /// Its first parameter, through which a test makes subtests or skips itself.
    pub fn context(&self) -> Option<&'a str> {
        // It is the third token at the latest: `t =>`, `async (t) =>`, `function (t)`.
        let opening = self.range.clone().take(3);
        opening
            .filter(|&index| self.tokens.kind(index) == Some(Kind::Word))
            .map(|index| self.tokens.at(index))
            .find(|word| !matches!(*word, "async" | "function"))
    }

    /// The tokens in its braces, or all of it if it has none. The braces themselves are left out,
    /// so that a callback with a name is not taken for a helper.
    pub fn body(&self) -> Range<usize> {
        match self.find("{") {
            Some(brace) => self.tokens.inside(brace),
            None => self.range.clone(),
        }
    }

    fn find(&self, text: &str) -> Option<usize> {
        let mut siblings = self.tokens.siblings(self.range.clone());
        siblings.find(|&index| self.tokens.at(index) == text)
    }

    /// The tokens in its braces, or else those after its arrow.
    fn statements(&self) -> Range<usize> {
        match (self.find("{"), self.find(">")) {
            (Some(brace), _) => self.tokens.inside(brace),
            (None, Some(arrow)) => arrow + 1..self.range.end,
            (None, None) => 0..0,
        }
    }

    /// Where each statement starts that every run of it reaches.
    pub fn certain_statements(&self) -> Vec<usize> {
        certain_statements(self.tokens, self.statements())
    }

    fn has_parameter(&self, name: &str) -> bool {
        (self.range.start..self.statements().start).any(|index| self.tokens.at(index) == name)
    }

    /// Whether it always skips its test, or marks it as one that is expected to fail.
    pub fn skip_kind(&self, tool: Tool, aliases: &Aliases) -> ItemKind {
        let kind_at = |start| {
            skip_at(self.tokens, start, tool, aliases, |name| {
                self.has_parameter(name)
            })
        };
        let kinds = self.certain_statements().into_iter().filter_map(kind_at);
        kinds.fold(ItemKind::Test, ItemKind::or)
    }

    /// Whether all that it does is to say that it is not written yet.
    pub fn is_placeholder(&self) -> bool {
        static UNWRITTEN: LazyLock<Regex> = lazy_regex!(
            r"(?i)^(new)?NotImplemented|^[\w.]*\(.(todo|fixme|implement me|(test )?(not (yet )?|un)implemented( yet)?)[.!]?(:.*)?.\)"
        );
        let (tokens, statements) = (self.tokens, self.statements());
        let Range { start, end } = statements;
        if start == end {
            let text = tokens
                .text
                .get(tokens.start(start.saturating_sub(1))..tokens.start(end));
            return text.is_some_and(says_todo);
        }
        let complaint = match tokens.at(start) {
            "throw" => start + 1,
            "fail" => start,
            _ if tokens.reads(start + 1, &[".", "fail", "("]) => start + 2,
            _ => return false,
        };
        UNWRITTEN.is_match(&tokens.spelled(complaint..end))
    }
}

/// Where each statement of a block starts, past any `await` or `return`, up to the first that may return.
pub fn certain_statements(tokens: &Tokens, block: Range<usize>) -> Vec<usize> {
    let mut starts = Vec::new();
    for index in tokens.siblings(block.clone()) {
        if index == block.start || opens_plain_statement(tokens, index) {
            let is_prefix = |&word: &usize| matches!(tokens.at(word), "await" | "return");
            starts.extend((index..block.end).take(3).find(|word| !is_prefix(word)));
        }
        if may_return(tokens, index) {
            break;
        }
    }
    starts
}

/// A `return` in parentheses is that of some other function.
fn may_return(tokens: &Tokens, index: usize) -> bool {
    match tokens.at(index) {
        "return" => true,
        "{" if tokens.before(index, 1) != ">" => tokens
            .children(index)
            .any(|child| may_return(tokens, child)),
        _ => false,
    }
}

/// Whether a statement starts at `index`, other than the body of an `if` or a loop without braces.
pub fn opens_plain_statement(tokens: &Tokens, index: usize) -> bool {
    if tokens.opens_statement(index) {
        return true;
    }
    let before_group = tokens.earlier_siblings(index).nth(1);
    let is_governed =
        before_group.is_some_and(|keyword| matches!(tokens.at(keyword), "if" | "for" | "while"));
    let continues = matches!(
        tokens.before(index, 1),
        "else" | "&" | "|" | "?" | ":" | ">" | "=" | "."
    );
    !is_governed && !continues && tokens.opens_line(index)
}

/// What the statement at `start` makes of its test, if it is a call such as `t.skip()`,
/// `this.skip()`, `skip()` or Playwright's `test.fail()`, and has no condition.
pub fn skip_at(
    tokens: &Tokens,
    start: usize,
    tool: Tool,
    aliases: &Aliases,
    is_parameter: impl Fn(&str) -> bool,
) -> Option<ItemKind> {
    let receiver = match tokens.at(start) {
        name if tool == Tool::Playwright && matches!(aliases.resolve(name), "test" | "it") => {
            "test"
        }
        name => name,
    };
    let function = if receiver == "test" && tokens.reads(start + 1, &[".", "info", "(", ")", "."]) {
        start + 6
    } else if tokens.at(start + 1) == "." {
        start + 2
    } else {
        start
    };
    // Elsewhere, `fail()` is an assertion.
    let is_playwright = receiver == "test" || (tool == Tool::Playwright && function > start);
    let kind = match tokens.at(function) {
        "skip" | "todo" => ItemKind::Skipped("it always calls `skip`"),
        "fixme" if is_playwright => ItemKind::Skipped("it always calls `fixme`"),
        "fail" if is_playwright => ItemKind::Skipped("it is expected to fail"),
        _ => return None,
    };
    let [open, argument] = [function + 1, function + 2];
    let has_no_condition = match tokens.at(argument) {
        ")" => true,
        "true" => matches!(tokens.at(argument + 1), ")" | ","),
        // With a title, `test.skip` declares a test.
        _ if receiver == "test" => false,
        // node takes only a reason, and no condition.
        _ => {
            tool == Tool::Node
                || (tokens.kind(argument) == Some(Kind::Str) && tokens.at(argument + 1) == ")")
        }
    };
    let is_skip = tokens.at(open) == "(" && has_no_condition;
    (is_skip && (matches!(receiver, "this" | "test") || is_parameter(receiver))).then_some(kind)
}

pub fn is_function(tokens: &Tokens, expression: &Range<usize>) -> bool {
    let is_arrow = |index| tokens.reads(index, &["=", ">"]);
    tokens.at(past_async(tokens, expression.start)) == "function"
        || tokens.siblings(expression.clone()).any(is_arrow)
}

pub fn past_async(tokens: &Tokens, index: usize) -> usize {
    index + usize::from(tokens.at(index) == "async")
}
