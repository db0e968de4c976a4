//! The four ways to write a table. A cell that spans others is put in the first of them.

use std::mem::take;

use super::lists::{is_bullet, item_lines};
use crate::files::markup::directives::{Field, option};
use crate::files::markup::line::{Line, dedent, leading};
use crate::files::markup::rows::{self, Row};

/// The rows of the grid table that `lines` open with, and how many lines it has.
pub fn grid<'a>(lines: &[Line<'a>]) -> Option<(Vec<Row<'a>>, usize)> {
    if !lines[0].text.starts_with("+-") || !is_grid_border(lines[0].text) {
        return None;
    }
    let table = leading(lines, |line| line.text.starts_with(['+', '|']));
    let borders = table.iter().filter(|line| is_grid_border(line.text));
    let mut edges: Vec<usize> = borders
        .flat_map(|line| line.text.match_indices('+'))
        .map(|(at, _)| at)
        .collect();
    edges.sort_unstable();
    edges.dedup();
    let (mut rows, mut row) = (Vec::new(), Row::new());
    for line in table {
        let mut ends_row = false;
        for (column, piece) in grid_pieces(line, &edges) {
            let is_ruled =
                line.text[..piece.start - line.start].ends_with('+') && is_grid_border(piece.text);
            ends_row |= is_ruled;
            if !is_ruled {
                add(&mut row, column, piece);
            }
        }
        if ends_row && !row.is_empty() {
            rows.push(take(&mut row));
        }
    }
    rows.extend((!row.is_empty()).then_some(row));
    Some((rows, table.len()))
}

fn is_grid_border(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| matches!(c, '+' | '-' | '='))
}

/// What stands between the bars of `line`, each with its column.
fn grid_pieces<'a>(line: &Line<'a>, edges: &[usize]) -> Vec<(usize, Line<'a>)> {
    let mut bars: Vec<(usize, usize)> = (line.text.char_indices().enumerate())
        .filter(|(_, (_, c))| matches!(c, '|' | '+'))
        .filter_map(|(position, (at, _))| Some((edges.binary_search(&position).ok()?, at)))
        .collect();
    // Wide characters and careless edits shift the bars, which can then still be counted.
    if bars.len() < edges.len() && line.text.matches('|').count() == edges.len() {
        bars = line
            .text
            .match_indices('|')
            .map(|(at, _)| at)
            .enumerate()
            .collect();
    }
    let mut pieces = Vec::new();
    for (index, &(column, at)) in bars.iter().enumerate() {
        let end = bars
            .get(index + 1)
            .map_or(line.text.len(), |&(_, next)| next);
        if at + 1 < end {
            pieces.push((column, line.part(at + 1..end)));
        }
    }
    pieces
}

fn add<'a>(row: &mut Row<'a>, column: usize, piece: Line<'a>) {
    if row.len() <= column {
        row.resize(column + 1, Vec::new());
    }
    row[column].push(piece);
}

/// Like `grid`, for a table whose columns are marked by runs of `=`.
pub fn simple<'a>(lines: &[Line<'a>]) -> Option<(Vec<Row<'a>>, usize)> {
    let is_rule = |line: &Line, mark: char| {
        line.text.starts_with(mark) && line.text.chars().all(|c| c == mark || c == ' ')
    };
    let is_border = |line: &Line| is_rule(line, '=') && line.text.contains(' ');
    if !is_border(&lines[0]) {
        return None;
    }
    let mut borders = (1..lines.len()).filter(|&index| is_border(&lines[index]));
    let mut last = borders.next()?;
    if lines.get(last + 1).is_some_and(|next| !next.is_blank()) {
        last = borders.next().unwrap_or(last);
    }
    let starts: Vec<usize> = lines[0]
        .text
        .match_indices(" =")
        .map(|(at, _)| at + 1)
        .collect();
    let mut rows: Vec<Row> = Vec::new();
    let mut is_after_rule = true;
    for line in lines[1..last].iter().filter(|line| !line.is_blank()) {
        if is_border(line) || line.text.starts_with("--") && is_rule(line, '-') {
            is_after_rule = true;
            continue;
        }
        // A line with nothing in the first column continues the row above.
        if take(&mut is_after_rule) || line.indent < starts[0] {
            rows.push(Row::new());
        }
        add_simple_line(rows.last_mut()?, line, &starts);
    }
    Some((rows, last + 1))
}

/// `starts` has the position of each column but the first. No word is cut in two.
fn add_simple_line<'a>(row: &mut Row<'a>, line: &Line<'a>, starts: &[usize]) {
    let column_at =
        |position: usize| starts.partition_point(|&start| start <= line.indent + position);
    let (mut column, mut start) = (column_at(0), 0);
    for (position, (at, c)) in line.text.char_indices().enumerate() {
        let starts_word = c != ' ' && line.text[..at].ends_with(' ');
        if starts_word && column_at(position) > column {
            add(row, column, line.part(start..at));
            (column, start) = (column_at(position), at);
        }
    }
    add(row, column, line.after(start));
}

/// The body of a `list-table`, which is a list of lists.
pub fn list<'a>(body: &[Line<'a>]) -> Vec<Row<'a>> {
    let rows = items(&dedent(body, usize::MAX));
    rows.iter()
        .map(|row| items(row))
        .filter(|cells| !cells.is_empty())
        .collect()
}

fn items<'a>(lines: &[Line<'a>]) -> Vec<Vec<Line<'a>>> {
    let starts = (0..lines.len()).filter(|&index| is_bullet(&lines[index]));
    starts.map(|index| item_lines(&lines[index..])).collect()
}

pub fn csv<'a>(options: &[Field<'a>], body: &[Line<'a>]) -> Vec<Row<'a>> {
    let delimiter = match option(options, "delim").map(|value| value[0].text) {
        Some("tab") => '\t',
        Some("space") => ' ',
        written => written.and_then(|text| text.chars().next()).unwrap_or(','),
    };
    let header = option(options, "header").unwrap_or_default();
    // Documents also have commas in the header of a table with another delimiter.
    let has_delimiter = header.iter().any(|line| line.text.contains(delimiter));
    let mut rows = rows::csv(header, if has_delimiter { delimiter } else { ',' });
    let quote = option(options, "quote").and_then(|value| value[0].text.chars().next());
    let quote = quote.filter(char::is_ascii).unwrap_or('"');
    rows.extend(rows::quoted_csv(body, delimiter, quote));
    rows
}
