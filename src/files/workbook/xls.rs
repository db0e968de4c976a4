//! Reads the xls of Excel 97 and later. calamine's reader of it gives no number formats, and
//! panics on a damaged list of merged cells.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use cfb::CompoundFile;

use super::biff::{Record, next_record};
use super::grid::{Grid, Position};
use super::style::{CellStyle, show_boolean};
use super::{Run, Sheet, SheetCell, unreadable};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::archive::password_protected;

/// How a compound file starts. An encrypted xlsx is one too.
pub const SIGNATURE: &[u8] = &[0xD0, 0xCF, 0x11, 0xE0];

// The kinds of record, under their names in [MS-XLS].
const FORMULA: u16 = 0x0006;
const EOF: u16 = 0x000A;
const DATE_1904: u16 = 0x0022;
const FILE_PASS: u16 = 0x002F;
const FONT: u16 = 0x0031;
const BOUND_SHEET: u16 = 0x0085;
const MUL_RK: u16 = 0x00BD;
const RSTRING: u16 = 0x00D6;
const XF: u16 = 0x00E0;
const MERGE_CELLS: u16 = 0x00E5;
const SST: u16 = 0x00FC;
const LABEL_SST: u16 = 0x00FD;
const NUMBER: u16 = 0x0203;
const LABEL: u16 = 0x0204;
const BOOL_ERR: u16 = 0x0205;
const STRING: u16 = 0x0207;
const RK: u16 = 0x027E;
const FORMAT: u16 = 0x041E;
const BOF: u16 = 0x0809;

const BIFF8: u16 = 0x0600;
const STRIKE_OUT: u16 = 0x0008;

pub fn read(path: &str, bytes: &[u8]) -> Result<Vec<Sheet>> {
    let stream = workbook_stream(path, bytes)?;
    let globals = Globals::read(path, &stream)?;
    let mut grid = Grid::default();
    let mut sheets = Vec::new();
    let mut unread = stream.len();
    for sheet in &globals.sheets {
        let mut records = stream.get(sheet.offset..).unwrap_or_default();
        let before = records.len();
        read_sheet(path, &mut records, &globals, &mut grid)?;
        // Sheets that overlap could make a small file take hours.
        unread = (unread.checked_sub(before - records.len())).ok_or_else(|| damaged(path))?;
        sheets.push(grid.finish_sheet(&sheet.name, sheet.is_hidden)?);
    }
    Ok(sheets)
}

fn workbook_stream(path: &str, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(|_| damaged(path))?;
    if file.is_stream("EncryptedPackage") {
        return password_protected(path).fail();
    }
    let stream = file.open_stream("Workbook").map_err(|_| not_biff8(path))?;
    let mut content = Vec::new();
    (stream.take(bytes.len() as u64).read_to_end(&mut content)).map_err(|_| damaged(path))?;
    Ok(content)
}

fn damaged(path: &str) -> Diagnostic {
    unreadable(path, "it is damaged or cut short")
}

fn not_biff8(path: &str) -> Diagnostic {
    unreadable(path, "it is not a workbook of Excel 97 or later")
}

/// What the sheets of a workbook share.
#[derive(Default)]
struct Globals {
    sheets: Vec<SheetEntry>,
    strings: Vec<Vec<Run>>,
    is_font_struck: Vec<bool>,
    format_codes: BTreeMap<u16, String>,
    styles: Vec<CellStyle>,
    is_1904: bool,
}

struct SheetEntry {
    name: String,
    is_hidden: bool,
    offset: usize,
}

impl Globals {
    fn read(path: &str, mut stream: &[u8]) -> Result<Self> {
        let mut globals = Self::default();
        loop {
            let mut record = next_record(&mut stream).ok_or_else(|| damaged(path))?;
            let kind = record.kind;
            match kind {
                BOF if record.u16() != Some(BIFF8) => return not_biff8(path).fail(),
                FILE_PASS => return password_protected(path).fail(),
                EOF => return Ok(globals),
                _ => globals.add(record).ok_or_else(|| damaged(path))?,
            }
        }
    }

    fn add(&mut self, mut record: Record) -> Option<()> {
        match record.kind {
            DATE_1904 => self.is_1904 = record.u16()? == 1,
            FONT => {
                let (_height, flags) = (record.u16()?, record.u16()?);
                self.is_font_struck.push(flags & STRIKE_OUT != 0);
            }
            FORMAT => {
                self.format_codes.insert(record.u16()?, record.string()?);
            }
            // A cell names its style in 16 bits.
            XF if self.styles.len() <= u16::MAX.into() => {
                self.add_style(record.u16()?, record.u16()?)
            }
            BOUND_SHEET => {
                let offset = record.u32()? as usize;
                let (is_hidden, is_worksheet) = (record.byte()? & 3 != 0, record.byte()? == 0);
                let name = record.short_string()?;
                self.sheets.extend(is_worksheet.then_some(SheetEntry {
                    name,
                    is_hidden,
                    offset,
                }));
            }
            SST => {
                let (_uses, count) = (record.u32()?, record.u32()? as usize);
                while self.strings.len() < count && record.has_bytes(1) {
                    let run = |(text, font): (String, Option<u16>)| Run {
                        text,
                        is_struck: font.map(|font| self.is_struck(font)),
                    };
                    let runs = record.rich_string()?.into_iter().map(run).collect();
                    self.strings.push(runs);
                }
            }
            _ => {}
        }
        Some(())
    }

