//! A code fence or a comment that is never closed, and so hides the rest of its file.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic};
use crate::files::Source;

/// Whether the fenced block at `range` ends only because the text does.
pub fn is_open_fence(text: &str, range: Range<usize>) -> bool {
    let reaches_end = range.end >= text.trim_end().len();
    let block = text[range].trim();
    let after_fence = block.trim_start_matches(['`', '~']);
    let fence = &block[..block.len() - after_fence.len()];
    reaches_end && !after_fence.ends_with(fence)
}

pub fn is_open_comment(block: &str) -> bool {
    block.trim_start().starts_with("<!--") && !block.contains("-->")
}

/// The file with spaces in place of the fence or `<!--` that opens `block`. Every other byte stays
/// where it is.
pub fn without_opener(source: &Source, block: Range<usize>) -> Source {
    let rest = source.text[block.clone()].trim_start_matches([' ', '`', '~', '<', '!', '-']);
    let opener = block.start..block.end - rest.len();
    let spaces = " ".repeat(opener.len());
    let mut repaired = source.clone();
    repaired.text.replace_range(opener, &spaces);
    repaired
}

pub fn error(source: &Source, block: Range<usize>) -> Diagnostic {
    let message = "this code fence or comment is never closed";
    Diagnostic::error(Code::Syntax, message, "close it, or remove it").at(&source.span(block))
}
