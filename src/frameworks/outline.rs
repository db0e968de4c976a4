//! The tests and comments of a file, in a form that is the same for every language.

use std::ops::Range;

use super::tokens::Tokens;
use crate::model::TestName;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Sorted by start, so a subtest comes after the test that holds it.
    pub items: Vec<Item>,
    /// The byte ranges of the comments, in order.
    pub comments: Vec<Range<usize>>,
    /// The offset of the first bracket that has no partner. A test's name depends on what it is
    /// nested in, so no name in such a file can be trusted, and it has no items.
    pub unbalanced: Option<usize>,
}

/// A test, or something that looks like one.
#[derive(Clone, Debug)]
pub struct Item {
    /// Empty if the whole file is the test.
    pub name: TestName,
    /// The bytes from the first attribute or decorator to the end of the body.
    pub span: Range<usize>,
    pub kind: ItemKind,
}

/// Whether an item can verify anything. Each reason is written to follow the word "since".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Test,
    /// A test that never runs, or never has to pass, with the reason.
    Skipped(&'static str),
    /// It looks like a test, but no runner would find it by this name, with the reason.
    Unreachable(&'static str),
}

impl ItemKind {
    /// `self` if that is skipped or unreachable, and otherwise `other`. So the first reason in a
    /// chain wins, and `suite.or(test)` passes a suite's reason on to its test.
    pub fn or(self, other: Self) -> Self {
        if self == Self::Test { other } else { self }
    }

    pub fn skipped_if(condition: bool, reason: &'static str) -> Self {
        if condition {
            Self::Skipped(reason)
        } else {
            Self::Test
        }
    }

    pub fn unreachable_if(condition: bool, reason: &'static str) -> Self {
        if condition {
            Self::Unreachable(reason)
        } else {
            Self::Test
        }
    }
}

impl Outline {
    /// The outline of a lexed file. `find_items` is called only if the brackets are balanced.
    pub fn new(tokens: Tokens, find_items: impl FnOnce(&Tokens, &mut Vec<Item>)) -> Self {
        let mut items = Vec::new();
        if tokens.unbalanced.is_none() {
            find_items(&tokens, &mut items);
        }
        Self {
            items,
            comments: tokens.comments,
            unbalanced: tokens.unbalanced,
        }
    }

    /// The item whose first byte is at `offset`.
    pub fn starting_at(&self, offset: usize) -> Option<&Item> {
        let position = self.items.partition_point(|item| item.span.start < offset);
        let item = self.items.get(position)?;
        (item.span.start == offset).then_some(item)
    }

    /// The innermost item that holds the byte at `offset`.
    pub fn around(&self, offset: usize) -> Option<&Item> {
        let started_count = self.items.partition_point(|item| item.span.start <= offset);
        let started = &self.items[..started_count];
        started.iter().rfind(|item| offset < item.span.end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn items_are_found_by_offset() {
        let items = [10..50, 20..30].map(|span| Item {
            name: TestName::default(),
            span,
            kind: ItemKind::Test,
        });
        let outline = Outline {
            items: items.into(),
            ..Outline::default()
        };
        let start = |item: Option<&Item>| item.map(|item| item.span.start);
        assert_eq!(start(outline.starting_at(20)), Some(20));
        assert_eq!(start(outline.starting_at(19)), None);
        assert_eq!(start(outline.around(9)), None);
        assert_eq!(start(outline.around(20)), Some(20));
        assert_eq!(start(outline.around(30)), Some(10));
        assert_eq!(start(outline.around(50)), None);
    }
}
