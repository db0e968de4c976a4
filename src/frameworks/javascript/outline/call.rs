//! Reads a call that declares a test or a suite, up to its arguments: `it.skip.each(rows)(`.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::frameworks::ItemKind;
use crate::frameworks::javascript::collection::{DENO_TEST, Tool};
use crate::frameworks::tokens::{Kind, Tokens};

const ALWAYS_SKIPPED: ItemKind = ItemKind::Skipped("it is always skipped");

/// How far to look for the `>` of type arguments, and for `describe` or `test` in an alias's value.
/// These keep the time linear in a file that has no end to either.
const MAX_TYPE_ARGUMENT_TOKENS: usize = 200;
const MAX_ALIAS_TOKENS: usize = 40;

pub struct Call {
    pub is_suite: bool,
    /// Whether it is `Deno.test` or `t.step`, whose arguments have forms of their own.
    pub is_of_deno: bool,
    /// Whether it has `.only`, or is `fit` or `fdescribe`.
    pub is_focused: bool,
    /// What its function and its modifiers say about whether it runs.
    pub kind: ItemKind,
    /// The index of its first token.
    start: usize,
    /// The index of the `(` before its title.
    pub arguments: usize,
}

impl Call {
    /// The call that starts at `start`, if it declares a test or a suite.
    pub fn parse(tokens: &Tokens, start: usize, aliases: &Aliases) -> Option<Self> {
        if !may_start_call(tokens, start) {
            return None;
        }
        let is_of_deno = tokens.reads(start, &DENO_TEST);
        let (function, after_function) = if is_of_deno {
            ("test", start + DENO_TEST.len())
        } else {
            (aliases.resolve(tokens.at(start)), start + 1)
        };
        let is_suite = match function {
            "describe" | "xdescribe" | "fdescribe" | "suite" | "context" | "xcontext" => true,
            "it" | "xit" | "fit" | "test" | "xtest" | "specify" | "xspecify" => false,
            _ => return None,
        };
        let mut call = Self {
            is_suite,
            is_of_deno,
            is_focused: function.starts_with('f'),
            kind: if function.starts_with('x') {
                ALWAYS_SKIPPED
            } else {
                ItemKind::Test
            },
            start,
            arguments: after_function,
        };
        while tokens.at(call.arguments) == "." {
            call.arguments = call.read_modifier(tokens, call.arguments + 1)?;
        }
        call.arguments = skip_type_arguments(tokens, call.arguments);
        (tokens.at(call.arguments) == "(").then_some(call)
    }

    /// The call that starts at `start`, if it is node's `t.test(` or Deno's `t.step(`, where
    /// `context` is the `t`.
    pub fn parse_subtest(tokens: &Tokens, start: usize, context: &str, tool: Tool) -> Option<Self> {
        let is_of_deno = tool == Tool::Deno;
        let opening = [context, ".", if is_of_deno { "step" } else { "test" }, "("];
        if !tokens.reads(start, &opening) || !may_start_call(tokens, start) {
            return None;
        }
        Some(Self {
            is_suite: false,
            is_of_deno,
            is_focused: false,
            kind: ItemKind::Test,
            start,
            arguments: start + opening.len() - 1,
        })
    }

    /// Applies the modifier at `index`, such as the `skip` of `it.skip`, and returns the index after
    /// it. `None` for any other method, such as `test.beforeEach`, which declares nothing.
    fn read_modifier(&mut self, tokens: &Tokens, index: usize) -> Option<usize> {
        let modifier = tokens.at(index);
        let next = skip_type_arguments(tokens, index + 1);
        match modifier {
            "only" => self.is_focused = true,
            // Playwright's `test.describe`.
            "describe" => self.is_suite = true,
            "skip" | "todo" | "fixme" | "ignore" => self.skip(ALWAYS_SKIPPED),
            "fails" | "failing" | "fail" | "expectFailure" => {
                self.skip(ItemKind::Skipped("it is expected to fail"))
            }
            "skipIf" | "todoIf" if tokens.reads(next, &["(", "true", ")"]) => {
                self.skip(ALWAYS_SKIPPED)
            }
            "runIf" | "if" if tokens.reads(next, &["(", "false", ")"]) => self.skip(ALWAYS_SKIPPED),
            "each" | "for" if tokens.reads(next, &["(", "[", "]"]) => {
                self.skip(ItemKind::Skipped("it has no rows to run with"));
            }
            "each" | "for" | "skipIf" | "todoIf" | "runIf" | "if" => {}
            "concurrent" | "sequential" | "serial" | "parallel" | "shuffle" => {}
            _ => return None,
        }
        let takes_argument = matches!(
            modifier,
            "each" | "for" | "skipIf" | "todoIf" | "runIf" | "if"
        );
        Some(if takes_argument {
            tokens.after(next)
        } else {
            next
        })
    }

