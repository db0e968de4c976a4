//! Requirements in Markdown. Each block goes to the reader of tables or of prose, and is checked for
//! requirements that neither could read.

mod lost_rows;
mod outline;
mod prose;
mod unclosed;
mod unread_ids;

use std::ops::Range;

use crate::catalogue::table::{Section, Table};
use crate::catalogue::unread::{self, Candidate};
use crate::catalogue::{Catalogue, Context, StruckRow, test_plan};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::files::Source;
use crate::files::markdown;
use crate::files::markup::{Block, Inline};
use prose::Prose;
use unread_ids::Place;

pub fn read(source: &Source, context: &Context) -> Catalogue {
    let first = Reader::read(source, context);
    let Some(block) = first.unclosed_block else {
        return first.catalogue;
    };
    // The block may hide requirements, so the file is read again as if it had not been opened.
    let second = Reader::read(&unclosed::without_opener(source, block.clone()), context);
    let mut catalogue = second.catalogue;
    let warning = unclosed::error(source, block).with_severity(Severity::Warning);
    catalogue.diagnostics.push(warning);
    // What a second such block hides stays unread.
    if let Some(block) = second.unclosed_block {
        catalogue.diagnostics.push(unclosed::error(source, block));
    }
    catalogue
}

/// The result of one pass over a file.
struct Pass {
    catalogue: Catalogue,
    /// A code fence or a comment that runs to the end of the file.
    unclosed_block: Option<Range<usize>>,
}

struct Reader<'a> {
    source: &'a Source,
    context: &'a Context<'a>,
    catalogue: Catalogue,
    prose: Prose<'a>,
    /// The last table of this section, if it held requirements.
    table: Option<Table<'a>>,
    unclosed_block: Option<Range<usize>>,
    candidates: Vec<Candidate>,
}

impl<'a> Reader<'a> {
    fn read(source: &'a Source, context: &'a Context<'a>) -> Pass {
        let mut reader = Self {
            source,
            context,
            catalogue: Catalogue::default(),
            prose: Prose::new(source, context),
            table: None,
            unclosed_block: None,
            candidates: Vec::new(),
        };
        markdown::read(&source.text, |block| reader.read_block(block));
        let mut catalogue = reader.catalogue;
        reader.prose.finish(&mut catalogue);
        catalogue.unread = unread::narrow(reader.candidates, &catalogue);
        Pass {
            catalogue,
            unclosed_block: reader.unclosed_block,
        }
    }

    fn read_block(&mut self, block: Block) {
        match block {
            Block::Heading(level, title) => {
                self.prose.read_heading(level, title);
                self.table = None;
                self.note_struck_id(title);
                self.note_candidates(title.range.clone(), Place::Heading);
            }
            Block::Paragraph(nesting, paragraph) => {
                self.report_lost_row(paragraph.range.clone());
                self.note_struck_id(paragraph);
                self.note_candidates(paragraph.range.clone(), Place::Body);
                self.prose.read_paragraph(nesting, paragraph);
            }
            Block::TableHead(cells) => self.open_table(cells),
            Block::TableRow(cells, range) => self.read_row(cells, range),
            Block::Directive(_) => {}
            Block::Verbatim(range) => self.check_verbatim(range),
            Block::Fenced(range) => {
                if unclosed::is_open_fence(&self.source.text, range.clone()) {
                    self.unclosed_block = Some(range);
                }
            }
        }
    }

    fn open_table(&mut self, header: &[Inline]) {
        let outline = self.prose.outline();
        let section = Section {
            area: outline.area(),
            is_summary: outline.is_in_summary(),
        };
        self.table = Table::open(
            header,
            section,
            self.source,
            self.context,
            &mut self.catalogue,
        );
    }

