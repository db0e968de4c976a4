//! Workbooks: each sheet may hold a table.

use std::sync::Arc;

use crate::catalogue::Mapper;
use crate::catalogue::candidate::Section;
use crate::catalogue::record::append;
use crate::catalogue::table::{Line, SAMPLE_ROWS, Table, header};
use crate::diagnostic::{Result, SheetRow, Span};
use crate::files::markup::Inline;
use crate::files::workbook::{self, Sheet, SheetCell};
use crate::model::one_line;

pub fn read(path: &str, bytes: &[u8], mapper: &mut Mapper) -> Result<()> {
    let path: Arc<str> = path.into();
    for (index, sheet) in workbook::read(&path, bytes)?.iter().enumerate() {
        let place = |row: usize| {
            Span::of_sheet_row(
                &path,
                SheetRow {
                    sheet: index + 1,
                    row,
                },
            )
        };
        read_sheet(sheet, place, mapper);
    }
    Ok(())
}

fn read_sheet(sheet: &Sheet, place: impl Fn(usize) -> Span, mapper: &mut Mapper) {
    let width = sheet.rows.iter().map(|row| row.cells.len()).max();
    let lines = sheet.rows.iter().map(|row| {
        let mut cells: Vec<Inline> = row.cells.iter().map(inline).collect();
        cells.resize(width.unwrap_or_default(), Inline::default());
        let span = place(row.number);
        Line { cells, span }
    });
    let lines: Vec<Line> = lines.collect();
    let Some((_, position)) = header::find(&lines, mapper.context) else {
        return;
    };
    let (header, body) = (&lines[position], &lines[position + 1..]);
    let sample = &body[..body.len().min(SAMPLE_ROWS)];
    let section = Section::of_spreadsheet(&header.span.path).inner(&sheet.name);
    let Some(mut table) = Table::open(header, sample, section, mapper) else {
        return;
    };
    // The rows that one merged id spans are one requirement.
    let mut joined: Vec<Line> = Vec::new();
    for (line, row) in body.iter().zip(&sheet.rows[position + 1..]) {
        let id_cell = table.id_column().and_then(|at| row.cells.get(at));
        match joined.last_mut() {
            Some(above) if id_cell.is_some_and(|cell| cell.is_merged_from_above) => {
                join(above, line, &row.cells);
            }
            _ => joined.push(line.clone()),
        }
    }
    for line in joined {
        table.read_row(&line.cells, line.span, mapper);
    }
}

fn inline(cell: &SheetCell) -> Inline {
    let mut inline = Inline::unplaced(&cell.text);
    inline.struck = one_line(&cell.struck);
    inline.opens_struck = cell.opens_struck;
    inline
}

fn join(above: &mut Line, line: &Line, cells: &[SheetCell]) {
    for ((joined, more), cell) in above.cells.iter_mut().zip(&line.cells).zip(cells) {
        if !cell.is_merged_from_above && !more.text.is_empty() && more.text != joined.text {
            append(&mut joined.text, &more.text);
        }
    }
}
