//! A document's tables. One lists requirements, or holds the attributes of one, or is part of a text.

use std::ops::Range;

use super::attribute::{self, Attribute};
use super::opening::Opening;
use super::prose::Prose;
use crate::catalogue::shape::{is_coded, states_rule};
use crate::catalogue::table::{Line, Table, bare_id, sample_size};
use crate::catalogue::{Mapper, hints};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::Source;
use crate::files::markup::Inline;

pub struct Tables<'a> {
    source: &'a Source,
    /// They may be written with `|` between cells, as Markdown has them.
    pub has_pipes: bool,
    /// The one that is being read is written so.
    is_piped: bool,
    /// The header and the first rows of a table that is not yet judged.
    sample: Vec<Line>,
    /// The last table of this section, if it has ids.
    table: Option<Table>,
}

impl<'a> Tables<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            has_pipes: false,
            is_piped: false,
            sample: Vec::new(),
            table: None,
        }
    }

    pub fn last(&self) -> Option<&Table> {
        self.table.as_ref()
    }

    pub fn forget(&mut self) {
        self.table = None;
    }

    pub fn start(&mut self, header: Line) {
        let below = self.source.text[header.span.range().start..].lines().nth(1);
        let is_rule = |line: &str| {
            line.contains('-')
                && line
                    .trim_matches([' ', '\t', '>', '|', ':', '-'])
                    .is_empty()
        };
        self.is_piped = self.has_pipes && below.is_some_and(is_rule);
        self.table = None;
        self.sample = vec![header];
    }

    pub fn read_row(
        &mut self,
        cells: &[Inline],
        range: Range<usize>,
        prose: &mut Prose,
        mapper: &mut Mapper,
    ) {
        let length = self.source.text[range.clone()].trim_end().len();
        let span = self.source.span(range.start..range.start + length);
        if self.sample.is_empty() {
            return self.pass_on(cells, span, prose, mapper);
        }
        let cells = cells.to_vec();
        self.sample.push(Line { cells, span });
        if self.sample.len() > sample_size(&self.sample[0]) {
            self.end(prose, mapper);
        }
    }

    /// Judges the table by the rows that have been kept back, and reads those.
    pub fn end(&mut self, prose: &mut Prose, mapper: &mut Mapper) {
        let lines = std::mem::take(&mut self.sample);
        let Some((header, rows)) = lines.split_first() else {
            return;
        };
        prose.meet_block(header.span.range().start);
        if let Some((name, id)) = id_of_attributes(&lines, prose.is_in_definition(), mapper) {
            prose.identify_section(name, id);
        } else {
            self.table = Table::open(header, rows, prose.section(), mapper);
        }
        match &self.table {
            Some(table) if table.is_sure() => prose.note_inner_definitions(),
            _ if attribute::is_bare_header(&header.texts()) => {}
            _ => prose.read_table_row(&header.cells),
        }
        for row in rows {
            self.pass_on(&row.cells, row.span.clone(), prose, mapper);
        }
    }

    fn pass_on(&mut self, cells: &[Inline], span: Span, prose: &mut Prose, mapper: &mut Mapper) {
        let fault = self.fault(cells, &span);
        let Some(table) = &mut self.table else {
            prose.cite_row(cells);
            return prose.read_table_row(cells);
        };
        if !table.is_sure() {
            prose.read_table_row(cells);
        } else if fault == Some(Fault::TooManyCells) {
            let help = "write `\\|` for a `|` inside a cell, even in code";
            let error = malformed("this row has more cells than its header", help);
            let cells = cells.to_vec();
            return table.read_overfull_row(Line { cells, span }, error, mapper);
        } else if fault == Some(Fault::NotARow) {
            let help = "put a blank line between them";
            let error = malformed("this line is read as a row of the table above", help);
            return mapper.catalogue.slips.push(error.at(&span));
        }
        table.read_row(cells, span, mapper);
    }

    fn fault(&self, cells: &[Inline], span: &Span) -> Option<Fault> {
        let line = &self.source.text[span.range()];
        if !self.is_piped {
            return None;
        }
        // The parser drops the cells beyond the header's width, so they show only as text between
        // the last cell and the end of the row.
        let cells_end = cells.last().map_or(0, |cell| cell.range.end);
        let rest = self.source.text.get(cells_end..span.range().end);
        let is_text = |c: char| c != '|' && !c.is_whitespace();
        if rest.is_some_and(|rest| rest.contains(is_text)) {
            Some(Fault::TooManyCells)
        } else {
            (cells.len() > 1 && !line.contains('|')).then_some(Fault::NotARow)
        }
    }
}

/// Why Markdown does not read a row as it was meant.
#[derive(PartialEq)]
enum Fault {
    TooManyCells,
    NotARow,
}

fn malformed(message: &str, help: &str) -> Diagnostic {
    Diagnostic::error(Code::MalformedRow, message, help)
}

/// The name and the cell of the id, in a table that has a row for each attribute of one requirement.
fn id_of_attributes<'l>(
    lines: &'l [Line],
    is_in_definition: bool,
    mapper: &Mapper,
) -> Option<(&'l str, &'l Inline)> {
    let has_id = |cell: &Inline| is_coded(bare_id(&cell.text));
    let opens_with_id = |cell: &Inline| {
        Opening::parse(&cell.text)
            .is_some_and(|it| is_coded(it.id) || it.is_slug_of_rule(&cell.text, true))
    };
    let (header, rows) = lines.split_first()?;
    let mut first_cells = rows.iter().filter_map(|row| row.cells.first());
    if header.cells.len() != 2 || rows.is_empty() || first_cells.any(has_id) {
        return None;
    }
    let kind_of = |key: &Inline| Attribute::named(&key.text, mapper.context.columns);
    for (position, line) in lines.iter().enumerate() {
        let [key, value] = &line.cells[..] else {
            continue;
        };
        let is_only_id = || {
            lines
                .iter()
                .filter(|line| line.cells.iter().any(has_id))
                .count()
                == 1
        };
        let is_of_document = key.text.to_lowercase().starts_with("doc");
        // A cell such as "FR-1: It MUST open." is a whole requirement, and its row one of a list.
        let is_whole =
            states_rule(&value.text) && hints::has_requirement_prefix(bare_id(&value.text));
        let opens_table = position < 2
            && !is_in_definition
            && !is_of_document
            && !is_whole
            && kind_of(key).is_none();
        let is_id_row = kind_of(key) == Some(Attribute::Id) || key.text.starts_with("ID ");
        if (is_id_row && opens_with_id(value)) || (has_id(value) && opens_table && is_only_id()) {
            return Some((&key.text, value));
        }
    }
    Some(("", header.cells.first().filter(|cell| has_id(cell))?))
}
