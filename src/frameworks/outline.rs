//! The tests that a file declares, in the one shape that every language is reduced to.

use std::ops::Range;

use super::tokens::Tokens;
use crate::model::TestName;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// In order of their starts, so an item follows those that hold it.
    pub items: Vec<Item>,
    pub comments: Vec<Range<usize>>,
    /// Where the brackets stopped making sense. No name in the file can then be trusted, so it has no items.
    pub unbalanced: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Item {
    /// Empty where the file is the test.
    pub name: TestName,
    /// From the first attribute or decorator to the end of the body.
    pub span: Range<usize>,
    pub kind: ItemKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Test,
    /// A test that never runs, or never has to pass, and why.
    Skipped(&'static str),
    /// Looks like a test, but no runner would find it by this name, and why.
    Unreachable(&'static str),
}

impl ItemKind {
    /// The first of the two that is not a plain test: what holds for a suite holds for all that is in it.
    pub fn or(self, other: Self) -> Self {
        if self == Self::Test { other } else { self }
    }

    pub fn skipped_if(condition: bool, why: &'static str) -> Self {
        if condition {
            Self::Skipped(why)
        } else {
            Self::Test
        }
    }

    pub fn unreachable_if(condition: bool, why: &'static str) -> Self {
        if condition {
            Self::Unreachable(why)
        } else {
            Self::Test
        }
    }
}

impl Outline {
    pub fn new(tokens: Tokens, find: impl FnOnce(&Tokens, &mut Vec<Item>)) -> Self {
        let mut items = Vec::new();
        if tokens.unbalanced.is_none() {
            find(&tokens, &mut items);
        }
        Self {
            items,
            comments: tokens.comments,
            unbalanced: tokens.unbalanced,
        }
    }

    pub fn starting_at(&self, offset: usize) -> Option<&Item> {
        self.items
            .get(self.items.partition_point(|item| item.span.start < offset))
            .filter(|item| item.span.start == offset)
    }

    /// The innermost item around `offset`.
    pub fn around(&self, offset: usize) -> Option<&Item> {
        let started = &self.items[..self.items.partition_point(|item| item.span.start <= offset)];
        started.iter().rev().find(|item| offset < item.span.end)
    }
}
