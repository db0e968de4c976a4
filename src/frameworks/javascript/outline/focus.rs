//! Which tests an `.only` leaves to run.

use std::cmp::Reverse;
use std::ops::Range;

use crate::frameworks::javascript::collection::Tool;
use crate::frameworks::{Item, ItemKind};

/// A test or a suite that has `.only`.
pub struct Focus {
    pub span: Range<usize>,
    pub is_suite: bool,
    /// The bytes of the suite that it lies directly in, or of the file.
    pub parent: Range<usize>,
}

/// Skips each of a file's `items` that its `focused` ones leave out.
pub fn skip_unfocused(items: &mut [Item], mut focused: Vec<Focus>, tool: Tool) {
    const UNFOCUSED: ItemKind = ItemKind::Skipped("another test in its file has `.only`");
    focused.sort_by_key(|focus| focus.span.start);
    if tool == Tool::Mocha {
        drop_below_focused_tests(&mut focused);
    }
    let spans = running_spans(focused, tool);
    for item in items {
        if holding(&spans, item.span.start).is_none() {
            item.kind = item.kind.or(UNFOCUSED);
        }
    }
}

/// Where a suite has a test with `.only`, Mocha runs none of the suites in it, whatever they have.
fn drop_below_focused_tests(focused: &mut Vec<Focus>) {
    let tests = focused.iter().filter(|focus| !focus.is_suite);
    let mut parents: Vec<Range<usize>> = tests.map(|test| test.parent.clone()).collect();
    parents.sort_by_key(|parent| (parent.start, Reverse(parent.end)));
    parents.dedup_by(|inner, outer| outer.contains(&inner.start));
    focused.retain(|focus| {
        holding(&parents, focus.span.start)
            .is_none_or(|outermost| !focus.is_suite && focus.parent == *outermost)
    });
}

/// The spans whose tests run, in order and apart. An `.only` inside a suite's narrows it further,
/// except that in Jest only a test's does.
fn running_spans(focused: Vec<Focus>, tool: Tool) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for focus in focused {
        if spans
            .last()
            .is_some_and(|outer| outer.contains(&focus.span.start))
        {
            if tool == Tool::Jest && focus.is_suite {
                continue;
            }
            spans.pop();
        }
        spans.push(focus.span);
    }
    spans
}

/// The one of `spans` that holds `offset`. They are in order and apart.
fn holding(spans: &[Range<usize>], offset: usize) -> Option<&Range<usize>> {
    let next = spans.get(spans.partition_point(|span| span.end <= offset));
    next.filter(|span| span.contains(&offset))
}
