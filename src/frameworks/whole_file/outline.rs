//! Files whose tests have no names that reqmatrix can read: the file is the test.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;

use crate::files::{line_end, paths};
use crate::frameworks::tokens::{past, past_unescaped};
use crate::frameworks::{Item, ItemKind, Outline};
use crate::model::TestName;

const LINE_LEADERS: [&str; 5] = ["//", "#", "--", ";", "%"];
const BLOCKS: [(&str, &str); 6] = [
    ("/*", "*/"),
    ("<!--", "-->"),
    ("(*", "*)"),
    ("{-", "-}"),
    ("{#", "#}"),
    ("<#", "#>"),
];

fn whole_file(text: &str, comments: Vec<Range<usize>>) -> Outline {
    let file = Item {
        name: TestName::default(),
        span: 0..text.len() + 1,
        kind: ItemKind::Test,
    };
    Outline {
        items: vec![file],
        comments,
        unbalanced: None,
    }
}

/// Leaders that would be a string or an operator in most languages.
fn own_leaders(path: &str) -> &'static [&'static str] {
    match &*paths::extension(path) {
        "vb" | "vbs" | "bas" | "puml" => &["'"],
        "bat" | "cmd" => &["REM ", "rem ", "@REM ", "@rem ", "::"],
        "f" | "f90" | "f95" | "f03" | "f08" => &["!"],
        "rst" => &[".. "],
        "vim" => &["\""],
        _ => &[],
    }
}

pub fn outline(path: &str, text: &str) -> Outline {
    let leaders = own_leaders(path);
    let mut comments = Vec::new();
    let (mut at, mut opens_line) = (0, true);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let after_space = opens_line || text[..at].ends_with([' ', '\t']);
        // Mid-line, `/*` and `(*` are as likely a glob or a pointer, so there they must close on the line.
        let block = BLOCKS.iter().find(|(open, close)| {
            after_space
                && rest.starts_with(open)
                && (opens_line || first_line(rest).contains(close))
        });
        let comment_end = match block {
            Some((open, close)) => Some(past(text, at + open.len(), close)),
            None => LINE_LEADERS
                .iter()
                .chain(leaders)
                .any(|leader| after_space && rest.starts_with(leader))
                .then(|| line_end(text, at)),
        };
        // `--flag` and `% 2` are code, and a comment may still follow them.
        let comment_end = comment_end.filter(|_| {
            opens_line
                || block.is_some()
                || !rest.starts_with(['-', '%'])
                || rest.starts_with("-- ")
                || rest.starts_with("% req")
        });
        comments.extend(comment_end.map(|end| at..end));
        at = comment_end
            .or_else(|| string_end(text, at))
            .unwrap_or(at + c.len_utf8());
        opens_line = c == '\n' || opens_line && c.is_whitespace();
    }
    whole_file(text, comments)
}

/// The start of the first line: enough to judge a leader by, however long the line is.
fn first_line(text: &str) -> &str {
    let end = text
        .char_indices()
        .take(400)
        .find(|(_, c)| *c == '\n')
        .map(|(at, _)| at);
    &text[..end.unwrap_or_else(|| {
        text.char_indices()
            .nth(400)
            .map_or(text.len(), |(at, _)| at)
    })]
}

fn string_end(text: &str, at: usize) -> Option<usize> {
    static HEREDOC: LazyLock<Regex> =
        lazy_regex!(r#"^<<<?[-~]? ?['"]?([A-Z][A-Z_]+)['"]?([^A-Za-z0-9_]|$)"#);
    let rest = &text[at..];
    match rest.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Some(past(text, at + 3, &rest[..3])),
        [b'@', b'"', ..] => Some(past(text, at + 2, "\"")),
        // A lone quote is an apostrophe or a prime.
        [quote @ (b'"' | b'\'' | b'`'), ..] => first_line(&rest[1..])
            .contains(char::from(*quote))
            .then(|| past_unescaped(text, at + 1, &rest[..1], true)),
        [b'<', b'<', ..] => {
            let word = HEREDOC.captures(first_line(rest))?.get(1)?.as_str();
            let body = line_end(text, at);
            let closes = |(offset, _): &(usize, &str)| {
                text[..body + offset]
                    .trim_end_matches([' ', '\t'])
                    .ends_with('\n')
            };
            Some(text[body..].match_indices(word).find(closes)?.0 + body + word.len())
        }
        _ => None,
    }
}

pub fn markdown(text: &str) -> Outline {
    let mut comments = Vec::new();
    let mut prose_until = 0;
    for (event, range) in Parser::new(text).into_offset_iter() {
        let (open, close) = match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => ("<!--", "-->"),
            Event::Start(Tag::Paragraph) if text[range.clone()].starts_with("{/*") => ("/*", "*/"),
            _ => continue,
        };
        let mut at = range.start.max(prose_until);
        while let Some(offset) = text.get(at..range.end).and_then(|block| block.find(open)) {
            prose_until = past(text, at + offset + open.len(), close);
            comments.push(at + offset..prose_until);
            at = prose_until;
        }
    }
    whole_file(text, comments)
}
