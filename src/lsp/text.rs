//! Between the offsets of a text and an editor's positions, whose columns count units of UTF-16.

use gen_lsp_types::{Position, Range};

use crate::diagnostic::Span;
use crate::files::{Lines, boundary, decode_lossy};

const BOM: &str = "\u{feff}";

/// As a `Source` has it, with no BOM and with `\n` for every line ending.
pub struct Text {
    pub content: String,
    lines: Lines,
    line_ending: &'static str,
    /// The editor has a BOM in its own text, where it is a column of the first line.
    counts_bom: bool,
}

impl Text {
    /// That of a file on the disk.
    pub fn new(bytes: &[u8]) -> Self {
        let content = decode_lossy(bytes).into_owned();
        Self {
            lines: Lines::of(&content),
            content,
            counts_bom: false,
            line_ending: if memchr::memmem::find(bytes, b"\r\n").is_some() {
                "\r\n"
            } else {
                "\n"
            },
        }
    }

    pub fn from_editor(text: &str) -> Self {
        Self {
            counts_bom: text.starts_with(BOM),
            ..Self::new(text.as_bytes())
        }
    }

    pub fn replaced(&self, range: Range, new: &str) -> Self {
        let bom = if self.counts_bom { BOM } else { "" };
        let whole = [bom, &self.content].concat();
        let [start, end] = [range.start, range.end].map(|it| match (it.line, it.character) {
            (0, 0) => 0,
            _ => bom.len() + self.offset(it),
        });
        Self {
            line_ending: self.line_ending,
            ..Self::from_editor(&[&whole[..start], new, &whole[end.max(start)..]].concat())
        }
    }

    fn first_column(&self, line: u32) -> usize {
        usize::from(self.counts_bom && line == 0)
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, position: Position) -> usize {
        let Some(start) = self.lines.start_of(position.line as usize) else {
            return self.content.len();
        };
        let line = &self.content[start..self.lines.end_at(start).unwrap_or(self.content.len())];
        let mut units = self.first_column(position.line);
        let is_past = |(_, c): &(usize, char)| {
            units += c.len_utf16();
            units > position.character as usize
        };
        start
            + line
                .char_indices()
                .find(is_past)
                .map_or(line.len(), |(at, _)| at)
    }

    fn position(&self, offset: usize) -> Position {
        let offset = boundary::floor(&self.content, offset);
        let before = &self.content[self.lines.start_at(offset)..offset];
        let line = self.lines.number_at(offset) as u32 - 1;
        Position {
            line,
            character: (self.first_column(line) + before.encode_utf16().count()) as u32,
        }
    }

    pub fn range(&self, offsets: std::ops::Range<usize>) -> Range {
        Range {
            start: self.position(offsets.start),
            end: self.position(offsets.end),
        }
    }

    /// That of a whole file is its start.
    pub fn range_of(&self, span: &Span) -> Range {
        self.range(if span.is_whole_file() {
            0..0
        } else {
            span.range()
        })
    }

    pub fn with_own_line_endings(&self, new: &str) -> String {
        new.replace('\n', self.line_ending)
    }
}

#[cfg(test)]
mod tests {
    use super::{Position, Range, Text};

    fn at(line: u32, character: u32) -> Position {
        Position { line, character }
    }

    #[test]
    fn a_bom_is_a_column_only_where_the_editor_has_it() {
        assert_eq!(Text::new("\u{feff}ab".as_bytes()).position(1), at(0, 1));
        let text = Text::from_editor("\u{feff}ab\nc");
        assert_eq!([1, 3].map(|it| text.position(it)), [at(0, 2), at(1, 0)]);
        let without = |start, end| text.replaced(Range { start, end }, "");
        let shorter = without(at(0, 1), at(0, 2));
        assert_eq!((&*shorter.content, shorter.position(0)), ("b\nc", at(0, 1)));
        assert_eq!(without(at(0, 0), at(0, 1)).position(0), at(0, 0));
    }

    #[test]
    fn a_column_counts_units_of_utf_16() {
        let text = Text::new("a\r\né😀b\r\n".as_bytes());
        assert_eq!(text.position(8), at(1, 3));
        assert_eq!(
            [at(1, 3), at(1, 2), at(1, 99), at(9, 0)].map(|it| text.offset(it)),
            [8, 4, 9, 10]
        );
        let edited = text.replaced(
            Range {
                start: at(0, 1),
                end: at(1, 1),
            },
            "\r\n\r\n",
        );
        assert_eq!(edited.content, "a\n\n😀b\n");
        assert_eq!(edited.with_own_line_endings("\n"), "\r\n");
    }
}
