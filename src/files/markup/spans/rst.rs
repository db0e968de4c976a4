//! The inline markup of reStructuredText.

use super::text::Closing::{Anywhere, EndOfWord};
use super::text::Scanner;
use super::{Span, Style};

/// Longer names of roles and labels of footnotes are not looked for, which keeps the time linear.
const LONGEST_NAME: usize = 64;

pub fn span_at(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let first = scanner.char_at(at)?;
    if first == '\\' {
        let joins = scanner.char_at(at + 1) == Some(' ');
        return scanner.escape(at).or(joins.then(|| Span::hidden(at + 2)));
    }
    // The space before a footnote's number goes with it.
    if first == ' ' && scanner.char_at(at + 1) == Some('[') {
        return footnote_reference(scanner, at + 1).filter(|span| span.content.is_empty());
    }
    if !matches!(first, '*' | '`' | ':' | '_' | '[') || !may_open(scanner, at) {
        return None;
    }
    match first {
        '*' => scanner
            .pair(at, "**", EndOfWord, Style::Bold)
            .or_else(|| scanner.pair(at, "*", EndOfWord, Style::Emphasis)),
        '`' => scanner
            .pair(at, "``", EndOfWord, Style::Code)
            .or_else(|| interpreted(scanner, at, "")),
        '_' => scanner.pair(at + 1, "`", EndOfWord, Style::Literal),
        '[' => footnote_reference(scanner, at),
        _ => role(scanner, at),
    }
}

/// Markup starts a word, and is not itself in quotes or brackets.
fn may_open(scanner: &Scanner, at: usize) -> bool {
    let Some(before) = scanner.char_before(at) else {
        return true;
    };
    let is_enclosed = matches!(
        (before, scanner.char_at(at + 1)),
        ('"', Some('"')) | ('\'', Some('\'')) | ('(', Some(')')) | ('[', Some(']'))
    );
    let is_boundary = before.is_whitespace()
        || "-:/'\"<([{".contains(before)
        || !(before.is_ascii() || before.is_alphanumeric());
    is_boundary && !is_enclosed
}

/// The name that starts at `at`.
fn name_at<'a>(scanner: &Scanner<'a>, at: usize) -> &'a str {
    let bytes = scanner.text[at..].bytes().take(LONGEST_NAME);
    let length = bytes
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.:+#*".contains(byte))
        .count();
    &scanner.text[at..at + length]
}

fn role(scanner: &mut Scanner, at: usize) -> Option<Span> {
    let name = name_at(scanner, at + 1).strip_suffix(':')?;
    interpreted(scanner, at + name.len() + 2, name)
}

/// A citation such as `[RFC9110]_` is part of its sentence, and a footnote is not.
fn footnote_reference(scanner: &Scanner, at: usize) -> Option<Span> {
    let label = name_at(scanner, at + 1);
    let end = at + 1 + label.len();
    if label.is_empty() || !scanner.text[end..].starts_with("]_") {
        return None;
    }
    Some(
        if label.starts_with(['#', '*']) || label.parse::<u32>().is_ok() {
            Span::hidden(end + 2)
        } else {
            Span::new(Style::Literal, at..end + 1, end + 2)
        },
    )
}

/// Text in single backticks, which a role before it or an underscore after it gives a meaning.
fn interpreted(scanner: &mut Scanner, at: usize, role: &str) -> Option<Span> {
    let mut span = scanner.pair(at, "`", EndOfWord, Style::Code)?;
    let after = scanner.text[span.end..].bytes().take(2);
    let underscores = after.take_while(|&byte| byte == b'_').count();
    span.end += underscores;
    span.style = match role {
        "" if underscores == 0 => Style::Code,
        "code" | "literal" | "file" | "samp" | "command" | "envvar" | "option" => Style::Code,
        "strong" => Style::Bold,
        "rfc" | "pep" if scanner.text[span.content.clone()].parse::<u32>().is_ok() => {
            Style::Replaced(format!(
                "{} {}",
                role.to_uppercase(),
                &scanner.text[span.content.clone()]
            ))
        }
        "" | "ref" | "doc" | "need" | "item" | "term" | "any" | "numref" => {
            Style::Link(span.content.clone())
        }
        _ => Style::Literal,
    };
    if !matches!(span.style, Style::Code) {
        split_target(scanner, &mut span);
    }
    Some(span)
}

/// Makes a link of `text <target>`.
fn split_target(scanner: &mut Scanner, span: &mut Span) -> Option<()> {
    let content = span.content.clone();
    scanner.text[content.clone()].strip_suffix('>')?;
    let bracket = scanner
        .find("<", Anywhere, content.start)
        .filter(|&at| at < content.end)?;
    let target = bracket + 1..content.end - 1;
    if bracket == content.start {
        span.content = target.clone();
    } else {
        let space = scanner.char_before(bracket).filter(|c| c.is_whitespace())?;
        span.content.end = bracket - space.len_utf8();
    }
    span.style = Style::Link(target);
    Some(())
}
