//! Reads ods, whose cells hold the text that is shown. calamine gives their values instead.

use std::collections::BTreeSet;

use super::grid::{Grid, Position, too_many_cells};
use super::{Sheet, unreadable};
use crate::diagnostic::{Result, limits};
use crate::files::Source;
use crate::files::archive::{self, Archive};
use crate::files::xml_tree::{self, Element, Node};

/// A few bytes can ask for any number of spaces.
const MAX_SPACES: u32 = 64;

pub fn is_encrypted(archive: &mut Archive) -> Result<bool> {
    let manifest = archive.read("META-INF/manifest.xml")?.unwrap_or_default();
    Ok(memchr::memmem::find(&manifest, b":encryption-data").is_some())
}

/// `content` is the entry `content.xml`.
pub fn read(path: &str, content: &[u8]) -> Result<Vec<Sheet>> {
    let document = Source::decode(path, content)
        .and_then(|source| xml_tree::parse(&source))
        .map_err(|failure| archive::in_archive(failure, path))?;
    let Some(spreadsheet) = document.find_all("spreadsheet").pop() else {
        return unreadable(path, "it is another kind of document").fail();
    };
    let hidden_styles = style_names(&document, hides_table);
    let mut reader = TableReader {
        struck_styles: style_names(&document, strikes_text),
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

fn style_names(document: &Element, has_effect: fn(&Element) -> bool) -> BTreeSet<&str> {
    (document.find_all("style").into_iter())
        .filter(|style| style.children().any(has_effect))
        .filter_map(|style| style.attribute("name"))
        .collect()
}

fn hides_table(properties: &Element) -> bool {
    properties.name == "table-properties" && properties.attribute("display") == Some("false")
}

fn strikes_text(properties: &Element) -> bool {
    (properties.attribute("text-line-through-style")).is_some_and(|line| line != "none")
}

struct TableReader<'a> {
    struck_styles: BTreeSet<&'a str>,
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
        let text = shown_text(cell);
        if text.trim().is_empty() {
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
            let is_struck = style.is_some_and(|style| self.struck_styles.contains(style));
            for row in top..top.saturating_add(height) {
                self.grid.set((row, column), &text, is_struck)?;
                let last = (row.saturating_add(below), column.saturating_add(beside));
                self.grid.merge((row, column), last);
            }
        }
        Ok(())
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

fn shown_text(cell: &Element) -> String {
    if let Some(date) = cell.attribute("date-value") {
        return date.split('T').next().unwrap_or(date).to_owned();
    }
    let paragraphs = cell
        .children()
        .filter(|child| matches!(&*child.name, "p" | "h"));
    let lines: Vec<_> = paragraphs.map(paragraph_text).collect();
    if !lines.is_empty() {
        return lines.join("\n");
    }
    // A program that writes the file without showing it may give only the value.
    let mut names = ["string-value", "value", "boolean-value"].into_iter();
    names
        .find_map(|name| cell.attribute(name))
        .unwrap_or_default()
        .to_owned()
}

fn paragraph_text(element: &Element) -> String {
    let mut text = String::new();
    for node in &element.content {
        match node {
            Node::Text(words) => text += words,
            Node::Element(child) => match &*child.name {
                "s" => text += &" ".repeat(count(child, "c").min(MAX_SPACES) as usize),
                "tab" => text.push('\t'),
                "line-break" => text.push('\n'),
                "annotation" => {}
                _ => text += &paragraph_text(child),
            },
        }
    }
    text
}
