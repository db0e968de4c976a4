//! Tests that are commented out, in a language where one line of a comment cannot show that.
//!
//! Each becomes an item. Otherwise what is written above it or inside it would pass to the next test.

use std::ops::Range;

use super::{Cases, Item, ItemKind, Outline, Refusal};
use crate::model::TestName;

const COMMENTED_OUT: Refusal = Refusal {
    why: "it is commented out",
    help: "move the cover to a test that runs, or record a [[gap]]",
};

pub struct CommentedOut<'a> {
    pub name: &'a str,
    /// From the comment that has its name to the last that it takes up.
    pub span: Range<usize>,
}

impl Outline {
    /// `tests` are in order. The first line of each becomes code, so that a comment can stand above it.
    pub fn add_commented_out(&mut self, tests: &[CommentedOut]) {
        self.items.extend(tests.iter().map(|test| Item {
            // The leader keeps it apart from a live test of that name.
            name: TestName::default().child(&format!("# {}", test.name)),
            span: test.span.clone(),
            kind: ItemKind::Refused(&COMMENTED_OUT),
            cases: Cases {
                listed: Vec::new(),
                is_complete: true,
            },
        }));
        self.items.sort_by_key(|item| item.span.start);
        self.comments.retain(|comment| {
            (tests.binary_search_by_key(&comment.start, |test| test.span.start)).is_err()
        });
    }
}
