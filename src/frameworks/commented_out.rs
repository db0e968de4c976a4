//! Tests and attributes that are commented out.
//!
//! In a language where one line of a comment cannot show that of a test, each becomes an item.
//! Otherwise what is written above it or inside it would pass to the next test.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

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
                ..Cases::default()
            },
        }));
        self.items.sort_by_key(|item| item.span.start);
        self.comments.retain(|comment| {
            (tests.binary_search_by_key(&comment.start, |test| test.span.start)).is_err()
        });
    }
}

/// Whether `line` opens with a decorator or an annotation that has a value. `@req FR-1` and
/// `@relation(FR-1)` would not compile, and so belong in a comment.
pub fn opens_decorator(line: &str) -> bool {
    static DECORATOR: LazyLock<Regex> = lazy_regex!(
        r#"(?x)^@(
            [\w.]+ \( .* ["']
            | ( [A-Z]\w* | \w+ (\.\w+)+ ) \( [\w.,:={}\ ]* \)
            | \w+ (\.\w+)+ $
        )"#
    );
    DECORATOR.is_match(line)
}
