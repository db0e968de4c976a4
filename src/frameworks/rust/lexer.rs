//! Rust's comments and literals.
//!
//! Most of a Rust file is the bodies of functions and types, and no test that a runner can name is
//! declared in those. For speed, each such body is skimmed for its comments and becomes one token.

use crate::diagnostic::limits;
use crate::frameworks::tokens::{
    Kind, Tokens, is_word_byte, past, past_unescaped, past_unescaped_on_line,
};

pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut special)
}

/// The offset of a bracket in a skimmed `body` that lies too deep.
pub fn too_deep(body: &str) -> Option<usize> {
    let openings = body
        .bytes()
        .filter(|byte| matches!(byte, b'(' | b'[' | b'{'));
    (body.len() > limits::NESTING && openings.count() > limits::NESTING)
        .then(|| Tokens::lex(body, &mut literal).unbalanced)?
}

fn special(tokens: &mut Tokens, start: usize) -> Option<usize> {
    if tokens.text.as_bytes()[start] != b'{' {
        return literal(tokens, start);
    }
    (!next_body_may_hold_items(tokens)).then(|| {
        let end = skim_body(tokens, start);
        tokens.push(Kind::Literal, start..end)
    })
}

/// Adds the comment or the literal that begins at `start`, if one does.
fn literal(tokens: &mut Tokens, start: usize) -> Option<usize> {
    let text = tokens.text;
    match text.as_bytes()[start] {
        b'/' => tokens.nesting_slash_comment(start),
        b'"' => Some(tokens.push(Kind::Str, start..string_end(text, start))),
        b'\'' => Some(tokens.push(Kind::Literal, start..character_end(text, start))),
        // Dropping the `#` of `r#match` leaves two words, which `identifier` puts together again.
        b'#' if is_in_raw_identifier(text, start) => Some(start + 1),
        _ => None,
    }
}

fn is_in_raw_identifier(text: &str, hash: usize) -> bool {
    text[..hash].ends_with('r') && text[hash + 1..].starts_with(char::is_alphabetic)
}

/// Whether a `{` after the tokens so far opens a body in which tests or modules can be declared.
fn next_body_may_hold_items(tokens: &Tokens) -> bool {
    let brace = tokens.len();
    let before = |distance: usize| tokens.before(brace, distance);
    match before(1) {
        // `proptest! {`
        "!" if tokens.kind(brace.wrapping_sub(2)) == Some(Kind::Word) => true,
        // The branches of `cfg_if!`, which are `if #[cfg(unix)] {` and `else {`.
        "]" if before(2) == ")" => true,
        "else" => true,
        // The arms of `cfg_select!`.
        ">" if before(2) == "=" => true,
        // `mod name {` and `mod r#name {`
        _ => before(2) == "mod" || (before(3) == "mod" && before(2) == "r"),
    }
}

/// For each byte, whether it can open or close a body, a literal or a comment. A table keeps the
/// loop over all the other bytes as short as it can be.
const STOPS_SKIMMING: [bool; 256] = {
    let mut table = [false; 256];
    table[b'{' as usize] = true;
    table[b'}' as usize] = true;
    table[b'/' as usize] = true;
    table[b'"' as usize] = true;
    table[b'\'' as usize] = true;
    table
};

/// Adds the comments of the body whose `{` is at `start`, and returns the offset after its `}`.
fn skim_body(tokens: &mut Tokens, start: usize) -> usize {
    let text = tokens.text;
    let bytes = text.as_bytes();
    let is_stop = |&byte: &u8| STOPS_SKIMMING[usize::from(byte)];
    let mut offset = start;
    let mut depth = 0_usize;
    while let Some(distance) = bytes[offset..].iter().position(is_stop) {
        let stop = offset + distance;
        offset = stop + 1;
        match bytes[stop] {
            b'"' => {
                offset = string_end(text, stop);
                tokens.skimmed_strings.push(stop..offset);
            }
            b'\'' => offset = character_end(text, stop),
            b'/' => offset = tokens.nesting_slash_comment(stop).unwrap_or(offset),
            b'{' => depth += 1,
            _ if depth == 1 => return offset,
            _ => depth -= 1,
        }
    }
    tokens.mark_unbalanced(start);
    text.len()
}

/// The offset after the string whose opening `"` is at `quote`.
fn string_end(text: &str, quote: usize) -> usize {
    match raw_string_hashes(&text[..quote]) {
        Some(hashes) => past(text, quote + 1, &format!("\"{hashes}")),
        None => past_unescaped(text, quote + 1, "\""),
    }
}

