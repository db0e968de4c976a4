//! reStructuredText as a flat stream of blocks. Plain text is read in the same way.

mod blocks;
mod directives;
mod lists;
pub(super) mod tables;
#[cfg(test)]
mod tests;

use super::Source;
use super::include::Includer;
use super::markup::Block;
use super::markup::line::{self, Line};
use super::markup::sink::Sink;
use super::markup::spans::Dialect;
use blocks::Reader;

const TAB_WIDTH: usize = 8;

/// Calls `visit` with each block of `text`, in order.
pub fn read(text: &str, visit: impl FnMut(Block)) {
    read_with(text, None, visit);
}

/// Like `read`, and also fills in the substitutions that the files which `source` includes define.
pub fn read_in(includer: &Includer, source: &Source, visit: impl FnMut(Block)) {
    let uses_substitutions = source.text.contains('|');
    read_with(
        &source.text,
        uses_substitutions.then_some((includer, &source.path)),
        visit,
    );
}

fn read_with(text: &str, includer: Option<(&Includer, &str)>, mut visit: impl FnMut(Block)) {
    let mut sink = Sink::new(text, Dialect::Rst, &mut visit);
    sink.includer = includer;
    sink.define_inherited(read_substitutions);
    let lines = line::split(text, 0, TAB_WIDTH);
    directives::define_substitutions(&mut sink, &lines);
    read_lines(&mut sink, &lines);
}

fn read_substitutions(sink: &mut Sink) {
    let lines = line::split(sink.text, 0, TAB_WIDTH);
    directives::define_substitutions(sink, &lines);
}

/// Reads `lines`, which may be a part of a document in another markup.
pub(super) fn read_lines(sink: &mut Sink, lines: &[Line]) {
    let dialect = std::mem::replace(&mut sink.dialect, Dialect::Rst);
    Reader::new(sink).read_indented(lines);
    sink.dialect = dialect;
}
