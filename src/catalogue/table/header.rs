//! Finds the header of a spreadsheet, which a title, a date and empty rows may stand above.

use super::{Line, bare_id};
use crate::catalogue::shape::{family, is_coded};
use crate::catalogue::{Context, columns};

/// How many rows are searched for the header.
pub const WITHIN_ROWS: usize = 30;
/// A section's title may stand between two rows with ids.
const NEXT_ID_WITHIN: usize = 3;

/// How a header was found, from the worst way to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Found {
    ByWidth,
    AboveIds,
    ByName,
}

/// The position of the header among the first `lines`. If the table has none, that of its first row.
pub fn find(lines: &[Line], context: &Context) -> Option<(Found, usize)> {
    let searched = &lines[..lines.len().min(WITHIN_ROWS)];
    // "ID, DOC-7" above a table is the id of the document.
    let is_named = |line: &Line| {
        let texts = line.texts();
        let is_attribute = filled(line) == 2 && texts.iter().any(|text| is_coded(text));
        columns::has_id_column(&texts, context) && !is_attribute
    };
    if let Some(position) = searched.iter().position(is_named) {
        return Some((Found::ByName, position));
    }
    for (position, line) in searched.iter().enumerate() {
        if let Some(column) = column_of_series(line, &lines[position + 1..]) {
            let heads_it = |line: &Line| filled(line) > 1 && !text_at(line, column).is_empty();
            let header = lines[..position].iter().rposition(heads_it);
            return Some((Found::AboveIds, header.unwrap_or(position)));
        }
    }
    let mut widths: Vec<usize> = searched.iter().map(filled).collect();
    widths.sort_unstable();
    let usual_width = *widths.get(widths.len() / 2)?;
    let is_wide = |line: &Line| filled(line) > 1 && filled(line) * 2 > usual_width;
    Some((Found::ByWidth, searched.iter().position(is_wide)?))
}

/// Whether what stands in the place of a header is the first row of a table that has none.
pub fn is_row(header: &Line, rows: &[Line]) -> bool {
    text_at(header, 0) == "1" || column_of_series(header, rows).is_some()
}

/// The first column in which `line` has a coded id, and one of the next lines has another like it.
fn column_of_series(line: &Line, below: &[Line]) -> Option<usize> {
    let has_series = |&column: &usize| {
        let id = text_at(line, column);
        let is_like_it = |other: &str| is_coded(other) && family(other) == family(id);
        let mut next = below.iter().take(NEXT_ID_WITHIN);
        is_coded(id) && next.any(|line| is_like_it(text_at(line, column)))
    };
    (0..line.cells.len())
        .find(has_series)
        .filter(|_| filled(line) > 1)
}

fn text_at(line: &Line, column: usize) -> &str {
    line.cells
        .get(column)
        .map_or("", |cell| bare_id(&cell.text))
}

pub fn filled(line: &Line) -> usize {
    let cells = line.cells.iter();
    cells.filter(|cell| !cell.text.is_empty()).count()
}
