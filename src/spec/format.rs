//! The formats that a specification can be read from.

use super::{Passage, blocks, rfc};
use crate::files::markdown::is_markdown;
use crate::files::{Source, paths};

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

    pub(super) fn passages(self, source: &Source) -> Vec<Passage> {
        match self {
            Self::Markdown => blocks::of_markdown(source),
            Self::Rst => blocks::of_rst(source),
            Self::AsciiDoc => blocks::of_asciidoc(source),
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
