//! Finds the tests of a JavaScript or TypeScript file, by walking its `describe` and `it` calls.

mod arguments;
mod call;
mod callback;
mod deno;
mod focus;
mod helpers;
mod suites;

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::collection::{Collection, Tool};
use super::lexer::{self, Dialect};
use super::titles::{SEPARATOR, has_placeholder};
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{
    Case, Cases, DeadCode, Group, Header, Item, ItemKind, Outline, Refusal, TestFiles,
};
use crate::model::TestName;
use arguments::Arguments;
use call::{Aliases, Call};
use callback::Callback;
use focus::Focus;

const IN_UNUSED_HELPER: ItemKind = ItemKind::Refused(&Refusal {
    why: "it is declared by a helper that its own file does not call",
    help: "call the helper in this file, or move the test into the file that calls it",
});

const IN_HOOK: ItemKind = ItemKind::Refused(&Refusal {
    why: "it is declared in a hook, which runs after the tests are collected",
    help: "declare the test in the suite itself",
});

const AFTER_AWAIT: ItemKind = ItemKind::Refused(&Refusal {
    why: "Mocha does not wait for an `await` in a suite",
    help: "move the `await` into a `before` hook",
});

pub const COMPUTED_TITLE: ItemKind = ItemKind::Refused(&Refusal {
    why: "its title is computed",
    help: "put some fixed text in the title, as in `parses ${name}`",
});

const NO_TITLE: ItemKind = ItemKind::Refused(&Refusal {
    why: "it has no title",
    help: "give the test a title",
});

const FOCUS_ELSEWHERE: ItemKind =
    ItemKind::Skipped("a test in another file of its run has `.only`");

/// Following a helper makes the walk recurse further, so this bounds the stack.
const MAX_HELPERS: usize = 20;

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let tokens = lexer::lex(text, Dialect::of(path));
    let strings = tokens.literals().collect();
    let (mut groups, mut headers, mut dead) = (Vec::new(), Vec::new(), Vec::new());
    let outline = Outline::new(tokens, |tokens, items| {
        let collection = Collection::of(path, tokens, files);
        let tool = collection.tool;
        let walker = Walker::run(tokens, tool, collection.kind(path, files));
        (*items, groups, headers) = (walker.items, walker.groups, walker.headers);
        dead = walker.dead;
        if walker.focused.is_empty() {
            if !items.is_empty() && has_focus_elsewhere(&collection, files) {
                items
                    .iter_mut()
                    .for_each(|item| item.kind = item.kind.or(FOCUS_ELSEWHERE));
            }
        // node ignores `.only` unless it is run with `--test-only`.
        } else if tool != Tool::Node {
            focus::skip_unfocused(items, walker.focused, tool);
        }
    });
    Outline {
        groups,
        strings,
        headers,
        ..outline
    }
    .with_dead(dead)
}

/// The word that opens each other call that is a statement of a live suite, with the suite's name.
pub fn calls_while_collecting<'a>(tokens: &'a Tokens<'a>) -> Vec<(&'a str, TestName)> {
    if tokens.unbalanced.is_some() {
        return Vec::new();
    }
    Walker::run(tokens, Tool::Jest, ItemKind::Test).other_calls
}

/// Mocha and Playwright load all their files first, so an `.only` in one skips the tests of the others.
fn has_focus_elsewhere(collection: &Collection, files: &TestFiles) -> bool {
    let tool = collection.tool;
    let has_focus = |path: &str| {
        let Some(source) = files
            .source(path)
            .filter(|source| source.text.contains(".only"))
        else {
            return false;
        };
        let tokens = lexer::lex(&source.text, Dialect::of(path));
        tokens.unbalanced.is_none()
            && !Walker::run(&tokens, tool, ItemKind::Test)
                .focused
                .is_empty()
    };
    let invocation = collection.invocation.as_ref();
    matches!(tool, Tool::Mocha | Tool::Playwright)
        && invocation.is_some_and(|own| {
            *own.has_focus
                .get_or_init(|| own.files(files).any(|path| has_focus(path)))
        })
}

