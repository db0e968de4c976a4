//! The items of OpenFastTrace's AsciiDoc plugin: blocks that have an `oft-sid` among their attributes.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::items::exclusion;
use crate::catalogue::{Format, Mapper, Read, Record, VERSION_LABEL, append};
use crate::diagnostic::Result;
use crate::files::markup::{Block, Inline};
use crate::files::{Source, asciidoc};

pub const FORMAT: Format = Format {
    extensions: &["adoc", "asciidoc"],
    read: Read::TextIfRecognised(read),
};

/// A line that opens an item or a section, or that fences a comment or a listing.
static LINE: LazyLock<Regex> = lazy_regex!(
    r#"(?mx) ^ (?:
      \[ [^\n]* oft-sid = "? (?<id> (?<type> [A-Za-z]+ ) ~ [\w.-]+ ) ~ (?<revision> [0-9]+ ) [^\n]* \]
    | =+ \x20 (?<section> [^\r\n]+ )
    | (?<fence> ////+ | ----+ | \.\.\.\.+ )
    ) \x20* \r? $"#
);
static ATTRIBUTE: LazyLock<Regex> =
    lazy_regex!(r#"oft-(needs|covers|tags|status|title)=(?:"([^"]*)"|([^,\]]*))"#);

fn read(source: &Source, mapper: &mut Mapper) -> Result<bool> {
    if !source.text.contains("oft-sid") {
        return Ok(false);
    }
    let (mut area, mut open_fence, mut has_items) = (Arc::<str>::default(), None, false);
    for line in LINE.captures_iter(&source.text) {
        let fence = line.name("fence").map(|fence| fence.as_str());
        if open_fence.is_some() || fence.is_some() {
            open_fence = if fence == open_fence {
                None
            } else {
                open_fence.or(fence)
            };
        } else if let Some(section) = line.name("section") {
            area = section.as_str().into();
        } else if let Some(record) = record(source, &line, &area) {
            mapper.add_declared(record);
            has_items = true;
        }
    }
    Ok(has_items)
}

fn record(source: &Source, line: &Captures, area: &Arc<str>) -> Option<Record> {
    let (whole, id) = (line.get_match(), line.name("id")?);
    let id = Inline::plain(id.as_str(), id.range(), id.range());
    let mut record = Record::new(id, source.span(whole.range()));
    record.area = area.clone();
    record.exclusion = exclusion(&line["type"]);
    record
        .attributes
        .push((VERSION_LABEL.to_owned(), line["revision"].to_owned()));
    for attribute in ATTRIBUTE.captures_iter(whole.as_str()) {
        let (_, [name, value]) = attribute.extract();
        match name {
            "title" => value.clone_into(&mut record.title),
            "covers" => record.parents = value.split(',').map(|id| id.trim().to_owned()).collect(),
            "needs" => record
                .attributes
                .push(("Needs".to_owned(), value.to_owned())),
            _ => record.attributes.push((name.to_owned(), value.to_owned())),
        }
    }
    let body = block_opening(&source.text[whole.end()..]);
    asciidoc::read(body, |block| match block {
        Block::Heading(_, title) => title.text.clone_into(&mut record.title),
        Block::Paragraph(_, paragraph) => append(&mut record.text, &paragraph.text),
        Block::TableHead(cells) | Block::TableRow(cells, _) => {
            cells
                .iter()
                .for_each(|cell| append(&mut record.text, &cell.text));
        }
        Block::Fenced(range) | Block::Verbatim(range) => {
            append(&mut record.text, &crate::model::one_line(&body[range]));
        }
        Block::Directive(_) | Block::Include(..) => {}
    });
    Some(record)
}

/// The block that opens `text`: as far as its closing delimiter, the end of its section, or else a
/// blank line. The next item ends it too, so that a delimiter left open costs no more than its own text.
fn block_opening(text: &str) -> &str {
    let text = text.trim_start();
    let is_delimiter = |line: &str| matches!(line, "--" | "====" | "****" | "____");
    let is_section = |line: &str| line.starts_with('=') && !is_delimiter(line);
    let (mut end, mut delimiter, mut is_in_section) = (0, None, false);
    for (position, whole) in text.split_inclusive('\n').enumerate() {
        let line = whole.trim_end();
        let has_ended = match delimiter {
            Some(delimiter) => line == delimiter,
            None if is_in_section => is_section(line),
            None => line.is_empty(),
        };
        if has_ended || line.contains("oft-sid") {
            break;
        }
        // A block's title may stand between its attributes and its delimiter.
        if position < 2 && delimiter.is_none() && !is_in_section {
            delimiter = Some(line).filter(|line| is_delimiter(line));
            is_in_section = is_section(line);
        }
        end += whole.len();
    }
    &text[..end]
}
