//! The cells of an xlsx whose text has several fonts. calamine joins the runs of such a text, and
//! so loses which of them are struck out.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use memchr::memmem;
use regex::{Captures, Regex};

use super::Run;
use super::grid::Position;
use crate::diagnostic::Result;
use crate::files::archive::Archive;
use crate::files::paths;
use crate::files::xml_tree::{Element, Node};

/// The runs of those cells of one sheet that have any.
pub type RunsByCell = BTreeMap<Position, Arc<[Run]>>;

/// Whether an entry of the archive has a font that may be struck out.
pub fn has_strike(xml: &[u8]) -> bool {
    memmem::find_iter(xml, b"strike").any(|at| matches!(xml[..at].last(), Some(b'<' | b':')))
}

/// By the name of the sheet.
pub fn read(archive: &mut Archive) -> Result<BTreeMap<String, RunsByCell>> {
    let names = archive.names();
    let book = names
        .iter()
        .find(|name| paths::file_name(name) == "workbook.xml");
    let folder = book.map_or("xl", |name| paths::folder(name));
    let mut part = |name: &str| -> Result<Element> {
        // A name that starts with a slash is from the top of the archive.
        let name = name
            .strip_prefix('/')
            .map_or_else(|| paths::join(folder, name), str::to_owned);
        Ok(archive.read_xml(&name)?.unwrap_or_default())
    };
    let shared = Vec::from_iter(
        part("sharedStrings.xml")?
            .find_all("si")
            .into_iter()
            .map(runs),
    );
    let relations = part("_rels/workbook.xml.rels")?;
    let targets: BTreeMap<&str, &str> = (relations.find_all("Relationship").into_iter())
        .filter_map(|it| it.attribute("Id").zip(it.attribute("Target")))
        .collect();
    let mut sheets = BTreeMap::new();
    for sheet in part("workbook.xml")?.find_all("sheet") {
        let target = sheet.attribute("id").and_then(|id| targets.get(id));
        if let Some((name, target)) = sheet.attribute("name").zip(target) {
            sheets.insert(name.to_owned(), runs_by_cell(&part(target)?, &shared));
        }
    }
    Ok(sheets)
}

/// A row or a cell that does not say where it is comes after the one before.
fn runs_by_cell(sheet: &Element, shared: &[Arc<[Run]>]) -> RunsByCell {
    let mut found = RunsByCell::new();
    let mut next_row = 0_u32;
    for row in sheet.find_all("row") {
        let number = row.attribute("r").and_then(row_index).unwrap_or(next_row);
        let mut next = (number, 0_u32);
        for cell in row.children() {
            let at = cell.attribute("r").and_then(position).unwrap_or(next);
            let runs = runs_of_cell(cell, shared).filter(|runs| !runs.is_empty());
            found.extend(runs.map(|runs| (at, runs)));
            next = (at.0, at.1.saturating_add(1));
        }
        next_row = number.saturating_add(1);
    }
    found
}

fn runs_of_cell(cell: &Element, shared: &[Arc<[Run]>]) -> Option<Arc<[Run]>> {
    if cell.attribute("t") != Some("s") {
        return cell.child("is").map(runs);
    }
    let index: usize = cell.child("v")?.text().parse().ok()?;
    shared.get(index).cloned()
}

fn row_index(number: &str) -> Option<u32> {
    number.parse::<u32>().ok()?.checked_sub(1)
}

/// That of a reference such as `B3`.
fn position(reference: &str) -> Option<Position> {
    let (letters, number) = reference.split_at(reference.find(|c: char| !c.is_ascii_alphabetic())?);
    let column = letters.bytes().try_fold(0_u32, |column, letter| {
        let value = u32::from(letter.to_ascii_uppercase() - b'A') + 1;
        column.checked_mul(26)?.checked_add(value)
    })?;
    Some((row_index(number)?, column.checked_sub(1)?))
}

/// None for a string that has only its cell's font.
fn runs(string: &Element) -> Arc<[Run]> {
    let strikes = |font: &Element| {
        let strike = font.child("strike");
        strike.is_some_and(|it| !matches!(it.attribute("val"), Some("0" | "false")))
    };
    let run = |run: &Element| Run {
        text: match run.child("t").and_then(|it| it.content.first()) {
            Some(Node::Text(text)) => unescape(text),
            _ => String::new(),
        },
        is_struck: run.child("rPr").map(strikes),
    };
    string
        .children()
        .filter(|it| it.name == "r")
        .map(run)
        .collect()
}

/// Excel writes a control character, such as a carriage return, as `_x000D_`.
fn unescape(text: &str) -> String {
    static ESCAPE: LazyLock<Regex> = lazy_regex!(r"_x00([0-9A-Fa-f]{2})_");
    let character = |found: &Captures| {
        char::from(u8::from_str_radix(&found[1], 16).unwrap_or(b' ')).to_string()
    };
    ESCAPE.replace_all(text, character).into_owned()
}
