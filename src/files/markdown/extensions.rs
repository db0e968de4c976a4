//! Finds the lines of a document that are written in an extension of Markdown.

use memchr::{memchr3_iter, memmem};

use crate::files::markup::line::{Line, leading};

const WRAPPING_TAGS: [&str; 3] = ["div", "details", "summary"];

pub struct Extension<'l, 'a> {
    pub kind: Kind,
    pub lines: &'l [Line<'a>],
}

pub enum Kind {
    Directive,
    Table,
    /// A line that is not prose, and the Markdown that is indented under it.
    Wrapper,
}

/// A quick test that most documents fail.
pub fn may_be_in(text: &str) -> bool {
    let is_sign = |at: usize| match text.as_bytes()[at] {
        b'{' => {
            let before = text[..at].trim_end_matches(' ');
            ["``", "~~", "::"]
                .iter()
                .any(|fence| before.ends_with(fence))
        }
        b'<' => ["table", "div", "details"]
            .iter()
            .any(|name| is_named(&text[at + 1..], name)),
        _ => text[at..].starts_with("!!! "),
    };
    memchr3_iter(b'{', b'<', b'!', text.as_bytes()).any(is_sign)
        || memmem::find(text.as_bytes(), b"???").is_some()
}

/// Whether `tag`, which lacks its opening bracket, has this name.
fn is_named(tag: &str, name: &str) -> bool {
    tag.split_at_checked(name.len())
        .is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(name)
                && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '-')
        })
}

pub fn find<'l, 'a>(mut lines: &'l [Line<'a>]) -> Vec<Extension<'l, 'a>> {
    let mut found = Vec::new();
    let mut tables_close = true;
    while let Some(first) = lines.first() {
        let (kind, length) = if let Some(fence) = Fence::opened_by(first) {
            (
                fence.directive().map(|_| Kind::Directive),
                fence.length(lines),
            )
        } else if let Some(closer) = raw_html_closer(first) {
            let open = leading(lines, |line| !line.text.contains(closer));
            (None, lines.len().min(open.len() + 1))
        } else if first.text.starts_with('<') && count_tags(first, "table") > 0 {
            // Once a search has run to the end, no other is made, which keeps the time linear.
            let closed = tables_close.then(|| table_length(lines)).flatten();
            tables_close = closed.is_some();
            let length = closed.unwrap_or_else(|| leading(lines, |line| !line.is_blank()).len());
            (Some(Kind::Table), length)
        } else if is_wrapper(first) {
            (Some(Kind::Wrapper), wrapper_length(lines))
        } else {
            (None, 1)
        };
        let (taken, rest) = lines.split_at(length);
        found.extend(kind.map(|kind| Extension { kind, lines: taken }));
        lines = rest;
    }
    found
}

/// What ends the comment or the preformatted text that `line` opens.
fn raw_html_closer(line: &Line) -> Option<&'static str> {
    let tag = line.text.strip_prefix('<')?;
    if tag.starts_with("!--") {
        return Some("-->");
    }
    is_named(tag, "pre").then_some("</pre>")
}

fn count_tags(line: &Line, name: &str) -> usize {
    line.text
        .split('<')
        .skip(1)
        .filter(|tag| is_named(tag, name))
        .count()
}

fn tables_open_after(line: &Line, open: usize) -> usize {
    (open + count_tags(line, "table")).saturating_sub(count_tags(line, "/table"))
}

fn table_length(lines: &[Line]) -> Option<usize> {
    let mut open = 0;
    let last = lines.iter().position(|line| {
        open = tables_open_after(line, open);
        open == 0
    })?;
    Some(last + 1)
}

fn is_wrapper(line: &Line) -> bool {
    if let Some(tag) = line.text.strip_prefix('<') {
        let tag = tag.trim_start_matches('/');
        return tag.ends_with('>') && WRAPPING_TAGS.iter().any(|name| is_named(tag, name));
    }
    let (marker, rest) = line.split_word();
    matches!(marker.text, "!!!" | "???" | "???+") && !rest.is_blank()
}

/// A table in the body is taken whole, even where some of its lines are not indented.
fn wrapper_length(lines: &[Line]) -> usize {
    if lines[0].text.starts_with("</") {
        return 1;
    }
    let mut open_tables = 0;
    let body = lines[1..].iter().take_while(|line| {
        let is_inside = open_tables > 0 || line.is_blank() || line.indent > lines[0].indent;
        if open_tables > 0 || line.text.starts_with('<') {
            open_tables = tables_open_after(line, open_tables);
        }
        is_inside
    });
    1 + body.count()
}

pub struct Fence<'a> {
    mark: char,
    width: usize,
    /// The column of its first mark.
    column: usize,
    /// It follows the marker of a list item.
    is_in_container: bool,
    info: Line<'a>,
}

impl<'a> Fence<'a> {
    pub fn opened_by(line: &Line<'a>) -> Option<Self> {
        let text = line
            .text
            .trim_start_matches(|c: char| c.is_ascii_digit() || "-+*.) ".contains(c));
        let mark = text
            .chars()
            .next()
            .filter(|c| matches!(c, '`' | '~' | ':'))?;
        let prefix = line.text.len() - text.len();
        let width = text.len() - text.trim_start_matches(mark).len();
        let fence = Self {
            mark,
            width,
            column: line.indent + prefix,
            is_in_container: prefix > 0,
            info: line.after(prefix + width),
        };
        let is_fence = match mark {
            ':' => fence.directive().is_some(),
            '`' => {
                fence.directive().is_some() && !fence.info.text.contains("```")
                    || !fence.info.text.contains('`')
            }
            _ => true,
        };
        (width >= 3 && is_fence && (prefix == 0 || line.text[..prefix].ends_with(' ')))
            .then_some(fence)
    }

    /// The name in braces, and the argument after it.
    pub fn directive(&self) -> Option<(Line<'a>, Line<'a>)> {
        let (name, argument) = self.info.strip_prefix("{")?.split_once("}")?;
        let is_name = !name.is_blank()
            && name
                .text
                .chars()
                .all(|c| c.is_alphanumeric() || "-_:".contains(c));
        (is_name && !self.is_in_container).then_some((name, argument))
    }

    pub fn is_of_colons(&self) -> bool {
        self.mark == ':'
    }

    pub fn is_closed_by(&self, line: &Line) -> bool {
        line.repeated() == Some(self.mark)
            && line.text.len() >= self.width
            && line.indent < self.column + 4
    }

    /// How many of `lines` it has, with its own. It cannot outlast the item or the code that it is in.
    fn length(&self, lines: &[Line]) -> usize {
        let has_left = |line: &Line| !line.is_blank() && line.indent + 4 <= self.column;
        let inside = leading(&lines[1..], |line| {
            !self.is_closed_by(line) && !has_left(line)
        })
        .len();
        let is_closed = lines.get(inside + 1).is_some_and(|line| !has_left(line));
        1 + inside + usize::from(is_closed)
    }
}