/// What is around the code that is being walked.
#[derive(Clone)]
struct Scope<'a> {
    name: TestName,
    /// What every test in it inherits.
    kind: ItemKind,
    body: Body<'a>,
    /// The bytes of the innermost suite or test, or of the file.
    span: Range<usize>,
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
    items: Vec<Item>,
    groups: Vec<Group>,
    headers: Vec<Header>,
    dead: Vec<DeadCode>,
    tool: Tool,
    /// Whether the runner collects the file.
    file_kind: ItemKind,
    aliases: Aliases<'a>,
    focused: Vec<Focus>,
    /// The helpers that have not been followed yet, each with the opening brace of its body.
    helpers: FxHashMap<&'a str, usize>,
    pass: Pass,
    other_calls: Vec<(&'a str, TestName)>,
}

impl<'a> Walker<'a> {
    /// Finds all that the file declares.
    fn run(tokens: &'a Tokens<'a>, tool: Tool, file_kind: ItemKind) -> Self {
        let mut walker = Self {
            tokens,
            items: Vec::new(),
            groups: Vec::new(),
            headers: Vec::new(),
            dead: Vec::new(),
            tool,
            file_kind,
            aliases: Aliases::of(tokens),
            focused: Vec::new(),
            helpers: FxHashMap::default(),
            pass: Pass::FindHelpers,
            other_calls: Vec::new(),
        };
        walker.walk_file();
        if !walker.helpers.is_empty() {
            walker.follow_helpers();
        }
        walker
    }

    fn walk_file(&mut self) {
        let top_level = Scope {
            name: TestName::default(),
            kind: self.file_kind,
            body: Body::Suite,
            span: 0..self.tokens.text.len(),
        };
        self.walk_suite(0..self.tokens.len(), &top_level);
    }

    fn walk_suite(&mut self, body: Range<usize>, scope: &Scope<'a>) {
        let inherited = suites::inherited_kind(self.tokens, body.clone(), self.tool, &self.aliases);
        self.walk(body, &scope.with_kind(scope.kind.or(inherited)));
    }

    /// Walks the file again, and names the tests of each helper by the suite that first uses it.
    fn follow_helpers(&mut self) {
        self.pass = Pass::FollowHelpers;
        self.walk_file();
        // Every test has been found more than once. Keep the one found through a use, if any.
        self.items
            .sort_by_key(|item| (item.span.start, item.kind == IN_UNUSED_HELPER));
        self.items.dedup_by_key(|item| item.span.start);
        self.groups.sort_by_key(|group| group.span.start);
        self.groups.dedup_by_key(|group| group.span.start);
        self.headers.sort_by_key(|header| header.span.start);
        self.headers.dedup_by_key(|header| header.span.start);
    }

