//! Kiro's acceptance criteria: the items under "Requirement 3" are 3.1, 3.2 and so on.

use std::ops::Range;

use crate::files::markup::Nesting;
use crate::files::{Source, line_start};
use crate::model::Level;

/// Numbers the criteria under one heading.
pub struct Criteria {
    /// The number in the heading: `3` for "Requirement 3".
    pub parent: String,
    pub heading_level: usize,
    /// The number of the last criterion.
    last_number: u64,
    /// The number that was written before the last criterion in an ordered list.
    last_written: Option<u64>,
    list: ListKind,
}

/// What the current list is known to hold.
#[derive(Clone, Copy, PartialEq)]
enum ListKind {
    Unknown,
    /// The words above it call it criteria, so its items count even without numbers.
    Criteria,
    /// The words above it call it notes. An item counts only if it has an upper-case keyword.
    Notes,
    /// It starts again from one with no such keyword, and so is taken for notes too.
    Second,
}

pub struct Criterion<'a> {
    pub id: String,
    /// The bytes of its number in the file. An item with a bullet has none.
    pub written_id: Option<Range<usize>>,
    pub text: &'a str,
}

/// A criterion's number under its heading, and where that is written.
struct Number {
    value: u64,
    written: Option<Range<usize>>,
}

impl Criteria {
    pub fn new(parent: &str, heading_level: usize) -> Self {
        Self {
            parent: parent.into(),
            heading_level,
            last_number: 0,
            last_written: None,
            list: ListKind::Unknown,
        }
    }

    /// Takes note of a heading or a paragraph that a list may follow.
    pub fn read_lead_in(&mut self, text: &str) {
        let text = text.to_lowercase();
        self.list = if text.contains("criteria") {
            ListKind::Criteria
        } else if text.starts_with("note") {
            ListKind::Notes
        } else {
            ListKind::Unknown
        };
    }

    /// The criterion that a paragraph is, if it is one. Every paragraph under the heading must be
    /// passed, in order. `start` is where its `text` stands in the file.
    pub fn read<'a>(
        &mut self,
        nesting: Nesting,
        text: &'a str,
        start: usize,
        source: &Source,
    ) -> Option<Criterion<'a>> {
        let (number, text) = match self.spelt_out_id(text, start) {
            Some(number_and_text) => number_and_text,
            None => (self.item_number(nesting, text, start, source)?, text),
        };
        self.last_number = number.value;
        Some(Criterion {
            id: format!("{}.{}", self.parent, number.value),
            written_id: number.written,
            text,
        })
    }

    /// Whether an item that is no criterion reads like one. Beside criteria, nothing else keeps it.
    /// An upper-case keyword would make the heading a requirement, with the item in its text.
    pub fn loses_rule(&self, nesting: Nesting, text: &str) -> bool {
        let is_item = nesting.opens_item && nesting.list_depth == 1;
        if !is_item || self.last_number == 0 || Level::has_upper_case_keyword(text) {
            return false;
        }
        match self.list {
            // A note may well say "must" in passing.
            ListKind::Notes => text.contains(" shall "),
            _ => Level::of_text(text).strength() == Level::Must,
        }
    }

    /// The number and the text of a paragraph that opens with its whole id: "3.2 WHEN …".
    fn spelt_out_id<'a>(&self, text: &'a str, start: usize) -> Option<(Number, &'a str)> {
        let (first_word, text) = text.split_once(' ')?;
        let id = first_word.trim_end_matches(['.', ':']);
        let value = id
            .strip_prefix(&self.parent)?
            .strip_prefix('.')?
            .parse()
            .ok()?;
        // "3.2 covers this" only cites it.
        if text.starts_with(char::is_lowercase) {
            return None;
        }
        let written = Some(start..start + id.len());
        Some((Number { value, written }, text))
    }

    /// The number of a paragraph that is a criterion by its place in a list.
    fn item_number(
        &mut self,
        nesting: Nesting,
        text: &str,
        start: usize,
        source: &Source,
    ) -> Option<Number> {
        if nesting.list_depth == 0 {
            self.read_lead_in(text);
            return None;
        }
        if nesting.list_depth > 1 || !nesting.opens_item {
            return None;
        }
        match nesting.number {
            Some(rendered) => self.ordered_item_number(rendered, text, start, source),
            None if self.list == ListKind::Criteria && !opens_with_id(text) => Some(Number {
                value: self.last_number.saturating_add(1),
                written: None,
            }),
            None => None,
        }
    }

    fn ordered_item_number(
        &mut self,
        rendered: u64,
        text: &str,
        start: usize,
        source: &Source,
    ) -> Option<Number> {
        if !Level::has_upper_case_keyword(text) {
            // A second list that opens with no rule holds remarks on the first.
            let opens_second_list = rendered == 1 && self.last_number > 0;
            if opens_second_list && self.list == ListKind::Unknown {
                self.list = ListKind::Second;
            }
            if matches!(self.list, ListKind::Notes | ListKind::Second) {
                return None;
            }
        }
        let marker = list_marker(&source.text, start);
        let written: Option<u64> = source.text[marker.clone()].parse().ok();
        // A deleted criterion leaves a hole, and annotations name the number that is written. The
        // position counts only where the number repeats, as when every item is "1.".
        let value = match written {
            Some(number) if written != self.last_written => number,
            _ => rendered,
        };
        self.last_written = written;
        Some(Number {
            value,
            written: written.is_some().then_some(marker),
        })
    }
}

/// Whether the first of several words looks like an id, which the item then keeps.
fn opens_with_id(text: &str) -> bool {
    let (first_word, _) = text.split_once(' ').unwrap_or_default();
    first_word.contains(|c: char| c.is_ascii_digit()) && first_word.contains(['-', '.', ':'])
}

/// The bytes before the `.` or `)` of the list item whose text starts at `item_text`.
fn list_marker(text: &str, item_text: usize) -> Range<usize> {
    let line = &text[line_start(text, item_text)..item_text];
    let marker = line.trim_start_matches([' ', '\t', '>']);
    let start = item_text - marker.len();
    start..start + marker.find(['.', ')']).unwrap_or(marker.len())
}
