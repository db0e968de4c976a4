//! The tests and comments of a file, in a form that is the same for every language.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::tokens::Tokens;
use crate::model::TestName;

#[derive(Clone, Debug, Default)]
pub struct Outline {
    /// Sorted by start, so a subtest comes after the test that holds it.
    pub items: Vec<Item>,
    /// The classes, suites and modules that hold tests.
    pub groups: Vec<Group>,
    /// The byte ranges of the comments, in order. A docstring is one too.
    pub comments: Vec<Range<usize>>,
    /// The byte ranges of the string literals, and of any other text that a test only has as data,
    /// in order. A tag's marker counts in one only if it lies in a header too.
    pub strings: Vec<Range<usize>>,
    /// The code that speaks of a test or a group, in any order.
    pub headers: Vec<Header>,
    /// What never runs, though a test around it may. In order, and none lies in another.
    pub dead: Vec<DeadCode>,
    /// The tests that a class of this file inherits.
    pub inherited: Vec<TestName>,
    /// The classes with a base that cannot be read, and so with tests that only the runner can list.
    pub open_classes: Vec<TestName>,
    /// The offset of the first bracket that has no partner. A test's name depends on what it is
    /// nested in, so no name in such a file can be trusted, and it has no items.
    pub unbalanced: Option<usize>,
    /// A cover cannot name this file as a whole, though it can name others of its framework.
    pub must_name_tests: bool,
}

/// A test, or something that looks like one.
#[derive(Clone, Debug)]
pub struct Item {
    /// Empty if the whole file is the test.
    pub name: TestName,
    /// The bytes from the first attribute or decorator to the end of the body.
    pub span: Range<usize>,
    pub kind: ItemKind,
    pub cases: Cases,
}

/// What the source says of the cases of a test: its parameters or subtests, one level down.
#[derive(Clone, Debug, Default)]
pub struct Cases {
    /// Those that every run of the whole test reports, so that each needs a result.
    pub listed: Vec<Case>,
    /// The test can have no other case, so a `case=` must name one of these.
    pub is_complete: bool,
    pub minimum: Minimum,
}

/// How many cases a whole run of a test reports at the least, where their names are not known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Minimum {
    #[default]
    Unknown,
    /// The test checks nothing outside its cases, and its runner passes it even if it has none.
    One,
    /// The source has so many literal rows. Some formats report such a test only as a whole.
    Rows(usize),
}

impl Cases {
    /// Those of a test with so many literal rows, whose names only its runner knows.
    pub fn of_rows(count: usize) -> Self {
        let minimum = if count > 1 {
            Minimum::Rows(count)
        } else {
            Minimum::Unknown
        };
        Self {
            minimum,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug)]
pub struct Case {
    /// As the runner reports it, without the name of its test.
    pub name: String,
    pub kind: ItemKind,
}

/// A cover that stands directly above a group, or in its `doc`, holds for each live test in it.
#[derive(Clone, Debug)]
pub struct Group {
    /// From the first attribute or decorator to the end of the body.
    pub span: Range<usize>,
    /// Its docstring, or its inner doc comments.
    pub doc: Option<Range<usize>>,
    /// What the names of the tests that run in it open with, if no other test's does.
    pub name: Option<TestName>,
    /// It is one of several parts, so it holds each test of its file that has its name.
    pub is_reopened: bool,
}

impl Group {
    pub fn unnamed(span: Range<usize>) -> Self {
        Self {
            span,
            doc: None,
            name: None,
            is_reopened: false,
        }
    }

    /// The empty name is that of the whole file.
    pub fn named(name: TestName, span: Range<usize>) -> Self {
        Self {
            name: Some(name),
            ..Self::unnamed(span)
        }
    }

    pub fn with_doc(self, doc: Option<Range<usize>>) -> Self {
        Self { doc, ..self }
    }
}

/// Code under `#if 0`, or a row or a step that is skipped.
#[derive(Clone, Debug)]
pub struct DeadCode {
    pub span: Range<usize>,
    /// It is written to follow the word "since".
    pub reason: &'static str,
}

/// Code that says something of the innermost test around it, or else of the innermost group.
#[derive(Clone, Debug)]
pub struct Header {
    pub span: Range<usize>,
    pub kind: HeaderKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HeaderKind {
    /// One attribute, decorator or list of tags or options, with its name and its arguments.
    Attribute,
    /// The text of a name for people to read, where that is not in the [`Item::name`]. It may lie
    /// inside an attribute, as that of `@DisplayName("…")` does.
    Title,
}

impl Header {
    pub fn attribute(span: Range<usize>) -> Self {
        let kind = HeaderKind::Attribute;
        Self { span, kind }
    }

