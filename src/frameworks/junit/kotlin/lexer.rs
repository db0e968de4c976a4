//! Kotlin's comments, literals and names in backticks.

use crate::diagnostic::limits;
use crate::frameworks::tokens::{Kind, Tokens, is_word_byte, past_unescaped_on_line};

const RAW_QUOTES: &[u8] = br#"""""#;

pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut |tokens, start| special(tokens, start, 0))
}

/// `depth` is how many `${…}` are open.
fn special(tokens: &mut Tokens, start: usize, depth: usize) -> Option<usize> {
    match tokens.text.as_bytes()[start] {
        b'"' => Some(string(tokens, start, depth)),
        b'\'' => Some(tokens.line_string(start)),
        b'`' => {
            let end = past_unescaped_on_line(tokens.text, start + 1, "`");
            Some(tokens.push(Kind::Word, start..end))
        }
        _ => tokens.nesting_slash_comment(start),
    }
}

/// Adds the string at `start`. One with a template has no value that is known, so it is a `Literal`.
fn string(tokens: &mut Tokens, start: usize, depth: usize) -> usize {
    let bytes = tokens.text.as_bytes();
    let is_raw = bytes[start..].starts_with(RAW_QUOTES);
    // In `$$"…"` it takes two dollar signs to open a template.
    let opener_length = count(bytes[..start].iter().rev(), b'$').max(1);
    let mut offset = start + if is_raw { RAW_QUOTES.len() } else { 1 };
    let mut kind = Kind::Str;
    while let Some(&byte) = bytes.get(offset) {
        match byte {
            b'"' if !is_raw => return tokens.push(kind, start..offset + 1),
            b'\n' if !is_raw => break,
            b'\\' if !is_raw => offset += 2,
            b'"' => {
                // Any quotes before the last three are part of the text.
                let quotes = count(bytes[offset..].iter(), b'"');
                offset += quotes;
                if quotes >= RAW_QUOTES.len() {
                    break;
                }
            }
            b'$' => {
                let dollars = count(bytes[offset..].iter(), b'$');
                offset += dollars;
                if dollars >= opener_length && opens_template(bytes.get(offset)) {
                    kind = Kind::Literal;
                    offset = past_code(tokens, offset, depth);
                }
            }
            _ => offset += 1,
        }
    }
    tokens.push(kind, start..offset.min(bytes.len()))
}

/// How many of the first `bytes` are `wanted`.
fn count<'a>(bytes: impl Iterator<Item = &'a u8>, wanted: u8) -> usize {
    bytes.take_while(|&&byte| byte == wanted).count()
}

fn opens_template(after_dollar: Option<&u8>) -> bool {
    after_dollar.is_some_and(|&byte| byte == b'{' || (is_word_byte(byte) && !byte.is_ascii_digit()))
}

/// The end of the `{…}` at `start` in a string, or `start` if none is there. Only its comments are kept.
fn past_code(tokens: &mut Tokens, start: usize, depth: usize) -> usize {
    if tokens.text.as_bytes()[start] != b'{' {
        return start;
    }
    if depth >= limits::NESTING {
        return tokens.text.len();
    }
    let mut inner = Tokens::new(tokens.text);
    let close = inner.lex_from(start + 1, &mut |inner, at| special(inner, at, depth + 1));
    tokens.comments.append(&mut inner.comments);
    close + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_literal_is_one_token_whatever_it_holds() {
        for literal in [
            r#""a \" (""#,
            r#""${f("}", '"') { "$b" }} (""#,
            r#""""a "" \""""#,
            r#"""""quoted"""""#,
            "\"\"\"${\"\"\"(\"\"\"}\n// no\"\"\"",
            r#"'"'"#,
        ] {
            let text = format!("f({literal})");
            let tokens = lex(&text);
            assert_eq!((tokens.len(), tokens.at(2)), (4, literal));
        }
    }

    #[test]
    fn only_a_string_without_a_template_has_a_value() {
        let tokens = lex(r#""$5 \$a" "$a" $$"${" $$"$${a}""#);
        let values = [0, 1, 3, 5].map(|index| tokens.string(index));
        assert_eq!(
            values,
            [Some("$5 $a".into()), None, Some("${".into()), None]
        );
    }

    #[test]
    fn deep_templates_do_not_overflow_the_stack() {
        assert_eq!(lex(&"\"${".repeat(100_000)).len(), 1);
    }
}
