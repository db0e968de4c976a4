//! Reads xlsx and xlsm a cell at a time, since calamine's ranges hold every cell between the corners.

use std::collections::BTreeMap;
use std::io::Cursor;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Style, Xlsx};

use super::grid::Grid;
use super::style::{CellStyle, show_boolean};
use super::xlsx_runs::RunsByCell;
use super::{Sheet, SheetCell, unreadable};
use crate::diagnostic::Result;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(
    path: &str,
    bytes: &[u8],
    mut runs: BTreeMap<String, RunsByCell>,
) -> Result<Vec<Sheet>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|error| unreadable(path, error))?;
    let mut grid = Grid::default();
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet {
            let runs = runs.remove(&sheet.name).unwrap_or_default();
            read_cells(path, &mut workbook, &sheet.name, &runs, &mut grid)?;
            let merges = workbook.merge_cells_by_sheet_name(&sheet.name);
            for area in merges.map_err(|error| unreadable(path, error))? {
                grid.merge(area.start, area.end);
            }
            sheets.push(grid.finish_sheet(&sheet.name, sheet.visible != SheetVisible::Visible)?);
        }
    }
    if sheets.is_empty() {
        return unreadable(path, "it has no sheets").fail();
    }
    Ok(sheets)
}

fn read_cells(
    path: &str,
    workbook: &mut Workbook,
    name: &str,
    runs: &RunsByCell,
    grid: &mut Grid,
) -> Result<()> {
    let broken = |error| unreadable(path, error);
    let is_1904 = workbook.has_1904_epoch();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(broken)?;
    let styles: Vec<_> = cells.styles().iter().map(cell_style).collect();
    let plain = CellStyle::default();
    while let Some((cell, style_id)) = cells.next_cell_with_style_id().map_err(broken)? {
        let style = styles.get(style_id).unwrap_or(&plain);
        let position = cell.get_position();
        match runs.get(&position) {
            Some(runs) => grid.set_cell(position, SheetCell::of_runs(runs, style.is_struck))?,
            None => grid.set(
                position,
                &show(cell.get_value(), style, is_1904),
                style.is_struck,
            )?,
        }
    }
    Ok(())
}

fn cell_style(style: &Style) -> CellStyle {
    let format = style.number_format.as_ref();
    CellStyle::new(
        format.and_then(|format| format.format_id).unwrap_or(0),
        format.map(|format| format.format_code.as_str()),
        style
            .font
            .as_ref()
            .is_some_and(|font| font.has_strikethrough()),
    )
}

fn show(value: &DataRef, style: &CellStyle, is_1904: bool) -> String {
    match value {
        DataRef::Int(number) => style.show(*number as f64, is_1904),
        DataRef::Float(number) => style.show(*number, is_1904),
        DataRef::DateTime(date) => style.show(date.as_f64(), is_1904),
        DataRef::DateTimeIso(text) => text.split('T').next().unwrap_or(text).to_owned(),
        DataRef::String(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::Bool(value) => show_boolean(*value),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}
