//! Reads one block after another, and keeps track of the lists that are open.
//!
//! Each method that reads a block gets the lines from its first on, and gives how many it took.

use std::mem::take;

use super::attributes::Attributes;
use super::syntax::{self, Delimited, Item};
use super::tables;
use crate::diagnostic::limits;
use crate::files::markup::line::{Line, extent, leading};
use crate::files::markup::sink::Sink;

pub fn read(sink: &mut Sink, mut lines: &[Line]) {
    if !sink.enter(lines) {
        return;
    }
    let outer_depth = sink.nesting.list_depth;
    let mut reader = Reader {
        sink,
        outer_depth,
        lists: Vec::new(),
        is_attached: false,
        attributes: Attributes::default(),
    };
    while !lines.is_empty() {
        lines = &lines[reader.read_next(lines)..];
    }
    sink.continue_at(outer_depth);
    sink.leave();
}

struct Reader<'s, 'v, 'a> {
    sink: &'s mut Sink<'v>,
    /// The depth of the list item that holds these lines.
    outer_depth: usize,
    /// The marker of each open list, and the number of its last item.
    lists: Vec<(&'a str, u64)>,
    /// No blank line parts the next block from the last item, or a `+` joins them.
    is_attached: bool,
    /// For the next block.
    attributes: Attributes<'a>,
}

