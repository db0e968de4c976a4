//! AsciiDoc as a flat stream of blocks.

mod attributes;
mod blocks;
mod syntax;
mod tables;
#[cfg(test)]
mod tests;

use super::markup::sink::Sink;
use super::markup::spans::Dialect;
use super::markup::{Block, line};

const TAB_WIDTH: usize = 4;

/// Calls `visit` with each block of `text`, in order.
pub fn read(text: &str, mut visit: impl FnMut(Block)) {
    let mut sink = Sink::new(text, Dialect::AsciiDoc, &mut visit);
    blocks::read(&mut sink, &line::split(text, 0, TAB_WIDTH));
}
