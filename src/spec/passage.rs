//! The pieces of text that a page is read into, whatever its format.

use std::ops::Range;
use std::sync::Arc;

/// How many headings it takes to tell a section, such as "Push Exporter › Interface › Flush".
pub const TRAIL_LENGTH: usize = 3;

#[derive(Debug, Default)]
pub struct Section {
    pub title: String,
    pub anchor: String,
    /// That of its heading, from 1. It is 0 in plain text.
    pub level: usize,
    /// The title of the top-level section that holds it.
    pub chapter: String,
    /// Its title, after those of the sections around it. The title of the whole page is left out.
    pub trail: Vec<String>,
}

/// A paragraph, a list item, a heading or a table cell, as text on one line.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub text: String,
    /// The bullet or number, if it is the first paragraph of a list item.
    pub marker: Option<String>,
    /// How many lists it is nested in.
    pub depth: usize,
    /// For a table cell, the first cell of its row. It is `Some("")` for a cell of the header.
    pub row_label: Option<String>,
    pub is_heading: bool,
    pub is_cell: bool,
    /// For a block of code, which has no `text`, what is in it.
    pub code: Option<String>,
    /// The bytes of the file that it was read from.
    pub range: Range<usize>,
    pub section: Arc<Section>,
}

impl Passage {
    /// The text with its bullet or number.
    pub fn with_marker(&self) -> String {
        let marker = self.marker.as_deref().unwrap_or_default();
        format!("{marker} {}", self.text)
    }
}

/// A line for each passage, such as `anchor:   - [row label] text`, indented by its depth.
#[cfg(test)]
pub fn describe(passages: &[Passage]) -> Vec<String> {
    let mut lines = Vec::new();
    for passage in passages.iter().filter(|it| it.code.is_none()) {
        let mut line = format!("{}: {}", passage.section.anchor, "  ".repeat(passage.depth));
        if let Some(marker) = &passage.marker {
            line += &format!("{marker} ");
        }
        if let Some(label) = &passage.row_label {
            line += &format!("[{label}] ");
        }
        lines.push(line + &passage.text);
    }
    lines
}
