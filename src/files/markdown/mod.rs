//! Markdown as a flat stream of blocks of plain text, for the readers of catalogues and
//! specifications.

mod blocks;
mod document;
pub mod escape;
mod extensions;
mod html_table;
mod myst;

pub use blocks::{front_matter, read, read_part, read_with_definitions};
pub use document::read_document;

use crate::files::paths;

/// The anchor that GitHub gives a heading.
pub fn anchor(heading: &str) -> String {
    heading
        .chars()
        .filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'))
        .flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

pub fn is_markdown(path: &str) -> bool {
    matches!(&*paths::extension(path), "md" | "mdx" | "markdown")
}
