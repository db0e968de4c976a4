//! The id that opens a heading or a line, and whether it is defined there or only cited.

use std::ops::Range;

use crate::catalogue::hints;
use crate::catalogue::shape::{IdShape, coded_words, family, is_coded, leading_word, states_rule};
use crate::model::Level;

/// A check mark, a tag such as `[P1]` and a section's number may stand before an id.
const LONGEST_TAG: usize = 12;

pub struct Opening<'a> {
    pub shape: IdShape,
    pub id: &'a str,
    /// The bytes of `id` in the text.
    pub range: Range<usize>,
    /// It stands in square brackets or between stars that are not markup.
    pub is_bracketed: bool,
    /// The punctuation between the id and the rest. Empty if there is only a space.
    pub separator: &'a str,
    pub rest: &'a str,
    /// Brackets enclose the rest, so nothing after them is part of it.
    pub is_enclosed: bool,
    /// Another id is joined to it, as in `FR-1/FR-2`.
    pub is_in_list: bool,
}

impl<'a> Opening<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let first = Self::at(text, 0);
        let after_lead = || {
            let inner = Self::at(text, lead_length(text, first.as_ref())?)?;
            (inner.shape == IdShape::Coded && family(inner.id).len() > 1).then_some(inner)
        };
        after_lead().or(first.filter(|first| first.shape != IdShape::Number))
    }

    /// The id at `offset`, after any symbols.
    pub fn at(text: &'a str, offset: usize) -> Option<Self> {
        let start = offset + text[offset..].find(char::is_alphanumeric)?;
        let id = leading_word(&text[start..]);
        let shape = IdShape::of(id)?;
        let range = start..start + id.len();
        let after = text[range.end..].trim_start_matches(['`', ']', ')', '*', '】']);
        let rest = after.trim_start_matches([' ', ':', '：', '.', '-', '–', '—', '·', '|', '*']);
        let separator = after[..after.len() - rest.len()].trim_matches([' ', '*']);
        Some(Self {
            shape,
            id,
            is_bracketed: text[..start].ends_with(['[', '*', '【']),
            separator,
            is_in_list: rest.starts_with([',', '/', '&', '~', '\'', '’']) && separator.is_empty()
                || separator.starts_with(".."),
            rest: enclosed(rest).unwrap_or(rest),
            is_enclosed: enclosed(rest).is_some(),
            range,
        })
    }

    /// "FR-001 is discussed below" cites an id. A definition sets it apart, or starts a sentence
    /// after it.
    pub fn is_set_apart(&self, stands_out: bool) -> bool {
        let opens_sentence = |c: char| c.is_alphabetic() && !c.is_lowercase();
        !self.is_in_list
            && (!self.separator.is_empty()
                || self.rest.starts_with(opens_sentence)
                || self.has_remark_and_colon()
                || (stands_out && !self.rest.starts_with(char::is_lowercase)))
    }

    /// As in "FR-3 (later): It waits".
    fn has_remark_and_colon(&self) -> bool {
        let remark = self
            .rest
            .strip_prefix(['(', '（'])
            .and_then(|it| it.split_once([')', '）']));
        remark.is_some_and(|(_, after)| after.starts_with([':', '：']))
    }

    /// Any hyphenated word is shaped like a slug, and so is the name of an option in backticks.
    pub fn is_slug_of_rule(&self, text: &str, stands_out: bool) -> bool {
        let has_rule = Level::has_upper_case_keyword(self.rest) && !text.starts_with('`');
        let is_upper_case = !self.id.contains('.')
            && self
                .id
                .split(['-', '_'])
                .take(2)
                .all(|part| !part.contains(char::is_lowercase));
        stands_out
            && ((has_rule && !self.separator.is_empty())
                || (is_upper_case && hints::has_requirement_prefix(self.id)))
    }

    /// Whether a later line of a paragraph opens a definition, and is not just wrapped before an id.
    pub fn opens_line(
        &self,
        is_marked: bool,
        follows_sentence: bool,
        expects_numbers: bool,
    ) -> bool {
        let opens_sentence = self.rest.starts_with(char::is_uppercase);
        let is_rule = || states_rule(self.rest) || hints::has_requirement_prefix(self.id);
        match self.shape {
            IdShape::Coded if self.separator.contains([':', '：']) => true,
            IdShape::Coded => {
                (follows_sentence || !self.separator.contains('.'))
                    && self.is_set_apart(false)
                    && (is_marked || self.is_bracketed || (opens_sentence && is_rule()))
            }
            // In a rule such as "WHEN … THEN it SHALL …", the keyword may be on a later line.
            IdShape::Dotted => {
                expects_numbers
                    && opens_sentence
                    && (states_rule(self.rest) || self.rest.starts_with("WHEN "))
            }
            IdShape::Number | IdShape::Slug => false,
        }
    }
}

