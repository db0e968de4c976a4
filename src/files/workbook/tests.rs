use std::io::{Cursor, Write};

use super::grid::Grid;
use super::*;
use crate::files::archive::pack;

const LAMPS: [&[u8]; 3] = [
    include_bytes!("../../../tests/cli/workbooks/lamp.xlsx"),
    include_bytes!("../../../tests/cli/workbooks/lamp.xls"),
    include_bytes!("../../../tests/cli/workbooks/lamp.ods"),
];

/// `^` marks a cell that is merged from above, and `~` one that is struck out.
fn describe(sheet: &Sheet) -> Vec<String> {
    let describe_cell = |cell: &SheetCell| {
        let merged = if cell.is_merged_from_above { "^" } else { "" };
        let struck = if cell.struck.is_empty() { "" } else { "~" };
        format!("{merged}{}{struck}{}", cell.text, cell.struck)
    };
    let describe_row = |row: &SheetRow| {
        let cells: Vec<_> = row.cells.iter().map(describe_cell).collect();
        format!("{}: {}", row.number, cells.join("|"))
    };
    sheet.rows.iter().map(describe_row).collect()
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<d><style name='x'><text-properties text-line-through-style='solid'/></style>
        <style name='h'><table-properties display='false'/></style>
        <spreadsheet><table name='S' style-name='h'>{rows}</table></spreadsheet></d>"
    );
    pack(&[("content.xml", &content)])
}

fn error_of(bytes: &[u8]) -> Diagnostic {
    read("w", bytes).unwrap_err().0.remove(0)
}

#[test]
fn each_format_gives_the_same_sheets() {
    for bytes in LAMPS {
        let sheets = read("lamp", bytes).unwrap();
        let names: Vec<_> = sheets.iter().map(|sheet| &sheet.name).collect();
        assert_eq!(names, ["Cover", "Needs"]);
        assert_eq!(describe(&sheets[0]), ["2: Desk lamp", "3: 2024-03-01"]);
        assert_eq!(
            describe(&sheets[1]),
            [
                "1: Needs of the lamp||",
                "3: Nr|Statement|Owner",
                "4: Light||",
                "5: 1.1|The lamp shall light when it is switched on.|Ada",
                "6: 1.2|The lamp shall dim in three steps.|Ben",
                "7: 2|The lamp shall switch off when it is too hot.|Ada",
                "8: ^2|It shall stay off until it has cooled.|",
            ]
        );
    }
}

#[test]
fn ods_gives_what_is_shown() {
    let bytes = ods("<table-row number-rows-repeated='9'><table-cell/></table-row><table-row>
        <table-cell value='1.1'><annotation><p>note</p></annotation><p>1.10</p></table-cell>
        <table-cell style-name='x' number-columns-repeated='2'><p>a<s/><span>b</span></p></table-cell>
        <table-cell number-columns-repeated='16000'/></table-row>");
    let sheets = read("w", &bytes).unwrap();
    assert!(sheets[0].is_hidden);
    assert_eq!(describe(&sheets[0]), ["10: 1.10|~a b|~a b"]);
}

#[test]
fn ods_sets_struck_words_apart() {
    let bytes = ods(
        "<table-row><table-cell><p>a <span style-name='x'>b</span>c</p></table-cell></table-row>",
    );
    assert_eq!(describe(&read("w", &bytes).unwrap()[0]), ["1: a c~b"]);
}

#[test]
fn repeated_and_scattered_cells_are_limited() {
    let bytes = ods("<table-row number-rows-repeated='1000000'>
        <table-cell number-columns-repeated='16000'><p>a</p></table-cell></table-row>");
    assert_eq!(error_of(&bytes).code, Code::LimitExceeded);

    let mut grid = Grid::default();
    for row in 0..200 {
        grid.set((row, 0), "a", false).unwrap();
    }
    grid.set((1_048_575, 16_383), "z", false).unwrap();
    assert!(grid.finish_sheet("S", false).is_err());
}

#[test]
fn a_password_is_named() {
    let mut xlsx = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    xlsx.create_stream("EncryptedPackage")
        .unwrap()
        .write_all(b"x")
        .unwrap();
    let ods = pack(&[("META-INF/manifest.xml", "<manifest:encryption-data/>")]);
    for bytes in [xlsx.into_inner().into_inner(), ods] {
        assert_eq!(error_of(&bytes).message, "`w` is protected by a password");
    }
}

#[test]
fn a_file_that_is_cut_short_is_an_error() {
    for bytes in LAMPS {
        for length in [0, 4, 100, bytes.len() / 2] {
            let error = error_of(&bytes[..length]);
            assert_eq!(error.code, Code::Unreadable);
            assert!(error.span.unwrap().is_whole_file());
        }
    }
}
