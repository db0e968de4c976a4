//! Tables that are written in HTML. A table in a cell is a part of that cell's text.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{Event, Parser};

use crate::files::markup::rows::Layout;
use crate::files::markup::sink::Sink;
use crate::files::markup::spans::{self, Dialect};
use crate::files::markup::{Inline, InlineBuilder, line};

const LONGEST_ENTITY: usize = 34;

/// Reads each table in `part` of the file.
pub fn read(sink: &mut Sink, part: Range<usize>) {
    let text = &sink.text[..part.end];
    let mut table = Table {
        text,
        ..Table::default()
    };
    let mut at = part.start;
    while let Some(tag) = next_tag(text, at) {
        table.read_text(at..tag.start);
        at = tag.end;
        table.read_tag(tag);
        if table.depth == 0 {
            sink.finished_table(take(&mut table.layout).finish());
        }
    }
    table.read_text(at..part.end);
    table.end_cell(part.end);
    sink.finished_table(table.layout.finish());
}

/// The next tag or comment. One that does not close is text.
fn next_tag(text: &str, from: usize) -> Option<Range<usize>> {
    let opens_tag = |&at: &usize| {
        text[at + 1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/' || c == '!')
    };
    let start = text[from..]
        .match_indices('<')
        .map(|(at, _)| from + at)
        .find(opens_tag)?;
    if text[start..].starts_with("<!--") {
        return Some(start..start + text[start..].find("-->")? + "-->".len());
    }
    let (mut quote, mut previous) = (None, b'<');
    let length = text[start..].bytes().position(|byte| {
        if quote == Some(byte) {
            quote = None;
        } else if quote.is_none() && previous == b'=' && matches!(byte, b'"' | b'\'') {
            quote = Some(byte);
        }
        previous = byte;
        byte == b'>' && quote.is_none()
    })?;
    Some(start..start + length + 1)
}

fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let start = tag.to_ascii_lowercase().find(&format!("{name}="))? + name.len() + 1;
    tag[start..]
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', ' ', '>'])
        .next()
}

#[derive(Default)]
struct Table<'a> {
    text: &'a str,
    layout: Layout<Option<Inline>>,
    inline: InlineBuilder,
    /// The tag of the cell that is open.
    cell: Option<Range<usize>>,
    /// How many tables are open.
    depth: usize,
}

impl Table<'_> {
    fn read_tag(&mut self, tag: Range<usize>) {
        let name = self.text[tag.start + 1..tag.end]
            .split([' ', '\t', '\r', '\n', '>'])
            .next();
        let name = name
            .unwrap_or("")
            .trim_end_matches('/')
            .to_ascii_lowercase();
        match name.as_str() {
            "table" => self.depth += 1,
            "/table" if self.depth > 1 => self.depth -= 1,
            "td" | "th" | "/td" | "/th" | "tr" | "/tr" | "/table" if self.depth == 1 => {
                self.end_cell(tag.start);
                match name.as_str() {
                    "td" | "th" => self.cell = Some(tag),
                    "tr" | "/tr" => self.layout.end_row(),
                    "/table" => self.depth = 0,
                    _ => {}
                }
            }
            _ if self.cell.is_some() => self.read_tag_in_cell(&name, tag),
            _ => {}
        }
    }

    fn read_tag_in_cell(&mut self, name: &str, tag: Range<usize>) {
        match name {
            "b" | "strong" => self.inline.start_marked(),
            "a" => {
                if let Some(target) = attribute(&self.text[tag], "href") {
                    self.inline.start_link(target);
                }
            }
            "code" | "/code" | "tt" | "/tt" => {
                self.inline.start_marked();
                self.inline.push("`", tag);
            }
            "s" | "del" | "strike" => self.inline.start_strike(),
            "/s" | "/del" | "/strike" => self.inline.end_strike(),
            "br" | "p" | "/p" | "li" | "/li" | "div" | "/div" | "td" | "th" | "pre" | "/pre" => {
                self.inline.push(" ", tag)
            }
            _ => {}
        }
    }

    fn read_text(&mut self, part: Range<usize>) {
        if self.cell.is_none() {
            return;
        }
        // After a blank line, Markdown applies again.
        let written = &self.text[part.clone()];
        let is_markdown = written.contains("\n\n") || written.contains("\n\r\n");
        let dialect = if is_markdown {
            Dialect::Myst
        } else {
            Dialect::Plain
        };
        let mut pushed = part.start;
        for at in written.match_indices('&').map(|(at, _)| part.start + at) {
            if let Some((decoded, length)) = entity(&self.text[at..part.end]) {
                self.push(pushed..at, dialect);
                pushed = at + length;
                self.inline.push(&decoded, at..pushed);
            }
        }
        self.push(pushed..part.end, dialect);
    }

    fn push(&mut self, part: Range<usize>, dialect: Dialect) {
        let piece = line::Line {
            text: &self.text[part.clone()],
            start: part.start,
            indent: 0,
        };
        spans::push(
            &mut self.inline,
            self.text,
            &[piece],
            dialect,
            &Default::default(),
        );
    }

    fn end_cell(&mut self, end: usize) {
        let Some(tag) = self.cell.take() else { return };
        let span = |name| {
            attribute(&self.text[tag.clone()], name)
                .and_then(|n| n.parse().ok())
                .unwrap_or(1)
        };
        // A new builder for each cell, so that a strike that never closes ends with its cell.
        let mut inline = take(&mut self.inline);
        inline.set_range(tag.end..end);
        self.layout
            .place(Some(inline.take()), span("colspan"), span("rowspan"));
    }
}

/// What the entity that `text` opens with stands for, and its length. The parser knows the names.
fn entity(text: &str) -> Option<(String, usize)> {
    let name = text[1..]
        .bytes()
        .take(LONGEST_ENTITY)
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'#');
    let length = name.count() + 2;
    let written = text
        .get(..length)
        .filter(|written| written.ends_with(';'))?;
    Parser::new(written).find_map(|event| match event {
        Event::Text(decoded) if &*decoded != written => Some((decoded.into_string(), length)),
        _ => None,
    })
}
