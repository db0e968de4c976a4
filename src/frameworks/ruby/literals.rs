//! Where the names and the literals of Ruby end.

use std::sync::LazyLock;

use regex::Regex;

use super::lexer::interpolation_end;
use crate::diagnostic::limits;
use crate::frameworks::tokens::{Kind, is_word_byte};

pub fn is_name_byte(byte: u8) -> bool {
    is_word_byte(byte) && byte != b'$'
}

/// The end of the name at `start`, which may close with `?` or `!`.
pub fn name_end(text: &str, start: usize) -> usize {
    let rest = &text.as_bytes()[start..];
    let length = rest.iter().take_while(|&&byte| is_name_byte(byte)).count();
    let has_mark = match &rest[length..] {
        [b'?' | b'!', b'=', b'>' | b'=' | b'~', ..] => true,
        [b'?' | b'!', b'=', ..] => false,
        [b'?' | b'!', ..] => length > 0,
        _ => false,
    };
    start + length + usize::from(has_mark)
}

/// The literal that starts at `start`, with its end if it has one. Some punctuation is an operator
/// unless it `may_open` one. `depth` strings lie around it.
pub fn at(text: &str, start: usize, may_open: bool, depth: usize) -> Option<(Kind, Option<usize>)> {
    static SHORT: LazyLock<Regex> = lazy_regex!(
        r"^(@@?\w+|\$(\w+|[[:punct:]])|:(\[\]=?|<=>|<<|>>|===?|=~|![=~]?|[<>]=?|\*\*?|[-+]@?|[/%&|^~`]))"
    );
    static CHARACTER: LazyLock<Regex> = lazy_regex!(r"^\?(\\[CM]-\S|\\\w+|\\?[^\s\w]|\w\b)");
    let short = |pattern: &Regex| {
        let found = pattern.find(&text[start..])?;
        Some((Kind::Literal, Some(start + found.end())))
    };
    let quoted = |kind, delimiter, interpolates| {
        Some((kind, quoted_end(text, delimiter, interpolates, depth)))
    };
    match &text.as_bytes()[start..] {
        [b'\'', ..] => quoted(Kind::Str, start, false),
        [b'"' | b'`', ..] => quoted(Kind::Str, start, true),
        [b':', quote @ (b'\'' | b'"'), ..] => quoted(Kind::Literal, start + 1, *quote == b'"'),
        [b':', next, ..] if is_name_byte(*next) => {
            let end = name_end(text, start + 1);
            let is_setter =
                text[end..].starts_with('=') && !text[end + 1..].starts_with(['>', '=', '~']);
            Some((Kind::Literal, Some(end + usize::from(is_setter))))
        }
        [b'@' | b'$' | b':', ..] => short(&SHORT),
        _ if !may_open => None,
        [b'?', ..] => short(&CHARACTER),
        [b'/', ..] => {
            let end = quoted_end(text, start, true, depth);
            let flags = |end: usize| {
                text[end..]
                    .bytes()
                    .take_while(u8::is_ascii_lowercase)
                    .count()
            };
            Some((Kind::Str, end.map(|end| end + flags(end))))
        }
        [b'%', form, delimiter, ..] if b"qQwWiIrsx".contains(form) && is_delimiter(*delimiter) => {
            quoted(Kind::Str, start + 2, !b"qwis".contains(form))
        }
        [b'%', delimiter, ..] if is_delimiter(*delimiter) => quoted(Kind::Str, start + 1, true),
        _ => None,
    }
}

fn is_delimiter(byte: u8) -> bool {
    byte.is_ascii_punctuation()
}

/// The offset after the literal whose opening delimiter is at `start`. Brackets nest in it.
fn quoted_end(text: &str, start: usize, interpolates: bool, depth: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let open = bytes[start];
    let close = match open {
        b'(' => b')',
        b'[' => b']',
        b'{' => b'}',
        b'<' => b'>',
        same => same,
    };
    let (mut offset, mut nesting) = (start + 1, 0_usize);
    loop {
        offset = match bytes.get(offset..)? {
            [b'\\', ..] => offset + 2,
            [b'#', b'{', ..] if interpolates && depth >= limits::NESTING => return None,
            [b'#', b'{', ..] if interpolates => interpolation_end(text, offset + 2, depth + 1)?,
            [byte, ..] if *byte == close && nesting == 0 => return Some(offset + 1),
            [byte, ..] => {
                nesting = nesting + usize::from(*byte == open) - usize::from(*byte == close);
                offset + 1
            }
            [] => return None,
        };
    }
}

pub struct Heredoc<'a> {
    terminator: &'a str,
    may_be_indented: bool,
}

impl<'a> Heredoc<'a> {
    /// The heredoc that opens at `start`, and the end of its opener.
    pub fn at(text: &'a str, start: usize, may_open: bool) -> Option<(Self, usize)> {
        static OPENER: LazyLock<Regex> =
            lazy_regex!(r#"^<<([~-])?(?:([A-Za-z_]\w*)|'([^'\n]*)'|"([^"\n]*)"|`([^`\n]*)`)"#);
        if !may_open || !text[start..].starts_with("<<") {
            return None;
        }
        let opener = OPENER.captures(&text[start..])?;
        let heredoc = Self {
            terminator: opener.iter().skip(2).flatten().next()?.as_str(),
            may_be_indented: opener.get(1).is_some(),
        };
        Some((heredoc, start + opener[0].len()))
    }

    /// The offset after the line that ends the body, which starts at `from`.
    pub fn end(&self, text: &str, from: usize) -> Option<usize> {
        let mut offset = from;
        text[from..].split_inclusive('\n').find_map(|line| {
            offset += line.len();
            let line = line.trim_end_matches(['\r', '\n']);
            let ends = line == self.terminator
                || (self.may_be_indented && line.trim_start() == self.terminator);
            ends.then_some(offset)
        })
    }
}