/// If `before_quote` ends in the prefix of a raw string, such as `r` or `br##`, gives its hashes.
fn raw_string_hashes(before_quote: &str) -> Option<&str> {
    let before_hashes = before_quote.trim_end_matches('#');
    let before_r = before_hashes.strip_suffix('r')?;
    let before_prefix = before_r.strip_suffix(['b', 'c']).unwrap_or(before_r);
    let is_end_of_word = before_prefix.bytes().next_back().is_some_and(is_word_byte);
    (!is_end_of_word).then(|| &before_quote[before_hashes.len()..])
}

/// The offset after the character literal whose opening `'` is at `quote`. If that quote opens a
/// lifetime or a label instead, it stands alone.
fn character_end(text: &str, quote: usize) -> usize {
    let content = quote + 1;
    let mut chars = text[content..].chars();
    match (chars.next(), chars.next()) {
        (Some('\\'), _) => past_unescaped_on_line(text, content, "'"),
        (Some(character), Some('\'')) => content + character.len_utf8() + 1,
        _ => content,
    }
}

/// The name at `index`, with its `r#` if it has one, and the index after it.
pub fn identifier<'a>(tokens: &Tokens<'a>, index: usize) -> (&'a str, usize) {
    let is_raw = tokens.text[tokens.start(index)..].starts_with("r#");
    let last = if is_raw { index + 1 } else { index };
    (&tokens.text[tokens.span(index, last)], last + 1)
}

/// Whether the token is a `;` or a body, skimmed or not. Every item ends with one of those.
pub fn ends_item(tokens: &Tokens, index: usize) -> bool {
    tokens.at(index).starts_with(['{', ';'])
}

/// The last segment of the path that starts at `start`, such as the `test` of `::tokio::test`.
pub fn last_segment(tokens: &Tokens, start: usize) -> usize {
    let mut segment = if tokens.reads(start, &[":", ":"]) {
        start + 2
    } else {
        start
    };
    while tokens.reads(segment + 1, &[":", ":"]) {
        // Step over `name`, `:` and `:`.
        segment += 3;
    }
    segment
}

/// The first token of each argument in the list whose `(` is at `list`.
pub fn argument_starts(tokens: &Tokens, list: usize) -> impl Iterator<Item = usize> {
    tokens
        .children(list)
        .filter(move |&index| index == list + 1 || tokens.before(index, 1) == ",")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(source: &str) -> Vec<&str> {
        let tokens = lex(source);
        assert_eq!(tokens.unbalanced, None);
        (0..tokens.len()).map(|index| tokens.at(index)).collect()
    }

    fn comments(source: &str) -> Vec<&str> {
        let ranges = lex(source).comments.into_iter();
        ranges.map(|range| &source[range]).collect()
    }

    #[test]
    fn a_body_is_one_token() {
        assert_eq!(
            texts("impl A { fn f() {} } x"),
            ["impl", "A", "{ fn f() {} }", "x"]
        );
        assert_eq!(texts("-> ! { x }"), ["-", ">", "!", "{ x }"]);
    }

    #[test]
    fn a_body_that_may_hold_items_is_lexed() {
        for opening in ["mod a", "mod r#async", "proptest!", "if #[cfg(a)]", "else"] {
            let source = format!("{opening} {{ x }}");
            assert!(texts(&source).ends_with(&["{", "x", "}"]), "{source}");
        }
    }

    #[test]
    fn a_brace_in_a_literal_or_a_comment_does_not_end_a_body() {
        let contents = [
            r#""}\"}""#,
            r#"r"\" "#,
            r###"br##"}"#}"##"###,
            r#"bar"\"}""#,
            "'}'",
            r"'\'' '}'",
            "'\"'",
            "'a: loop {}",
            "// }\n",
            "/* /* */ } */",
        ];
        for content in contents {
            let body = format!("{{{content}}}");
            assert_eq!(texts(&format!("{body} next")), [&body, "next"]);
        }
    }

    #[test]
    fn a_lifetime_is_not_a_character() {
        assert_eq!(texts("'a, 'é', 'b"), ["'", "a", ",", "'é'", ",", "'", "b"]);
    }

    #[test]
    fn comments_are_found_inside_bodies_too() {
        let source = "/* a /* b */ c */ fn f() { 1 / 2; \"// d\"; // e\n} /* f";
        assert_eq!(comments(source), ["/* a /* b */ c */", "// e", "/* f"]);
    }

    #[test]
    fn a_body_that_is_never_closed_is_unbalanced() {
        assert_eq!(lex("fn f() { { }").unbalanced, Some(7));
    }

    #[test]
    fn a_raw_identifier_keeps_its_prefix() {
        let tokens = lex("r#match plain");
        assert_eq!(identifier(&tokens, 0), ("r#match", 2));
        assert_eq!(identifier(&tokens, 2), ("plain", 3));
    }
}
