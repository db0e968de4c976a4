//! JavaScript and TypeScript: the `describe` and `it` calls of Vitest, Jest and node:test.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::lexer;
use crate::files::paths;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{Item, ItemKind, Outline};
use crate::model::TestName;

pub const SEPARATOR: &str = " > ";

/// The parts of a title that are filled in at run time: `%s`, `$name` and `${code}`.
pub static PLACEHOLDER: LazyLock<Regex> =
    lazy_regex!(r"%[sdifjoOpc#$]|\$\{[^}]*\}+|\$[\w#]+(\.\w+)*");

const IN_HELPER: ItemKind =
    ItemKind::Unreachable("it is declared by a helper that its own file does not call");
/// Each helper that is followed into deepens the walk, so a file may have only so many.
const MOST_HELPERS: usize = 20;

const MODIFIERS: [&str; 13] = [
    "only",
    "skip",
    "todo",
    "each",
    "for",
    "concurrent",
    "sequential",
    "shuffle",
    "fails",
    "failing",
    "skipIf",
    "runIf",
    "serial",
];

pub fn outline(path: &str, text: &str) -> Outline {
    // Plain TypeScript has `<T>value` casts where the others have JSX.
    let has_jsx = !paths::extension(path).ends_with("ts");
    Outline::new(lexer::lex(text, has_jsx), |tokens, items| {
        let mut walker = Walker {
            tokens,
            items,
            focused: Vec::new(),
            aliases: aliases(tokens),
            helpers: FxHashMap::default(),
            inlines: false,
        };
        let top = Enclosing {
            name: TestName::default(),
            kind: ItemKind::Test,
            context: None,
        };
        walker.walk(0..tokens.len(), &top);
        if !walker.helpers.is_empty() {
            // Now that the helpers are known, the tests of each take their suite from its first use.
            walker.inlines = true;
            walker.walk(0..tokens.len(), &top);
            walker
                .items
                .sort_by_key(|item| (item.span.start, item.kind == IN_HELPER));
            walker.items.dedup_by_key(|item| item.span.start);
        }
        // node honours `.only` just when it is asked to.
        if !walker.focused.is_empty() && !text.contains("node:test") {
            let is_focused = |item: &Item| {
                walker
                    .focused
                    .iter()
                    .any(|span| span.contains(&item.span.start))
            };
            for item in walker.items.iter_mut().filter(|item| !is_focused(item)) {
                item.kind = item
                    .kind
                    .or(ItemKind::Skipped("another test in its file has `.only`"));
            }
        }
    })
}

/// What names stand for, as in `const myTest = test.extend(...)` or `const unixOnly = isUnix ? describe : describe.skip`.
fn aliases<'a>(tokens: &Tokens<'a>) -> FxHashMap<&'a str, &'static str> {
    let alias = |at: usize| {
        let mut value = tokens
            .siblings(at + 2..tokens.len())
            .take(40)
            .take_while(|&index| !matches!(tokens.at(index), ";" | "const" | "="));
        let named = value.find(|&index| {
            let is_operand = index == at + 2 || matches!(tokens.before(index, 1), "?" | ":");
            is_operand
                && matches!(tokens.at(index), "describe" | "test" | "it")
                && tokens.at(index + 1) != "("
        })?;
        let is_skipped = named == at + 2 && tokens.reads(named + 1, &[".", "skip"]);
        let meaning = [["test", "xtest"], ["describe", "xdescribe"]]
            [usize::from(tokens.at(named) == "describe")];
        Some((tokens.at(at), meaning[usize::from(is_skipped)]))
    };
    let is_declared = |&at: &usize| {
        tokens.at(at + 1) == "=" && matches!(tokens.before(at, 1), "const" | "let" | "var")
    };
    tokens
        .siblings(0..tokens.len())
        .filter(is_declared)
        .filter_map(alias)
        .collect()
}

#[derive(Clone)]
struct Enclosing<'a> {
    name: TestName,
    kind: ItemKind,
    /// Inside a test, the parameter whose `test` method makes subtests.
    context: Option<&'a str>,
}

struct Call {
    is_suite: bool,
    is_focused: bool,
    kind: ItemKind,
    /// The bracket that holds the title and the body.
    arguments: usize,
}

struct Walker<'a> {
    tokens: &'a Tokens<'a>,
    items: &'a mut Vec<Item>,
    focused: Vec<Range<usize>>,
    aliases: FxHashMap<&'a str, &'static str>,
    /// The functions that declare tests, each with the brace of its body.
    helpers: FxHashMap<&'a str, usize>,
    inlines: bool,
}

