//! The formats that a specification can be read from.

use super::{Passage, blocks, rfc};
use crate::files::include::Includer;
use crate::files::markdown::{self, is_markdown};
use crate::files::markup::Block;
use crate::files::{Source, asciidoc, paths, rst};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Markdown,
    Rst,
    AsciiDoc,
    /// As an RFC is written.
    PlainText,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        match &*paths::extension(path) {
            _ if is_markdown(path) => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::Rst),
            "adoc" | "asciidoc" | "asc" => Some(Self::AsciiDoc),
            "txt" | "" => Some(Self::PlainText),
            _ => None,
        }
    }

    /// That of the file at `path`, where a page in this format includes it. Whatever its name, it is
    /// read as that page is, unless it is Markdown or the data of a table.
    pub fn of_included(self, path: &str) -> Option<Self> {
        match &*paths::extension(path) {
            "csv" | "tsv" => None,
            _ if is_markdown(path) => Some(Self::Markdown),
            _ => Some(self),
        }
    }

    /// Calls `visit` with each block of `text`. Plain text has the blocks of reStructuredText.
    pub fn read_blocks(self, text: &str, visit: impl FnMut(Block)) {
        match self {
            Self::Markdown => markdown::read_document(text, visit),
            Self::Rst | Self::PlainText => rst::read(text, visit),
            Self::AsciiDoc => asciidoc::read(text, visit),
        }
    }

    pub(super) fn passages(self, includer: &Includer, source: &Source) -> Vec<Passage> {
        match self {
            Self::Markdown => blocks::of_markdown(source),
            Self::Rst => blocks::of_rst(includer, source),
            Self::AsciiDoc => blocks::of_asciidoc(includer, source),
            Self::PlainText => rfc::passages(&source.text),
        }
    }
}

/// A picture beside the pages has no sentence to lose.
pub fn is_picture(path: &str) -> bool {
    let extensions = [
        "avif", "bmp", "gif", "ico", "jpeg", "jpg", "png", "svg", "webp",
    ];
    extensions.contains(&&*paths::extension(path))
}
