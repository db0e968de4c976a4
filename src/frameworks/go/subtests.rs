//! Finds the subtests that a Go test starts with `Run`, and names them as `go test` does.

use rustc_hash::FxHashMap;

use super::functions::{TestBody, outside_closures};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Item};

/// Stands for a subtest's name that is computed at run time.
const UNKNOWN_NAME: &str = "…";

/// Adds `test`, and after it the subtests in its `body`.
pub fn add_with_subtests(
    tokens: &Tokens,
    mut test: Item,
    body: Option<TestBody>,
    items: &mut Vec<Item>,
) {
    let Some(body) = body else {
        items.push(test);
        return;
    };
    test.kind = test.kind.or(body.kind(tokens));
    items.push(test.clone());

    let mut names = SubtestNames::default();
    for call in RunCall::all_in(tokens, body) {
        let name = call.literal_name(tokens).map(|name| names.unique(name));
        let subtest = Item {
            name: test.name.with_case(name.as_deref().unwrap_or(UNKNOWN_NAME)),
            span: tokens.span(call.start, call.arguments),
            kind: test.kind,
            cases: Cases::default(),
        };
        let subtest_body = call.closure_body(tokens, body.variable);
        if name.is_some() {
            add_with_subtests(tokens, subtest, subtest_body, items);
        } else {
            // A subtest with no known name cannot be selected, so a comment in it belongs to the
            // parent. The parts that are skipped stay items, so that a comment there covers nothing.
            let mut unnamed = Vec::new();
            add_with_subtests(tokens, subtest, subtest_body, &mut unnamed);
            items.extend(unnamed.into_iter().filter(|item| item.kind != test.kind));
        }
    }
}

/// `t.Run("name", func(t *testing.T) { .. })`, as indices of tokens.
struct RunCall {
    start: usize,
    /// The `(` after `Run`.
    arguments: usize,
}

impl RunCall {
    /// The calls that `body` makes itself. One in a closure belongs to a subtest, or may never run.
    fn all_in(tokens: &Tokens, body: TestBody) -> impl Iterator<Item = Self> {
        let opening = [body.variable, ".", "Run", "("];
        outside_closures(tokens, tokens.inside(body.brace))
            .filter(move |&start| tokens.reads(start, &opening))
            .map(move |start| Self {
                start,
                arguments: start + opening.len() - 1,
            })
    }

    /// The first argument, if it is one string literal and nothing more.
    fn literal_name(&self, tokens: &Tokens) -> Option<String> {
        let first = self.arguments + 1;
        if tokens.at(first + 1) != "," {
            return None;
        }
        let literal = tokens.at(first);
        match literal
            .strip_prefix('`')
            .and_then(|rest| rest.strip_suffix('`'))
        {
            Some(raw) => Some(raw.to_owned()),
            None => tokens.string(first),
        }
    }

    /// The body of the subtest, if that is written as a function literal.
    fn closure_body<'a>(
        &self,
        tokens: &Tokens<'a>,
        outer_variable: &'a str,
    ) -> Option<TestBody<'a>> {
        let keyword = tokens
            .children(self.arguments)
            .find(|&index| tokens.reads(index, &["func", "("]))?;
        let parameters = keyword + 1;
        let variable = match tokens.at(parameters + 1) {
            // A suite's subtest is `func() { .. }`, and goes on using the suite.
            ")" => outer_variable,
            parameter => parameter,
        };
        Some(TestBody {
            brace: tokens.after(parameters),
            variable,
        })
    }
}

/// How often each name has been used among the subtests of one test.
#[derive(Default)]
struct SubtestNames(FxHashMap<String, usize>);

impl SubtestNames {
    /// `go test` calls the second `x` `x#01`. An empty name is numbered from `#00`.
    fn unique(&mut self, name: String) -> String {
        let uses = self.0.entry(runtime_name(&name)).or_default();
        let earlier_uses = *uses;
        *uses += 1;
        if earlier_uses > 0 || name.is_empty() {
            format!("{name}#{earlier_uses:02}")
        } else {
            name
        }
    }
}

/// A name as `go test` reports it, with `_` for a space and an escape for a control character.
pub fn runtime_name(name: &str) -> String {
    let mut rewritten = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_whitespace() {
            rewritten.push('_');
        } else if character.is_ascii_control() {
            rewritten += &format!("\\x{:02x}", u32::from(character));
        } else {
            rewritten.push(character);
        }
    }
    rewritten
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_rewritten_as_go_test_does() {
        assert_eq!(runtime_name("a b\tc\u{1}é/d"), r"a_b_c\x01é/d");
    }
}