impl<'a> Walker<'a> {
    fn walk(&mut self, range: Range<usize>, scope: &Enclosing<'a>) {
        let tokens = self.tokens;
        let mut at = range.start;
        while at < range.end {
            if let Some(call) = self.call(at, scope) {
                self.declare(at, &call, scope);
                at = call.arguments;
            } else if let Some(name) = (tokens.at(at) == "{")
                .then(|| self.helper_name(at))
                .flatten()
            {
                let before = self.items.len();
                self.walk(
                    tokens.inside(at),
                    &Enclosing {
                        kind: IN_HELPER,
                        ..scope.clone()
                    },
                );
                self.helpers.extend(
                    (!self.inlines
                        && self.items.len() > before
                        && self.helpers.len() < MOST_HELPERS)
                        .then_some((name, at)),
                );
            } else if let Some(body) = self.used_helper(at, scope) {
                self.walk(tokens.inside(body), scope);
            } else if tokens.kind(at) == Some(Kind::Open) {
                let is_dead = tokens.reads(at.wrapping_sub(4), &["if", "(", "false", ")"]);
                let dead = is_dead.then(|| Enclosing {
                    kind: ItemKind::Skipped("it is under `if (false)`"),
                    ..scope.clone()
                });
                self.walk(tokens.inside(at), dead.as_ref().unwrap_or(scope));
            }
            at = tokens.after(at);
        }
    }

    /// The body of the helper that is called or passed at `at`, the first time that it is.
    fn used_helper(&mut self, at: usize, scope: &Enclosing) -> Option<usize> {
        let tokens = self.tokens;
        let is_use = matches!(tokens.at(at + 1), "(" | ")")
            && !matches!(tokens.before(at, 1), "function" | ".");
        let may_inline = self.inlines && scope.kind != IN_HELPER && scope.context.is_none();
        (is_use && may_inline)
            .then(|| self.helpers.remove(tokens.at(at)))
            .flatten()
    }

