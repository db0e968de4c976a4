//! Tells the kinds of block apart, and reads titles and paragraphs.
//!
//! Each method that reads a block gets the lines from its first on, and gives how many it took.

use super::tables;
use crate::files::markup::line::{Line, dedent, extent, indented, leading};
use crate::files::markup::sink::Sink;

/// A shorter line of punctuation is text, unless it is as long as the title over it.
const SHORTEST_RULE: usize = 4;

pub struct Reader<'s, 'a> {
    pub sink: &'s mut Sink<'a>,
    /// The character of each level of title, and whether it has an overline.
    adornments: Vec<(char, bool)>,
}

impl<'s, 'a> Reader<'s, 'a> {
    pub fn new(sink: &'s mut Sink<'a>) -> Self {
        Self {
            sink,
            adornments: Vec::new(),
        }
    }

    pub fn read_indented(&mut self, lines: &[Line]) {
        self.read_blocks(&dedent(lines, usize::MAX));
    }

    pub fn read_blocks(&mut self, mut lines: &[Line]) {
        if !self.sink.enter(lines) {
            return;
        }
        while !lines.is_empty() {
            lines = &lines[self.read_block(lines)..];
        }
        self.sink.leave();
    }

    fn read_block(&mut self, lines: &[Line]) -> usize {
        if lines[0].is_blank() {
            return 1;
        }
        if lines[0].indent > 0 {
            let quote = indented(lines, 0);
            self.read_indented(quote);
            return quote.len();
        }
        self.explicit_markup(lines)
            .or_else(|| self.table(lines))
            .or_else(|| self.title(lines))
            .or_else(|| self.list(lines))
            .or_else(|| self.field(lines))
            .or_else(|| self.line_block(lines))
            .or_else(|| self.doctest(lines))
            .or_else(|| self.definition(lines))
            .unwrap_or_else(|| self.paragraph(lines))
    }

    fn table(&mut self, lines: &[Line]) -> Option<usize> {
        let (rows, length) = tables::grid(lines).or_else(|| tables::simple(lines))?;
        self.sink.table(&rows);
        Some(length)
    }

    /// A title, or a rule between two parts of a section.
    fn title(&mut self, lines: &[Line]) -> Option<usize> {
        let overline = adornment(&lines[0]);
        let is_overlined = overline.is_some();
        let length = 2 + usize::from(is_overlined);
        if let Some([.., title, underline]) = lines.get(..length)
            && let Some(mark) = adornment(underline)
            && overline.is_none_or(|overline| overline == mark)
            && !title.is_blank()
            && underline.text.len() >= title.text.chars().count().min(SHORTEST_RULE)
        {
            let level = self.level((mark, is_overlined));
            self.sink.heading(level, *title, extent(&lines[..length]));
            return Some(length);
        }
        (is_overlined && lines[0].text.len() >= SHORTEST_RULE).then_some(1)
    }

    fn level(&mut self, adornment: (char, bool)) -> usize {
        let known = self.adornments.iter().position(|&known| known == adornment);
        1 + known.unwrap_or_else(|| {
            self.adornments.push(adornment);
            self.adornments.len() - 1
        })
    }

    fn line_block(&mut self, lines: &[Line]) -> Option<usize> {
        if lines[0].split_word().0.text != "|" {
            return None;
        }
        let block = leading(lines, |line| !line.is_blank());
        let text: Vec<Line> = block
            .iter()
            .map(|line| line.strip_prefix("|").unwrap_or(*line))
            .collect();
        self.sink.paragraph(&text);
        Some(block.len())
    }

    fn doctest(&mut self, lines: &[Line]) -> Option<usize> {
        lines[0].strip_prefix(">>> ")?;
        let block = leading(lines, |line| !line.is_blank());
        self.sink.code(block, block);
        Some(block.len())
    }

    fn paragraph(&mut self, lines: &[Line]) -> usize {
        let mut text = leading(lines, |line| !line.is_blank() && line.indent == 0).to_vec();
        let length = text.len();
        let last = &mut text[length - 1];
        let Some(before) = last.text.strip_suffix("::") else {
            self.sink.paragraph(&text);
            return length;
        };
        // One of the two colons stays if they follow a word.
        let keeps_colon = !before.is_empty() && !before.ends_with(' ');
        *last = last.part(0..before.len() + usize::from(keeps_colon));
        self.sink.paragraph(&text);
        let literal = indented(&lines[length..], 0);
        if !literal.is_empty() {
            self.sink.code(literal, literal);
        }
        length + literal.len()
    }
}

fn adornment(line: &Line) -> Option<char> {
    line.repeated()
        .filter(|mark| mark.is_ascii_punctuation() && line.indent == 0)
}
