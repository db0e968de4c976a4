//! The rows of a table before their markup is read, and tables that are written as CSV.

use std::mem::take;

use super::line::Line;

/// The pieces of the file that hold the text of a cell.
pub type Cell<'a> = Vec<Line<'a>>;
pub type Row<'a> = Vec<Cell<'a>>;

/// Short rows are filled up to at most this many cells, so that a wide head over many short rows
/// does not take quadratic time.
pub const WIDEST_PADDING: usize = 64;

/// The records of `lines`. The `csv` crate would not say where each piece of a field is written.
pub fn quoted_csv<'a>(lines: &[Line<'a>], delimiter: char, quote: char) -> Vec<Row<'a>> {
    let (mut rows, mut row, mut cell) = (Vec::new(), Row::new(), Cell::new());
    let mut is_quoted = false;
    for line in lines.iter().filter(|line| !line.is_blank()) {
        let mut start = 0;
        let mut chars = line.text.char_indices().peekable();
        while let Some((at, c)) = chars.next() {
            if c == quote && is_quoted {
                cell.push(line.slice(start..at));
                start = at + 1;
                is_quoted = chars.next_if(|&(_, next)| next == quote).is_some();
            } else if c == quote && line.text[start..at].trim_end().is_empty() {
                start = at + 1;
                is_quoted = true;
            } else if c == delimiter && !is_quoted {
                cell.push(line.slice(start..at));
                row.push(take(&mut cell));
                start = at + c.len_utf8();
            }
        }
        cell.push(line.slice(start..line.text.len()));
        if !is_quoted {
            row.push(take(&mut cell));
            rows.push(take(&mut row));
        }
    }
    if is_quoted {
        row.push(cell);
        rows.push(row);
    }
    rows
}

pub fn csv<'a>(lines: &[Line<'a>], delimiter: char) -> Vec<Row<'a>> {
    quoted_csv(lines, delimiter, '"')
}

/// Puts cells that span columns and rows in their places. The places that they cover stay empty.
#[derive(Default)]
pub struct Layout<C> {
    rows: Vec<Vec<C>>,
    row: Vec<C>,
    /// For each column, the first row that no cell from above reaches into.
    free_from: Vec<usize>,
}

impl<C: Default> Layout<C> {
    pub fn place(&mut self, cell: C, columns: usize, rows: usize) {
        let first = self.filled();
        self.row.push(cell);
        self.row
            .resize_with(first + columns.clamp(1, WIDEST_PADDING), C::default);
        self.free_from.resize(WIDEST_PADDING, 0);
        for free_from in self.free_from.iter_mut().take(self.row.len()).skip(first) {
            *free_from = self.rows.len().saturating_add(rows);
        }
    }

    /// How many columns of the current row are taken.
    pub fn filled(&mut self) -> usize {
        while self
            .free_from
            .get(self.row.len())
            .is_some_and(|&row| row > self.rows.len())
        {
            self.row.push(C::default());
        }
        self.row.len()
    }

    pub fn end_row(&mut self) {
        if !self.row.is_empty() {
            self.rows.push(take(&mut self.row));
        }
    }

    pub fn finish(mut self) -> Vec<Vec<C>> {
        self.end_row();
        self.rows
    }
}
