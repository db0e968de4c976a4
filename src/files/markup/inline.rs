//! The plain text of a paragraph, a heading or a cell, and the way back from it to the file.

use std::ops::Range;

use crate::model::one_line;

/// Text on one line. Emphasis, link targets and struck words are dropped, and code keeps its
/// backticks.
#[derive(Clone, Debug, Default)]
pub struct Inline {
    pub text: String,
    /// The bytes of the file that it was read from.
    pub range: Range<usize>,
    /// The bytes from the first character of `text` to its last, without the markup around them.
    pub text_range: Range<usize>,
    /// The target of the first link.
    pub link: Option<String>,
    /// It opens in bold, in code or with a link, as a defined term does.
    pub opens_marked: bool,
    pub opens_struck: bool,
    /// The words that are struck out, which `text` lacks.
    pub struck: String,
    /// Empty for a cell, so that a large table needs no allocation for it.
    source_map: SourceMap,
}

impl Inline {
    /// A cell of a format that has no markup.
    pub fn plain(text: &str, range: Range<usize>, text_range: Range<usize>) -> Self {
        Self {
            text: one_line(text),
            range,
            text_range,
            ..Self::default()
        }
    }

    /// Text that stands nowhere in a file's bytes.
    pub fn unplaced(text: &str) -> Self {
        Self::plain(text, 0..0, 0..0)
    }

    /// The offsets in `text` at which a later line starts. Empty for a cell.
    pub fn line_starts(&self) -> Vec<usize> {
        let breaks = memchr::memchr_iter(b'\n', self.source_map.text.as_bytes());
        self.offsets_in_text(breaks)
    }

    /// The offsets in `text`, after its opening, at which bold text, code or a link starts.
    pub fn marked_starts(&self) -> Vec<usize> {
        self.offsets_in_text(self.source_map.marks.iter().copied())
    }

    /// Whether the author has broken the line before `start` on purpose, as two spaces do in Markdown.
    pub fn follows_hard_break(&self, start: usize) -> bool {
        let line_break = self
            .source_map
            .locate_in_line(start.saturating_sub(1)..start);
        line_break.is_some_and(|bytes| bytes.len() > 1)
    }

    /// For each of the sorted offsets in the source map, that of the next visible character in `text`.
    fn offsets_in_text(&self, offsets: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut pairs = visible_chars(&self.source_map.text)
            .zip(visible_chars(&self.text))
            .peekable();
        let mut found = Vec::new();
        for offset in offsets {
            while pairs.next_if(|(in_map, _)| in_map.start < offset).is_some() {}
            found.extend(pairs.peek().map(|(_, in_text)| in_text.start));
        }
        found.retain(|&start| start > 0);
        found.dedup();
        found
    }

    /// All of it is struck out, and not just an old wording.
    pub fn is_struck(&self) -> bool {
        self.opens_struck && !self.text.contains(char::is_alphanumeric)
    }

    /// The bytes of the file that hold `part` of `text`. For a cell with markup or escapes inside
    /// its text, that is all of `text_range`.
    pub fn locate(&self, part: Range<usize>) -> Range<usize> {
        if self.text_range.len() == self.text.len() && self.source_map.pieces.is_empty() {
            return self.text_range.start + part.start..self.text_range.start + part.end;
        }
        self.source_map
            .locate_in_line(part)
            .unwrap_or(self.text_range.clone())
    }
}

/// The text as the parser gave it, before it is put on one line, and where each piece came from.
#[derive(Clone, Debug, Default)]
struct SourceMap {
    text: String,
    pieces: Vec<Piece>,
    /// Where bold text, code and links start in `text`, after its opening.
    marks: Vec<usize>,
    /// From each of these offsets of the line on, how much later the same byte is in `text`.
    shifts: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
struct Piece {
    in_text: Range<usize>,
    in_file: Range<usize>,
}

impl Piece {
    /// `None` if the piece is not written as it reads, as `&amp;` is not.
    fn file_offset(&self, text_offset: usize) -> Option<usize> {
        let is_verbatim = self.in_text.len() == self.in_file.len();
        is_verbatim.then(|| self.in_file.start + (text_offset - self.in_text.start))
    }
}

impl SourceMap {
    fn push(&mut self, text: &str, in_file: Range<usize>) {
        let start = self.text.len();
        self.text.push_str(text);
        let in_text = start..self.text.len();
        self.pieces.push(Piece { in_text, in_file });
    }

    fn clear(&mut self) {
        self.text.clear();
        self.pieces.clear();
        self.marks.clear();
        self.shifts.clear();
    }

    /// The bytes of the file that hold `part` of `self.text`.
    fn locate(&self, part: Range<usize>) -> Option<Range<usize>> {
        if part.is_empty() {
            return None;
        }
        let first = self.piece_at(part.start)?;
        let last = self.piece_at(part.end - 1)?;
        let start = first.file_offset(part.start).unwrap_or(first.in_file.start);
        let end = last.file_offset(part.end).unwrap_or(last.in_file.end);
        Some(start..end)
    }

    fn piece_at(&self, offset: usize) -> Option<&Piece> {
        let index = self
            .pieces
            .partition_point(|piece| piece.in_text.end <= offset);
        self.pieces.get(index)
    }