    fn skip(&mut self, reason: ItemKind) {
        self.kind = self.kind.or(reason);
    }

    /// The bytes of the whole call, with any `await` before it.
    pub fn span(&self, tokens: &Tokens) -> Range<usize> {
        if tokens.before(self.start, 1) == "await" {
            tokens.span(self.start - 1, self.arguments)
        } else {
            tokens.span(self.start, self.arguments)
        }
    }
}

/// Rules out `regex.test(` and `function test(`.
fn may_start_call(tokens: &Tokens, index: usize) -> bool {
    tokens.kind(index) == Some(Kind::Word) && !matches!(tokens.before(index, 1), "." | "function")
}

/// The index after the `<...>` at `start`, or `start` if there is none.
fn skip_type_arguments(tokens: &Tokens, start: usize) -> usize {
    if tokens.at(start) != "<" {
        return start;
    }
    let mut depth = 0;
    for index in tokens
        .siblings(start..tokens.len())
        .take(MAX_TYPE_ARGUMENT_TOKENS)
    {
        match tokens.at(index) {
            "<" => depth += 1,
            // The `>` of `=>` closes nothing.
            ">" if tokens.before(index, 1) != "=" => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            return index + 1;
        }
    }
    start
}

/// The names that a file gives to `describe` and `test` at its top level, as in `import { test as setup }`,
/// `const dbTest = test.extend(...)` or `const unixOnly = isUnix ? describe : describe.skip`.
#[derive(Default)]
pub struct Aliases<'a> {
    standard_names: FxHashMap<&'a str, &'static str>,
    /// The name of each `function` there.
    own_functions: FxHashSet<&'a str>,
}

impl<'a> Aliases<'a> {
    pub fn of(tokens: &Tokens<'a>) -> Self {
        let mut aliases = Self::default();
        for keyword in tokens.siblings(0..tokens.len()) {
            if tokens.at(keyword) == "{" && tokens.at(tokens.after(keyword)) == "from" {
                let renamed = tokens
                    .children(keyword)
                    .filter(|&at| tokens.reads(at, &["test", "as"]));
                aliases
                    .standard_names
                    .extend(renamed.map(|at| (tokens.at(at + 2), "test")));
            }
            if tokens.at(keyword) == "function" {
                aliases.own_functions.insert(tokens.at(keyword + 1));
            }
            // `const NAME = VALUE`
            let [name, equals, value] = [keyword + 1, keyword + 2, keyword + 3];
            if matches!(tokens.at(keyword), "const" | "let" | "var")
                && tokens.at(equals) == "="
                && let Some(function) = aliased_function(tokens, value, &aliases)
            {
                aliases.standard_names.insert(tokens.at(name), function);
            }
        }
        aliases
    }

    pub fn is_own_function(&self, name: &str) -> bool {
        self.own_functions.contains(name)
    }

    /// The standard function that `name` is an alias of, or else `name` itself.
    pub fn resolve<'n>(&self, name: &'n str) -> &'n str {
        self.standard_names.get(name).copied().unwrap_or(name)
    }
}

/// The standard function that the expression at `value` behaves like.
fn aliased_function(tokens: &Tokens, value: usize, aliases: &Aliases) -> Option<&'static str> {
    let function = tokens
        .siblings(value..tokens.len())
        .take(MAX_ALIAS_TOKENS)
        .take_while(|&index| !matches!(tokens.at(index), ";" | "const" | "="))
        // It opens the value, or a branch of `a ? b : c`.
        .filter(|&index| index == value || matches!(tokens.before(index, 1), "?" | ":"))
        .find(|&index| is_uncalled_function(tokens, index, aliases))?;
    // A `.skip` in one branch of a condition does not always apply.
    let is_skipped = function == value && tokens.reads(function + 1, &[".", "skip"]);
    Some(match aliases.resolve(tokens.at(function)) {
        "describe" if is_skipped => "xdescribe",
        "describe" => "describe",
        // Playwright's `test.describe`.
        _ if tokens.reads(function + 1, &[".", "describe", ".", "skip"]) && function == value => {
            "xdescribe"
        }
        _ if tokens.reads(function + 1, &[".", "describe"]) => "describe",
        _ if is_skipped => "xtest",
        _ => "test",
    })
}

fn is_uncalled_function(tokens: &Tokens, index: usize, aliases: &Aliases) -> bool {
    matches!(
        aliases.resolve(tokens.at(index)),
        "describe" | "test" | "it"
    ) && tokens.at(index + 1) != "("
}
