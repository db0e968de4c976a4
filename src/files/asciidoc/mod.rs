//! AsciiDoc as a flat stream of blocks.

mod attributes;
mod blocks;
mod references;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

use super::Source;
use super::include::Includer;
use super::markup::sink::Sink;
use super::markup::spans::Dialect;
use super::markup::{Block, line};

const TAB_WIDTH: usize = 4;

/// Calls `visit` with each block of `text`, in order.
pub fn read(text: &str, visit: impl FnMut(Block)) {
    read_with(text, None, visit);
}

/// Like `read`, and also fills in the attributes that the files which `source` includes define.
pub fn read_in(includer: &Includer, source: &Source, visit: impl FnMut(Block)) {
    let uses_attributes = source.text.contains('{');
    read_with(
        &source.text,
        uses_attributes.then_some((includer, &source.path)),
        visit,
    );
}

fn read_with(text: &str, includer: Option<(&Includer, &str)>, mut visit_block: impl FnMut(Block)) {
    let labels = references::Labels::of(text);
    let mut visit = |block: Block| match block {
        Block::TableRow(cells, range) => {
            visit_block(Block::TableRow(&labels.resolve(cells, text), range))
        }
        block => visit_block(block),
    };
    let mut sink = Sink::new(text, Dialect::AsciiDoc, &mut visit);
    sink.includer = includer;
    sink.define_inherited(read_all);
    read_all(&mut sink);
}

fn read_all(sink: &mut Sink) {
    let lines = line::split(sink.text, 0, TAB_WIDTH);
    blocks::read(sink, &lines);
}
