//! Finds the comments of a file in an unknown language, by the syntax that most languages share.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{markdown, markers, placeholders, verdict};
use crate::files::markdown::is_markdown;
use crate::files::{line_end, paths};
use crate::frameworks::tokens::{past, past_unescaped_on_line};
use crate::frameworks::{Cases, Item, ItemKind, Outline, TestFiles};
use crate::model::TestName;

const LINE_LEADERS: [&str; 5] = ["//", "#", "--", ";", "%"];
const BLOCK_DELIMITERS: [(&str, &str); 12] = [
    // Code that is switched off up to `#else`, `#elif` or `#endif`, or to the end of the file.
    ("#if false", "#e"),
    ("#if 0", "#e"),
    ("__END__", "\0"),
    ("--[[", "]]"),
    ("=begin", "\n=end"),
    ("=pod", "\n=cut"),
    ("/*", "*/"),
    ("<!--", "-->"),
    ("(*", "*)"),
    ("{-", "-}"),
    ("{#", "#}"),
    ("<#", "#>"),
];

/// How many characters to look ahead on a line. This keeps the time linear in a minified file.
const MAX_LOOKAHEAD: usize = 400;

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let comments = if is_markdown(path) {
        markdown::comments(text)
    } else {
        comments(text, extra_leaders(path))
    };
    let unnamed = |span, kind| Item {
        name: TestName::default(),
        span,
        kind,
        cases: Cases::default(),
    };
    let kind = verdict::kind(path, text, &comments, files);
    // One byte more, so that it also holds the offset at which the text ends.
    let mut items = vec![unnamed(0..text.len() + 1, kind)];
    if kind == ItemKind::Test {
        // A comment above or inside a skipped or unwritten test belongs to it, and not to the file.
        let skipped = ItemKind::Skipped("it is marked as skipped");
        let spans = markers::skipped_spans(text).into_iter();
        items.extend(spans.map(|span| unnamed(span, skipped)));
        let spans = placeholders::spans(text, &comments).into_iter();
        items.extend(spans.map(|span| unnamed(span, ItemKind::PLACEHOLDER)));
        items.sort_by_key(|item| item.span.start);
    }
    Outline {
        items,
        comments,
        ..Outline::default()
    }
}

/// The leaders of this file's language that would be a string or an operator in most others.
fn extra_leaders(path: &str) -> &'static [&'static str] {
    match &*paths::extension(path) {
        "vb" | "vbs" | "bas" | "puml" => &["'"],
        "bat" | "cmd" => &["REM ", "rem ", "@REM ", "@rem ", "::"],
        "f" | "f90" | "f95" | "f03" | "f08" => &["!"],
        "rst" => &[".. "],
        "vim" => &["\""],
        _ => &[],
    }
}

/// Where a comment may start. One never starts right after other text, as in `$#` or `http://`.
#[derive(Clone, Copy, PartialEq)]
enum Position {
    /// After nothing but indentation.
    LineStart,
    /// After code and then a space.
    AfterCode,
}

fn comments(text: &str, extra_leaders: &[&str]) -> Vec<Range<usize>> {
    let mut comments = Vec::new();
    let mut offset = 0;
    let mut opens_line = true;
    while let Some(c) = text[offset..].chars().next() {
        let end = if opens_line {
            comment_end(text, offset, Position::LineStart, extra_leaders)
        } else if text[..offset].ends_with([' ', '\t']) {
            comment_end(text, offset, Position::AfterCode, extra_leaders)
        } else {
            None
        };
        if let Some(end) = end {
            comments.push(offset..end);
            offset = end;
        } else {
            offset = string_end(text, offset).unwrap_or(offset + c.len_utf8());
        }
        opens_line = c == '\n' || (opens_line && c.is_whitespace());
    }
    comments
}