    fn locate_trimmed(&self) -> Option<Range<usize>> {
        let start = self.text.len() - self.text.trim_start().len();
        self.locate(start..self.text.trim_end().len())
    }

    /// Notes how `line`, which is `self.text` on one line, lies in that. The two differ only in white
    /// space, so the other characters are paired.
    fn align(&mut self, line: &str) {
        if line.len() == self.text.len() {
            return;
        }
        for (in_line, in_text) in visible_chars(line).zip(visible_chars(&self.text)) {
            let shift = in_text.start - in_line.start;
            if self.shifts.last().map_or(0, |&(_, last)| last) != shift {
                self.shifts.push((in_line.start, shift));
            }
        }
    }

    /// Like `locate`, for a part of the line that was aligned.
    fn locate_in_line(&self, part: Range<usize>) -> Option<Range<usize>> {
        let shifted = |offset: usize| {
            let before = &self.shifts[..self.shifts.partition_point(|&(from, _)| from <= offset)];
            offset + before.last().map_or(0, |&(_, shift)| shift)
        };
        self.locate(shifted(part.start)..shifted(part.end.checked_sub(1)?) + 1)
    }
}

/// The bytes of each character that is not white space.
fn visible_chars(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.char_indices()
        .filter(|(_, c)| !c.is_whitespace())
        .map(|(start, c)| start..start + c.len_utf8())
}

/// Collects an `Inline` from the parser's events. One builder serves a whole document.
#[derive(Default)]
pub struct InlineBuilder {
    inline: Inline,
    source_map: SourceMap,
    open_strikes: usize,
}

impl InlineBuilder {
    pub fn is_empty(&self) -> bool {
        self.source_map.text.is_empty() && self.inline.struck.is_empty()
    }

    fn is_at_opening(&self) -> bool {
        self.source_map.text.trim_start().is_empty()
    }

    /// Bold text, code or a link starts here.
    pub fn start_marked(&mut self) {
        if self.is_at_opening() {
            self.inline.opens_marked = true;
        } else {
            self.source_map.marks.push(self.source_map.text.len());
        }
    }

    pub fn start_link(&mut self, target: &str) {
        self.inline.link.get_or_insert_with(|| target.to_owned());
        self.start_marked();
    }

    pub fn start_strike(&mut self) {
        self.open_strikes += 1;
        self.inline.opens_struck |= self.is_at_opening();
    }

    pub fn end_strike(&mut self) {
        self.open_strikes = self.open_strikes.saturating_sub(1);
    }

    pub fn push(&mut self, text: &str, range: Range<usize>) {
        if self.is_empty() {
            self.inline.range.start = range.start;
        }
        self.inline.range.end = range.end;
        if self.open_strikes > 0 {
            self.inline.struck.push_str(text);
        } else {
            self.source_map.push(text, range);
        }
    }

    /// For a cell or a heading, whose range is that of the whole element.
    pub fn set_range(&mut self, range: Range<usize>) {
        self.inline.range = range;
    }

    pub fn discard(&mut self) {
        self.inline = Inline::default();
        self.source_map.clear();
    }

    /// Finishes a cell.
    pub fn take(&mut self) -> Inline {
        let inline = self.finish();
        self.source_map.clear();
        inline
    }

    /// Finishes a heading or a paragraph. It borrows the source map, whose memory is then used again.
    pub fn lend(&mut self, visit: impl FnOnce(&Inline)) {
        let mut inline = self.finish();
        self.source_map.align(&inline.text);
        inline.source_map = std::mem::take(&mut self.source_map);
        visit(&inline);
        self.source_map = inline.source_map;
        self.source_map.clear();
    }

    fn finish(&mut self) -> Inline {
        let mut inline = std::mem::take(&mut self.inline);
        inline.text = one_line(&self.source_map.text);
        inline.text_range = self
            .source_map
            .locate_trimmed()
            .unwrap_or(inline.range.clone());
        inline
    }
}

#[cfg(test)]
mod tests {
    use crate::files::markdown::read;
    use crate::files::markup::Block;

    /// What `markdown` holds where the text of its last paragraph or first cell has `word`.
    fn written<'a>(markdown: &'a str, word: &str) -> &'a str {
        let mut range = 0..0;
        read(markdown, |block| {
            if let Block::Paragraph(_, inline) | Block::TableHead([inline, ..]) = block {
                let start = inline.text.find(word).unwrap();
                range = inline.locate(start..start + word.len());
            }
        });
        &markdown[range]
    }

    #[test]
    fn a_part_of_the_text_is_traced_back_through_markup() {
        assert_eq!(written("> *é*  [a](R-1)\n> ~~b~~ `R-2` c", "R-2"), "R-2");
        assert_eq!(written("**R\\_1**: a", "R_1"), "R\\_1");
        assert_eq!(written("a &amp; b", "&"), "&amp;");
    }

    #[test]
    fn a_part_of_a_cell_is_traced_back_or_else_its_whole_text() {
        assert_eq!(written("| **`R-1`** |\n|-|", "R-1"), "R-1");
        assert_eq!(written("| ~~R-1~~ [R-2](x) |\n|-|", "R-2"), "R-2");
        assert_eq!(written("| a *b* c |\n|-|", "b"), "a *b* c");
    }
}
