//! The formats that a catalogue can be written in. To add one, write its `read` function in a
//! module here, and list it in `BUILT_IN`.

mod csv;
mod markdown;
#[cfg(test)]
pub mod testing;

use std::ops::Range;

use super::Catalogue;
use crate::config::Columns;
use crate::files::Source;
use crate::model::Axes;

pub struct Format {
    pub extensions: &'static [&'static str],
    pub read: fn(&Source, &Context) -> Catalogue,
}

pub const BUILT_IN: &[Format] = &[
    Format {
        extensions: &["md", "markdown", "mdx"],
        read: markdown::read,
    },
    Format {
        extensions: &["csv", "tsv"],
        read: csv::read,
    },
];

/// The settings that a format needs.
pub struct Context<'a> {
    pub axes: &'a Axes,
    pub columns: &'a Columns,
    pub suite_runner: &'a str,
    pub marker: MarkerSyntax,
}

/// What other tools add to the built-in formats.
pub struct Extensions {
    pub formats: &'static [Format],
    pub marker: MarkerSyntax,
}

/// How another tool marks a paragraph of Markdown as a requirement.
#[derive(Clone, Copy)]
pub struct MarkerSyntax {
    /// Reads the marker that opens a paragraph, from its first line as written and its plain text.
    pub read: for<'a> fn(first_line: &str, text: &'a str) -> Option<Marker<'a>>,
    /// Finds the next thing in a line, from a byte offset on, that looks like a marker. It serves
    /// the warning about markers that `read` does not accept.
    pub find: fn(line: &str, from: usize) -> Option<MarkerMatch<'_>>,
}

/// A marker that opens a paragraph.
#[derive(Debug, PartialEq)]
pub struct Marker<'a> {
    /// What stands before the id, and before each reference to it in code.
    pub prefix: &'a str,
    /// The bytes of the id in the paragraph's text.
    pub id: Range<usize>,
    pub version: &'a str,
    /// The rest of the paragraph.
    pub text: &'a str,
}

/// Something that looks like a marker, anywhere in a line.
#[derive(Debug, PartialEq)]
pub struct MarkerMatch<'a> {
    pub prefix: &'a str,
    pub id: &'a str,
    /// The bytes of the whole marker in the line.
    pub range: Range<usize>,
}
