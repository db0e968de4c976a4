//! Finds what lies at an offset of an outline, in time that does not grow with its tests.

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
    /// The groups, by start and then by end.
    groups: Vec<usize>,
    /// Each group's documentation, in order.
    docs: Vec<(Range<usize>, usize)>,
}

impl Positions {
    pub fn of(outline: &Outline) -> Self {
        let mut parents = Vec::with_capacity(outline.items.len());
        let mut open: Vec<usize> = Vec::new();
        for (position, item) in outline.items.iter().enumerate() {
            let has_ended = |outer: &mut usize| outline.items[*outer].span.end <= item.span.start;
            while open.pop_if(has_ended).is_some() {}
            parents.push(open.last().copied());
            open.push(position);
        }
        let mut groups: Vec<usize> = (0..outline.groups.len()).collect();
        groups.sort_by_key(|&at| (outline.groups[at].span.start, outline.groups[at].span.end));
        let doc_of = |&at: &usize| Some((outline.groups[at].doc.clone()?, at));
        let mut docs: Vec<_> = groups.iter().filter_map(doc_of).collect();
        docs.sort_by_key(|(doc, _)| doc.start);
        Self {
            parents,
            groups,
            docs,
        }
    }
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

    /// The innermost group whose first byte is at `offset`.
    pub fn group_starting_at(&self, offset: usize) -> Option<&'a Group> {
        let (groups, order) = (&self.outline.groups, &self.positions.groups);
        let first = order.partition_point(|&at| groups[at].span.start < offset);
        Some(&groups[*order.get(first)?]).filter(|group| group.span.start == offset)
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
