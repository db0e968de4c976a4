//! The comments, literals and preprocessor directives of C and C++.

use super::conditionals::Conditionals;
use crate::frameworks::tokens::{Kind, Tokens, past, past_unescaped};

/// The longest delimiter that C++ allows in `R"delimiter(text)delimiter"`.
const MAX_RAW_DELIMITER: usize = 16;

/// Directives give no tokens, so a test inside a `#define` is not seen.
pub fn lex(text: &str) -> (Tokens<'_>, Conditionals) {
    let mut conditionals = Conditionals::default();
    let tokens = Tokens::lex(text, &mut |tokens, start| {
        special(tokens, start, &mut conditionals)
    });
    (tokens, conditionals)
}

fn special(tokens: &mut Tokens, start: usize, conditionals: &mut Conditionals) -> Option<usize> {
    let text = tokens.text;
    match text.as_bytes()[start] {
        b'"' if text[..start].ends_with('R') => {
            Some(tokens.push(Kind::Str, start..raw_string_end(text, start)?))
        }
        b'\'' if is_digit_separator(tokens, start) => None,
        b'"' | b'\'' => Some(tokens.line_string(start)),
        b'#' if is_first_on_line(text, start) => {
            // A backslash continues the directive on the next line.
            let end = past_unescaped(text, start, "\n");
            conditionals.add_directive(&text[start + 1..end], start);
            Some(end)
        }
        _ => tokens.slash_comment(start),
    }
}

/// The offset after `R"delimiter(text)delimiter"`, whose first `"` is at `quote`.
fn raw_string_end(text: &str, quote: usize) -> Option<usize> {
    let rest = &text[quote + 1..];
    let mut opening = rest.bytes().take(MAX_RAW_DELIMITER + 1);
    let delimiter = &rest[..opening.position(|byte| byte == b'(')?];
    Some(past(text, quote + 1, &format!("){delimiter}\"")))
}

/// Whether the `'` at `quote` is part of a number, as in `1'000`.
fn is_digit_separator(tokens: &Tokens, quote: usize) -> bool {
    let last_token = tokens.before(tokens.len(), 1);
    last_token.starts_with(|first: char| first.is_ascii_digit())
        && tokens.text[..quote].ends_with(char::is_alphanumeric)
}

fn is_first_on_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        let (tokens, _) = lex(source);
        (0..tokens.len()).map(|index| tokens.at(index)).collect()
    }

    #[test]
    fn a_raw_string_ends_at_its_own_delimiter() {
        assert_eq!(texts(r#"R"x()")x" a"#), ["R", r#""x()")x""#, "a"]);
        assert_eq!(texts(r#"R"(\)" a"#), ["R", r#""(\)""#, "a"]);
    }

    #[test]
    fn a_quote_in_a_number_opens_no_literal() {
        assert_eq!(texts("1'000 'a'"), ["1", "'", "000", "'a'"]);
    }

    #[test]
    fn a_directive_is_dropped_with_its_continuation_lines() {
        assert_eq!(texts("  #define A { \\\n b\nc # d"), ["c", "#", "d"]);
    }
}
