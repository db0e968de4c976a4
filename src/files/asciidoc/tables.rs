//! Tables. Their cells follow one another freely, and only the width of the table makes rows.

use super::attributes::Attributes;
use crate::files::markup::line::Line;
use crate::files::markup::rows::{self, Cell, Layout, Row, WIDEST_PADDING};

/// `mark` is the first character of the table's delimiter.
pub fn rows<'a>(mark: char, attributes: &Attributes, lines: &[Line<'a>]) -> Vec<Row<'a>> {
    let separator = attributes
        .get("separator")
        .and_then(|written| written.text.chars().next());
    match (attributes.get("format").map(|format| format.text), mark) {
        (Some("tsv"), _) => rows::csv(lines, '\t'),
        (Some("csv"), _) | (None, ',') => rows::csv(lines, separator.unwrap_or(',')),
        (Some("dsv"), _) | (None, ':') => rows::csv(lines, separator.unwrap_or(':')),
        _ => {
            let cells = cells(lines, separator.unwrap_or('|'));
            let declared = attributes.get("cols").map(|cols| declared_width(cols.text));
            let width = declared.unwrap_or_else(|| first_line_width(&cells));
            arrange(cells, width)
        }
    }
}

/// `3`, `1,2,1` and `2*,1` all give three columns.
fn declared_width(cols: &str) -> usize {
    let repeats = |column: &str| {
        column
            .split_once('*')
            .and_then(|(count, _)| count.trim().parse().ok())
            .unwrap_or(1)
    };
    let listed = || {
        cols.split([',', ';'])
            .map(repeats)
            .fold(0, usize::saturating_add)
    };
    cols.parse().unwrap_or_else(|_| listed())
}

/// The first row goes on until a line starts with a cell.
fn first_line_width(cells: &[Written]) -> usize {
    let later = cells
        .iter()
        .skip(1)
        .take_while(|cell| !cell.starts_line)
        .count();
    cells
        .iter()
        .take(1 + later)
        .map(|cell| cell.specifier.columns * cell.specifier.copies)
        .sum()
}

fn arrange(cells: Vec<Written<'_>>, width: usize) -> Vec<Row<'_>> {
    let mut layout = Layout::default();
    for Written {
        specifier, text, ..
    } in cells
    {
        for _ in 0..specifier.copies {
            layout.place(text.clone(), specifier.columns, specifier.rows);
            if layout.filled() >= width {
                layout.end_row();
            }
        }
    }
    layout.finish()
}

struct Written<'a> {
    specifier: Specifier,
    starts_line: bool,
    text: Cell<'a>,
}

fn cells<'a>(lines: &[Line<'a>], separator: char) -> Vec<Written<'a>> {
    let mut cells: Vec<Written> = Vec::new();
    for line in lines {
        let mut start = 0;
        let bars = line.text.match_indices(separator).map(|(at, _)| at);
        for at in bars.filter(|&at| !line.text[..at].ends_with('\\')) {
            // A specifier is a word of its own, so the `a` of `|a|b` is text.
            let before = &line.text[start..at];
            let word = before
                .rsplit([' ', '\t'])
                .next()
                .filter(|word| start == 0 || word.len() < before.len());
            let specifier = word.and_then(|word| Some((Specifier::parse(word)?, word.len())));
            let (specifier, length) = specifier.unwrap_or((Specifier::SINGLE, 0));
            if let Some(open) = cells.last_mut() {
                open.text.push(line.part(start..at - length));
            }
            cells.push(Written {
                specifier,
                starts_line: at == length,
                text: Cell::new(),
            });
            start = at + separator.len_utf8();
        }
        if let Some(open) = cells.last_mut() {
            open.text.push(line.after(start));
        }
    }
    cells
}

/// What stands before the bar of a cell, such as `2.3+^.>a`.
#[derive(Clone, Copy)]
struct Specifier {
    columns: usize,
    rows: usize,
    copies: usize,
}

impl Specifier {
    const SINGLE: Self = Self {
        columns: 1,
        rows: 1,
        copies: 1,
    };

    fn parse(word: &str) -> Option<Self> {
        let word = word
            .strip_suffix(['a', 'd', 'e', 'h', 'l', 'm', 's', 'v'])
            .unwrap_or(word);
        let word = [".<", ".^", ".>"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word);
        let word = word.strip_suffix(['<', '^', '>']).unwrap_or(word);
        if word.is_empty() {
            return Some(Self::SINGLE);
        }
        let count = |digits: &str| {
            if digits.is_empty() {
                Some(1)
            } else {
                digits.parse::<usize>().ok()
            }
        };
        let factor = word
            .strip_suffix(['+', '*'])
            .filter(|factor| !factor.is_empty())?;
        let (columns, rows) = factor.split_once('.').unwrap_or((factor, ""));
        let (columns, rows) = (count(columns)?.clamp(1, WIDEST_PADDING), count(rows)?);
        Some(if word.ends_with('*') {
            Self {
                copies: columns,
                ..Self::SINGLE
            }
        } else {
            Self {
                columns,
                rows,
                copies: 1,
            }
        })
    }
}
