//! Splits a paragraph that has a definition on each of several lines. With no blank line between
//! them, Markdown reads those as one paragraph.

use std::ops::Range;

use super::leading_id::{IdKind, LeadingId};
use crate::model::Level;

/// The ids that can open a new definition in the middle of a paragraph.
#[derive(Clone, Copy, PartialEq)]
pub enum SplitAt {
    CodedIds,
    /// Only where numbers are expected, since a wrapped line may well open with "2.0".
    CodedAndDottedIds,
}

/// The parts of the `paragraph` of `text`, each from the start of a line. Empty if it is all one.
pub fn split(text: &str, paragraph: Range<usize>, split_at: SplitAt) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    // A paragraph's range starts at its text, so the first part takes back the markup before that.
    let mut part_start = text[..paragraph.start]
        .trim_end_matches(['*', '_', '[', '~'])
        .len();
    let mut line_start = paragraph.start;
    for line in text[paragraph.clone()].split('\n') {
        if line_start > paragraph.start && opens_definition(line.trim_start(), split_at) {
            parts.push(part_start..line_start);
            part_start = line_start;
        }
        line_start += line.len() + 1;
    }
    if !parts.is_empty() {
        parts.push(part_start..paragraph.end);
    }
    parts
}

fn opens_definition(line: &str, split_at: SplitAt) -> bool {
    if !line.contains(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let without_bold = line.replace("**", "");
    let Some(leading) = LeadingId::parse(&without_bold) else {
        return false;
    };
    match leading.kind {
        IdKind::Coded => leading.separator.contains(':'),
        IdKind::Dotted => split_at == SplitAt::CodedAndDottedIds && opens_rule(leading.rest),
        IdKind::Slug => false,
    }
}

/// In a rule such as "WHEN … THEN it SHALL …", the keyword may be on a later line.
fn opens_rule(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && (Level::has_upper_case_keyword(text) || text.starts_with("WHEN "))
}
