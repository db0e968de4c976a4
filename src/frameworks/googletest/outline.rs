//! C and C++: GoogleTest's macros.

use std::ops::Range;

use crate::frameworks::tokens::{self, Kind, Tokens};
use crate::frameworks::{Item, ItemKind, Outline};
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
    let mut conditionals = Conditionals::default();
    let mut tokens = Tokens::lex(text, &mut |tokens, at| match text.as_bytes()[at] {
        b'"' if text[..at].ends_with('R') => {
            let delimiter = text[at + 1..]
                .bytes()
                .take(17)
                .position(|byte| byte == b'(')?;
            Some(tokens.push(
                Kind::Str,
                at..tokens::past(
                    text,
                    at + 1,
                    &format!("){}\"", &text[at + 1..=at + delimiter]),
                ),
            ))
        }
        // In `1'000` the quote separates digits.
        b'\''
            if tokens
                .before(tokens.len(), 1)
                .starts_with(|c: char| c.is_ascii_digit())
                && text[..at].ends_with(char::is_alphanumeric) =>
        {
            None
        }
        b'"' | b'\'' => Some(tokens.line_string(at)),
        b'#' if text[..at]
            .trim_end_matches([' ', '\t'])
            .chars()
            .next_back()
            .is_none_or(|c| c == '\n') =>
        {
            let end = tokens::past_unescaped(text, at, "\n", false);
            conditionals.note(text[at + 1..end].trim_start(), at);
            Some(end)
        }
        _ => tokens.slash_comment(at),
    });
    // The branches of an `#if` may each open a brace. No name here depends on nesting, so that does no harm.
    tokens.unbalanced = None;
    Outline::new(tokens, |tokens, items| {
        let skipping: Vec<&str> = (0..tokens.len())
            .filter_map(|at| skipping_fixture(tokens, at))
            .collect();
        items.extend(
            (0..tokens.len()).filter_map(|at| test(tokens, at, &conditionals.dead, &skipping)),
        )
    })
}

/// The stretches of text that `#if 0` leaves out.
#[derive(Default)]
struct Conditionals {
    /// For each open `#if`: where its dead branch began, and whether a branch was certainly taken.
    open: Vec<(Option<usize>, bool)>,
    dead: Vec<Range<usize>>,
}

impl Conditionals {
    fn note(&mut self, directive: &str, at: usize) {
        let mut words = directive.split_whitespace();
        let (keyword, condition) = (
            words.next().unwrap_or_default(),
            words.next().unwrap_or_default(),
        );
        let mut was_taken = false;
        if keyword.starts_with("el") || keyword.starts_with("endif") {
            let (dead_from, taken) = self.open.pop().unwrap_or_default();
            self.dead.extend(dead_from.map(|start| start..at));
            was_taken = taken;
        }
        if keyword.starts_with("el") || keyword.starts_with("if") {
            let is_dead =
                was_taken || matches!(condition, "0" | "false") && words.next() != Some("||");
            self.open.push((
                is_dead.then_some(at),
                was_taken || matches!(condition, "1" | "true"),
            ));
        }
    }
}

fn test(
    tokens: &Tokens,
    at: usize,
    dead: &[Range<usize>],
    skipping_fixtures: &[&str],
) -> Option<Item> {
    if !TEST_MACROS.contains(&tokens.at(at))
        || tokens.at(at + 1) != "("
        || tokens.at(at + 3) != ","
        || !tokens.reads(at + 5, &[")", "{"])
    {
        return None;
    }
    let (suite, name, body) = (tokens.at(at + 2), tokens.at(at + 4), at + 6);
    let kind = ItemKind::skipped_if(
        suite.starts_with("DISABLED_") || name.starts_with("DISABLED_"),
        "it is `DISABLED_`",
    )
    .or(ItemKind::skipped_if(
        dead.iter().any(|range| range.contains(&tokens.start(at))),
        "it is under `#if 0`",
    ))
    .or(ItemKind::skipped_if(
        always_skips(tokens, body),
        "it always calls `GTEST_SKIP`",
    ))
    .or(ItemKind::skipped_if(
        skipping_fixtures.contains(&suite),
        "its fixture always calls `GTEST_SKIP`",
    ));
    Some(Item {
        name: TestName::default().child(suite).child(name),
        span: tokens.span(at, body),
        kind,
    })
}

/// A skip that is a statement of the body itself, with no way to return before it.
fn always_skips(tokens: &Tokens, body: usize) -> bool {
    let skip = tokens
        .siblings(tokens.inside(body))
        .find(|&at| tokens.at(at) == "GTEST_SKIP" && tokens.opens_statement(at));
    skip.is_some_and(|skip| !(body..skip).any(|at| tokens.at(at) == "return"))
}

/// The name of the class at `at`, if its `SetUp` skips every test.
fn skipping_fixture<'a>(tokens: &Tokens<'a>, at: usize) -> Option<&'a str> {
    const LONGEST_HEAD: usize = 30;
    let body_after = |at: usize| {
        let mut head = tokens
            .siblings(at..tokens.len())
            .take(LONGEST_HEAD)
            .take_while(|&at| tokens.at(at) != ";");
        head.find(|&at| tokens.at(at) == "{")
    };
    let class = matches!(tokens.at(at), "class" | "struct").then(|| body_after(at))??;
    let set_up = tokens
        .siblings(tokens.inside(class))
        .find(|&at| tokens.reads(at, &["SetUp", "("]))?;
    always_skips(tokens, body_after(set_up)?).then(|| tokens.at(at + 1))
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
