//! Finds what lies at an offset of an outline, in time that does not grow with its tests.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Group, Item, Outline};

pub struct OutlineIndex<'a> {
    outline: &'a Outline,
    positions: &'a Positions,
}

/// Positions in the lists of one outline.
pub struct Positions {
    /// For each item, the one that holds it.
    parents: Vec<Option<usize>>,
    /// The groups by start, each before those that it holds.
    groups: Vec<usize>,
    /// For each of `groups`, the one among them that holds it.
    group_parents: Vec<Option<usize>>,
    /// Each group's documentation, in order.
    docs: Vec<(Range<usize>, usize)>,
}

impl Positions {
    pub fn of(outline: &Outline) -> Self {
        let mut groups: Vec<usize> = (0..outline.groups.len()).collect();
        let span_of = |&at: &usize| &outline.groups[at].span;
        groups.sort_by_key(|at| (span_of(at).start, Reverse(span_of(at).end)));
        let doc_of = |&at: &usize| Some((outline.groups[at].doc.clone()?, at));
        let mut docs: Vec<_> = groups.iter().filter_map(doc_of).collect();
        docs.sort_by_key(|(doc, _)| doc.start);
        Self {
            parents: parents(outline.items.iter().map(|item| &item.span)),
            group_parents: parents(groups.iter().map(span_of)),
            groups,
            docs,
        }
    }
}

/// For each of the sorted `spans`, the position of the one that holds it.
fn parents<'a>(spans: impl Iterator<Item = &'a Range<usize>>) -> Vec<Option<usize>> {
    let mut parents = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (position, span) in spans.enumerate() {
        while open.pop_if(|(_, end)| *end <= span.start).is_some() {}
        parents.push(open.last().map(|&(outer, _)| outer));
        open.push((position, span.end));
    }
    parents
}

impl<'a> OutlineIndex<'a> {
    pub fn new(outline: &'a Outline, positions: &'a Positions) -> Self {
        Self { outline, positions }
    }

    /// The innermost item that holds the byte at `offset`.
    pub fn item_around(&self, offset: usize) -> Option<&'a Item> {
        let items = &self.outline.items;
        let started_count = items.partition_point(|item| item.span.start <= offset);
        std::iter::successors(started_count.checked_sub(1), |&at| {
            self.positions.parents[at]
        })
        .map(|at| &items[at])
        .find(|item| offset < item.span.end)
    }

    /// The innermost group that holds the byte at `offset`.
    pub fn group_around(&self, offset: usize) -> Option<&'a Group> {
        let (groups, order) = (&self.outline.groups, &self.positions.groups);
        let started_count = order.partition_point(|&at| groups[at].span.start <= offset);
        let outwards = |&at: &usize| self.positions.group_parents[at];
        std::iter::successors(started_count.checked_sub(1), outwards)
            .map(|at| &groups[order[at]])
            .find(|group| offset < group.span.end)
    }

    /// The innermost group whose first byte is at `offset`.
    pub fn group_starting_at(&self, offset: usize) -> Option<&'a Group> {
        self.group_around(offset)
            .filter(|group| group.span.start == offset)
    }

    /// The group whose documentation holds the byte at `offset`.
    pub fn group_documented_at(&self, offset: usize) -> Option<&'a Group> {
        let docs = &self.positions.docs;
        let (doc, at) = docs.get(docs.partition_point(|(doc, _)| doc.end <= offset))?;
        doc.contains(&offset).then(|| &self.outline.groups[*at])
    }

    pub fn items_in(&self, group: &Group) -> &'a [Item] {
        let items = &self.outline.items;
        let count_before = |offset| items.partition_point(|item| item.span.start < offset);
        let inside = count_before(group.span.start)..count_before(group.span.end);
        items.get(inside).unwrap_or_default()
    }
}
