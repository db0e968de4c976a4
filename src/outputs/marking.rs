//! The lines around generated text that say who wrote it, and keep linters away from it.

use std::ops::Range;

use crate::files::generated::{MARKUP_MARK, TEXT_MARK};

/// The number is raised whenever the same matrix is written in another way.
pub const LAYOUT: &str = "<!-- reqmatrix layout 2 -->";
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
            Self::Markdown => marked_markdown(body),
            // Nothing may stand above an XML declaration.
            Self::Markup if body.starts_with("<?xml") => body,
            Self::Markup => format!("{MARKUP_MARK}\n{body}"),
            Self::Text => format!("{TEXT_MARK}\n{body}"),
            Self::None => body,
        }
    }
}

/// The title stays first, because tools that read every Markdown file of a project insist on that.
fn marked_markdown(mut body: String) -> String {
    let mut title = String::new();
    if let Some((first, rest)) = body.split_once('\n').filter(|_| body.starts_with("# ")) {
        title = format!("{first}\n\n");
        body.drain(..body.len() - rest.trim_start_matches('\n').len());
    }
    wrap(
        &format!("{title}{MARKUP_MARK}\n{LAYOUT}\n{LINT_OFF}"),
        body,
        LINT_ON,
    )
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
