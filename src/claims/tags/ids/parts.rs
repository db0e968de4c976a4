//! Splits a name into its parts, so that `FR-001`, `fr_001` and `TestFR001` can be compared.

use std::ops::Range;

/// The runs of letters and of digits in `text`. Camel case is split too.
pub fn parts(text: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut previous = ' ';
    let mut chars = text.char_indices().peekable();
    while let Some((offset, c)) = chars.next() {
        if c.is_alphanumeric() {
            let end = offset + c.len_utf8();
            let next = chars.peek().map(|&(_, next)| next);
            match parts.last_mut() {
                Some(part) if !starts_part(previous, c, next) => part.end = end,
                _ => parts.push(offset..end),
            }
        }
        previous = c;
    }
    parts
}

fn starts_part(previous: char, c: char, next: Option<char>) -> bool {
    // As the `H` and the `S` of `testHTTPServer` do.
    let starts_in_camel_case =
        c.is_uppercase() && (previous.is_lowercase() || next.is_some_and(char::is_lowercase));
    !previous.is_alphanumeric() || previous.is_numeric() != c.is_numeric() || starts_in_camel_case
}

/// What all the spellings of an id share: its letters and digits in lower case, with a dot between
/// two numbers.
pub fn key(text: &str) -> String {
    let mut key = String::with_capacity(text.len());
    let mut is_parted = false;
    for c in text.chars() {
        if c.is_alphanumeric() {
            if is_parted && c.is_numeric() && key.ends_with(char::is_numeric) {
                key.push('.');
            }
            key.extend(c.to_lowercase());
        }
        is_parted = !c.is_alphanumeric();
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        parts(text).into_iter().map(|part| &text[part]).collect()
    }

    #[test]
    fn parts_end_at_punctuation_digits_and_capitals() {
        assert_eq!(
            texts("TestFR001_logsIn"),
            ["Test", "FR", "001", "logs", "In"]
        );
        assert_eq!(texts("// HTTPServer É-2"), ["HTTP", "Server", "É", "2"]);
    }

    #[test]
    fn a_key_keeps_numbers_apart() {
        assert_eq!(key("FR-UI-1.2"), key("frui1_2"));
        assert_ne!(key("FR-1.2"), key("FR-12"));
    }
}
