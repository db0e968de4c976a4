//! The comments and literals of PHP.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::line_end;
use crate::frameworks::tokens::{Kind, Tokens, is_word_byte, past, past_unescaped};

pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut |tokens, start| {
        let end = match &text.as_bytes()[start..] {
            // An attribute, whose bracket is lexed as any other is.
            [b'#', b'[', ..] => return None,
            [b'#', ..] => return Some(tokens.comment(start..line_end(text, start))),
            [b'\'' | b'"' | b'`', ..] => past_unescaped(text, start + 1, &text[start..=start]),
            [b'<', b'<', b'<', ..] => heredoc_end(text, start)?,
            // What lies outside the tags is printed.
            [b'?', b'>', ..] => past(text, start, "<?"),
            _ => return tokens.slash_comment(start),
        };
        Some(tokens.push(Kind::Str, start..end))
    })
}

fn heredoc_end(text: &str, start: usize) -> Option<usize> {
    static OPENER: LazyLock<Regex> = lazy_regex!(r#"^<<<[ \t]*['"]?(\w+)['"]?\r?\n"#);
    let opener = OPENER.captures(&text[start..])?;
    let mut offset = start + opener[0].len();
    for line in text[offset..].split_inclusive('\n') {
        if let Some(rest) = line.trim_start().strip_prefix(&opener[1])
            && !rest.bytes().next().is_some_and(is_word_byte)
        {
            return Some(offset + line.len() - rest.len());
        }
        offset += line.len();
    }
    Some(offset)
}

/// The value of the string at `index`, unless only PHP can tell it.
pub fn fixed_string(tokens: &Tokens, index: usize) -> Option<String> {
    let between = |quote: char| tokens.at(index).strip_prefix(quote)?.strip_suffix(quote);
    if let Some(text) = between('\'') {
        let pieces: Vec<String> = text.split(r"\\").map(|it| it.replace(r"\'", "'")).collect();
        return Some(pieces.join(r"\"));
    }
    let text = between('"').filter(|text| !text.contains(['\\', '$']))?;
    Some(text.to_owned())
}
