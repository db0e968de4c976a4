//! CSV and TSV, as spreadsheets and trackers save them.

use std::ops::Range;

use super::table::Table;
use super::{Catalogue, Context, columns};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Source;
use crate::files::markdown::Inline;
use crate::model::one_line;

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title, a date and some empty rows may stand above the header.
const HEADER_WITHIN: usize = 30;

type Row = (Vec<Inline>, Range<usize>);

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let from = reader.position().byte() as usize;
        reader
            .read_record(&mut record)
            .ok()
            .filter(|has_more| *has_more)?;
        let raw = text.get(from..reader.position().byte() as usize)?;
        let start = from + raw.len() - raw.trim_start_matches('\n').len();
        Some((
            record
                .iter()
                .map(|field| Inline {
                    text: one_line(field),
                    ..Inline::default()
                })
                .collect(),
            start..start + raw.trim_matches('\n').len(),
        ))
    })
}

pub fn read(source: &Source, context: &Context) -> Catalogue {
    // The header is the first row that names an id column, under whichever delimiter gives it most cells.
    let rank = |(at, (cells, _)): (usize, Row)| {
        let names: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
        let is_header = !matches!(columns::classify(&names, context), Ok(None));
        let width = names.iter().filter(|name| !name.is_empty()).count();
        (
            is_header,
            if is_header {
                usize::MAX - at
            } else {
                width.min(2)
            },
            if is_header { width } else { usize::MAX - at },
            width,
            at,
        )
    };
    let best = |delimiter: u8| {
        Some((
            rows(&source.text, delimiter)
                .take(HEADER_WITHIN)
                .enumerate()
                .map(rank)
                .max()?,
            delimiter,
        ))
    };
    let mut found = Catalogue::default();
    let Some(((.., header_at), delimiter)) = DELIMITERS
        .into_iter()
        .rev()
        .filter_map(best)
        .max_by_key(|(rank, _)| *rank)
    else {
        return found;
    };

    let mut rows = rows(&source.text, delimiter).skip(header_at);
    let Some((header, range)) = rows.next() else {
        return found;
    };
    let Some(mut table) = Table::open(
        &header,
        "".into(),
        false,
        &source.span(range),
        context,
        &mut found,
    ) else {
        return found;
    };
    for (mut cells, range) in rows {
        let raw = &source.text[range.clone()];
        if raw.starts_with("```") && cells.len() == 1 || table.is_test_case(&cells) {
            continue;
        }
        let fault = if raw.contains('"') && !restore_quotes(&mut cells, raw, char::from(delimiter))
        {
            (
                "a quote in this row is never closed, so it swallows the rows below",
                "close it, and write `\"\"` for a quote inside a cell",
            )
        } else if cells
            .iter()
            .skip(header.len())
            .any(|cell| !cell.text.is_empty())
        {
            (
                "this row has more cells than its header",
                "put a cell that holds the separator in double quotes",
            )
        } else {
            table.read_row(&cells, source.span(range), context, &mut found);
            continue;
        };
        found.broken_ids.extend(table.id_of(&cells));
        found
            .diagnostics
            .push(Diagnostic::error(Code::MalformedRow, fault.0, fault.1).at(&source.span(range)));
    }
    found
}

/// Gives a cell such as `"Quit" MUST exit` its quotes back. False if a stray quote has taken in the next line.
fn restore_quotes(cells: &mut [Inline], raw: &str, delimiter: char) -> bool {
    let (mut at_start, mut is_quoted, mut is_inside) = (true, false, false);
    let fields = raw.split(|c: char| {
        is_quoted = is_inside || c == '"' && (at_start || is_quoted);
        is_inside ^= is_quoted && c == '"';
        at_start = c == delimiter && !is_inside;
        at_start
    });
    for (cell, field) in cells
        .iter_mut()
        .zip(fields)
        .filter(|(_, field)| field.starts_with('"'))
    {
        let inside = field[1..].trim_end().strip_suffix('"');
        let is_whole = inside.is_some_and(|inside| !inside.replace("\"\"", "").contains('"'));
        match field.split_once('\n') {
            // Two stray quotes can pair up. A cell of several lines has no tab after a word; a row has.
            Some((_, below))
                if !is_whole
                    || delimiter == '\t' && below.lines().any(|it| it.trim().contains('\t')) =>
            {
                return false;
            }
            None if !is_whole => cell.text = one_line(field),
            _ => {}
        }
    }
    true
}
