//! Python: the functions and methods that pytest and unittest collect.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::{line_end, line_start, paths};
use crate::frameworks::tokens::{self, Kind, Tokens};
use crate::frameworks::{Item, ItemKind, Outline};
use crate::model::TestName;

const SKIPPED: ItemKind = ItemKind::Skipped("it is always skipped");
const EXPECTED_TO_FAIL: ItemKind = ItemKind::Skipped("it is expected to fail");

/// pytest writes the ids of parameters in ASCII.
pub fn runtime_name(name: &str) -> String {
    let (function, case) = name.split_at(name.find('[').unwrap_or(name.len()));
    let escape = |c: char| match u32::from(c) {
        0..0x80 => c.to_string(),
        code @ 0x80..0x100 => format!("\\x{code:02x}"),
        code @ 0x100..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    };
    function.to_owned() + &case.chars().map(escape).collect::<String>()
}

pub fn outline(path: &str, text: &str) -> Outline {
    let tokens = Tokens::lex(text, &mut |tokens, at| match text.as_bytes()[at..] {
        [b'#', ..] => Some(tokens.comment(at..line_end(text, at))),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Some(tokens.push(
            Kind::Str,
            at..tokens::past_unescaped(text, at + 3, &text[at..at + 3], false),
        )),
        [b'"' | b'\'', ..] => Some(tokens.line_string(at)),
        _ => None,
    });
    let stem = paths::stem(path);
    let in_test_folder = path
        .split('/')
        .any(|part| ["test", "tests", "testing"].contains(&part));
    let is_test_file = stem.starts_with("test")
        || stem.ends_with("_test")
        || stem.ends_with("_tests")
        || in_test_folder && stem != "conftest";
    Outline::new(tokens, |tokens, items| {
        let mut module = Module {
            tokens,
            items,
            test_cases: FxHashSet::default(),
            markers: FxHashMap::default(),
        };
        let kind =
            ItemKind::unreachable_if(!is_test_file, "its file is not named like a test file");
        module.walk(&statements(tokens), &TestName::default(), kind, 0);
    })
}

/// A logical line.
struct Statement {
    tokens: Range<usize>,
    indent: usize,
}

fn statements(tokens: &Tokens) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    for at in tokens.siblings(0..tokens.len()) {
        match statements.last_mut() {
            Some(last) if !tokens.opens_line(at) || tokens.before(at, 1) == "\\" => {
                last.tokens.end = tokens.after(at)
            }
            _ => statements.push(Statement {
                tokens: at..tokens.after(at),
                indent: column(tokens.text, tokens.start(at)),
            }),
        }
    }
    statements
}

fn column(text: &str, at: usize) -> usize {
    at - line_start(text, at)
}

/// Each statement with the indented ones below it.
fn blocks(mut rest: &[Statement]) -> impl Iterator<Item = (&Statement, &[Statement])> {
    std::iter::from_fn(move || {
        let (head, later) = rest.split_first()?;
        let body;
        (body, rest) = later.split_at(
            later
                .iter()
                .take_while(|statement| statement.indent > head.indent)
                .count(),
        );
        Some((head, body))
    })
}

struct Module<'a> {
    tokens: &'a Tokens<'a>,
    items: &'a mut Vec<Item>,
    /// The classes of this file that derive from `unittest.TestCase`.
    test_cases: FxHashSet<&'a str>,
    /// Names such as `broken` in `broken = pytest.mark.skip(...)`.
    markers: FxHashMap<&'a str, ItemKind>,
}

