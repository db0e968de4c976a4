//! Where words and literals end in source text, and what a string's escapes stand for.

use std::str::Chars;

use memchr::{memchr3, memmem};

/// Every byte of a non-ASCII character counts, so a word never ends in the middle of one.
pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// The offset after the next `close`, or else the end of the text.
pub fn past(text: &str, from: usize, close: &str) -> usize {
    let rest = text.as_bytes().get(from..).unwrap_or_default();
    match memmem::find(rest, close.as_bytes()) {
        Some(distance) => from + distance + close.len(),
        None => text.len(),
    }
}

/// Like [`past`], but ignores whatever follows a backslash.
pub fn past_unescaped(text: &str, from: usize, close: &str) -> usize {
    end_of_literal(text, from, close, LineBreak::Continues)
}

/// Like [`past_unescaped`], but stops at the end of the line, so that a literal which is never
/// closed does not swallow the file.
pub fn past_unescaped_on_line(text: &str, from: usize, close: &str) -> usize {
    end_of_literal(text, from, close, LineBreak::Ends)
}

/// What an unescaped line break does to a literal.
#[derive(PartialEq)]
enum LineBreak {
    Continues,
    Ends,
}

fn end_of_literal(text: &str, from: usize, close: &str, line_break: LineBreak) -> usize {
    let (bytes, close) = (text.as_bytes(), close.as_bytes());
    let mut offset = from;
    while let Some(rest) = bytes.get(offset..)
        && let Some(distance) = memchr3(b'\\', b'\n', close[0], rest)
    {
        offset += distance;
        match bytes[offset] {
            b'\\' => offset += 2,
            b'\n' if line_break == LineBreak::Ends => return offset,
            _ if bytes[offset..].starts_with(close) => return offset + close.len(),
            _ => offset += 1,
        }
    }
    text.len()
}

/// Replaces the escapes that most languages have in common.
pub(super) fn unescape(text: &str) -> String {
    let mut chars = text.chars();
    let mut value = String::new();
    while let Some(character) = chars.next() {
        if character != '\\' {
            value.push(character);
        } else if let Some(escaped) = read_escape(&mut chars) {
            value.push(escaped);
        }
    }
    value
}

/// Consumes what follows a backslash. `None` for a line continuation, and for an invalid escape.
fn read_escape(chars: &mut Chars) -> Option<char> {
    let hex_digits: String = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        '\n' => return None,
        // `\u{e9}`
        'u' if chars.as_str().starts_with('{') => chars.skip(1).take_while(|&c| c != '}').collect(),
        // `\u00e9`
        'u' => chars.take(4).collect(),
        // `\xe9`
        'x' => chars.take(2).collect(),
        other => return Some(other),
    };
    char::from_u32(u32::from_str_radix(&hex_digits, 16).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_ends_after_its_delimiter_or_with_the_text() {
        assert_eq!(past("a*/b*/", 0, "*/"), 3);
        assert_eq!(past("abc", 0, "*/"), 3);
        assert_eq!(past("abc", 9, "*/"), 3);
    }

    #[test]
    fn a_backslash_hides_one_character() {
        assert_eq!(past_unescaped(r"a\'b'c", 0, "'"), 5);
        assert_eq!(past_unescaped(r"a\\'b'", 0, "'"), 4);
        assert_eq!(past_unescaped(r"a\", 0, "'"), 2);
        assert_eq!(past_unescaped("'a'''b", 0, "'''"), 5);
    }

    #[test]
    fn a_one_line_literal_ends_with_its_line() {
        assert_eq!(past_unescaped_on_line("a\nb'c", 0, "'"), 1);
        assert_eq!(past_unescaped("a\nb'c", 0, "'"), 4);
        assert_eq!(past_unescaped_on_line("a\\\nb'c", 0, "'"), 5);
    }

    #[test]
    fn escapes() {
        assert_eq!(unescape(r#"\n\r\t\\\""#), "\n\r\t\\\"");
        assert_eq!(unescape(r"\u{e9}1 \u00e91 \xe91"), "é1 é1 é1");
        assert_eq!(unescape("a\\\nb"), "ab");
        assert_eq!(unescape(r"a\xzzb\ud800c\"), "abc");
    }
}
