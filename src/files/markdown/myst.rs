//! The directives of MyST, which are Sphinx's directives in a fence.

use super::document::read_lines;
use super::extensions::Fence;
use crate::files::markup::directives::{Field, Kind, is_admonition, kind, split_options};
use crate::files::markup::line::{Line, dedent, extent, indented, leading};
use crate::files::markup::sink::Sink;
use crate::files::rst::{self, tables};

/// Other directives in backticks are taken for code, because Quarto names a language in that way.
const CONTAINERS: [&str; 13] = [
    "admonition",
    "card",
    "container",
    "div",
    "dropdown",
    "grid",
    "grid-item",
    "grid-item-card",
    "only",
    "tab-item",
    "tab-set",
    "table",
    "topic",
];

/// `lines` are those of one directive, with its fences.
pub fn read(sink: &mut Sink, lines: &[Line]) {
    let Some(fence) = Fence::opened_by(&lines[0]) else {
        return;
    };
    let Some((name, argument)) = fence.directive() else {
        return;
    };
    let content = match &lines[1..] {
        [content @ .., last] if fence.is_closed_by(last) => content,
        content => content,
    };
    let content = dedent(content, usize::MAX);
    let (options, body) = yaml_options(&content).unwrap_or_else(|| split_options(&content));
    sink.note_include(name.text, argument, &options);
    match (kind(name.text, &options), name.text) {
        (_, "eval-rst") => rst::read_lines(sink, &content),
        (Kind::Need, name) => {
            let options: Vec<Field> = options.into_iter().map(without_yaml_marks).collect();
            sink.open_directive(name, &[argument], &options, extent(lines));
            read_lines(sink, body);
            sink.close_directive();
        }
        (Kind::Opaque, _) => {}
        (_, "list-table") => sink.table(&tables::list(body)),
        (_, "csv-table") => sink.table(&tables::csv(&options, body)),
        (Kind::Container, name)
            if fence.is_of_colons() || is_admonition(name) || CONTAINERS.contains(&name) =>
        {
            if is_admonition(name) || name == "admonition" {
                sink.paragraph(&[argument]);
            }
            read_lines(sink, body);
        }
        _ => sink.code(lines, body),
    }
}

/// The options between two lines of dashes, and the lines after them.
fn yaml_options<'l, 'a>(lines: &'l [Line<'a>]) -> Option<(Vec<Field<'a>>, &'l [Line<'a>])> {
    let (first, rest) = lines.split_first()?;
    if first.text != "---" {
        return None;
    }
    let block = leading(rest, |line| line.text != "---");
    let body = rest.get(block.len() + 1..)?;
    let mut options = Vec::new();
    for (index, line) in block
        .iter()
        .enumerate()
        .filter(|(_, line)| line.indent == 0)
    {
        if let Some((name, value)) = line.split_once(":") {
            let value = [&[value], indented(&block[index + 1..], 0)].concat();
            options.push(Field { name, value });
        }
    }
    Some((options, body))
}

/// Drops the quotes around a value, or the sign that it is a block of text.
fn without_yaml_marks(mut option: Field) -> Field {
    let first = &mut option.value[0];
    match first.text.as_bytes() {
        [b'|' | b'>'] | [b'|' | b'>', b'-' | b'+'] => *first = first.after(first.text.len()),
        [open @ (b'"' | b'\''), inside @ .., close] if open == close && !inside.contains(open) => {
            *first = first.part(1..first.text.len() - 1);
        }
        _ => {}
    }
    option
}