    fn walk(&mut self, range: Range<usize>, scope: &Scope<'a>) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            if let Some(call) = self.call_at(index, scope) {
                self.declare(&call, scope);
                index = call.arguments;
            } else if scope.body != Body::Suite && self.is_step_at(index) {
                self.add_step(index, scope);
            } else if let Some(kind) = self.end_of_collection_at(index, scope) {
                return self.walk(index..range.end, &scope.with_kind(kind));
            } else if tokens.kind(index) == Some(Kind::Open) {
                self.walk_group(index, scope);
            } else if let Some(body) = self.take_helper_used_at(index, scope) {
                self.walk_suite(tokens.inside(body), scope);
            } else if scope.body == Body::Suite
                && scope.kind == ItemKind::Test
                && opens_call(tokens, index)
            {
                self.other_calls
                    .push((tokens.at(index), scope.name.clone()));
            }
            index = tokens.after(index);
        }
    }

    /// Why no test after `index` in this block is collected, if the block's run ends there.
    fn end_of_collection_at(&self, index: usize, scope: &Scope) -> Option<ItemKind> {
        let tokens = self.tokens;
        let kind = match tokens.at(index) {
            "return" if tokens.at(index + 1) == ";" || tokens.opens_line(index + 1) => {
                ItemKind::Skipped("it comes after a `return`")
            }
            "await" if self.tool == Tool::Mocha && !scope.name.is_empty() => AFTER_AWAIT,
            _ => return None,
        };
        let is_collecting = scope.kind == ItemKind::Test && scope.body == Body::Suite;
        let is_certain = kind == AFTER_AWAIT || callback::opens_plain_statement(tokens, index);
        (is_collecting && is_certain).then_some(kind)
    }

    fn call_at(&self, index: usize, scope: &Scope) -> Option<Call> {
        match scope.body {
            Body::Suite => {
                Call::parse(self.tokens, index, &self.aliases).filter(|call| self.declares(call))
            }
            Body::Test { context } => Call::parse_subtest(self.tokens, index, context?, self.tool),
        }
    }

    /// A call that has neither a title nor a callback may be Playwright's `test.skip(condition)`, or
    /// the use of a helper that the file calls `test`.
    fn declares(&self, call: &Call) -> bool {
        let function = self.tokens.before(call.arguments, 1);
        let may_be_other = self.tool == Tool::Playwright || self.aliases.is_own_function(function);
        call.is_suite
            || !may_be_other
            || !Arguments::parse(self.tokens, call.arguments).are_of_no_test()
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
        } else if self.tool != Tool::Node && suites::opens_hook(self.tokens, open) {
            self.walk(inside, &scope.with_kind(scope.kind.or(IN_HOOK)));
        } else if follows_if_false(self.tokens, open) {
            let kind = ItemKind::Skipped("it is under `if (false)`");
            self.walk(inside, &scope.with_kind(scope.kind.or(kind)));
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
        let arguments = if call.is_of_deno {
            deno::arguments(self.tokens, call.arguments)
        } else if call.is_suite {
            Arguments::of_suite(self.tokens, call.arguments)
        } else {
            Arguments::parse(self.tokens, call.arguments)
        };
        let span = call.span(self.tokens);
        let attributes = arguments.attributes.iter().cloned();
        self.headers.extend(attributes.map(Header::attribute));
        // Of the runners that heed `.only` unasked, only Vitest and Deno have it as an option.
        let has_only_option = matches!(self.tool, Tool::Vitest | Tool::Deno);
        if call.is_focused || (arguments.is_focused && has_only_option) {
            self.focused.push(Focus {
                span: span.clone(),
                is_suite: call.is_suite,
                parent: scope.span.clone(),
            });
        }
        let mut inner = Scope {
            name: scope.name_of(call, &arguments.title),
            kind: scope.kind.or(call.kind).or(arguments.options_kind),
            body: Body::Suite,
            span: span.clone(),
        };
        if call.is_suite {
            self.groups.push(if inner.name == scope.name {
                Group::unnamed(span)
            } else {
                Group::named(inner.name.clone(), span)
            });
            return self.walk_suite(arguments.callback.body(), &inner);
        }
        inner.kind = inner
            .kind
            .or(test_kind(&inner.name, &arguments, self.tool, &self.aliases));
        inner.body = Body::Test {
            context: arguments.callback.context(),
        };
        let position = self.items.len();
        self.items.push(Item {
            name: inner.name.clone(),
            span,
            kind: inner.kind,
            cases: Cases::default(),
        });
        self.walk(arguments.callback.body(), &inner);
        if matches!(self.tool, Tool::Node | Tool::Deno) && self.items.len() > position + 1 {
            self.list_subtests(position, &arguments.callback);
        }
    }

    fn is_step_at(&self, index: usize) -> bool {
        self.tokens.reads(index + 1, &[".", "step"])
            && self.aliases.resolve(self.tokens.at(index)) == "test"
    }

    /// Notes Playwright's `test.step` at `start`, which is a part of the test around it.
    fn add_step(&mut self, start: usize, scope: &Scope) {
        let tokens = self.tokens;
        let is_skipped = tokens.reads(start + 3, &[".", "skip"]);
        let open = start + if is_skipped { 5 } else { 3 };
        if tokens.at(open) != "(" {
            return;
        }
        if tokens.string(open + 1).is_some() {
            let quoted = tokens.span(open + 1, open + 1);
            let inside = quoted.start + 1..quoted.end - 1;
            let is_whole = tokens.text.get(inside.clone()).is_some();
            self.headers.extend(is_whole.then(|| Header::title(inside)));
        }
        let callback = Arguments::parse(tokens, open).callback;
        let kind = scope.kind.or(callback.skip_kind(self.tool, &self.aliases));
        if is_skipped || kind != ItemKind::Test || callback.is_placeholder() {
            let first = start - usize::from(tokens.before(start, 1) == "await");
            self.dead.push(DeadCode {
                span: tokens.span(first, open),
                reason: "its step is skipped, or is a placeholder",
            });
        }
    }

    /// Gives the test at `position` the subtests that its own statements always start.
    fn list_subtests(&mut self, position: usize, callback: &Callback) {
        let Some((test, inside)) = self.items[position..].split_first_mut() else {
            return;
        };
        let (tokens, mut statements) = (self.tokens, callback.certain_statements());
        statements.retain(|&start| tokens.at(start) != ";");
        let is_deno = self.tool == Tool::Deno;
        let subtest_at = |&start: &usize| {
            let offset = tokens.start(start);
            let started = &inside[..inside.partition_point(|item| item.span.start <= offset)];
            let item = started.last().filter(|item| item.span.contains(&offset))?;
            let title = item.name.case.last()?;
            // A step may also have its title in its options, or as its function's name.
            let is_written = is_deno || tokens.string(start + 4).as_deref() == Some(title);
            let is_literal = is_written
                && !title.is_empty()
                && !has_placeholder(title)
                && !title.contains(SEPARATOR);
            is_literal.then(|| Case {
                name: title.to_string(),
                kind: item.kind,
            })
        };
        let listed: Vec<Case> = statements.iter().filter_map(subtest_at).collect();
        let does_nothing_else = listed.len() == statements.len();
        if does_nothing_else
            && listed
                .iter()
                .all(|case| matches!(case.kind, ItemKind::Skipped(_)))
        {
            test.kind = test
                .kind
                .or(ItemKind::Skipped("all of its subtests are skipped"));
        }
        test.cases.listed = listed;
    }
}

