//! Statements, and the calls with which tests are declared.

use std::ops::Range;

use super::lexer::BREAK;
use crate::frameworks::tokens::{Kind, Tokens};

/// The statements among the tokens of `range`, each as a range that is not empty.
pub fn statements(tokens: &Tokens, range: Range<usize>) -> Vec<Range<usize>> {
    split(tokens, range, &[BREAK])
}

fn split(tokens: &Tokens, range: Range<usize>, separators: &[&str]) -> Vec<Range<usize>> {
    let ends = tokens.siblings(range.clone());
    let ends = ends.filter(|&index| separators.contains(&tokens.at(index)));
    let mut start = range.start;
    ends.chain([range.end])
        .map(|end| std::mem::replace(&mut start, end + 1)..end)
        .filter(|piece| !piece.is_empty())
        .collect()
}

/// The `if` or `unless` that puts a whole `statement` under a condition.
pub fn modifier(tokens: &Tokens, statement: Range<usize>) -> Option<usize> {
    tokens.siblings(statement).find(|&index| {
        tokens.kind(index) == Some(Kind::Word) && matches!(tokens.at(index), "if" | "unless")
    })
}

/// Whether the condition that opens at `keyword` is one that is never met, such as `if false`.
pub fn is_never_met(tokens: &Tokens, keyword: usize) -> bool {
    let is_whole = tokens.at(keyword + 2) == BREAK || tokens.kind(keyword + 2) == Some(Kind::Close);
    let pair = (tokens.at(keyword), tokens.at(keyword + 1));
    is_whole && matches!(pair, ("if", "false" | "nil") | ("unless", "true"))
}

/// The constant that starts at `first`, such as `A::B`, and the index after it.
pub fn constant(tokens: &Tokens, first: usize) -> Option<(String, usize)> {
    let is_constant = |index| {
        tokens.at(index).starts_with(char::is_uppercase) && !tokens.at(index).ends_with(':')
    };
    let mut index = first + usize::from(tokens.at(first) == "::");
    let mut name = is_constant(index).then(|| tokens.at(index).to_owned())?;
    while tokens.at(index + 1) == "::" && is_constant(index + 2) {
        index += 2;
        name.extend(["::", tokens.at(index)]);
    }
    Some((name, index + 1))
}

/// A statement such as `it "adds", :slow do … end`.
pub struct Call<'a> {
    pub first: usize,
    /// It is written `RSpec.name`.
    pub is_of_rspec: bool,
    pub name: &'a str,
    pub arguments: Vec<Range<usize>>,
    /// Its `do` or `{`.
    pub block: Option<usize>,
    pub last: usize,
}

impl<'a> Call<'a> {
    /// `statement` has no modifier.
    pub fn of(tokens: &Tokens<'a>, statement: Range<usize>) -> Option<Self> {
        let receiver = constant(tokens, statement.start)
            .filter(|(name, dot)| name == "RSpec" && tokens.at(*dot) == ".");
        let name = receiver
            .as_ref()
            .map_or(statement.start, |(_, dot)| dot + 1);
        let next = name + 1;
        let is_variable = next < statement.end
            && match tokens.kind(next)? {
                Kind::Punctuation => !matches!(tokens.at(next), "::" | "*" | "&"),
                Kind::Open => {
                    tokens.at(next) == "[" && tokens.span(name, name).end == tokens.start(next)
                }
                _ => false,
            };
        if tokens.kind(name)? != Kind::Word || is_variable || name >= statement.end {
            return None;
        }
        let has_parentheses = tokens.at(next) == "("
            && (tokens.after(next) == statement.end || is_block(tokens, tokens.after(next)));
        let after_arguments = if has_parentheses {
            tokens.after(next)
        } else {
            next
        };
        let block = tokens
            .siblings(after_arguments..statement.end)
            .find(|&index| {
                is_block(tokens, index) && (index == after_arguments || tokens.at(index) == "do")
            });
        let arguments = if has_parentheses {
            tokens.inside(next)
        } else {
            next..block.unwrap_or(statement.end)
        };
        Some(Self {
            first: statement.start,
            is_of_rspec: receiver.is_some(),
            name: tokens.at(name),
            arguments: split(tokens, arguments, &[",", BREAK]),
            block,
            last: statement.end - 1,
        })
    }

    /// Whether it is given a block, written out or as `&block`.
    pub fn has_block(&self, tokens: &Tokens) -> bool {
        let last = self.arguments.last();
        self.block.is_some() || last.is_some_and(|last| tokens.at(last.start) == "&")
    }
}

pub fn is_block(tokens: &Tokens, index: usize) -> bool {
    tokens.kind(index) == Some(Kind::Open) && matches!(tokens.at(index), "do" | "{")
}
