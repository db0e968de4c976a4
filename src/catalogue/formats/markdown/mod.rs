//! Requirements in Markdown, and the ways in which Markdown can hide a row.

use std::ops::Range;

use super::prose::Prose;
use super::table::Table;
use super::unread::{self, Suspect};
use super::{Catalogue, Context, StruckRow, columns, restated};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::files::Source;
use crate::files::markdown::{self, Block, Inline};

pub fn read(source: &Source, context: &Context) -> Catalogue {
    let (found, unclosed) = read_once(source, context);
    let Some(hidden) = unclosed else { return found };
    // What it hides may be requirements, so the file is read again as if it had not been opened.
    let mut fixed = source.clone();
    let opener = source.text[hidden.clone()]
        .find(|c: char| !" `~<!-".contains(c))
        .unwrap_or(hidden.len());
    fixed
        .text
        .replace_range(hidden.start..hidden.start + opener, &" ".repeat(opener));
    let (mut found, again) = read_once(&fixed, context);
    let unclosed = |severity: Severity, range: Range<usize>| {
        let diagnostic = Diagnostic::error(
            Code::Syntax,
            "this code fence or comment is never closed",
            "close it, or remove it",
        );
        diagnostic.with_severity(severity).at(&source.span(range))
    };
    found.diagnostics.push(unclosed(Severity::Warning, hidden));
    found
        .diagnostics
        .extend(again.map(|range| unclosed(Severity::Error, range)));
    found
}

fn read_once(source: &Source, context: &Context) -> (Catalogue, Option<Range<usize>>) {
    let mut reader = Reader {
        source,
        context,
        found: Catalogue::default(),
        prose: Prose::with_markers(context.read_marker),
        table: None,
        unclosed: None,
        suspects: Vec::new(),
    };
    markdown::read(&source.text, |block| reader.visit(block));
    let Reader {
        mut found,
        mut prose,
        unclosed,
        suspects,
        ..
    } = reader;
    found.marker_prefixes = std::mem::take(&mut prose.marker_prefixes);
    found.others.extend(prose.finish(source, context));
    found.unread = unread::among_kin(suspects, &found);
    (found, unclosed)
}

struct Reader<'a> {
    source: &'a Source,
    context: &'a Context<'a>,
    found: Catalogue,
    prose: Prose,
    /// The last table of this section, if it held requirements.
    table: Option<Table>,
    /// A code fence or a comment that runs to the end of the file.
    unclosed: Option<Range<usize>>,
    suspects: Vec<Suspect>,
}

impl Reader<'_> {
    fn visit(&mut self, block: Block) {
        match block {
            Block::Heading(level, title) => {
                self.prose.heading(level, title, self.source);
                self.table = None;
                self.note_ids(title, true);
            }
            Block::TableHead(cells) => {
                let span = self.source.span(span(cells));
                let restating = restated::restates(self.prose.sections());
                self.table = Table::open(
                    cells,
                    self.prose.area(),
                    restating,
                    &span,
                    self.context,
                    &mut self.found,
                );
            }
            Block::TableRow(cells, range) => self.row(cells, range),
            Block::Paragraph(nesting, inline) => {
                self.look_for_lost_rows(inline.range.clone());
                self.note_ids(inline, false);
                self.prose.paragraph(nesting, inline, self.source);
            }
            Block::Verbatim(range)
                if self.source.text[range.clone()]
                    .trim_start()
                    .starts_with("<!--") =>
            {
                if !self.source.text[range.clone()].contains("-->") {
                    self.unclosed = Some(range);
                }
            }
            Block::Verbatim(range) => {
                self.suspect(range.clone(), false);
                self.look_for_lost_rows(range);
            }
            Block::Fenced(range) => {
                let block = self.source.text[range.clone()].trim();
                let fence = &block[..block.len() - block.trim_start_matches(['`', '~']).len()];
                if range.end >= self.source.text.trim_end().len()
                    && !block[fence.len()..].ends_with(fence)
                {
                    self.unclosed = Some(range);
                }
            }
        }
    }

    fn note_ids(&mut self, inline: &Inline, is_heading: bool) {
        if let Some(id) = inline
            .struck
            .split([' ', ':'])
            .next()
            .filter(|_| inline.opens_struck)
        {
            self.found.retired.push(StruckRow {
                id: id.to_owned(),
                text: String::new(),
            });
        }
        self.suspect(inline.range.clone(), is_heading);
    }

    fn suspect(&mut self, range: Range<usize>, is_heading: bool) {
        if !self.prose.is_removed() {
            self.suspects
                .extend(unread::suspects(self.source, range, is_heading));
        }
    }

    fn row(&mut self, cells: &[Inline], range: Range<usize>) {
        let Some(table) = self
            .table
            .as_mut()
            .filter(|table| !table.is_test_case(cells))
        else {
            self.prose.table_row(cells, &range, self.source);
            return self.suspect(range, false);
        };
        let line = self.source.text[range.clone()].trim_end();
        let range = range.start..range.start + line.len();
        let beyond = self
            .source
            .text
            .get(span(cells).end..range.end)
            .unwrap_or_default();
        if beyond.contains(|c: char| c != '|' && !c.is_whitespace()) {
            self.found.broken_ids.extend(table.id_of(cells));
            self.malformed(
                "this row has more cells than its header",
                "write `\\|` for a `|` inside a cell, even in code",
                range,
            );
        } else if cells.len() > 1 && !line.contains('|') {
            self.malformed(
                "this line is read as a row of the table above",
                "put a blank line between them",
                range,
            );
        } else if !table
            .id_cell(cells)
            .is_some_and(|id| restated::is_test_case(id, self.prose.sections()))
        {
            table.read_row(
                cells,
                self.source.span(range),
                self.context,
                &mut self.found,
            );
        }
    }

    /// Rows that Markdown reads as prose, code or HTML would drop out of the matrix unseen.
    fn look_for_lost_rows(&mut self, range: Range<usize>) {
        let mut start = range.start;
        for line in self.source.text[range].split_inclusive('\n') {
            let row = line.trim();
            let cells: Vec<&str> = row.trim_matches('|').split('|').map(str::trim).collect();
            let is_header = || !matches!(columns::classify(&cells, self.context), Ok(None));
            if cells.len() > 1
                && (self
                    .table
                    .as_ref()
                    .is_some_and(|table| table.could_hold(row, &cells))
                    || is_header())
            {
                let help = "a table needs a `|---|` line under its header with as many cells, no blank line \
                            between its rows, no indent, and a blank line after any HTML";
                return self.malformed(
                    "this row is not part of a table",
                    help,
                    start..start + line.trim_end().len(),
                );
            }
            start += line.len();
        }
    }

    fn malformed(&mut self, message: &str, help: &str, range: Range<usize>) {
        self.found.diagnostics.push(
            Diagnostic::error(Code::MalformedRow, message, help).at(&self.source.span(range)),
        );
    }
}

fn span(cells: &[Inline]) -> Range<usize> {
    cells.first().map_or(0, |cell| cell.range.start)..cells.last().map_or(0, |cell| cell.range.end)
}
