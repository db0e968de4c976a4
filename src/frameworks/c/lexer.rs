//! The comments, literals and preprocessor directives of C and C++.

use super::code::Code;
use super::conditionals::{Conditionals, opens_directive};
use crate::diagnostic::limits;
use crate::frameworks::tokens::{Kind, Tokens, past, past_unescaped};

/// The longest delimiter that C++ allows in `R"delimiter(text)delimiter"`.
const MAX_RAW_DELIMITER: usize = 16;

/// Directives give no tokens, so a test inside a `#define` is not seen.
pub fn lex(text: &str) -> Code<'_> {
    let (mut conditionals, mut includes) = (Conditionals::default(), Vec::new());
    let mut tokens = Tokens::lex(text, &mut |tokens, start| {
        if !opens_directive(text, start) {
            return literal_or_comment(tokens, start);
        }
        // A backslash continues the directive on the next line.
        let end = past_unescaped(text, start, "\n");
        let directive = &text[start + 1..end];
        conditionals.add_directive(directive, start);
        includes.extend(included_path(directive));
        Some(end)
    });
    // A valid file can look unbalanced, since each branch of an `#if` may open the same brace.
    // Past the limit of nesting, though, the rest of the file has not been read.
    if tokens.depth() < limits::NESTING {
        tokens.unbalanced = None;
    }
    Code {
        tokens,
        conditionals,
        includes,
    }
}

fn included_path(directive: &str) -> Option<&str> {
    let operand = directive.trim_start().strip_prefix("include")?;
    operand.split(['"', '<', '>']).nth(1)
}

fn literal_or_comment(tokens: &mut Tokens, start: usize) -> Option<usize> {
    let text = tokens.text;
    match text.as_bytes()[start] {
        b'"' if text[..start].ends_with('R') => {
            Some(tokens.push(Kind::Str, start..raw_string_end(text, start)?))
        }
        b'\'' if is_digit_separator(tokens, start) => None,
        b'"' | b'\'' => Some(tokens.line_string(start)),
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

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        let tokens = lex(source).tokens;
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
