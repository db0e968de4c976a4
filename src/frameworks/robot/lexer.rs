//! Cuts a file into statements, each a row of cells with the rows that continue it.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

const CONTINUATION: &str = "...";

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub text: &'a str,
    pub start: usize,
}

impl Cell<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end()
    }
}

pub struct Statement<'a> {
    /// Never empty, and none of them is.
    pub cells: Vec<Cell<'a>>,
    pub is_indented: bool,
    /// Where its first cell starts, or the pipe before that.
    pub start: usize,
    /// Each line that continues it, from its `...` to its last cell.
    pub continuations: Vec<Range<usize>>,
}

pub struct Lexed<'a> {
    pub statements: Vec<Statement<'a>>,
    pub comments: Vec<Range<usize>>,
}

pub fn lex(text: &str) -> Lexed<'_> {
    let mut lexed = Lexed {
        statements: Vec::new(),
        comments: Vec::new(),
    };
    let body = text.trim_start_matches('\u{feff}');
    let mut start = text.len() - body.len();
    for line in body.split_inclusive(['\n', '\r']) {
        let text = line.trim_end();
        lexed.add_line(Cell { text, start });
        start += line.len();
    }
    lexed
}

impl<'a> Lexed<'a> {
    fn add_line(&mut self, line: Cell<'a>) {
        let mut cells = cells_of(line);
        if let Some(at) = cells.iter().position(|cell| cell.text.starts_with('#')) {
            self.comments.push(cells[at].start..line.end());
            cells.truncate(at);
        }
        let is_indented = cells.first().is_some_and(|cell| cell.text.is_empty());
        cells.retain(|cell| !cell.text.is_empty());
        let (Some(first), Some(last)) = (cells.first(), cells.last()) else {
            return;
        };
        match self.statements.last_mut() {
            Some(statement) if first.text == CONTINUATION => {
                statement.continuations.push(first.start..last.end());
                statement.cells.extend(&cells[1..]);
            }
            _ => self.statements.push(Statement {
                cells,
                is_indented,
                start: line.end() - line.text.trim_start().len(),
                continuations: Vec::new(),
            }),
        }
    }
}

/// Two spaces or a tab part the cells of a line, unless it opens with a pipe.
pub fn cells_of(line: Cell) -> Vec<Cell> {
    static SPACES: LazyLock<Regex> = lazy_regex!(r"\s{2,}|\t");
    let mut cells = Vec::new();
    let mut add = |range: Range<usize>| {
        let text = line.text[range.clone()].trim_start();
        cells.push(Cell {
            text: text.trim_end(),
            start: line.start + range.end - text.len(),
        });
    };
    let has_pipes = is_pipe(line.text, 0);
    let mut start = usize::from(has_pipes);
    let separators: Vec<Range<usize>> = if has_pipes {
        let pipes = (1..line.text.len()).filter(|&at| is_pipe(line.text, at));
        pipes.map(|at| at..at + 1).collect()
    } else {
        SPACES.find_iter(line.text).map(|it| it.range()).collect()
    };
    for separator in separators {
        add(start..separator.start);
        start = separator.end;
    }
    add(start..line.text.len());
    cells
}

/// Whether a pipe that parts cells stands at `at`. It needs space on both sides.
fn is_pipe(line: &str, at: usize) -> bool {
    line.as_bytes().get(at) == Some(&b'|')
        && line[..at]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
        && line[at + 1..]
            .chars()
            .next()
            .is_none_or(char::is_whitespace)
}
