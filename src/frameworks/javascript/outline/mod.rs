//! Finds the tests of a JavaScript or TypeScript file, by walking its `describe` and `it` calls.

mod arguments;
mod call;
mod helpers;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexer::{self, Dialect};
use crate::files::paths;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{Cases, Item, ItemKind, Outline};
use crate::model::TestName;
use arguments::Arguments;
use call::{Aliases, Call};

const IN_UNUSED_HELPER: ItemKind =
    ItemKind::Unreachable("it is declared by a helper that its own file does not call");

/// Following a helper makes the walk recurse further, so this bounds the stack.
const MAX_HELPERS: usize = 20;

pub fn outline(path: &str, text: &str) -> Outline {
    let dialect = if paths::extension(path).ends_with("ts") {
        Dialect::WithoutJsx
    } else {
        Dialect::WithJsx
    };
    Outline::new(lexer::lex(text, dialect), find_tests)
}

fn find_tests(tokens: &Tokens, items: &mut Vec<Item>) {
    let mut walker = Walker {
        tokens,
        items,
        aliases: Aliases::of(tokens),
        focused: Vec::new(),
        helpers: FxHashMap::default(),
        pass: Pass::FindHelpers,
    };
    walker.walk_file();
    if !walker.helpers.is_empty() {
        walker.follow_helpers();
    }
    // node ignores `.only` unless it is run with `--test-only`.
    if !walker.focused.is_empty() && !tokens.text.contains("node:test") {
        walker.skip_unfocused();
    }
}

/// What is around the code that is being walked.
#[derive(Clone)]
struct Scope<'a> {
    name: TestName,
    /// What every test in it inherits.
    kind: ItemKind,
    body: Body<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Body<'a> {
    /// The body of a suite, or the top level of the file.
    Suite,
    /// The body of a test. Its `context` is the `t` of `(t) => { t.test(...) }`.
    Test { context: Option<&'a str> },
}

impl Scope<'_> {
    fn with_kind(&self, kind: ItemKind) -> Self {
        Self {
            kind,
            ..self.clone()
        }
    }

    /// The full name of what `call` declares here under `title`.
    fn name_of(&self, call: &Call, title: &str) -> TestName {
        if self.body != Body::Suite {
            self.name.with_case(title)
        } else if title.is_empty() && (call.is_suite || self.name.is_empty()) {
            // Runners leave a suite with no title out of their names.
            self.name.clone()
        } else {
            self.name.child(title)
        }
    }
}

/// A helper is a named function that declares tests. Those belong to the suite that uses the
/// helper, which may come earlier in the file, so a file with helpers is walked twice.
#[derive(Clone, Copy, PartialEq)]
enum Pass {
    FindHelpers,
    FollowHelpers,
}

struct Walker<'a> {
    tokens: &'a Tokens<'a>,
    items: &'a mut Vec<Item>,
    aliases: Aliases<'a>,
    /// The spans of the tests and suites that have `.only`.
    focused: Vec<Range<usize>>,
    /// The helpers that have not been followed yet, each with the opening brace of its body.
    helpers: FxHashMap<&'a str, usize>,
    pass: Pass,
}

impl<'a> Walker<'a> {
    fn walk_file(&mut self) {
        let top_level = Scope {
            name: TestName::default(),
            kind: ItemKind::Test,
            body: Body::Suite,
        };
        self.walk(0..self.tokens.len(), &top_level);
    }

    /// Walks the file again, and names the tests of each helper by the suite that first uses it.
    fn follow_helpers(&mut self) {
        self.pass = Pass::FollowHelpers;
        self.walk_file();
        // Every test has been found more than once. Keep the one found through a use, if any.
        self.items
            .sort_by_key(|item| (item.span.start, item.kind == IN_UNUSED_HELPER));
        self.items.dedup_by_key(|item| item.span.start);
    }

    fn skip_unfocused(&mut self) {
        const UNFOCUSED: ItemKind = ItemKind::Skipped("another test in its file has `.only`");
        for item in self.items.iter_mut() {
            let start = item.span.start;
            if !self.focused.iter().any(|span| span.contains(&start)) {
                item.kind = item.kind.or(UNFOCUSED);
            }
        }
    }

