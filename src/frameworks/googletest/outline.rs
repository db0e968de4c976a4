//! Finds the tests of a C or C++ file: the uses of GoogleTest's macros.

use super::conditionals::Conditionals;
use super::lexer::lex;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Item, ItemKind, Outline};
use crate::model::TestName;

const TEST_MACROS: [&str; 6] = [
    "TEST",
    "TEST_F",
    "TEST_P",
    "TYPED_TEST",
    "TYPED_TEST_P",
    "GTEST_TEST",
];

pub fn outline(text: &str) -> Outline {
    let (mut tokens, conditionals) = lex(text);
    // A valid file can look unbalanced, since each branch of an `#if` may open the same brace. That
    // does no harm here, because a test's name does not depend on what it is nested in.
    tokens.unbalanced = None;
    Outline::new(tokens, |tokens, items| {
        find_tests(tokens, &conditionals, items);
    })
}

fn find_tests(tokens: &Tokens, conditionals: &Conditionals, items: &mut Vec<Item>) {
    let skipping_fixtures: Vec<&str> = (0..tokens.len())
        .filter_map(|index| skipping_fixture(tokens, index))
        .collect();
    for test in (0..tokens.len()).filter_map(|index| TestMacro::parse(tokens, index)) {
        items.push(Item {
            name: TestName::default().child(test.suite).child(test.name),
            span: tokens.span(test.start, test.body),
            kind: test.kind(tokens, conditionals, &skipping_fixtures),
            cases: Cases::default(),
        });
    }
}

/// `TEST(Suite, Name) { body }`
struct TestMacro<'a> {
    /// The index of the macro's name.
    start: usize,
    suite: &'a str,
    name: &'a str,
    /// The index of the `{`.
    body: usize,
}

impl<'a> TestMacro<'a> {
    fn parse(tokens: &Tokens<'a>, start: usize) -> Option<Self> {
        if !TEST_MACROS.contains(&tokens.at(start)) {
            return None;
        }
        let following: [&str; 6] = std::array::from_fn(|step| tokens.at(start + 1 + step));
        let ["(", suite, ",", name, ")", "{"] = following else {
            return None;
        };
        Some(Self {
            start,
            suite,
            name,
            body: start + following.len(),
        })
    }

    fn kind(
        &self,
        tokens: &Tokens,
        conditionals: &Conditionals,
        skipping_fixtures: &[&str],
    ) -> ItemKind {
        if self.suite.starts_with("DISABLED_") || self.name.starts_with("DISABLED_") {
            ItemKind::Skipped("it is `DISABLED_`")
        } else if conditionals.is_dead(tokens.start(self.start)) {
            ItemKind::Skipped("it is under `#if 0`")
        } else if always_skips(tokens, self.body) {
            ItemKind::Skipped("it always calls `GTEST_SKIP`")
        } else if skipping_fixtures.contains(&self.suite) {
            ItemKind::Skipped("its fixture always calls `GTEST_SKIP`")
        } else {
            ItemKind::Test
        }
    }
}

/// Whether `GTEST_SKIP` is a statement of the `body` itself, with no `return` before it. One inside
/// an `if` or a loop may not be reached.
fn always_skips(tokens: &Tokens, body: usize) -> bool {
    let skip = tokens
        .children(body)
        .find(|&index| tokens.at(index) == "GTEST_SKIP" && tokens.opens_statement(index));
    skip.is_some_and(|skip| !(body..skip).any(|index| tokens.at(index) == "return"))
}

/// If `class Name { .. }` begins at `keyword`, and its `SetUp` skips every test, gives its name.
fn skipping_fixture<'a>(tokens: &Tokens<'a>, keyword: usize) -> Option<&'a str> {
    if !matches!(tokens.at(keyword), "class" | "struct") {
        return None;
    }
    let name = tokens.at(keyword + 1);
    let set_up = tokens
        .children(body_of(tokens, keyword)?)
        .find(|&index| tokens.reads(index, &["SetUp", "("]))?;
    always_skips(tokens, body_of(tokens, set_up)?).then_some(name)
}

/// The `{` of the class or method that begins at `start`. `None` if it is only declared there.
fn body_of(tokens: &Tokens, start: usize) -> Option<usize> {
    // Without a limit, a long file with no `;` or `{` would take quadratic time.
    const MAX_HEADER_TOKENS: usize = 30;
    tokens
        .siblings(start..tokens.len())
        .take(MAX_HEADER_TOKENS)
        .take_while(|&index| tokens.at(index) != ";")
        .find(|&index| tokens.at(index) == "{")
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.cc.txt");
        insta::assert_snapshot!(describe_outline("server_test.cc", text));
    }
}
