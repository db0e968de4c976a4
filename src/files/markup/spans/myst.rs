//! The little Markdown that the title of a directive is likely to have.

use super::text::{Closing, Scanner};
use super::{Span, Style};

pub fn span_at(scanner: &mut Scanner, at: usize) -> Option<Span> {
    match scanner.char_at(at)? {
        '\\' => scanner.escape(at),
        '`' => scanner.pair(at, "`", Closing::Anywhere, Style::Code),
        '*' => scanner
            .pair(at, "**", Closing::EndOfWord, Style::Bold)
            .or_else(|| scanner.pair(at, "*", Closing::EndOfWord, Style::Emphasis)),
        _ => None,
    }
}
