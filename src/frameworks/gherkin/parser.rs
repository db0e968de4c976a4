//! Reads a feature file line by line, into a block for each title.

use std::ops::Range;

use super::dialect::{Dialect, Grammar, Keyword, Title};

/// A line without the space around it.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: usize,
    pub number: usize,
    pub indent: usize,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }
}

/// A title, with the tags above it and all below it up to the next title.
pub struct Block<'a> {
    pub title: Title<'a>,
    pub line: Line<'a>,
    /// Each line of tags, without its comment.
    pub tags: Vec<Line<'a>>,
    /// How many of those were written for a scenario above it that is commented out. A runner
    /// still gives them to this one.
    pub stray_tag_count: usize,
    /// Where its description ends, or else its title.
    pub description_end: usize,
    pub has_steps: bool,
    /// The table of an `Examples`, with its heading, or else that of the last step.
    pub rows: Vec<Line<'a>>,
    pub end: usize,
}

impl Block<'_> {
    pub fn start(&self) -> usize {
        self.tags
            .get(self.stray_tag_count)
            .unwrap_or(&self.line)
            .start
    }

    pub fn is_scenario(&self) -> bool {
        matches!(self.title.keyword, Keyword::Scenario | Keyword::Outline)
    }

    fn has_body(&self) -> bool {
        self.has_steps || !self.rows.is_empty()
    }
}

#[derive(Default)]
pub struct Document<'a> {
    pub grammar: Grammar,
    pub dialect: Dialect,
    pub blocks: Vec<Block<'a>>,
    /// The comments and the lines of descriptions.
    pub comments: Vec<Range<usize>>,
    /// The steps, tables and doc strings.
    pub data: Vec<Range<usize>>,
    /// Some line stands where Gherkin does not allow it.
    pub is_broken: bool,
    /// The tags that wait for their title.
    tags: Vec<Line<'a>>,
    /// Whether the last step has one.
    has_doc_string: bool,
}

impl<'a> Document<'a> {
    pub fn read(text: &'a str, grammar: Grammar) -> Self {
        let body = text.trim_start_matches('\u{feff}');
        let mut document = Self {
            grammar,
            dialect: Dialect::of(body),
            ..Self::default()
        };
        let mut lines = lines(body, text.len() - body.len());
        while let Some(line) = lines.next() {
            let is_in_steps = document.blocks.last().is_some_and(|block| block.has_steps);
            let marks = grammar.doc_string_marks();
            match marks
                .iter()
                .find(|it| is_in_steps && line.text.starts_with(*it))
            {
                Some(mark) => {
                    let closing = lines.find(|line| line.text.starts_with(mark));
                    document.is_broken |= closing.is_none() || document.has_doc_string;
                    document.has_doc_string = true;
                    document.add_data(line.start..closing.map_or(text.len(), |it| it.end()));
                }
                None => document.add_line(line),
            }
        }
        document.is_broken |= !document.tags.is_empty();
        document
    }

    fn add_line(&mut self, line: Line<'a>) {
        if line.text.starts_with('#') {
            self.add_comment(line);
        } else if line.text.starts_with('@') {
            self.add_tags(line);
        } else if let Some(title) = self.dialect.title(line.text).filter(|it| self.allows(it)) {
            self.is_broken |= title.keyword == Keyword::Background && !self.tags.is_empty();
            self.blocks.push(Block {
                title,
                line,
                tags: std::mem::take(&mut self.tags),
                stray_tag_count: 0,
                description_end: line.end(),
                has_steps: false,
                rows: Vec::new(),
                end: line.end(),
            });
        } else {
            self.is_broken |= !self.tags.is_empty();
            self.add_to_block(line);
        }
    }

    /// A comment that is indented below a step is that scenario's, and not above the next.
    fn add_comment(&mut self, line: Line) {
        if let Some(block) = self.blocks.last_mut()
            && block.has_body()
            && self.tags.is_empty()
            && line.indent > block.line.indent
        {
            block.end = line.end();
        }
        self.comments.push(line.span());
    }

    fn add_tags(&mut self, line: Line<'a>) {
        let mut hashes = line.text.match_indices('#').map(|(at, _)| at);
        let comment = hashes.find(|&at| line.text[..at].ends_with(char::is_whitespace));
        self.comments
            .extend(comment.map(|at| line.start + at..line.end()));
        let text = line.text[..comment.unwrap_or(line.text.len())].trim_end();
        self.tags.push(Line { text, ..line });
    }

    /// Whether `title` can come next. In a description, one that cannot is only text.
    fn allows(&self, title: &Title) -> bool {
        let Some(last) = self.blocks.last() else {
            return title.keyword == Keyword::Feature;
        };
        match title.keyword {
            Keyword::Feature => false,
            Keyword::Background => matches!(last.title.keyword, Keyword::Feature | Keyword::Rule),
            Keyword::Examples => last.is_scenario() || last.title.keyword == Keyword::Examples,
            Keyword::Rule | Keyword::Scenario | Keyword::Outline => true,
        }
    }

    fn add_to_block(&mut self, line: Line<'a>) {
        let Some(block) = self.blocks.last_mut() else {
            self.is_broken = true;
            return self.data.push(line.span());
        };
        let is_row = line.text.starts_with('|');
        let takes_steps = block.is_scenario() || block.title.keyword == Keyword::Background;
        if takes_steps && self.dialect.is_step(line.text, self.grammar) {
            block.has_steps = true;
            block.rows.clear();
            self.has_doc_string = false;
        } else if is_row && (block.has_steps || block.title.keyword == Keyword::Examples) {
            // behave does not mind if a row lacks its last pipe.
            let is_open = |row: &Line| self.grammar == Grammar::Behave && !row.text.ends_with('|');
            let width = |row: &Line| cells(row.text).len() + usize::from(is_open(row));
            self.is_broken |= block
                .rows
                .last()
                .is_some_and(|it| width(it) != width(&line));
            block.rows.push(line);
        } else if block.has_body() {
            self.is_broken = true;
        } else {
            (block.description_end, block.end) = (line.end(), line.end());
            return self.comments.push(line.span());
        }
        self.add_data(line.span());
    }

    fn add_data(&mut self, span: Range<usize>) {
        if let Some(block) = self.blocks.last_mut() {
            block.end = span.end;
        }
        self.data.push(span);
    }
}

/// The lines of `text` that are not blank. It starts at `offset` in its file.
fn lines(text: &str, mut offset: usize) -> impl Iterator<Item = Line<'_>> {
    let all = text
        .split_inclusive('\n')
        .zip(1..)
        .map(move |(raw, number)| {
            let indent = raw.len() - raw.trim_start().len();
            let start = offset + indent;
            offset += raw.len();
            Line {
                text: raw.trim(),
                start,
                number,
                indent,
            }
        });
    all.filter(|line| !line.text.is_empty())
}

/// The values in a row of a table. What follows the last pipe is none.
pub fn cells(row: &str) -> Vec<String> {
    let (mut cells, mut cell) = (Vec::new(), String::new());
    let mut characters = row.chars().skip(1).peekable();
    while let Some(character) = characters.next() {
        match character {
            '|' => cells.push(std::mem::take(&mut cell).trim().to_owned()),
            '\\' => cell.push(match characters.next_if(|next| "n|\\".contains(*next)) {
                Some('n') => '\n',
                escaped => escaped.unwrap_or('\\'),
            }),
            _ => cell.push(character),
        }
    }
    cells
}
