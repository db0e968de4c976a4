//! Lines, and parts of lines, that remember where in the file they are.

use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    /// Without the white space around it.
    pub text: &'a str,
    /// The offset of `text` in the file.
    pub start: usize,
    /// In columns, from the margin of the block that is being read.
    pub indent: usize,
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    pub fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// A part that keeps its white space.
    pub fn slice(&self, part: Range<usize>) -> Self {
        Self {
            start: self.start + part.start,
            text: &self.text[part],
            indent: 0,
        }
    }

    pub fn part(&self, part: Range<usize>) -> Self {
        let text = self.text[part.clone()].trim_end();
        let end = part.start + text.len();
        self.slice(end - text.trim_start().len()..end)
    }

    pub fn after(&self, offset: usize) -> Self {
        self.part(offset..self.text.len())
    }

    pub fn strip_prefix(&self, prefix: &str) -> Option<Self> {
        let is_there = self.text.starts_with(prefix);
        is_there.then(|| self.after(prefix.len()))
    }

    pub fn split_once(&self, separator: &str) -> Option<(Self, Self)> {
        let at = self.text.find(separator)?;
        Some((self.part(0..at), self.after(at + separator.len())))
    }

    /// The first word, and the rest.
    pub fn split_word(&self) -> (Self, Self) {
        let end = self.text.find([' ', '\t']).unwrap_or(self.text.len());
        (self.part(0..end), self.after(end))
    }

    /// The character that it consists of, if it is one character over and over.
    pub fn repeated(&self) -> Option<char> {
        let first = self.text.chars().next()?;
        self.text.chars().all(|c| c == first).then_some(first)
    }
}

/// The lines of `text`, from the offset `from` on.
pub fn split(text: &str, from: usize, tab_width: usize) -> Vec<Line<'_>> {
    let mut start = from;
    let mut lines = Vec::new();
    for written in text[from..].split_inclusive('\n') {
        let content = written.trim_end().trim_start_matches([' ', '\t']);
        let margin = &written[..written.trim_end().len() - content.len()];
        let indent = margin.bytes().fold(0, |column, byte| match byte {
            b'\t' => (column / tab_width + 1) * tab_width,
            _ => column + 1,
        });
        lines.push(Line {
            text: content,
            start: start + margin.len(),
            indent,
        });
        start += written.len();
    }
    lines
}

/// The lines at the start that pass `test`.
pub fn leading<'l, 'a>(lines: &'l [Line<'a>], test: impl Fn(&Line) -> bool) -> &'l [Line<'a>] {
    &lines[..lines.iter().take_while(|line| test(line)).count()]
}

/// The lines at the start that are indented by more than `margin`, with the blank ones among them.
pub fn indented<'l, 'a>(lines: &'l [Line<'a>], margin: usize) -> &'l [Line<'a>] {
    let run = leading(lines, |line| line.is_blank() || line.indent > margin);
    let last = run.iter().rposition(|line| !line.is_blank());
    &run[..last.map_or(0, |last| last + 1)]
}

/// `lines` without their common indentation, or without `at_most` columns of it.
pub fn dedent<'a>(lines: &[Line<'a>], at_most: usize) -> Vec<Line<'a>> {
    let written = lines.iter().filter(|line| !line.is_blank());
    let margin = written.fold(at_most, |margin, line| margin.min(line.indent));
    dedent_by(lines, margin)
}

pub fn dedent_by<'a>(lines: &[Line<'a>], margin: usize) -> Vec<Line<'a>> {
    let shift = |line: &Line<'a>| Line {
        indent: line.indent.saturating_sub(margin),
        ..*line
    };
    lines.iter().map(shift).collect()
}

/// The bytes from the first of `lines` to the last, without blank lines around them.
pub fn extent(lines: &[Line]) -> Range<usize> {
    let mut written = lines.iter().filter(|line| !line.is_blank());
    match written.next() {
        Some(first) => first.start..written.next_back().unwrap_or(first).end(),
        None => lines.first().map_or(0..0, Line::range),
    }
}
