//! The formats that a catalogue can be written in. To add one, write a `read` function that gives
//! its records to the `Mapper`, and list it in `BUILT_IN`.

mod csv;
mod data;
mod document;
mod markdown;
mod reqif;
mod strictdoc;
#[cfg(test)]
pub mod testing;
mod workbook;

use std::ops::Range;

use super::{Mapper, Record};
use crate::config::Columns;
use crate::diagnostic::Result;
use crate::files::{Source, Tree};
use crate::model::Axes;

pub struct Format {
    pub extensions: &'static [&'static str],
    pub read: Read,
}

pub enum Read {
    Text(fn(&Source, &mut Mapper) -> Result<()>),
    /// For an extension that several formats have. It says whether the file was of this one.
    TextIfRecognised(fn(&Source, &mut Mapper) -> Result<bool>),
    /// It takes the file's path too.
    Bytes(fn(&str, &[u8], &mut Mapper) -> Result<()>),
}

pub const BUILT_IN: &[Format] = &[
    Format {
        extensions: &["md", "markdown", "mdx"],
        read: Read::Text(markdown::read),
    },
    Format {
        extensions: &["rst", "txt"],
        read: Read::Text(document::read_rst),
    },
    Format {
        extensions: &["adoc", "asciidoc"],
        read: Read::Text(document::read_asciidoc),
    },
    Format {
        extensions: &["csv", "tsv"],
        read: Read::Text(csv::read),
    },
    Format {
        extensions: &["xlsx", "xlsm", "xls", "ods"],
        read: Read::Bytes(workbook::read),
    },
    Format {
        extensions: &["json", "yaml", "yml", "toml"],
        read: Read::Text(data::read),
    },
    Format {
        extensions: &["sdoc"],
        read: Read::Text(|source, mapper| add_all(strictdoc::read(source), mapper)),
    },
    Format {
        extensions: &["reqif"],
        read: Read::Text(|source, mapper| add_all(reqif::read(source), mapper)),
    },
    Format {
        extensions: &["xml"],
        read: Read::TextIfRecognised(read_xml),
    },
    Format {
        extensions: &["reqifz"],
        read: Read::Bytes(|path, bytes, mapper| add_all(reqif::read_archive(path, bytes), mapper)),
    },
];

fn read_xml(source: &Source, mapper: &mut Mapper) -> Result<bool> {
    let is_reqif = reqif::is_reqif(&source.text);
    if is_reqif {
        add_all(reqif::read(source), mapper)?;
    }
    Ok(is_reqif)
}

fn add_all(records: Result<Vec<Record>>, mapper: &mut Mapper) -> Result<()> {
    for record in records? {
        mapper.add_declared(record);
    }
    Ok(())
}

/// The settings that a format needs.
pub struct Context<'a> {
    /// For the files that a document includes.
    pub tree: &'a Tree,
    pub axes: &'a Axes,
    pub columns: &'a Columns,
    pub suite_runner: &'a str,
    pub markers: &'a [MarkerSyntax],
}

/// What other tools add to the built-in formats.
pub struct Extensions {
    pub formats: &'static [Format],
    pub markers: &'static [MarkerSyntax],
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
    pub reach: MarkerReach<'a>,
    /// The bytes of the id in the paragraph's text.
    pub id: Range<usize>,
    pub version: &'a str,
    /// The rest of the paragraph.
    pub text: &'a str,
}

/// How much of a document a marker's requirement takes.
#[derive(Debug, PartialEq)]
pub enum MarkerReach<'a> {
    /// Its paragraph or block quote. `prefix` stands before the id, and before each reference to it
    /// in code.
    Paragraph { prefix: &'a str },
    /// The section that it opens. `exclusion` says why the item is no requirement.
    Section { exclusion: Option<&'static str> },
}

/// Something that looks like a marker, anywhere in a line.
#[derive(Debug, PartialEq)]
pub struct MarkerMatch<'a> {
    pub prefix: &'a str,
    pub id: &'a str,
    /// The bytes of the whole marker in the line.
    pub range: Range<usize>,
}