impl<'a> Reader<'_, '_, 'a> {
    fn read_next(&mut self, lines: &[Line<'a>]) -> usize {
        let first = &lines[0];
        if first.is_blank() || first.text == "+" {
            self.is_attached = !first.is_blank();
            return 1;
        }
        if syntax::is_attribute_entry(first) {
            return self.attribute_entry(lines);
        }
        if syntax::is_invisible(first) || syntax::is_break(first) {
            self.skip(first);
            return 1;
        }
        if self.attributes.add(first) {
            return 1;
        }
        let attributes = take(&mut self.attributes);
        if !self.is_attached && (syntax::item(first).is_none() || attributes.start.is_some()) {
            self.lists.clear();
        }
        self.sink.continue_at(self.outer_depth + self.lists.len());
        if let Some(name) = attributes.directive() {
            return self.directive(name, &attributes, lines);
        }
        if let Some(title) = attributes.title {
            self.sink.mark();
            self.sink.paragraph(&[title]);
        }
        self.block(&attributes, lines)
    }

    /// `:name: value`, where a backslash continues the value on the next line.
    fn attribute_entry(&mut self, lines: &[Line]) -> usize {
        let continued = leading(lines, |line| line.text.ends_with(" \\")).len();
        let mut value = lines[..lines.len().min(continued + 1)].to_vec();
        for line in &mut value[..continued] {
            *line = line.part(0..line.text.len() - 2);
        }
        let (name, first) = value[0].split_word();
        value[0] = first;
        self.sink.define(name.text.trim_matches(':'), &value);
        value.len()
    }

    fn note_include(&mut self, line: &Line) {
        if let Some(path) = syntax::included_path(line) {
            self.sink.include(&path);
            if syntax::includes_whole_file(line) {
                self.sink.define_included(path.text, super::read_all);
            }
        }
    }

    /// `lines` without those that are no text. An include among them is noted.
    fn visible<'l>(&mut self, lines: &[Line<'l>]) -> Vec<Line<'l>> {
        let (invisible, visible): (Vec<_>, _) =
            lines.iter().copied().partition(syntax::is_invisible);
        invisible.iter().for_each(|line| self.note_include(line));
        visible
    }

    fn skip(&mut self, line: &Line) {
        if !self.attributes.is_code() {
            self.note_include(line);
        }
        // The title and the attributes of an image are not those of the block after it.
        if line.text.starts_with("image::") || line.text.starts_with("video::") {
            self.attributes = Attributes::default();
        }
        // A comment after a blank line is the way to part two lists.
        if line.text.starts_with("//") && !self.is_attached {
            self.lists.clear();
        }
    }

    fn block(&mut self, attributes: &Attributes, lines: &[Line<'a>]) -> usize {
        let first = &lines[0];
        if let Some(kind) = syntax::delimiter(first) {
            return self.delimited(kind, attributes, lines);
        }
        if let Some((level, title)) = syntax::heading(first) {
            self.lists.clear();
            self.sink.heading(level, title, first.range());
            return 1;
        }
        if self.lists.is_empty()
            && let Some(level) = syntax::underlined_level(lines)
        {
            self.sink.heading(level, *first, extent(&lines[..2]));
            return 2;
        }
        let is_prose = !attributes.is_code() && attributes.style != "comment";
        if is_prose && let Some(item) = syntax::item(first) {
            return self.item(item, attributes, lines);
        }
        let paragraph = &lines[..1 + self.continuation(&lines[1..]).len()];
        if attributes.is_code() || first.indent > 0 && attributes.style.is_empty() {
            self.sink.code(paragraph, paragraph);
        } else if is_prose {
            let text = self.visible(paragraph);
            self.sink.paragraph(&text);
        }
        paragraph.len()
    }

    /// The lines at the start that go on with the text before them.
    fn continuation<'l>(&self, lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
        let is_in_list = !self.lists.is_empty();
        leading(lines, |line| {
            !(syntax::ends_paragraph(line) || is_in_list && syntax::item(line).is_some())
        })
    }

    fn delimited(&mut self, kind: Delimited, attributes: &Attributes, lines: &[Line]) -> usize {
        let (block, content) = syntax::delimited(lines);
        match kind {
            _ if attributes.style == "comment" => {}
            Delimited::Comment => {}
            Delimited::Table(mark) => {
                let text = self.visible(content);
                self.sink.table(&tables::rows(mark, attributes, &text));
            }
            Delimited::Compound if !attributes.is_code() => read(self.sink, content),
            _ => self.sink.code(block, content),
        }
        block.len()
    }

    fn item(&mut self, item: Item<'a>, attributes: &Attributes, lines: &[Line<'a>]) -> usize {
        let start = attributes
            .get("start")
            .and_then(|start| start.text.parse().ok());
        let number = self.count(item.marker, item.number.or(start));
        self.sink.start_item(
            self.outer_depth + self.lists.len(),
            item.is_ordered.then_some(number),
        );
        self.is_attached = true;
        // The description of a term may come after blank lines.
        let blank = leading(&lines[1..], |line| item.text.is_blank() && line.is_blank()).len();
        let rest = match &lines[1 + blank..] {
            [next, ..]
                if blank > 0 && (syntax::heading(next).is_some() || next.text.starts_with('.')) =>
            {
                &[]
            }
            after => self.continuation(after),
        };
        let text = [vec![item.text], self.visible(rest)].concat();
        if let Some(term) = item.term {
            self.sink.label(term);
        }
        self.sink.paragraph(&text);
        if rest.is_empty() {
            1
        } else {
            1 + blank + rest.len()
        }
    }

    /// Goes to the list that has `marker`, or opens one, and gives the number of its next item.
    fn count(&mut self, marker: &'a str, written: Option<u64>) -> u64 {
        let known = self.lists.iter().position(|&(open, _)| open == marker);
        let last = known.map_or(0, |index| self.lists[index].1);
        let number = written.unwrap_or(last.saturating_add(1));
        self.lists.truncate(known.unwrap_or(limits::NESTING));
        self.lists.push((marker, number));
        number
    }

    fn directive(&mut self, name: &str, attributes: &Attributes<'a>, lines: &[Line<'a>]) -> usize {
        let mut title = attributes.title.or(attributes.get("title"));
        let kind = syntax::delimiter(&lines[0]);
        let (block, body) = match (kind, syntax::heading(&lines[0])) {
            (Some(Delimited::Table(_) | Delimited::Comment), _) => {
                let (block, _) = syntax::delimited(lines);
                (block, block)
            }
            (Some(_), _) => syntax::delimited(lines),
            (None, Some((_, heading))) => {
                title = Some(heading);
                let body = section_body(&lines[1..]);
                (&lines[..1 + body.len()], body)
            }
            (None, None) => {
                let block = &lines[..1 + self.continuation(&lines[1..]).len()];
                (block, block)
            }
        };
        let range = attributes.start.unwrap_or(lines[0].start)..extent(block).end;
        self.sink
            .open_directive(name, title.as_slice(), &attributes.named, range);
        read(self.sink, body);
        self.sink.close_directive();
        block.len()
    }
}

/// The lines up to the next heading, without the attributes of that heading.
fn section_body<'l, 'a>(lines: &'l [Line<'a>]) -> &'l [Line<'a>] {
    let (mut index, mut end) = (0, 0);
    while let Some(line) = lines
        .get(index)
        .filter(|line| syntax::heading(line).is_none())
    {
        index += match syntax::delimiter(line) {
            Some(_) => syntax::delimited(&lines[index..]).0.len(),
            None => 1,
        };
        if !line.is_blank() && !syntax::is_invisible(line) && !Attributes::default().add(line) {
            end = index;
        }
    }
    &lines[..end]
}
