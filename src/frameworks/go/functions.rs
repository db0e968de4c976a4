//! The functions of a Go file, and what a test does in its body.

use std::iter::successors;
use std::ops::Range;

use crate::frameworks::ItemKind;
use crate::frameworks::tokens::Tokens;

/// `func (receiver) name(parameters) { body }`, as indices of tokens.
pub struct Function<'a> {
    /// The `func`.
    pub keyword: usize,
    pub receiver: Option<Receiver<'a>>,
    pub name: &'a str,
    /// The `(`.
    parameters: usize,
    /// The `{`.
    pub body: usize,
}

/// `(variable *type_name)`
#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub variable: &'a str,
    pub type_name: &'a str,
}

impl<'a> Function<'a> {
    /// The functions and methods of a file that could be tests, which have neither type parameters
    /// nor a result.
    pub fn all(tokens: &Tokens<'a>) -> Vec<Self> {
        tokens
            .siblings(0..tokens.len())
            .filter(|&index| tokens.at(index) == "func")
            .filter_map(|keyword| Self::parse(tokens, keyword))
            .collect()
    }

    fn parse(tokens: &Tokens<'a>, keyword: usize) -> Option<Self> {
        let mut next = keyword + 1;
        let mut receiver = None;
        if tokens.at(next) == "(" {
            receiver = Some(Receiver {
                variable: first_inside(tokens, next),
                type_name: last_inside(tokens, next),
            });
            next = tokens.after(next);
        }
        let name = tokens.at(next);
        let parameters = next + 1;
        let body = tokens.after(parameters);
        if tokens.at(parameters) != "(" || tokens.at(body) != "{" {
            return None;
        }
        Some(Self {
            keyword,
            receiver,
            name,
            parameters,
            body,
        })
    }

    /// The `T` of `(t *testing.T)`.
    pub fn parameter_type(&self, tokens: &Tokens<'a>) -> &'a str {
        last_inside(tokens, self.parameters)
    }

    /// The body of a function that takes `(t *testing.T)`.
    pub fn test_body(&self, tokens: &Tokens<'a>) -> TestBody<'a> {
        TestBody {
            brace: self.body,
            variable: first_inside(tokens, self.parameters),
        }
    }
}

fn first_inside<'a>(tokens: &Tokens<'a>, bracket: usize) -> &'a str {
    tokens.at(bracket + 1)
}

fn last_inside<'a>(tokens: &Tokens<'a>, bracket: usize) -> &'a str {
    tokens.before(tokens.group_end(bracket), 1)
}

/// The body of a test or a subtest.
#[derive(Clone, Copy)]
pub struct TestBody<'a> {
    /// The index of its `{`.
    pub brace: usize,
    /// What it calls `Run` and `Skip` on: its `*testing.T`, or its testify suite.
    pub variable: &'a str,
}

impl TestBody<'_> {
    /// Skipped if a `Skip` is a statement of the body itself, with no `return` before it. A `Skip`
    /// inside an `if` or a loop may not be reached.
    pub fn kind(self, tokens: &Tokens) -> ItemKind {
        let mut statements = tokens.children(self.brace);
        let Some(skip) = statements.find(|&index| self.is_skip_call(tokens, index)) else {
            return ItemKind::Test;
        };
        let may_return_first =
            outside_closures(tokens, self.brace..skip).any(|index| tokens.at(index) == "return");
        ItemKind::skipped_if(!may_return_first, "it always calls `Skip`")
    }

    /// Whether `t.Skip`, or a suite's `s.T().Skip`, begins at `start`.
    fn is_skip_call(self, tokens: &Tokens, start: usize) -> bool {
        let on_suite = [self.variable, ".", "T", "(", ")", "."];
        let on_test = [self.variable, "."];
        let method = if tokens.reads(start, &on_suite) {
            start + on_suite.len()
        } else if tokens.reads(start, &on_test) {
            start + on_test.len()
        } else {
            return false;
        };
        matches!(tokens.at(method), "Skip" | "Skipf" | "SkipNow")
    }
}

/// The tokens of `range`, without the parameters and bodies of function literals.
pub fn outside_closures(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    let Range { start, end } = range;
    let next = move |&index: &usize| Some(after_closure(tokens, index..end).unwrap_or(index + 1));
    successors(Some(start), next).take_while(move |&index| index < end)
}

/// If `range` starts with a function literal, gives the index after its body.
///
/// `func` can also start a type, which has no body. To tell them apart, the `{` must come soon and
/// on the same line.
fn after_closure(tokens: &Tokens, range: Range<usize>) -> Option<usize> {
    const MAX_SIGNATURE_TOKENS: usize = 12;
    if tokens.at(range.start) != "func" {
        return None;
    }
    let signature = tokens.siblings(range).take(MAX_SIGNATURE_TOKENS);
    let body = signature
        .skip(1)
        .take_while(|&index| !tokens.opens_line(index))
        .find(|&index| tokens.at(index) == "{")?;
    Some(tokens.after(body))
}
