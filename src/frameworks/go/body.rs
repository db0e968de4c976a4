//! What a test does in its body: whether it skips, how far it is sure to get, and where its
//! `*testing.T` goes.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::functions::{Function, outside_closures, outside_closures_where, statements};
use super::table;
use crate::frameworks::outline::says_todo;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{ItemKind, Refusal};

const ALWAYS_SKIPS: ItemKind = ItemKind::Skipped("it always calls `Skip`");

const NEVER_REACHED: ItemKind = ItemKind::Refused(&Refusal {
    why: "its code is never reached",
    help: "remove the `return` or the `if false` that switches it off, or record a [[gap]]",
});

/// A file's tokens, and what it declares for its tests to use.
pub struct Code<'a> {
    pub tokens: &'a Tokens<'a>,
    /// The functions that always skip the test that is passed to them.
    pub skipping_helpers: FxHashSet<&'a str>,
    pub unwritten_tables: FxHashMap<&'a str, Range<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(tokens: &'a Tokens<'a>, functions: &[Function<'a>]) -> Self {
        let mut code = Self {
            tokens,
            skipping_helpers: FxHashSet::default(),
            unwritten_tables: table::unwritten_tables(tokens),
        };
        if tokens.text.contains(".Skip") {
            let free = functions
                .iter()
                .filter(|function| function.receiver.is_none());
            let skipping = free.filter(|function| Body::of(&code, function).always_skips());
            code.skipping_helpers = skipping.map(|function| function.name).collect();
        }
        code
    }

    /// The kind of a subtest that is written as the name of a function.
    pub fn kind_of_named(&self, function: &str) -> ItemKind {
        if self.skipping_helpers.contains(function) {
            ALWAYS_SKIPS
        } else {
            ItemKind::Test
        }
    }
}

/// The body of a test or a subtest.
pub struct Body<'a> {
    pub code: &'a Code<'a>,
    /// The index of its `{`.
    pub brace: usize,
    /// What it calls `Run` and `Skip` on: its `*testing.T`, or its testify suite.
    pub variable: &'a str,
    pub statements: Vec<Range<usize>>,
    /// The index of the first `return` or `goto`, or else of the end.
    first_exit: usize,
    stop: Option<Stop>,
}

/// A statement that every run reaches, and none gets past.
struct Stop {
    start: usize,
    /// That of whatever comes after it.
    kind: ItemKind,
}

impl<'a> Body<'a> {
    pub fn of(code: &'a Code<'a>, function: &Function<'a>) -> Self {
        let variable = match function.receiver {
            Some(receiver) => receiver.variable,
            None => function.variable(code.tokens),
        };
        Self::new(code, function.body, variable)
    }

    pub fn new(code: &'a Code<'a>, brace: usize, variable: &'a str) -> Self {
        let tokens = code.tokens;
        let first_exit = outside_closures(tokens, tokens.inside(brace))
            .find(|&index| matches!(tokens.at(index), "return" | "goto"));
        let mut body = Self {
            code,
            brace,
            variable,
            statements: statements(tokens, brace),
            first_exit: first_exit.unwrap_or(tokens.group_end(brace)),
            stop: None,
        };
        body.stop = body.find_stop();
        body
    }

    /// A `Skip` inside an `if` or a loop may not be reached, nor may one after a `return`.
    fn find_stop(&self) -> Option<Stop> {
        let tokens = self.code.tokens;
        let mut alias = None;
        for statement in &self.statements {
            let mut start = statement.start;
            if tokens.reads(start, &["if", "true", "{"]) {
                start += 3;
            }
            if start > self.first_exit {
                break;
            }
            if tokens.reads(start + 1, &[":", "=", self.variable, ".", "T", "("]) {
                alias = Some(tokens.at(start));
            }
            let skips_at = |start| {
                alias
                    .into_iter()
                    .chain([self.variable])
                    .any(|it| self.is_skip(start, it))
            };
            let kind = if skips_at(start) {
                ALWAYS_SKIPS
            } else if tokens.at(start) == "defer" && skips_at(start + 1) {
                start = tokens.group_end(self.brace);
                ALWAYS_SKIPS
            } else if tokens.at(start) == "return" {
                NEVER_REACHED
            } else {
                continue;
            };
            return Some(Stop { start, kind });
        }
        None
    }

    fn is_skip(&self, start: usize, variable: &str) -> bool {
        let tokens = self.code.tokens;
        let is_skipping_helper = self.code.skipping_helpers.contains(tokens.at(start))
            && tokens.reads(start + 1, &["(", variable]);
        is_skipping_helper
            || matches!(
                method_at(tokens, start, variable),
                Some("Skip" | "Skipf" | "SkipNow")
            )
    }

