//! What a format's reader says of one item, before it is known to be a requirement.

use std::sync::Arc;

use crate::diagnostic::Span;
use crate::files::markup::Inline;

/// An item whose format says which of its fields is the id, and which the text.
pub struct Record {
    /// Its text is empty if the item has no id. Its ranges are empty if the file is not text.
    pub id: Inline,
    pub title: String,
    /// On one line.
    pub text: String,
    /// The ids of the items that it refines.
    pub parents: Vec<String>,
    /// The ids of the items that refine it, where its format lets it name those.
    pub children: Vec<String>,
    /// Every other field that says something about it, by name.
    pub attributes: Vec<(String, String)>,
    /// The title of its section.
    pub area: Arc<str>,
    pub span: Span,
    /// Why its own format does not count it as a requirement, such as "it is a heading".
    pub exclusion: Option<&'static str>,
}

impl Record {
    pub fn new(id: Inline, span: Span) -> Self {
        Self {
            id,
            title: String::new(),
            text: String::new(),
            parents: Vec::new(),
            children: Vec::new(),
            attributes: Vec::new(),
            area: Arc::default(),
            span,
            exclusion: None,
        }
    }
}

/// Adds a paragraph, a list item or a row to a requirement's `text`.
pub fn append(text: &mut String, more: &str) {
    if text.ends_with(['.', ':', ';', ',', '。']) {
        text.push(' ');
    } else if !text.is_empty() {
        text.push_str("; ");
    }
    text.push_str(more);
}