/// What a test's own title and callback say about whether it runs.
fn test_kind(name: &TestName, arguments: &Arguments, tool: Tool, aliases: &Aliases) -> ItemKind {
    let callback = &arguments.callback;
    if callback.is_absent() {
        ItemKind::Skipped("it has no body")
    } else if arguments.is_title_computed {
        COMPUTED_TITLE
    } else if name.is_empty() {
        NO_TITLE
    } else if callback.is_placeholder() {
        ItemKind::PLACEHOLDER
    } else {
        callback.skip_kind(tool, aliases)
    }
}

/// Whether the word at `index` opens a statement such as `behaves(…)` or `shared.behaves(…)`.
fn opens_call(tokens: &Tokens, index: usize) -> bool {
    let is_method = tokens.at(index + 1) == "." && tokens.at(index + 3) == "(";
    let before = tokens.before(index, 1);
    let opens_statement =
        matches!(before, "" | "{" | "}" | ";" | ")" | ">") || tokens.opens_line(index);
    // Playwright's `test` often comes from a file of fixtures, and its other methods declare nothing.
    let is_test = matches!(tokens.at(index), "test" | "it");
    (tokens.at(index + 1) == "(" || is_method) && opens_statement && !is_test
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
        3-3: group
        1: Attribute "'a'"
        2: Attribute "'b'"
        3: Attribute "'c'"
        3: Attribute "'d'"
        comments start on lines []
        "#);
        let text = "import { it } from 'node:test'\nit('a', f)\nit.only('b', f)\n";
        insta::assert_snapshot!(describe_outline("a.test.js", text), @r#"
        2-2: path ["a"], case []: test
        3-3: path ["b"], case []: test
        2: Attribute "'a'"
        3: Attribute "'b'"
        comments start on lines []
        "#);
    }

    #[test]
    fn titles_and_options_are_attributes_and_callbacks_are_not() {
        let text = "test.describe('a @x', { tag: '@y' }, () => { test(`b ${n}`, () => f('c')) })
            test(async () => f('d'))
            Deno.test({ name: 'e', fn() { f('g') } })";
        insta::assert_snapshot!(describe_outline("a.test.js", text));
    }

    #[test]
    fn an_unbalanced_file_has_no_tests() {
        insta::assert_snapshot!(describe_outline("a.test.js", "it('a', f)\nit('b', () => {)\n"), @r"
        unbalanced at line 2
        comments start on lines []
        ");
    }
}
