//! Collects the cells of each sheet. Only those with text are kept, so distance costs nothing.

use std::collections::BTreeMap;

use super::{Sheet, SheetCell, SheetRow};
use crate::diagnostic::limits::{self, Expansion};
use crate::diagnostic::{Diagnostic, Result};

/// A row and a column, each from 0.
pub type Position = (u32, u32);

/// One grid serves all the sheets of a workbook in turn, since the limits are on their sum.
#[derive(Default)]
pub struct Grid {
    rows: BTreeMap<u32, BTreeMap<u32, SheetCell>>,
    /// The first and the last cell of each merged area.
    merges: Vec<(Position, Position)>,
    /// The cells that were set or merged.
    written: CellCount,
    /// The cells of the finished sheets, with the empty ones among them.
    laid_out: CellCount,
    expansion: Expansion,
}

impl Grid {
    pub fn set(&mut self, position: Position, text: &str, is_struck: bool) -> Result<()> {
        self.set_cell(position, SheetCell::of_text(text, is_struck))
    }

    pub fn set_cell(&mut self, (row, column): Position, cell: SheetCell) -> Result<()> {
        self.expansion.add(cell.size())?;
        if cell.is_blank() {
            return Ok(());
        }
        self.written.add(1)?;
        self.rows.entry(row).or_default().insert(column, cell);
        Ok(())
    }

    pub fn merge(&mut self, first: Position, last: Position) {
        if first != last && first.0 <= last.0 && first.1 <= last.1 {
            self.merges.push((first, last));
        }
    }

    /// Takes the cells so far as a sheet, and starts the next.
    pub fn finish_sheet(&mut self, name: &str, is_hidden: bool) -> Result<Sheet> {
        for (first, last) in std::mem::take(&mut self.merges) {
            self.apply_merge(first, last)?;
        }
        let mut rows = std::mem::take(&mut self.rows);
        rows.retain(|_, cells| cells.values().any(|cell| !cell.is_merged_from_above));
        let columns = || rows.values().flat_map(BTreeMap::keys).copied();
        let (first, last) = (columns().min().unwrap_or(0), columns().max().unwrap_or(0));
        let width = ((last - first) as usize).saturating_add(1);
        self.laid_out.add(width.saturating_mul(rows.len()))?;
        let rows = rows.into_iter().map(|(row, mut cells)| SheetRow {
            number: (row as usize).saturating_add(1),
            cells: (first..=last)
                .map(|column| cells.remove(&column).unwrap_or_default())
                .collect(),
        });
        Ok(Sheet {
            name: name.to_owned(),
            is_hidden,
            rows: rows.collect(),
        })
    }

    fn apply_merge(&mut self, (top, left): Position, (bottom, right): Position) -> Result<()> {
        let Some(shown) = self.rows.get(&top).and_then(|row| row.get(&left)).cloned() else {
            return Ok(());
        };
        for (&row, cells) in self.rows.range_mut(top..=bottom) {
            self.written.add(1)?;
            self.expansion.add(shown.size())?;
            // A file may keep the values that a merged cell hides.
            while let Some((&column, _)) = cells.range(left..=right).next() {
                cells.remove(&column);
            }
            let cell = SheetCell {
                is_merged_from_above: row > top,
                ..shown.clone()
            };
            cells.insert(left, cell);
        }
        Ok(())
    }
}

#[derive(Default)]
struct CellCount(usize);

impl CellCount {
    fn add(&mut self, count: usize) -> Result<()> {
        self.0 = self.0.saturating_add(count);
        if self.0 <= limits::WORKBOOK_CELLS {
            return Ok(());
        }
        too_many_cells().fail()
    }
}

pub fn too_many_cells() -> Diagnostic {
    let help = "delete any stray cells far from the table, or split the workbook";
    limits::exceeded(
        "the number of cells in the workbook",
        limits::WORKBOOK_CELLS,
        help,
    )
}