    /// Whether what starts at `start` skips the test, if it is reached.
    pub fn skips_at(&self, start: usize) -> bool {
        self.is_skip(start, self.variable)
    }

    pub fn always_skips(&self) -> bool {
        self.stop
            .as_ref()
            .is_some_and(|stop| stop.kind == ALWAYS_SKIPS)
    }

    /// What the body itself makes of its test, whatever its subtests do.
    pub fn kind(&self) -> ItemKind {
        if self.always_skips() {
            return ALWAYS_SKIPS;
        }
        let tokens = self.code.tokens;
        let mut doing = self
            .statements
            .iter()
            .filter(|statement| !self.is_idle(statement.start));
        let is_placeholder = match (doing.next(), doing.next()) {
            (None, _) => says_todo(&tokens.text[tokens.span(self.brace, self.brace)]),
            (Some(only), None) if self.says_not_implemented(only) => true,
            (Some(first), _) => return self.kind_at(first.start + 1),
        };
        if is_placeholder {
            ItemKind::PLACEHOLDER
        } else {
            ItemKind::Test
        }
    }

    /// The kind of the code at `index`, by whether a run can get there.
    pub fn kind_at(&self, index: usize) -> ItemKind {
        let tokens = self.code.tokens;
        let is_switched_off = self.statement_around(index).is_some_and(|statement| {
            tokens.reads(statement.start, &["if", "false", "{"])
                && index < tokens.after(statement.start + 2)
                && (self.statements.len() == 1 || index > statement.start + 2)
                && tokens.at(tokens.after(statement.start + 2)) != "else"
        });
        match &self.stop {
            Some(stop) if stop.start < index => stop.kind,
            _ if is_switched_off => NEVER_REACHED,
            _ => ItemKind::Test,
        }
    }

    pub fn statement_around(&self, index: usize) -> Option<&Range<usize>> {
        let position = self
            .statements
            .partition_point(|statement| statement.end <= index);
        self.statements.get(position)
    }

    /// Whether a statement starts at `index` that every run reaches, unless it fails or skips.
    pub fn always_reaches(&self, index: usize) -> bool {
        let is_statement = self
            .statement_around(index)
            .is_some_and(|it| it.start == index);
        is_statement && index < self.first_exit
    }

    /// Whether what starts at `start` can neither check anything nor start a subtest.
    pub fn is_idle(&self, start: usize) -> bool {
        let tokens = self.code.tokens;
        tokens.at(start) == "return"
            || tokens.reads(start, &["_", "=", self.variable])
            || matches!(
                method_at(tokens, start, self.variable),
                Some("Parallel" | "Helper" | "Log" | "Logf")
            )
    }

    /// Whether the statement is like `t.Fatal("not implemented")` or `panic("TODO")`.
    fn says_not_implemented(&self, statement: &Range<usize>) -> bool {
        static WORDS: LazyLock<Regex> =
            lazy_regex!(r"(?i)not (yet )?(implemented|written)|unimplemented|implement me");
        let tokens = self.code.tokens;
        let fails = tokens.at(statement.start) == "panic"
            || matches!(
                method_at(tokens, statement.start, self.variable),
                Some("Fatal" | "Fatalf" | "Error" | "Errorf" | "Fail" | "FailNow")
            );
        let strings = statement
            .clone()
            .filter(|&index| tokens.kind(index) == Some(Kind::Str));
        let mut messages = strings.map(|index| tokens.at(index));
        fails && messages.any(|message| says_todo(message) || WORDS.is_match(message))
    }

    /// Each mention of `variable`, but not in a function literal that has its own of that name.
    pub fn uses(&self) -> impl Iterator<Item = usize> {
        let tokens = self.code.tokens;
        let shadows = move |keyword: usize| tokens.at(keyword + 2) == self.variable;
        outside_closures_where(tokens, tokens.inside(self.brace), shadows).filter(move |&index| {
            self.variable != "_"
                && tokens.at(index) == self.variable
                && tokens.before(index, 1) != "."
        })
    }
}

/// The `Method` of a `t.Method(` or a suite's `s.T().Method(` that begins at `start`.
pub fn method_at<'a>(tokens: &Tokens<'a>, start: usize, variable: &str) -> Option<&'a str> {
    let on_suite = [variable, ".", "T", "(", ")", "."];
    let on_test = [variable, "."];
    let receiver = [&on_suite[..], &on_test]
        .into_iter()
        .find(|it| tokens.reads(start, it))?;
    let method = start + receiver.len();
    (tokens.at(method + 1) == "(").then(|| tokens.at(method))
}
