//! AsciiDoc as a flat stream of blocks.

mod attributes;
mod blocks;
mod references;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

use super::markup::sink::Sink;
use super::markup::spans::Dialect;
use super::markup::{Block, line};

const TAB_WIDTH: usize = 4;

/// Calls `visit` with each block of `text`, in order.
pub fn read(text: &str, mut visit_block: impl FnMut(Block)) {
    let labels = references::Labels::of(text);
    let mut visit = |block: Block| match block {
        Block::TableRow(cells, range) => {
            visit_block(Block::TableRow(&labels.resolve(cells, text), range))
        }
        block => visit_block(block),
    };
    let mut sink = Sink::new(text, Dialect::AsciiDoc, &mut visit);
    blocks::read(&mut sink, &line::split(text, 0, TAB_WIDTH));
}