/// The end of the comment at `start`, if one starts there.
fn comment_end(
    text: &str,
    start: usize,
    position: Position,
    extra_leaders: &[&str],
) -> Option<usize> {
    let rest = &text[start..];
    for (open, close) in BLOCK_DELIMITERS {
        // After code, `/*` and `(*` are as likely a glob or a pointer, so they must close on the line.
        if rest.starts_with(open)
            && (position == Position::LineStart || lookahead(rest).contains(close))
        {
            return Some(past(text, start + open.len(), close));
        }
    }
    if position == Position::AfterCode && is_option_or_remainder(rest) {
        return None;
    }
    let mut leaders = LINE_LEADERS.iter().chain(extra_leaders);
    leaders
        .any(|leader| rest.starts_with(leader))
        .then(|| line_end(text, start))
}

/// Whether `rest` opens with code like `--flag` or `% 2`, which a real comment may still follow.
fn is_option_or_remainder(rest: &str) -> bool {
    rest.starts_with(['-', '%']) && !rest.starts_with("-- ") && !rest.starts_with("% req")
}

/// The first line of `text`, or the start of it if it is very long.
fn lookahead(text: &str) -> &str {
    for (count, (offset, c)) in text.char_indices().enumerate() {
        if c == '\n' || count == MAX_LOOKAHEAD {
            return &text[..offset];
        }
    }
    text
}

/// The end of the string at `start`, if one starts there.
fn string_end(text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    match rest.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
            let quotes = &rest[..3];
            Some(past(text, start + quotes.len(), quotes))
        }
        // A verbatim string of C#, which has no escapes and may span lines.
        [b'@', b'"', ..] => Some(past(text, start + 2, "\"")),
        [b'"' | b'\'' | b'`', ..] => {
            let (quote, after_quote) = rest.split_at(1);
            // A quote with no partner on its line is an apostrophe or a prime.
            let has_partner = lookahead(after_quote).contains(quote);
            has_partner.then(|| past_unescaped_on_line(text, start + 1, quote))
        }
        [b'<', b'<', ..] => heredoc_end(text, start),
        _ => None,
    }
}

/// The end of the here-document at `start`, which is the next line that opens with its delimiter.
fn heredoc_end(text: &str, start: usize) -> Option<usize> {
    // Captures the `END` of `<<END`, `<<- 'END'`, `<<~END` or `<<<END`. It has to be a whole word in
    // capitals, which rules out most shifts.
    static OPENING: LazyLock<Regex> =
        lazy_regex!(r#"^<<<?[-~]? ?['"]?([A-Z][A-Z_]+)['"]?([^A-Za-z0-9_]|$)"#);
    let delimiter = OPENING
        .captures(lookahead(&text[start..]))?
        .get(1)?
        .as_str();
    let body = line_end(text, start);
    let closing = text[body..]
        .match_indices(delimiter)
        .map(|(distance, _)| body + distance)
        .find(|&offset| text[..offset].trim_end_matches([' ', '\t']).ends_with('\n'))?;
    Some(closing + delimiter.len())
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{describe_outline, test_file};

    const FIXTURE: &str = include_str!("fixture.txt");

    fn comments<'a>(path: &str, text: &'a str) -> Vec<&'a str> {
        let spans = test_file(path, text).outline.comments.clone();
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn outline_of_fixture() {
        insta::assert_snapshot!(describe_outline("test.sh", FIXTURE));
    }

    #[test]
    fn comments_of_fixture() {
        let text = FIXTURE.replace('\r', "");
        insta::assert_snapshot!(comments("check.sh", &text).join("\n"));
    }

    #[test]
    fn some_leaders_count_only_in_their_own_language() {
        let text = "' basic\nREM batch\n! fortran\n.. rst\n\" vim\n";
        assert_eq!(comments("a.vb", text), ["' basic"]);
        assert_eq!(comments("a.BAT", text), ["REM batch"]);
        assert_eq!(comments("a.f90", text), ["! fortran"]);
        assert_eq!(comments("a.rst", text), [".. rst"]);
        assert_eq!(comments("a.vim", text), ["\" vim"]);
        assert_eq!(comments("a.sh", text), [""; 0]);
    }
}
