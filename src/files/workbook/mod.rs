//! The sheets of a workbook, as the text that a spreadsheet program shows.

mod biff;
mod grid;
mod ods;
mod style;
#[cfg(test)]
mod tests;
mod xls;
mod xlsx;
mod xlsx_runs;

use std::collections::BTreeMap;
use std::fmt::Display;

use super::archive::{self, Archive};
use crate::diagnostic::{Code, Diagnostic, Result, Span};

#[derive(Debug, PartialEq)]
pub struct Sheet {
    pub name: String,
    pub is_hidden: bool,
    /// The rows that have some text of their own.
    pub rows: Vec<SheetRow>,
}

#[derive(Debug, PartialEq)]
pub struct SheetRow {
    /// From 1, as the spreadsheet shows it.
    pub number: usize,
    /// From the first used column of the sheet to its last.
    pub cells: Vec<SheetCell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SheetCell {
    /// Without the words that are struck out.
    pub text: String,
    pub struck: String,
    pub opens_struck: bool,
    /// Its text is that of a cell above, which is merged down over it.
    pub is_merged_from_above: bool,
}

/// A part of a cell's text that has one font.
struct Run {
    text: String,
    /// `None` if the cell's own font decides.
    is_struck: Option<bool>,
}

impl SheetCell {
    fn push(&mut self, text: &str, is_struck: bool) {
        if is_struck {
            self.opens_struck |= self.text.trim().is_empty() && !text.trim().is_empty();
            self.struck += text;
        } else {
            self.text += text;
        }
    }

    fn of_text(text: &str, is_struck: bool) -> Self {
        let mut cell = Self::default();
        cell.push(text, is_struck);
        cell
    }

    fn of_runs(runs: &[Run], is_struck: bool) -> Self {
        let mut cell = Self::default();
        for run in runs {
            cell.push(&run.text, run.is_struck.unwrap_or(is_struck));
        }
        cell
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty() && self.struck.trim().is_empty()
    }

    fn size(&self) -> usize {
        self.text.len() + self.struck.len()
    }
}

/// Reads xlsx, xlsm, xls or ods, whatever the file is called.
pub fn read(path: &str, bytes: &[u8]) -> Result<Vec<Sheet>> {
    read_by_content(path, bytes).map_err(|failure| failure.at(&Span::whole_file(path)))
}

fn read_by_content(path: &str, bytes: &[u8]) -> Result<Vec<Sheet>> {
    if bytes.starts_with(xls::SIGNATURE) {
        return xls::read(path, bytes);
    }
    if !archive::is_zip(bytes) {
        return unreadable(path, "it is not xlsx, xls or ods").fail();
    }
    let mut archive = Archive::open(path, bytes)?;
    if ods::is_encrypted(&mut archive)? {
        return archive::password_protected(path).fail();
    }
    if let Some(content) = archive.read_xml("content.xml")? {
        return ods::read(path, &content);
    }
    if archive.names().iter().any(|name| name == "xl/workbook.bin") {
        return unreadable(path, "it is in the binary format xlsb").fail();
    }
    let mut has_strike = false;
    archive.check_size(|entry| has_strike |= xlsx_runs::has_strike(entry))?;
    // Finding the runs means parsing every sheet again, which most workbooks can be spared.
    let runs = match has_strike {
        true => xlsx_runs::read(&mut Archive::open(path, bytes)?)?,
        false => BTreeMap::new(),
    };
    xlsx::read(path, bytes, runs)
}

fn unreadable(path: &str, cause: impl Display) -> Diagnostic {
    let message = format!("cannot read `{path}` as a workbook: {cause}");
    let help = "open it in a spreadsheet program, and save it as xlsx";
    Diagnostic::error(Code::Unreadable, message, help).in_file(path)
}
