//! Everything that opens with two dots: directives, footnotes, targets and comments.

use std::ops::Range;

use super::blocks::Reader;
use super::tables;
use crate::files::markup::directives::{Field, Kind, is_admonition, kind, option, split_options};
use crate::files::markup::line::{Line, extent, indented, leading};
use crate::files::markup::sink::Sink;

/// A directive as it is written.
struct Parts<'l, 'a> {
    name: String,
    argument: Vec<Line<'a>>,
    options: Vec<Field<'a>>,
    body: &'l [Line<'a>],
}

/// Reads each `.. |name| replace:: text` first, since it may stand after its uses.
pub fn define_substitutions(sink: &mut Sink, lines: &[Line]) {
    for (position, line) in lines.iter().enumerate().filter(|(_, it)| it.indent == 0) {
        // The options of an include make it code, or take only a part of its file.
        if let Some(target) = line.text.strip_prefix(".. include::")
            && indented(&lines[position + 1..], 0)
                .iter()
                .all(Line::is_blank)
        {
            sink.define_included(target.trim(), super::read_substitutions);
        }
        let definition = line
            .strip_prefix(".. |")
            .and_then(|it| it.split_once("| replace::"));
        if let Some((name, text)) = definition {
            sink.define(
                name.text,
                &[&[text], indented(&lines[position + 1..], 0)].concat(),
            );
        }
    }
}

/// What follows the label of a footnote, as in `[1] text` or `[#name] text`.
fn footnote(line: Line) -> Option<Line> {
    let (word, text) = line.split_word();
    let label = word.text.strip_prefix('[')?.strip_suffix(']')?;
    (label.starts_with(['#', '*']) || label.parse::<u32>().is_ok()).then_some(text)
}

impl Reader<'_, '_> {
    pub fn explicit_markup(&mut self, lines: &[Line]) -> Option<usize> {
        let (dots, rest) = lines[0].split_word();
        if !matches!(dots.text, ".." | "__") {
            return None;
        }
        // An empty comment does not take in the indented block after it.
        if rest.is_blank() && lines.get(1).is_none_or(Line::is_blank) {
            return Some(1);
        }
        let block = &lines[..1 + indented(&lines[1..], 0).len()];
        if let Some(text) = footnote(rest) {
            self.sink.paragraph(&[&[text], &block[1..]].concat());
        } else if let Some(parts) = Parts::parse(rest, &block[1..]) {
            self.directive(parts, block);
        }
        Some(block.len())
    }

    fn directive(&mut self, parts: Parts, block: &[Line]) {
        self.sink
            .note_include(&parts.name, parts.argument[0], &parts.options);
        match (kind(&parts.name, &parts.options), parts.name.as_str()) {
            (Kind::Need, _) => self.need(parts, extent(block)),
            (Kind::Code, _) => self.sink.code(block, parts.body),
            (Kind::Opaque, _) => {}
            (_, "list-table") => self.sink.table(&tables::list(parts.body)),
            (_, "csv-table") => self.sink.table(&tables::csv(&parts.options, parts.body)),
            (_, "versionadded" | "versionchanged" | "versionremoved" | "deprecated") => {
                let (_version, text) = parts.argument[0].split_word();
                self.sink
                    .paragraph(&[&[text], &parts.argument[1..]].concat());
                self.read_indented(parts.body);
            }
            (_, name) => {
                if is_admonition(name) || name == "admonition" || name == "rubric" {
                    self.sink.paragraph(&parts.argument);
                }
                self.read_indented(parts.body);
            }
        }
    }

    fn need(&mut self, mut parts: Parts, range: Range<usize>) {
        // Sphinx extensions other than sphinx-needs put the id first.
        let (word, _) = parts.argument[0].split_word();
        let is_id = word.text.starts_with(char::is_uppercase)
            && word.text.contains(|c: char| c.is_ascii_digit() || c == '_');
        let may_open_with_id = parts.name == "item" || (parts.name == "requirement" && is_id);
        if may_open_with_id && option(&parts.options, "id").is_none() {
            parts.take_id_from_argument();
        }
        self.sink
            .open_directive(&parts.name, &parts.argument, &parts.options, range);
        self.read_indented(parts.body);
        self.sink.close_directive();
    }
}

impl<'l, 'a> Parts<'l, 'a> {
    /// `first` is what follows the dots, and `rest` the lines that are indented under it.
    fn parse(first: Line<'a>, rest: &'l [Line<'a>]) -> Option<Self> {
        let (name, argument) = first.split_once("::")?;
        let is_name = name.text.starts_with(char::is_alphanumeric)
            && name
                .text
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.:+".contains(c));
        if !is_name || argument.start == name.end() + 2 && !argument.is_blank() {
            return None;
        }
        let name = name.text.to_lowercase();
        // These take no argument, so their body may start at once.
        let has_body_at_once = is_admonition(&name) && argument.is_blank();
        let continued = leading(rest, |line| {
            !has_body_at_once && !line.is_blank() && Field::parse(&[*line]).is_none()
        });
        let (options, body) = split_options(&rest[continued.len()..]);
        let argument = [&[argument], continued].concat();
        Some(Self {
            name,
            argument,
            options,
            body,
        })
    }

    /// mlx.traceability writes `.. item:: ID title`.
    fn take_id_from_argument(&mut self) {
        let (id, title) = self.argument[0].split_word();
        if !id.is_blank() {
            self.argument[0] = title;
            let name = Line { text: "id", ..id };
            self.options.insert(
                0,
                Field {
                    name,
                    value: vec![id],
                },
            );
        }
    }
}