    fn is_struck(&self, font: u16) -> bool {
        // No font has the number 4.
        let font = usize::from(if font > 4 { font - 1 } else { font });
        self.is_font_struck.get(font) == Some(&true)
    }

    fn add_style(&mut self, font: u16, format: u16) {
        let is_struck = self.is_struck(font);
        let code = self.format_codes.get(&format).map(String::as_str);
        self.styles
            .push(CellStyle::new(format.into(), code, is_struck));
    }
}

fn read_sheet(path: &str, stream: &mut &[u8], globals: &Globals, grid: &mut Grid) -> Result<()> {
    // A chart has records of its own inside those of its sheet.
    let mut depth = 0_usize;
    let mut last_cell = None;
    loop {
        let mut record = next_record(stream).ok_or_else(|| damaged(path))?;
        match record.kind {
            BOF => depth += 1,
            EOF if depth == 1 => return Ok(()),
            _ if depth == 0 => return damaged(path).fail(),
            EOF => depth -= 1,
            _ if depth > 1 => {}
            MERGE_CELLS => read_merges(record, grid).ok_or_else(|| damaged(path))?,
            // The text that a formula gave follows its cell.
            STRING => {
                let text = record.string().ok_or_else(|| damaged(path))?;
                if let Some((position, is_struck)) = last_cell {
                    grid.set(position, &text, is_struck)?;
                }
            }
            FORMULA | MUL_RK | RSTRING | LABEL_SST | NUMBER | LABEL | BOOL_ERR | RK => {
                let (row, first_column) =
                    read_position(&mut record).ok_or_else(|| damaged(path))?;
                for column in first_column.. {
                    let value = read_value(&mut record, globals);
                    let (cell, is_struck) = value.ok_or_else(|| damaged(path))?;
                    grid.set_cell((row, column), cell)?;
                    last_cell = Some(((row, column), is_struck));
                    // Only this kind has several cells, each in six bytes.
                    if record.kind != MUL_RK || !record.has_bytes(6) {
                        break;
                    }
                }
            }
            _ => {}
        }
    }
}

fn read_position(record: &mut Record) -> Option<Position> {
    Some((record.u16()?.into(), record.u16()?.into()))
}

fn read_merges(mut record: Record, grid: &mut Grid) -> Option<()> {
    for _ in 0..record.u16()? {
        let (top, bottom) = (record.u16()?.into(), record.u16()?.into());
        let (left, right) = (record.u16()?.into(), record.u16()?.into());
        grid.merge((top, left), (bottom, right));
    }
    Some(())
}

/// A cell, and whether its own font is struck out.
fn read_value(record: &mut Record, globals: &Globals) -> Option<(SheetCell, bool)> {
    let plain = CellStyle::default();
    let style = globals
        .styles
        .get(usize::from(record.u16()?))
        .unwrap_or(&plain);
    let show = |number| style.show(number, globals.is_1904);
    let text = match record.kind {
        LABEL_SST => {
            let runs = globals.strings.get(record.u32()? as usize)?;
            return Some((SheetCell::of_runs(runs, style.is_struck), style.is_struck));
        }
        LABEL | RSTRING => record.string()?,
        RK | MUL_RK => show(record.packed_number()?),
        BOOL_ERR => match record.bytes()? {
            [value, 0] => show_boolean(value != 0),
            [code, _] => show_error(code),
        },
        // A formula keeps any other kind of result in the bytes of a float that is not a number.
        _ => match record.bytes::<8>()? {
            [1, _, value, .., 0xFF, 0xFF] => show_boolean(value != 0),
            [2, _, code, .., 0xFF, 0xFF] => show_error(code),
            [.., 0xFF, 0xFF] => String::new(),
            bytes => show(f64::from_le_bytes(bytes)),
        },
    };
    Some((SheetCell::of_text(&text, style.is_struck), style.is_struck))
}

fn show_error(code: u8) -> String {
    let name = match code {
        0x00 => "#NULL!",
        0x07 => "#DIV/0!",
        0x0F => "#VALUE!",
        0x17 => "#REF!",
        0x1D => "#NAME?",
        0x24 => "#NUM!",
        _ => "#N/A",
    };
    name.to_owned()
}
