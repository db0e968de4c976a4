//! A paragraph may hold a definition or an attribute on each of its lines. Each is a passage.

use std::ops::Range;

use crate::catalogue::formats::document::attribute::Attribute;
use crate::catalogue::formats::document::opening::Opening;
use crate::catalogue::shape::{IdShape, family};
use crate::config::Columns;
use crate::files::markup::Inline;

/// No id or name of an attribute is longer, with what may stand before it.
const LONGEST_OPENING: usize = 300;

/// A part of a paragraph's text.
#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub inline: &'a Inline,
    /// In the text of `inline`.
    pub start: usize,
    end: usize,
    /// It opens in bold, in code or with a link, or does so after some symbol.
    pub is_marked: bool,
}

impl<'a> Passage<'a> {
    pub fn whole(inline: &'a Inline) -> Self {
        Self {
            inline,
            start: 0,
            end: inline.text.len(),
            is_marked: inline.opens_marked,
        }
    }

    /// `expects_numbers` says whether a line may open with an id such as `2.1`. Elsewhere a wrapped
    /// line may well open with "2.0".
    pub fn split(paragraph: &'a Inline, expects_numbers: bool, config: &Columns) -> Vec<Self> {
        let text = &paragraph.text;
        let (lines, marks) = (paragraph.line_starts(), paragraph.marked_starts());
        let is_marked_at = |start: usize| {
            let id_start = Opening::parse(near(text, start)).map(|id| start + id.range.start);
            (start == 0 && paragraph.opens_marked)
                || marks.binary_search(&start).is_ok()
                || id_start.is_some_and(|start| marks.binary_search(&start).is_ok())
        };
        let mut starts = vec![0];
        let line_ends = lines.iter().copied().skip(1).chain([text.len()]);
        for (&start, end) in lines.iter().zip(line_ends) {
            let follows_sentence = text[..start].trim_end().ends_with(['.', ':', '。'])
                || paragraph.follows_hard_break(start);
            let opens =
                |id: Opening| id.opens_line(is_marked_at(start), follows_sentence, expects_numbers);
            let line = near(text, start);
            // An attribute that is not known must not run into the value of the one above it.
            let is_named_in_bold = || {
                marks.binary_search(&start).is_ok()
                    && !line.starts_with('`')
                    && text[start..end]
                        .split(' ')
                        .take(3)
                        .any(|word| word.ends_with(':'))
            };
            // A sentence may be wrapped before a word such as "status:".
            let is_wrapped = !follows_sentence
                && line.starts_with(char::is_lowercase)
                && !is_marked_at(start)
                && starts.len() == 1
                && Attribute::opening(text, config).is_none()
                && text[..start].trim_end().ends_with(char::is_lowercase);
            let is_attribute =
                Attribute::opening(line, config).is_some() && !is_wrapped || is_named_in_bold();
            if Opening::parse(line).is_some_and(opens) || is_attribute {
                starts.push(start);
            }
        }
        for &start in &marks {
            let line = lines[..lines.partition_point(|&line| line <= start)].last();
            let before = &text[line.copied().unwrap_or_default()..start];
            if opens_in_line(before, near(text, start)) {
                starts.push(start);
            }
        }
        starts.sort_unstable();
        starts.dedup();
        let ends = starts.iter().copied().skip(1).chain([text.len()]);
        let passages = starts.iter().zip(ends).map(|(&start, end)| Self {
            inline: paragraph,
            start,
            end,
            is_marked: is_marked_at(start),
        });
        passages.collect()
    }

    pub fn text(self) -> &'a str {
        self.inline.text[self.start..self.end].trim_end()
    }

    pub fn is_first(self) -> bool {
        self.start == 0
    }

    pub fn in_file(self) -> Range<usize> {
        if self.text().len() == self.inline.text.len() {
            return self.inline.range.clone();
        }
        self.locate(0..self.text().len())
    }

    /// The bytes of the file that hold `part` of the text.
    pub fn locate(self, part: Range<usize>) -> Range<usize> {
        self.inline
            .locate(self.start + part.start..self.start + part.end)
    }

    /// The id that is `part` of the text.
    pub fn id(self, part: Range<usize>) -> Inline {
        let in_file = self.locate(part.clone());
        Inline::plain(&self.text()[part], in_file.clone(), in_file)
    }
}

/// The opening of `text` from `start` on, so that a long paragraph is not read once for each line.
fn near(text: &str, start: usize) -> &str {
    let rest = &text[start..];
    let end = rest.char_indices().nth(LONGEST_OPENING);
    &rest[..end.map_or(rest.len(), |(end, _)| end)]
}

/// Whether a marked id in the middle of a line opens a definition. It does after a mark of progress
/// such as "XX", and wherever brackets enclose its text.
fn opens_in_line(before: &str, text: &str) -> bool {
    let is_mark = (1..4).contains(&before.len()) && !before.contains(char::is_lowercase);
    let is_enclosed = |id: &Opening| id.is_enclosed || id.rest.starts_with("[ ");
    Opening::parse(text).is_some_and(|id| {
        let is_defined = id.shape == IdShape::Coded && id.separator.contains(':');
        is_defined && family(id.id).len() > 1 && (is_mark || is_enclosed(&id))
    })
}
