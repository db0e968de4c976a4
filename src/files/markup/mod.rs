//! A document as a flat stream of blocks of plain text, whatever markup it is written in.

pub(super) mod directives;
mod inline;
pub(super) mod line;
pub(super) mod rows;
pub(super) mod sink;
pub(super) mod spans;
#[cfg(test)]
pub(super) mod testing;

use std::ops::Range;

pub use inline::{Inline, InlineBuilder};

/// Where a paragraph stands among lists.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nesting {
    /// Zero outside any list.
    pub list_depth: usize,
    /// It is the first paragraph of a list item.
    pub opens_item: bool,
    /// The number that is rendered before an item of an ordered list.
    pub number: Option<u64>,
}

pub enum Block<'a> {
    /// The level, from 1 to 6, and the title.
    Heading(usize, &'a Inline),
    Paragraph(Nesting, &'a Inline),
    TableHead(&'a [Inline]),
    TableRow(&'a [Inline], Range<usize>),
    /// Code, with its fences.
    Fenced(Range<usize>),
    /// Indented code or raw HTML.
    Verbatim(Range<usize>),
    Directive(&'a Directive),
    /// The path of a file whose text belongs here, and where that is written. The file is not read.
    Include(&'a str, Range<usize>),
}

/// A Sphinx directive that has an `id` option, or is one of the usual needs of sphinx-needs.
pub struct Directive {
    /// `req` for `.. req::`.
    pub name: String,
    pub title: Inline,
    /// By name, without the colons.
    pub options: Vec<(String, Inline)>,
    /// The plain text of each paragraph, list item, row and code block of its body, without those
    /// of the directives in it.
    pub body: Vec<String>,
    pub range: Range<usize>,
}
