//! Users' text in Markdown: it can open no tag, link, table cell or mention.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::files::paths;

const IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'(')
    .add(b')')
    .add(b'|')
    .add(b'\\')
    .add(b'`')
    .add(b'[')
    .add(b']');
const IN_PATH: &AsciiSet = &IN_URL.add(b'%').add(b'#').add(b'?').add(b':').add(b'&');

pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    escape(&mut out, text);
    out
}

/// Appends `text` for use inside a line. Code in backticks stays code, and `@name` becomes code.
pub fn escape(out: &mut String, text: &str) {
    const SPECIAL: [bool; 256] = {
        let (mut special, symbols, mut at) = ([false; 256], b"\\`*_[]<>|&~$@#\x7f\xc2", 0);
        while at < 32 {
            (special[at], special[symbols[at % symbols.len()] as usize]) = (true, true);
            at += 1;
        }
        special
    };
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| SPECIAL[usize::from(byte)]) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let before = text[..text.len() - rest.len()]
            .chars()
            .next_back()
            .unwrap_or(' ');
        // Code spans that touch would run their backticks together, so they are made one.
        let mut span = String::new();
        while let Some((content, after)) = code_span(rest).or_else(|| {
            mention(rest).filter(|_| !span.is_empty() || !before.is_ascii_alphanumeric())
        }) {
            span.push_str(content);
            rest = after;
        }
        if !span.is_empty() {
            out.push_str(&code(&span));
            continue;
        }
        let Some(c) = rest.chars().next() else { break };
        let run = if c == '`' {
            rest.len() - rest.trim_start_matches('`').len()
        } else {
            c.len_utf8()
        };
        rest = &rest[run..];
        let after = rest.chars().next().unwrap_or(' ');
        match c {
            '`' => out.push_str(&"\\`".repeat(run)),
            '<' => out.push_str("&lt;"),
            '_' if before.is_alphanumeric() && after.is_alphanumeric() => out.push(c),
            '&' | '#' if (c == '&') == (after == ' ') && after != '#' => out.push(c),
            '@' => out.push(c),
            _ if c.is_control() => out.push(' '),
            _ if c.is_ascii() => out.extend(['\\', c]),
            _ => out.push(c),
        }
    }
    out.push_str(rest);
}

/// The content of the code span that opens `text`, and what follows it.
fn code_span(text: &str) -> Option<(&str, &str)> {
    const LONGEST: usize = 2000;
    let run_at = |at: usize| text[at..].bytes().take_while(|&byte| byte == b'`').count();
    let fence = Some(run_at(0)).filter(|&fence| fence > 0)?;
    let mut at = fence;
    loop {
        at += text[at..]
            .bytes()
            .take(LONGEST)
            .position(|byte| byte == b'`')
            .filter(|_| at < LONGEST)?;
        if run_at(at) == fence {
            let content = &text[fence..at];
            let unpadded = content
                .strip_prefix(' ')
                .and_then(|it| it.strip_suffix(' '))
                .filter(|it| !it.trim().is_empty());
            return Some((unpadded.unwrap_or(content), &text[at + fence..]));
        }
        at += run_at(at);
    }
}

fn mention(text: &str) -> Option<(&str, &str)> {
    let name = text
        .strip_prefix('@')
        .filter(|name| name.starts_with(|c: char| c.is_ascii_alphanumeric()))?;
    let length = name
        .find(|c: char| !c.is_ascii_alphanumeric() && !"-_/".contains(c))
        .unwrap_or(name.len());
    Some(text.split_at(length + 1))
}

/// A code span that is safe in a table cell.
pub fn code(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
    let is_padded = text.starts_with(' ') && text.ends_with(' ') && !text.trim().is_empty();
    let pad = if fence.len() > 1 || is_padded {
        " "
    } else {
        ""
    };
    format!(
        "{fence}{pad}{}{pad}{fence}",
        text.replace(char::is_control, " ").replace('|', "\\|")
    )
}

/// A link to a file of the project, from a page in `folder`.
pub fn path_href(folder: &str, path: &str) -> String {
    utf8_percent_encode(&paths::relative(folder, path), IN_PATH).collect()
}

/// A web address or a path from the root, as seen from `folder`. Other schemes could run code, and get no link.
pub fn href(folder: &str, url: &str) -> Option<String> {
    let scheme = url
        .split(['/', '#', '?'])
        .next()
        .and_then(|start| start.split_once(':'))
        .map(|(scheme, _)| scheme.to_ascii_lowercase());
    let url = match scheme.as_deref() {
        Some("http" | "https") => url.to_owned(),
        Some(_) => return None,
        None if url.starts_with('/') => url.to_owned(),
        // An entity could spell the colon of a scheme.
        None => paths::relative(folder, url).replace('&', "%26"),
    };
    Some(utf8_percent_encode(&url, IN_URL).collect())
}

pub fn link(out: &mut String, text: &str, href: Option<&str>) {
    let Some(href) = href else {
        return escape(out, text);
    };
    out.push('[');
    escape(out, text);
    out.extend(["](", href, ")"]);
}