    fn read_row(&mut self, cells: &[Inline], range: Range<usize>) {
        let table = match &mut self.table {
            Some(table) if !table.is_test_case(cells) => table,
            _ => {
                self.prose.read_table_row(cells, range.clone());
                self.note_candidates(range, Place::Body);
                return;
            }
        };
        let line = self.source.text[range.clone()].trim_end();
        let range = range.start..range.start + line.len();
        if has_extra_cells(&self.source.text, cells, range.end) {
            table.mark_broken(cells, &mut self.catalogue);
            let help = "write `\\|` for a `|` inside a cell, even in code";
            self.report_malformed("this row has more cells than its header", help, range);
        } else if cells.len() > 1 && !line.contains('|') {
            let help = "put a blank line between them";
            self.report_malformed("this line is read as a row of the table above", help, range);
        } else {
            let sections = self.prose.outline().sections();
            let id = table.id_of(cells);
            if !id.is_some_and(|id| test_plan::is_test_case(id, sections)) {
                table.read_row(cells, range, &mut self.catalogue);
            }
        }
    }

    /// HTML and indented code define nothing, though the author may have meant them to. What is in a
    /// comment is hidden on purpose.
    fn check_verbatim(&mut self, range: Range<usize>) {
        let block = &self.source.text[range.clone()];
        if !block.trim_start().starts_with("<!--") {
            self.note_candidates(range.clone(), Place::Body);
            self.report_lost_row(range);
        } else if !block.contains("-->") {
            self.unclosed_block = Some(range);
        }
    }

    fn note_struck_id(&mut self, inline: &Inline) {
        if inline.opens_struck {
            let id = inline.struck.split([' ', ':']).next().unwrap_or_default();
            self.catalogue.retired.push(StruckRow {
                id: id.to_owned(),
                text: String::new(),
            });
        }
    }

    fn note_candidates(&mut self, range: Range<usize>, place: Place) {
        if !self.prose.outline().is_in_removed() {
            let candidates = unread_ids::candidates(self.source, range, place, self.context.marker);
            self.candidates.extend(candidates);
        }
    }

    fn report_lost_row(&mut self, range: Range<usize>) {
        let error = lost_rows::check(self.source, range, self.table.as_ref(), self.context);
        self.catalogue.diagnostics.extend(error);
    }

    fn report_malformed(&mut self, message: &str, help: &str, range: Range<usize>) {
        let error = Diagnostic::error(Code::MalformedRow, message, help);
        self.catalogue
            .diagnostics
            .push(error.at(&self.source.span(range)));
    }
}

/// The parser drops the cells beyond the header's width, so they show only as text between the last
/// cell and the end of the row.
fn has_extra_cells(text: &str, cells: &[Inline], row_end: usize) -> bool {
    let cells_end = cells.last().map_or(0, |cell| cell.range.end);
    let rest = text.get(cells_end..row_end).unwrap_or_default();
    rest.contains(|c: char| c != '|' && !c.is_whitespace())
}

#[cfg(test)]
mod tests {
    use crate::catalogue::formats::testing::outline;

    #[test]
    fn a_row_that_markdown_would_lose_is_an_error() {
        assert_eq!(
            outline(
                "a.md",
                "| id | text |\n|-|-|\n| a | `x|y` |\nA remark.\n\n| b | B |\n"
            ),
            [
                "this row has more cells than its header <| a | `x|y` |>",
                "this line is read as a row of the table above <A remark.>",
                "this row is not part of a table <| b | B |>",
            ]
        );
    }

    #[test]
    fn what_an_unclosed_fence_hides_is_still_read() {
        assert_eq!(
            outline("a.md", "```\n\nFR-1: It MUST run."),
            [
                "FR-1 <FR-1> It MUST run.",
                "this code fence or comment is never closed <```\n\nFR-1: It MUST run.>",
            ]
        );
    }

    #[test]
    fn an_unread_id_is_reported_only_if_it_is_shaped_like_its_neighbours() {
        let text = "- FR-1: It MUST run.\n- FR–2: It MUST stop.\n- QA–3: It MUST wait.\n\
                    - See FR-4: later.\n- `FR-5` is cited.\n";
        assert_eq!(
            outline("a.md", text),
            [
                "FR-1 <FR-1> It MUST run.",
                "`FR-2` looks like a requirement, but is not read as one <FR–2>",
            ]
        );
    }
}
