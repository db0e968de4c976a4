//! Reads ods, whose cells hold the text that is shown. calamine gives their values instead.

use std::collections::{BTreeMap, BTreeSet};

use super::grid::{Grid, Position, too_many_cells};
use super::{Run, Sheet, SheetCell, unreadable};
use crate::diagnostic::{Result, limits};
use crate::files::archive::Archive;
use crate::files::xml_tree::{Element, Node};

/// A few bytes can ask for any number of spaces.
const MAX_SPACES: u32 = 64;

pub fn is_encrypted(archive: &mut Archive) -> Result<bool> {
    let manifest = archive.read("META-INF/manifest.xml")?.unwrap_or_default();
    Ok(memchr::memmem::find(&manifest, b":encryption-data").is_some())
}

/// `document` is the entry `content.xml`.
pub fn read(path: &str, document: &Element) -> Result<Vec<Sheet>> {
    let Some(spreadsheet) = document.find_all("spreadsheet").pop() else {
        return unreadable(path, "it is another kind of document").fail();
    };
    let hidden_styles = hidden_styles(document);
    let mut reader = TableReader {
        strikes: strikes(document),
        column_styles: Vec::new(),
        grid: Grid::default(),
    };
    let mut sheets = Vec::new();
    for table in spreadsheet.children().filter(|child| child.name == "table") {
        reader.read_table(table)?;
        let name = table.attribute("name").unwrap_or_default();
        let is_hidden =
            (table.attribute("style-name")).is_some_and(|style| hidden_styles.contains(style));
        sheets.push(reader.grid.finish_sheet(name, is_hidden)?);
    }
    Ok(sheets)
}

fn hidden_styles(document: &Element) -> BTreeSet<&str> {
    (document.find_all("style").into_iter())
        .filter(|style| style.children().any(hides_table))
        .filter_map(|style| style.attribute("name"))
        .collect()
}

fn hides_table(properties: &Element) -> bool {
    properties.name == "table-properties" && properties.attribute("display") == Some("false")
}

/// Whether text is struck out, for each style that says.
fn strikes(document: &Element) -> BTreeMap<&str, bool> {
    let styles = document.find_all("style").into_iter();
    let lines = styles.filter_map(|style| {
        let line = style
            .children()
            .find_map(|it| it.attribute("text-line-through-style"))?;
        Some((style.attribute("name")?, line != "none"))
    });
    lines.collect()
}

struct TableReader<'a> {
    strikes: BTreeMap<&'a str, bool>,
    /// Where each run of columns ends, and the style of its cells that name none.
    column_styles: Vec<(u32, Option<&'a str>)>,
    grid: Grid,
}

impl<'a> TableReader<'a> {
    fn read_table(&mut self, table: &'a Element) -> Result<()> {
        self.column_styles.clear();
        let mut end = 0_u32;
        for column in table.find_all("table-column") {
            end = end.saturating_add(count(column, "number-columns-repeated"));
            self.column_styles
                .push((end, column.attribute("default-cell-style-name")));
        }
        let mut top = 0_u32;
        for row in table.find_all("table-row") {
            let height = count(row, "number-rows-repeated");
            let mut left = 0_u32;
            for cell in row.children() {
                let width = count(cell, "number-columns-repeated");
                if cell.name == "table-cell" {
                    self.read_cell(cell, (top, left), height, width)?;
                }
                left = left.saturating_add(width);
            }
            top = top.saturating_add(height);
        }
        Ok(())
    }

    /// One element stands for `height` by `width` equal cells.
    fn read_cell(
        &mut self,
        cell: &Element,
        (top, left): Position,
        height: u32,
        width: u32,
    ) -> Result<()> {
        let runs = self.runs_of_cell(cell);
        if runs.iter().all(|run| run.text.trim().is_empty()) {
            return Ok(());
        }
        if u64::from(height) * u64::from(width) > limits::WORKBOOK_CELLS as u64 {
            return too_many_cells().fail();
        }
        let below = count(cell, "number-rows-spanned") - 1;
        let beside = count(cell, "number-columns-spanned") - 1;
        let own_style = cell.attribute("style-name");
        for column in left..left.saturating_add(width) {
            let style = own_style.or_else(|| self.column_style(column));
            let is_struck = self.is_struck(style) == Some(true);
            for row in top..top.saturating_add(height) {
                self.grid
                    .set_cell((row, column), SheetCell::of_runs(&runs, is_struck))?;
                let last = (row.saturating_add(below), column.saturating_add(beside));
                self.grid.merge((row, column), last);
            }
        }
        Ok(())
    }

    fn is_struck(&self, style: Option<&str>) -> Option<bool> {
        self.strikes.get(style?).copied()
    }

    fn runs_of_cell(&self, cell: &Element) -> Vec<Run> {
        let plain = |text: &str| Run {
            text: text.to_owned(),
            is_struck: None,
        };
        if let Some(date) = cell.attribute("date-value") {
            return vec![plain(date.split('T').next().unwrap_or(date))];
        }
        let mut runs = Vec::new();
        for paragraph in cell
            .children()
            .filter(|child| matches!(&*child.name, "p" | "h"))
        {
            if !runs.is_empty() {
                runs.push(plain("\n"));
            }
            self.add_runs(paragraph, None, &mut runs);
        }
        if runs.is_empty() {
            // A program that writes the file without showing it may give only the value.
            let mut names = ["string-value", "value", "boolean-value"].into_iter();
            runs.extend(names.find_map(|name| cell.attribute(name)).map(plain));
        }
        runs
    }

    /// `outer` is what the elements around `element` say of being struck out.
    fn add_runs(&self, element: &Element, outer: Option<bool>, runs: &mut Vec<Run>) {
        let is_struck = self.is_struck(element.attribute("style-name")).or(outer);
        for node in &element.content {
            let text = match node {
                Node::Text(words) => words.clone(),
                Node::Element(child) => match &*child.name {
                    "s" => " ".repeat(count(child, "c").min(MAX_SPACES) as usize),
                    "tab" => "\t".to_owned(),
                    "line-break" => "\n".to_owned(),
                    "annotation" => continue,
                    _ => {
                        self.add_runs(child, is_struck, runs);
                        continue;
                    }
                },
            };
            runs.push(Run { text, is_struck });
        }
    }

    fn column_style(&self, column: u32) -> Option<&'a str> {
        let run = self
            .column_styles
            .partition_point(|(end, _)| *end <= column);
        self.column_styles.get(run)?.1
    }
}

/// An attribute that counts something, and is at least 1.
fn count(element: &Element, name: &str) -> u32 {
    let count = element.attribute(name).and_then(|text| text.parse().ok());
    count.unwrap_or(1).max(1)
}
