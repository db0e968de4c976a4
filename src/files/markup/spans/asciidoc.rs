//! The inline markup of AsciiDoc.

use super::text::Closing::{Anywhere, EndOfWord};
use super::text::Scanner;
use super::{Span, Style};
use crate::model::Level;

pub fn span_at(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let rest = &scanner.text[at..];
    let before = scanner.char_before(at);
    let starts_word = !before.is_some_and(|c| c.is_alphanumeric() || c == '_');
    match scanner.char_at(at)? {
        '\\' => scanner.escape(at),
        '+' if before == Some(' ') && (rest == "+" || rest.starts_with("+\n")) => {
            Some(Span::hidden(at + 1))
        }
        '[' if rest.starts_with("[[") => anchor(scanner, at),
        '[' if starts_word => with_role(scanner, at),
        '<' if rest.starts_with("<<") => cross_reference(scanner, at),
        'f' if rest.starts_with("footnote:") => inline_macro(scanner, at),
        'a'..='z' if starts_word => inline_macro(scanner, at),
        _ => formatted(scanner, at, starts_word),
    }
}

/// A doubled mark counts anywhere, and a single one only around whole words.
fn formatted(scanner: &mut Scanner, at: usize, starts_word: bool) -> Option<Span> {
    let (double, style) = match scanner.char_at(at)? {
        '*' => ("**", Style::Bold),
        '_' => ("__", Style::Emphasis),
        '#' => ("##", Style::Emphasis),
        '`' => ("``", Style::Code),
        '+' => ("++", Style::Literal),
        _ => return None,
    };
    let rest = &scanner.text[at..];
    if rest.starts_with("`+")
        && let Some(end) = scanner.find("+`", Anywhere, at + 2)
    {
        return Some(Span::new(style, at + 2..end, end + 2));
    }
    // The pluses of two mentions of C++ would otherwise be lost.
    if !starts_word && (double == "++" || !rest.starts_with(double)) {
        return None;
    }
    if rest.starts_with(double) {
        scanner.pair(at, double, Anywhere, style)
    } else {
        scanner.pair(at, &double[1..], EndOfWord, style)
    }
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | ':' | '#')
}

fn anchor(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let name_end = scanner.skip(at + 2, is_name);
    if name_end == at + 2 || !scanner.text[name_end..].starts_with([']', ',']) {
        return None;
    }
    Some(Span::hidden(scanner.find("]]", Anywhere, name_end)? + 2))
}

/// Such as `[.line-through]#text#` or `[big red]*text*`.
fn with_role(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let end = scanner.skip(at + 1, |c| is_name(c) || c == ' ');
    // In `[R-1]*Text*`, the writer means the brackets to show.
    let is_role = |mark: char| mark == '#' || !scanner.text[at..end].contains(char::is_uppercase);
    scanner.text[end..]
        .strip_prefix(']')?
        .strip_prefix(is_role)?;
    let mut span = formatted(scanner, end + 1, true)?;
    if scanner.text[at..end].ends_with("line-through") {
        span.style = Style::Struck;
    }
    Some(span)
}

/// `<<target>>` or `<<target,text>>`.
fn cross_reference(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let start = at + 2;
    scanner.char_at(start).filter(|&c| is_name(c))?;
    let end = scanner.find(">>", Anywhere, start)?;
    let (target, content) = match scanner.find(",", Anywhere, start) {
        Some(comma) if comma < end => (start..comma, comma + 1..end),
        _ => (start..end, start..end),
    };
    Some(Span::new(Style::Link(target), content, end + 2))
}

/// `name:target[text]`.
fn inline_macro(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let colon = scanner.skip(at, |c| c.is_ascii_lowercase());
    scanner.text[colon..].strip_prefix(':')?;
    let name = &scanner.text[at..colon];
    let open = scanner.find("[", Anywhere, colon)?;
    for space in [" ", "\n"] {
        if scanner
            .find(space, Anywhere, colon)
            .is_some_and(|at| at < open)
        {
            return None;
        }
    }
    let close = scanner.find("]", Anywhere, open)?;
    let target = match name {
        "http" | "https" | "ftp" | "mailto" => at..open,
        "link" | "xref" => colon + 1..open,
        "footnote" if Level::has_upper_case_keyword(&scanner.text[open..close]) => {
            return Some(Span::new(Style::Aside, open + 1..close, close + 1));
        }
        "image" | "icon" | "anchor" | "footnote" => return Some(Span::hidden(close + 1)),
        "pass" | "kbd" | "btn" | "stem" => {
            return Some(Span::new(Style::Literal, open + 1..close, close + 1));
        }
        _ => return None,
    };
    // A caret at the end asks for a new window.
    let text = scanner.text[open + 1..close].strip_suffix('^');
    let text = open + 1..close - usize::from(text.is_some());
    let content = if text.is_empty() {
        target.clone()
    } else {
        text
    };
    Some(Span::new(Style::Link(target), content, close + 1))
}
