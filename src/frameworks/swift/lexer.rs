//! The comments, literals and directives of Swift.

use crate::diagnostic::limits;
use crate::files::boundary;
use crate::files::line_end;
use crate::frameworks::conditionals::{Conditionals, opens_directive};
use crate::frameworks::tokens::{Kind, Tokens, past, past_unescaped_on_line};

/// How far the end of a name in backticks or of a `/regex/` is looked for. This keeps the time linear.
const MAX_LOOKAHEAD: usize = 400;

pub fn lex(text: &str) -> (Tokens<'_>, Conditionals) {
    let mut conditionals = Conditionals::default();
    let tokens = Tokens::lex(text, &mut |tokens, start| {
        if !is_conditional(text, start) {
            return literal_or_comment(tokens, start);
        }
        let end = line_end(text, start);
        conditionals.add_directive(&text[start + 1..end], start);
        Some(end)
    });
    (tokens, conditionals)
}

/// A macro such as `#expect` opens a line with `#` too.
fn is_conditional(text: &str, start: usize) -> bool {
    opens_directive(text, start) && {
        let name = text[start + 1..]
            .split(|c: char| !c.is_alphanumeric())
            .next();
        matches!(name, Some("if" | "elseif" | "else" | "endif"))
    }
}

fn literal_or_comment(tokens: &mut Tokens, start: usize) -> Option<usize> {
    let text = tokens.text;
    match text.as_bytes()[start] {
        b'"' => Some(tokens.push(Kind::Str, start..string_end(text, start, 0))),
        b'`' => {
            let length = ahead_on_line(text, start + 1).find('`')?;
            Some(tokens.push(Kind::Word, start..start + length + 2))
        }
        b'/' if text[..start].ends_with('#') => {
            let close = format!("/{}", hashes_before(text, start));
            Some(tokens.push(Kind::Literal, start..past(text, start + 1, &close)))
        }
        b'/' => (tokens.nesting_slash_comment(start))
            .or_else(|| Some(tokens.push(Kind::Literal, start..bare_regex_end(tokens, start)?))),
        _ => None,
    }
}

fn ahead_on_line(text: &str, offset: usize) -> &str {
    let ahead = &text[offset..boundary::floor(text, offset + MAX_LOOKAHEAD)];
    &ahead[..line_end(ahead, 0)]
}

fn hashes_before(text: &str, offset: usize) -> &str {
    &text[text[..offset].trim_end_matches('#').len()..offset]
}

/// A `/` opens a regex where no value stands before it, unless it is an operator as in `reduce(1, /)`.
fn bare_regex_end(tokens: &Tokens, start: usize) -> Option<usize> {
    let previous = tokens.before(tokens.len(), 1);
    if !matches!(previous, "(" | "[" | "," | ":" | "=" | "try" | "return") {
        return None;
    }
    let rest = ahead_on_line(tokens.text, start + 1);
    let end = past_unescaped_on_line(rest, 0, "/");
    let is_regex = rest[..end].ends_with('/')
        && !rest.starts_with([' ', ')', ','])
        && !rest[end..].starts_with(['/', '*']);
    is_regex.then_some(start + 1 + end)
}

/// The offset after the string whose first `"` is at `quote`, and which lies in `depth` others.
fn string_end(text: &str, quote: usize, depth: usize) -> usize {
    let hashes = hashes_before(text, quote);
    // `#"""#` is a string of one quote.
    let is_multiline = (text[quote..].strip_prefix(r#"""""#))
        .is_some_and(|rest| rest.trim_start_matches([' ', '\t']).starts_with('\n'));
    let quotes = if is_multiline { r#"""""# } else { "\"" };
    let (close, escape) = ([quotes, hashes].concat(), ["\\", hashes].concat());
    let mut offset = quote + quotes.len();
    while let Some(rest @ [byte, ..]) = text.as_bytes().get(offset..) {
        if rest.starts_with(close.as_bytes()) {
            return offset + close.len();
        } else if *byte == b'\n' && !is_multiline {
            return offset;
        } else if let Some(escaped) = rest.strip_prefix(escape.as_bytes()) {
            offset += escape.len() + 1;
            if escaped.starts_with(b"(") && depth < limits::NESTING {
                offset = interpolation_end(text, offset, depth);
            }
        } else {
            offset += 1;
        }
    }
    text.len()
}

/// The offset after the `)` of the interpolation whose code starts at `offset`.
fn interpolation_end(text: &str, mut offset: usize, depth: usize) -> usize {
    let mut brackets = 1_usize;
    while let (Some(byte), 1..) = (text.as_bytes().get(offset), brackets) {
        offset += 1;
        match byte {
            b'"' => offset = string_end(text, offset - 1, depth + 1),
            b'(' => brackets += 1,
            b')' => brackets -= 1,
            _ => {}
        }
    }
    offset
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_literal_ends_where_it_should() {
        for (prefix, literal) in [
            ("", r#""a\"\(f(")", "\(b)"))""#),
            ("#", r##""\("a"\"#"##),
            ("#", r##""""#"##),
            ("", "\"\"\"\n\" { \\\"\"\"\n\"\"\""),
            ("a = ", r#"/["(]\//"#),
            ("#", "/\n/ \" /#"),
        ] {
            let text = format!("{prefix}{literal} / f(1, /) / \"next\"");
            let (tokens, _) = lex(&text);
            let literals: Vec<_> = tokens.literals().map(|span| &text[span]).collect();
            assert_eq!(literals, [literal, "\"next\""]);
        }
    }

    #[test]
    fn nested_strings_do_not_overflow_the_stack() {
        let text = "\"\\(".repeat(100_000);
        assert_eq!(lex(&text).0.kind(0), Some(Kind::Str));
    }
}