    /// The name of the function whose body opens at `body`, if it is kept under one and not passed to a call.
    fn helper_name(&self, body: usize) -> Option<&'a str> {
        let tokens = self.tokens;
        let header: Vec<&str> = tokens
            .earlier_siblings(body)
            .take(24)
            .map(|at| tokens.at(at))
            .take_while(|text| !matches!(*text, ";" | "{"))
            .collect();
        let is_arrow = header.starts_with(&[">", "="]);
        let declared = header
            .iter()
            .position(|text| matches!(*text, "function" | "const" | "let" | "var"));
        let control = header.iter().position(|text| {
            matches!(
                *text,
                "for" | "if" | "else" | "while" | "try" | "catch" | "switch"
            )
        });
        let at = declared.filter(|&declared| control.is_none_or(|control| control > declared))?;
        match (header[at], header.get(at + 1).copied()) {
            ("function", Some("=")) => header.get(at + 2).copied(),
            ("function", after) if at > 1 && header[at - 1] != "(" && after != Some(",") => {
                Some(header[at - 1])
            }
            ("function", _) => None,
            _ => is_arrow.then(|| header[at - 1]),
        }
    }

    fn call(&self, start: usize, scope: &Enclosing) -> Option<Call> {
        let tokens = self.tokens;
        if tokens.kind(start) != Some(Kind::Word)
            || matches!(tokens.before(start, 1), "." | "function")
        {
            return None;
        }
        let mut at = start + 1;
        let name = match scope.context {
            Some(context) if tokens.reads(start, &[context, ".", "test", "("]) => {
                at += 2;
                "test"
            }
            Some(_) => return None,
            None => self
                .aliases
                .get(tokens.at(start))
                .copied()
                .unwrap_or(tokens.at(start)),
        };
        let is_suite = matches!(
            name,
            "describe" | "suite" | "context" | "xdescribe" | "fdescribe"
        );
        if !is_suite && !matches!(name, "it" | "test" | "xit" | "xtest" | "fit") {
            return None;
        }
        let kind = ItemKind::skipped_if(name.starts_with('x'), "it is always skipped");
        let mut call = Call {
            is_suite,
            is_focused: name.starts_with('f'),
            kind,
            arguments: 0,
        };
        while tokens.at(at) == "." {
            let modifier = tokens.at(at + 1);
            at = self.past_type_arguments(at + 2);
            let effect = match (modifier, &*tokens.spelled(at..at + 3)) {
                ("skip" | "todo" | "fixme", _) | ("skipIf", "(true)") | ("runIf", "(false)") => {
                    ItemKind::Skipped("it is always skipped")
                }
                ("fails" | "failing", _) => ItemKind::Skipped("it is expected to fail"),
                ("each" | "for", "([]") => ItemKind::Skipped("it has no rows to run with"),
                _ if modifier == "describe" || MODIFIERS.contains(&modifier) => ItemKind::Test,
                _ => return None,
            };
            (call.kind, call.is_focused) =
                (call.kind.or(effect), call.is_focused || modifier == "only");
            call.is_suite |= modifier == "describe";
            if matches!(modifier, "each" | "for" | "skipIf" | "runIf") {
                at = tokens.after(at);
            }
        }
        call.arguments = self.past_type_arguments(at);
        (tokens.at(call.arguments) == "(").then_some(call)
    }

    fn past_type_arguments(&self, start: usize) -> usize {
        let tokens = self.tokens;
        let mut depth = 0isize;
        let closes = |&at: &usize| {
            depth += isize::from(tokens.at(at) == "<")
                - isize::from(tokens.at(at) == ">" && tokens.before(at, 1) != "=");
            depth <= 0
        };
        let close = (tokens.at(start) == "<")
            .then(|| tokens.siblings(start..tokens.len()).take(200).find(closes))
            .flatten();
        close.map_or(start, |close| close + 1)
    }

    fn declare(&mut self, start: usize, call: &Call, scope: &Enclosing<'a>) {
        let tokens = self.tokens;
        let inside = tokens.inside(call.arguments);
        let comma = tokens
            .siblings(inside.clone())
            .find(|&at| tokens.at(at) == ",")
            .unwrap_or(inside.end);
        let title = self.title(inside.start..comma);
        let mut rest = (comma + 1).min(inside.end)..inside.end;
        let mut kind = scope.kind.or(call.kind);
        if tokens.at(rest.start) == "{" {
            kind = kind.or(self.options_kind(rest.start));
            rest.start = tokens.after(rest.start) + 1;
        }
        let span = tokens.span(
            start - usize::from(tokens.before(start, 1) == "await"),
            call.arguments,
        );
        if call.is_focused {
            self.focused.push(span.clone());
        }
        let computed = || {
            format!(
                "${{{}}}",
                tokens
                    .spelled(inside.start..comma)
                    .replace(['{', '}', '>'], "")
            )
        };
        let own_title = title.clone().unwrap_or_else(computed);
        let name = match scope.context {
            Some(_) => scope.name.with_case(&own_title),
            // Runners leave a suite with no title out of their names.
            None if own_title.is_empty() && (call.is_suite || scope.name.is_empty()) => {
                scope.name.clone()
            }
            None => scope.name.child(&own_title),
        };
        let mut context = None;
        if !call.is_suite {
            let parameter = rest.clone().take(3).find(|&at| {
                tokens.kind(at) == Some(Kind::Word)
                    && !matches!(tokens.at(at), "async" | "function")
            });
            context = Some(parameter.map_or("", |at| tokens.at(at)));
            kind = kind
                .or(ItemKind::skipped_if(rest.is_empty(), "it has no body"))
                .or(ItemKind::unreachable_if(
                    title.is_none(),
                    "its title is computed",
                ))
                .or(ItemKind::unreachable_if(name.is_empty(), "it has no title"))
                .or(self.body_kind(rest.clone(), context.unwrap_or_default()));
            self.items.push(Item {
                name: name.clone(),
                span,
                kind,
            });
        }
        // The body's own brace is passed over, so that a named callback is not taken for a helper.
        let body = tokens
            .siblings(rest.clone())
            .find(|&at| tokens.at(at) == "{")
            .map_or(rest, |body| tokens.inside(body));
        self.walk(
            body,
            &Enclosing {
                name,
                kind,
                context,
            },
        );
    }

    /// A string, or strings and code joined by `+`.
    fn title(&self, range: Range<usize>) -> Option<String> {
        let tokens = self.tokens;
        let parts: Vec<usize> = tokens.siblings(range).collect();
        let literal = |part: &[usize]| {
            if let [only] = part {
                tokens.string(*only)
            } else {
                None
            }
        };
        let terms = || parts.split(|&at| tokens.at(at) == "+");
        terms().any(|term| literal(term).is_some()).then(|| {
            terms()
                .map(|term| literal(term).unwrap_or("${…}".into()))
                .collect()
        })
    }

    fn options_kind(&self, options: usize) -> ItemKind {
        let tokens = self.tokens;
        let is_on = |value: usize| {
            (tokens.at(value) == "true" || tokens.kind(value) == Some(Kind::Str))
                && matches!(tokens.at(value + 1), "," | "}")
        };
        let skips = |at: usize| {
            matches!(tokens.at(at), "skip" | "todo" | "fails")
                && tokens.at(at + 1) == ":"
                && is_on(at + 2)
        };
        ItemKind::skipped_if(
            tokens.siblings(tokens.inside(options)).any(skips),
            "its options skip it",
        )
    }

    /// A skip that is a statement of the body itself, with no way to return before it.
    fn body_kind(&self, callback: Range<usize>, context: &str) -> ItemKind {
        let tokens = self.tokens;
        let Some(body) = tokens.siblings(callback).find(|&at| tokens.at(at) == "{") else {
            return ItemKind::Test;
        };
        let skips = |&at: &usize| {
            let is_method =
                (tokens.at(at) == context || tokens.at(at) == "this") && tokens.at(at + 1) == ".";
            let name = if is_method { at + 2 } else { at };
            let guard = tokens.earlier_siblings(at).nth(1).map(|at| tokens.at(at));
            let is_statement = tokens.opens_statement(at)
                || tokens.opens_line(at) && guard != Some("if") && tokens.before(at, 1) != "else";
            let has_no_condition =
                tokens.at(name + 2) == ")" || tokens.kind(name + 2) == Some(Kind::Str);
            (is_method || context == "skip")
                && matches!(tokens.at(name), "skip" | "todo")
                && tokens.at(name + 1) == "("
                && has_no_condition
                && is_statement
        };
        let skip = tokens.siblings(tokens.inside(body)).find(skips);
        ItemKind::skipped_if(
            skip.is_some_and(|skip| !(body..skip).any(|at| tokens.at(at) == "return")),
            "it always calls `skip`",
        )
    }
}