/// The length of the section number or the tag that opens `text`, as `[Later]`, `(P1)` and `NEW:` do.
fn lead_length(text: &str, first: Option<&Opening>) -> Option<usize> {
    match first {
        Some(first) if matches!(first.shape, IdShape::Number | IdShape::Dotted) => {
            Some(first.range.end)
        }
        Some(first) if first.id.len() > 2 || !text.starts_with(['[', '(']) => None,
        _ if text.starts_with(['[', '(']) => {
            Some(text.find([']', ')'])? + 1).filter(|&end| end <= LONGEST_TAG)
        }
        _ => {
            let (tag, rest) = text.split_once(": ")?;
            let is_tag = tag.len() < LONGEST_TAG && tag.bytes().all(|it| it.is_ascii_uppercase());
            let defines = Opening::at(rest, 0).is_some_and(|id| id.separator.contains(':'));
            (is_tag && defines).then_some(tag.len())
        }
    }
}

/// Some teams put the whole text of a requirement in square brackets, with spaces inside. A tag
/// such as `[Later]` has none.
fn enclosed(text: &str) -> Option<&str> {
    let inside = text
        .strip_prefix('[')
        .filter(|rest| rest.starts_with([' ', '*']))?;
    Some(inside[..inside.rfind(']')?].trim_matches(['*', ' ']))
}

/// The bytes of the id in brackets that closes `text`, as in "Lock out (FR-2)", and what is before it.
pub fn closing_id(text: &str) -> Option<(Range<usize>, &str)> {
    let inside = text.trim_end_matches('.').strip_suffix([')', ']', '）'])?;
    let inside = inside.trim_end_matches('`');
    let before = inside.trim_end_matches(|c: char| !matches!(c, '(' | '[' | '（' | '`' | ' '));
    let id = &inside[before.len()..];
    let text = before
        .trim_end_matches('`')
        .strip_suffix(['(', '[', '（'])?;
    (is_coded(id) && family(id).len() > 1 && !text.trim().is_empty())
        .then(|| (before.len()..inside.len(), text.trim_end()))
}

/// The ids in a heading that defines none. One in backticks is plainly cited.
pub fn ids_in_heading(text: &str) -> impl Iterator<Item = Range<usize>> {
    coded_words(text)
        .filter(|(start, _)| !text[..*start].ends_with('`'))
        .map(|(start, id)| start..start + id.len())
}

#[cfg(test)]
mod tests {
    use super::{Opening, closing_id};

    #[test]
    fn an_id_is_parted_from_its_separator_and_the_rest() {
        for (text, parts) in [
            ("FR-UI-008a: Go", ["FR-UI-008a", ":", "Go"]),
            ("[Req_3] – Go", ["Req_3", "–", "Go"]),
            ("R1", ["R1", "", ""]),
            ("3.2.1. Go on", ["3.2.1", ".", "Go on"]),
            ("`ping-reply` Go", ["ping-reply", "", "Go"]),
            ("✅ FR-2: Go", ["FR-2", ":", "Go"]),
            ("[P1] FR-2: Go", ["FR-2", ":", "Go"]),
            ("3.1 FR-2 Go", ["FR-2", "", "Go"]),
            ("SRS_01_001: [ Go. ] Note", ["SRS_01_001", ":", "Go."]),
        ] {
            let opening = Opening::parse(text).unwrap();
            assert_eq!([opening.id, opening.separator, opening.rest], parts);
        }
        for text in ["3 ways", "Ping: go"] {
            assert!(Opening::parse(text).is_none(), "{text}");
        }
        assert!(!Opening::parse("FR-1, FR-2").unwrap().is_set_apart(true));
    }

    #[test]
    fn only_a_single_id_closes_a_text() {
        assert_eq!(closing_id("Lock out (FR-2)"), Some((10..14, "Lock out")));
        assert_eq!(closing_id("Lock out (FR-1, FR-2)"), None);
    }
}