impl<'a> Module<'a> {
    fn walk(
        &mut self,
        statements: &[Statement],
        group: &TestName,
        inherited: ItemKind,
        depth: usize,
    ) {
        let tokens = self.tokens;
        let inherited =
            blocks(statements).fold(inherited, |kind, (head, _)| kind.or(self.scope_kind(head)));
        let mut decorators: Option<(usize, ItemKind)> = None;
        let mut defined = FxHashMap::<&str, Range<usize>>::default();
        for (head, body) in
            blocks(statements).filter(|_| depth < crate::diagnostic::limits::NESTING)
        {
            let at = head.tokens.start + usize::from(tokens.at(head.tokens.start) == "async");
            let (first, marked) = decorators
                .take()
                .unwrap_or((head.tokens.start, ItemKind::Test));
            let (name, before) = (tokens.at(at + 1), self.items.len());
            match tokens.at(at) {
                "@" => decorators = Some((first, marked.or(self.mark(at + 1)))),
                "def" if name.starts_with("test") => {
                    let kind = inherited.or(marked).or(self.body_kind(head, body));
                    self.items.push(Item {
                        name: group.child(name),
                        span: self.span(first, head, body),
                        kind,
                    });
                }
                "class" => {
                    let kind = inherited.or(marked).or(self.class_kind(at + 1, body));
                    self.walk(body, &group.child(name), kind, depth + 1);
                }
                "if" if tokens.reads(at + 1, &["False", ":"])
                    || tokens.reads(at + 1, &["0", ":"]) =>
                {
                    self.walk(body, group, inherited.or(SKIPPED), depth + 1);
                }
                "if" | "elif" | "else" | "try" | "except" | "with" => {
                    self.walk(body, group, inherited, depth + 1)
                }
                "from" => {
                    let renamed = head.tokens.clone().filter(|&at| tokens.at(at + 1) == "as");
                    let renamed: Vec<(&str, ItemKind)> = renamed
                        .map(|at| (tokens.at(at + 2), self.mark(at)))
                        .collect();
                    self.markers
                        .extend(renamed.into_iter().filter(|(_, kind)| *kind == SKIPPED));
                }
                alias if name == "=" => drop(self.markers.insert(alias, self.mark(at + 2))),
                _ => {}
            }
            if let ("def" | "class", Some(hidden)) = (tokens.at(at), defined.get(name).cloned()) {
                self.items[hidden].iter_mut().for_each(|item| {
                    item.kind = ItemKind::Unreachable("a later definition has the same name")
                });
            }
            if matches!(tokens.at(at), "def" | "class") {
                defined.insert(name, before..self.items.len());
            }
        }
    }

    /// Through the last statement, and the comments after it that are indented as its body is.
    fn span(&self, first: usize, head: &Statement, body: &[Statement]) -> Range<usize> {
        let (tokens, last) = (self.tokens, body.last().unwrap_or(head).tokens.end);
        let span = tokens.span(first, last - 1);
        let later = &tokens.comments[tokens
            .comments
            .partition_point(|comment| comment.start < span.end)..];
        let inside = later.iter().take_while(|comment| {
            comment.end <= tokens.start(last) && column(tokens.text, comment.start) > head.indent
        });
        span.start..inside.last().map_or(span.end, |comment| comment.end)
    }

    /// The last part of the dotted name at `at`, and the index after it.
    fn dotted(&self, mut at: usize) -> (&'a str, usize) {
        while self.tokens.at(at + 1) == "." {
            at += 2;
        }
        (self.tokens.at(at), at + 1)
    }

    /// What the decorator or mark at `at` does to a test.
    fn mark(&self, at: usize) -> ItemKind {
        let (tokens, (name, call)) = (self.tokens, self.dotted(at));
        let first = call
            + 1
            + if tokens.reads(call + 1, &["condition", "="]) {
                2
            } else {
                0
            };
        let condition_is = |values: [&str; 2]| {
            tokens.at(call) == "("
                && values.contains(&tokens.at(first))
                && matches!(tokens.at(first + 1), "," | ")")
        };
        let has_no_condition = tokens.at(call) != "("
            || tokens.at(first) == ")"
            || tokens.at(first + 1) == "=" && tokens.at(first + 2) != "=";
        match name {
            "skip" => SKIPPED,
            "skipif" | "skipIf" if condition_is(["True", "1"]) => SKIPPED,
            "skipUnless" if condition_is(["False", "0"]) => SKIPPED,
            "expectedFailure" => EXPECTED_TO_FAIL,
            "xfail" if has_no_condition || condition_is(["True", "1"]) => EXPECTED_TO_FAIL,
            "fixture" => ItemKind::Unreachable("it is a fixture"),
            "parametrize" if tokens.reads(call + 2, &[",", "[", "]"]) => {
                ItemKind::Skipped("it has no parameters to run with")
            }
            _ => self.markers.get(name).copied().unwrap_or(ItemKind::Test),
        }
    }