    pub fn is_attribute(&self) -> bool {
        self.kind == HeaderKind::Attribute
    }

    pub fn title(span: Range<usize>) -> Self {
        let kind = HeaderKind::Title;
        Self { span, kind }
    }
}

/// Why something that looks like a test does not count as one.
#[derive(Debug, PartialEq)]
pub struct Refusal {
    /// It completes "… does not count as a test, since".
    pub why: &'static str,
    /// How to make it count.
    pub help: &'static str,
}

/// Whether an item can verify anything. Each reason is written to follow the word "since".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemKind {
    Test,
    /// A test that never runs, or never has to pass, with the reason.
    Skipped(&'static str),
    /// The runner would not collect it, or it could prove nothing.
    Refused(&'static Refusal),
}

impl ItemKind {
    /// A test that says that it is not written yet.
    pub const PLACEHOLDER: Self = Self::Refused(&Refusal {
        why: "it is a placeholder",
        help: "write the test, or record a [[gap]] until then",
    });

    pub fn refused_if(condition: bool, refusal: &'static Refusal) -> Self {
        if condition {
            Self::Refused(refusal)
        } else {
            Self::Test
        }
    }

    /// `self` if that is skipped or refused, and otherwise `other`. So the first reason in a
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
}

/// Whether `text` has the word TODO or FIXME. In a test that does nothing, that makes a placeholder.
pub fn says_todo(text: &str) -> bool {
    static WORD: LazyLock<Regex> = lazy_regex!(r"(?i-u)\b(todo|fixme)\b");
    WORD.is_match(text.as_bytes())
}

/// The one among some sorted `ranges`, such as the comments of a file, that holds the byte at `offset`.
pub fn range_around(ranges: &[Range<usize>], offset: usize) -> Option<&Range<usize>> {
    let next = ranges.partition_point(|range| range.end <= offset);
    ranges.get(next).filter(|range| range.contains(&offset))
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
            groups: Vec::new(),
            strings: tokens.strings().collect(),
            headers: Vec::new(),
            dead: Vec::new(),
            inherited: Vec::new(),
            open_classes: Vec::new(),
            comments: tokens.comments,
            unbalanced: tokens.unbalanced,
            must_name_tests: false,
        }
    }

    /// `dead` may be in any order.
    pub fn with_dead(mut self, dead: impl IntoIterator<Item = DeadCode>) -> Self {
        self.dead.extend(dead);
        self.dead.sort_by_key(|code| code.span.start);
        self.dead.dedup_by(|later, earlier| {
            let overlaps = later.span.start < earlier.span.end;
            if overlaps {
                earlier.span.end = earlier.span.end.max(later.span.end);
            }
            overlaps
        });
        self
    }

    /// The dead code that holds the byte at `offset`.
    pub fn dead_at(&self, offset: usize) -> Option<&DeadCode> {
        let next = self.dead.partition_point(|code| code.span.end <= offset);
        self.dead.get(next).filter(|it| it.span.contains(&offset))
    }

    pub fn has_live_test(&self) -> bool {
        self.items.iter().any(|item| item.kind == ItemKind::Test)
    }

    /// The item whose first byte is at `offset`.
    pub fn starting_at(&self, offset: usize) -> Option<&Item> {
        let position = self.items.partition_point(|item| item.span.start < offset);
        let item = self.items.get(position)?;
        (item.span.start == offset).then_some(item)
    }

    /// The live tests that have the source of `item`, as the heirs of one method do.
    pub fn sharing_source(&self, item: &Item) -> Vec<&Item> {
        let first = self
            .items
            .partition_point(|other| other.span.start < item.span.start);
        let at_start = self.items[first..]
            .iter()
            .take_while(|other| other.span.start == item.span.start);
        at_start
            .filter(|other| other.span == item.span && other.kind == ItemKind::Test)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::outline_index::{OutlineIndex, Positions};

    #[test]
    fn items_are_found_by_offset() {
        let items = [10..50, 20..30].map(|span| Item {
            name: TestName::default(),
            span,
            kind: ItemKind::Test,
            cases: Cases::default(),
        });
        let outline = Outline {
            items: items.into(),
            ..Outline::default()
        };
        let positions = Positions::of(&outline);
        let index = OutlineIndex::new(&outline, &positions);
        let start = |item: Option<&Item>| item.map(|item| item.span.start);
        assert_eq!(start(outline.starting_at(20)), Some(20));
        assert_eq!(start(outline.starting_at(19)), None);
        assert_eq!(start(index.item_around(9)), None);
        assert_eq!(start(index.item_around(20)), Some(20));
        assert_eq!(start(index.item_around(30)), Some(10));
        assert_eq!(start(index.item_around(50)), None);
    }
}