    fn walk(&mut self, range: Range<usize>, scope: &Scope<'a>) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            if let Some(call) = self.call_at(index, scope) {
                self.declare(&call, scope);
                index = call.arguments;
            } else if tokens.kind(index) == Some(Kind::Open) {
                self.walk_group(index, scope);
            } else if let Some(body) = self.take_helper_used_at(index, scope) {
                self.walk(tokens.inside(body), scope);
            }
            index = tokens.after(index);
        }
    }

    fn call_at(&self, index: usize, scope: &Scope) -> Option<Call> {
        match scope.body {
            Body::Suite => Call::parse(self.tokens, index, &self.aliases),
            Body::Test { context } => Call::parse_subtest(self.tokens, index, context?),
        }
    }

    /// Walks what is between the bracket at `open` and its partner.
    fn walk_group(&mut self, open: usize, scope: &Scope<'a>) {
        let inside = self.tokens.inside(open);
        if let Some(name) = helpers::function_name(self.tokens, open) {
            let item_count = self.items.len();
            self.walk(inside, &scope.with_kind(IN_UNUSED_HELPER));
            let is_helper = self.items.len() > item_count;
            if is_helper && self.pass == Pass::FindHelpers && self.helpers.len() < MAX_HELPERS {
                self.helpers.insert(name, open);
            }
        } else if follows_if_false(self.tokens, open) {
            let kind = ItemKind::Skipped("it is under `if (false)`");
            self.walk(inside, &scope.with_kind(kind));
        } else {
            self.walk(inside, scope);
        }
    }

    /// The body of the helper that is used at `index`. Each helper is given out only once.
    fn take_helper_used_at(&mut self, index: usize, scope: &Scope) -> Option<usize> {
        let may_follow = self.pass == Pass::FollowHelpers
            && scope.kind != IN_UNUSED_HELPER
            && scope.body == Body::Suite;
        if may_follow && helpers::is_called_or_passed(self.tokens, index) {
            self.helpers.remove(self.tokens.at(index))
        } else {
            None
        }
    }

    /// Adds the test that `call` declares, if it is one, and then whatever its body declares.
    fn declare(&mut self, call: &Call, scope: &Scope<'a>) {
        let arguments = Arguments::parse(self.tokens, call.arguments);
        let span = call.span(self.tokens);
        if call.is_focused {
            self.focused.push(span.clone());
        }
        let mut inner = Scope {
            name: scope.name_of(call, &arguments.title),
            kind: scope.kind.or(call.kind).or(arguments.options_kind),
            body: Body::Suite,
        };
        if !call.is_suite {
            inner.kind = inner.kind.or(test_kind(&inner.name, &arguments));
            inner.body = Body::Test {
                context: arguments.context(),
            };
            self.items.push(Item {
                name: inner.name.clone(),
                span,
                kind: inner.kind,
                cases: Cases::default(),
            });
        }
        self.walk(arguments.body(), &inner);
    }
}

/// What a test's own title and callback say about whether it runs.
fn test_kind(name: &TestName, arguments: &Arguments) -> ItemKind {
    if !arguments.has_callback() {
        ItemKind::Skipped("it has no body")
    } else if arguments.is_title_computed {
        ItemKind::Unreachable("its title is computed")
    } else if name.is_empty() {
        ItemKind::Unreachable("it has no title")
    } else {
        ItemKind::skipped_if(arguments.always_calls_skip(), "it always calls `skip`")
    }
}

fn follows_if_false(tokens: &Tokens, index: usize) -> bool {
    const IF_FALSE: [&str; 4] = ["if", "(", "false", ")"];
    index
        .checked_sub(IF_FALSE.len())
        .is_some_and(|start| tokens.reads(start, &IF_FALSE))
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn outline_of_fixture() {
        let text = include_str!("fixture.tsx.txt");
        insta::assert_snapshot!(describe_outline("a.test.tsx", text));
    }

    #[test]
    fn only_skips_the_other_tests_except_under_node() {
        let text = "it('a', f)\nit.only('b', f)\nfdescribe('c', () => { it('d', f) })\n";
        insta::assert_snapshot!(describe_outline("a.test.js", text), @r#"
        1-1: path ["a"], case []: skipped, since another test in its file has `.only`
        2-2: path ["b"], case []: test
        3-3: path ["c", "d"], case []: test
        comments start on lines []
        "#);
        let text = "import { it } from 'node:test'\nit('a', f)\nit.only('b', f)\n";
        insta::assert_snapshot!(describe_outline("a.test.js", text), @r#"
        2-2: path ["a"], case []: test
        3-3: path ["b"], case []: test
        comments start on lines []
        "#);
    }

    #[test]
    fn an_unbalanced_file_has_no_tests() {
        insta::assert_snapshot!(describe_outline("a.test.js", "it('a', f)\nit('b', () => {)\n"), @r"
        unbalanced at line 2
        comments start on lines []
        ");
    }
}