    /// What a statement of a module or a class does to all of its tests.
    fn scope_kind(&self, statement: &Statement) -> ItemKind {
        let (tokens, at) = (self.tokens, statement.tokens.start);
        match (tokens.at(at), tokens.at(at + 1), tokens.at(at + 2)) {
            ("pytestmark", "=", "[" | "(") => {
                let marks = tokens
                    .siblings(tokens.inside(at + 2))
                    .filter(|&index| index == at + 3 || tokens.before(index, 1) == ",");
                marks.fold(ItemKind::Test, |kind, index| kind.or(self.mark(index)))
            }
            ("pytestmark", "=", _) => self.mark(at + 2),
            ("__test__", "=", "False") => ItemKind::Unreachable("`__test__` is false"),
            _ => self.skip_call(at),
        }
    }

    fn skip_call(&self, at: usize) -> ItemKind {
        let raises = self.tokens.at(at) == "raise";
        match (self.tokens.at(at), self.dotted(at + usize::from(raises)).0) {
            ("pytest" | "skip", "skip") | ("self", "skipTest") | ("raise", "SkipTest")
                if self.tokens.at(at + 1) != "=" =>
            {
                SKIPPED
            }
            ("pytest", "xfail") => EXPECTED_TO_FAIL,
            _ => ItemKind::Test,
        }
    }

    /// A skip that is a statement of the body itself, with no way to return before it.
    fn body_kind(&self, head: &Statement, body: &[Statement]) -> ItemKind {
        let colon = self
            .tokens
            .siblings(head.tokens.clone())
            .find(|&at| self.tokens.at(at) == ":" && at + 1 < head.tokens.end);
        let returns = |inner: &[Statement]| {
            inner
                .iter()
                .any(|statement| self.tokens.at(statement.tokens.start) == "return")
        };
        let reached = blocks(body).take_while(|(head, inner)| {
            self.tokens.at(head.tokens.start) == "def" || !returns(inner)
        });
        let starts = colon
            .map(|colon| colon + 1)
            .into_iter()
            .chain(reached.map(|(statement, _)| statement.tokens.start));
        starts.fold(ItemKind::Test, |kind, at| kind.or(self.skip_call(at)))
    }

    fn class_kind(&mut self, name: usize, body: &[Statement]) -> ItemKind {
        let tokens = self.tokens;
        let is_test_case = |base: &str| {
            base.contains("TestCase")
                || self.test_cases.contains(base)
                || self.is_imported_test_base(base, name)
        };
        let method = |wanted: &str| {
            blocks(body).find(|(head, _)| tokens.reads(head.tokens.start, &["def", wanted]))
        };
        let set_up = ["setUp", "setUpClass", "setup_method", "setup_class"]
            .into_iter()
            .filter_map(method);
        let set_up = set_up.fold(ItemKind::Test, |kind, (head, body)| {
            kind.or(self.body_kind(head, body))
        });
        if tokens
            .inside(name + 1)
            .any(|base| is_test_case(tokens.at(base)))
        {
            self.test_cases.insert(tokens.at(name));
            return set_up;
        }
        let is_collected = tokens.at(name).starts_with("Test") && method("__init__").is_none();
        ItemKind::unreachable_if(!is_collected, "pytest does not collect its class").or(set_up)
    }

    /// A base from another file cannot be followed, so its name has to say that it is one for tests.
    fn is_imported_test_base(&self, base: &str, class: usize) -> bool {
        let defined_here =
            || self.tokens.text[..self.tokens.start(class)].contains(&format!("class {base}"));
        (base.ends_with("Test") || base.ends_with("Tests") || base.ends_with("TestBase"))
            && !defined_here()
    }
}
