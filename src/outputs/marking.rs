//! The lines around generated text that say who wrote it, and keep linters away from it.

use std::ops::Range;

use crate::files::generated::{MARKUP_MARK, TEXT_MARK};

const LINT_OFF: &str = "<!-- markdownlint-disable -->\n<!-- prettier-ignore-start -->\n\n";
const LINT_ON: &str = "\n\n<!-- prettier-ignore-end -->\n";

/// How a file shows that reqmatrix wrote it.
#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    /// By a comment, or by filling the marked region of the user's own file.
    Markdown,
    /// By a comment, in HTML or SVG from a user's template.
    Markup,
    /// By a first line that says so.
    Text,
    /// By its shape alone, which `is_report` recognises.
    None,
}

impl Marking {
    /// The text of a file that holds `body` and nothing of the user's.
    pub fn whole_file(self, body: String) -> String {
        match self {
            Self::Markdown => wrap(&format!("{MARKUP_MARK}\n{LINT_OFF}"), body, LINT_ON),
            // Nothing may stand above an XML declaration.
            Self::Markup if body.starts_with("<?xml") => body,
            Self::Markup => format!("{MARKUP_MARK}\n{body}"),
            Self::Text => format!("{TEXT_MARK}\n{body}"),
            Self::None => body,
        }
    }
}

/// The user's Markdown `text`, with `body` in place of the bytes of `region`.
pub fn fill_region(text: &str, region: Range<usize>, body: String) -> String {
    let (above, below) = (&text[..region.start], &text[region.end..]);
    let before = format!("{above}<!-- markdownlint-capture -->\n{LINT_OFF}");
    let after = format!("{LINT_ON}<!-- markdownlint-restore -->\n{below}");
    wrap(&before, body, &after)
}

/// Works in place, because a matrix may be hundreds of megabytes.
fn wrap(before: &str, mut body: String, after: &str) -> String {
    body.truncate(body.trim_end().len());
    body.insert_str(0, before);
    body + after
}
