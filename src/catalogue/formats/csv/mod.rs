//! CSV and TSV, as spreadsheets and trackers save them.

mod records;

use std::cmp::Reverse;

use crate::catalogue::table::{Section, Table};
use crate::catalogue::{Catalogue, Context, columns};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Source;
use crate::files::markup::Inline;
use crate::model::one_line;
use records::{Record, Records};

/// If several fit a file equally well, the first is taken.
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many records are searched for the header. A title, a date and empty rows may stand above it.
const HEADER_WITHIN: usize = 30;

pub fn read(source: &Source, context: &Context) -> Catalogue {
    let mut catalogue = Catalogue::default();
    let Some(layout) = Layout::detect(&source.text, context) else {
        return catalogue;
    };
    let mut records = Records::new(&source.text, layout.delimiter).skip(layout.header_index);
    let Some(header) = records.next() else {
        return catalogue;
    };
    let section = Section::default();
    let Some(mut table) = Table::open(&header.cells, section, source, context, &mut catalogue)
    else {
        return catalogue;
    };
    for mut record in records {
        if is_code_fence(&record, source) || table.is_test_case(&record.cells) {
            continue;
        }
        let checked = restore_stray_quotes(&mut record.cells, source, layout.delimiter)
            .and_then(|()| check_width(&record, &header));
        match checked {
            Ok(()) => table.read_row(&record.cells, record.range, &mut catalogue),
            Err(fault) => {
                table.mark_broken(&record.cells, &mut catalogue);
                let span = source.span(record.range);
                catalogue.diagnostics.push(fault.diagnostic().at(&span));
            }
        }
    }
    catalogue
}

struct Layout {
    delimiter: u8,
    /// How many records stand above the header.
    header_index: usize,
}

impl Layout {
    /// Tries each of the first records as the header, under each delimiter.
    fn detect(text: &str, context: &Context) -> Option<Self> {
        let mut best: Option<(HeaderRank, Self)> = None;
        for delimiter in DELIMITERS {
            let records = Records::new(text, delimiter).take(HEADER_WITHIN);
            for (header_index, record) in records.enumerate() {
                let rank = HeaderRank::of(&record, header_index, context);
                if best.as_ref().is_none_or(|(best_rank, _)| rank > *best_rank) {
                    best = Some((
                        rank,
                        Self {
                            delimiter,
                            header_index,
                        },
                    ));
                }
            }
        }
        best.map(|(_, layout)| layout)
    }
}

/// How likely a record is to be the header. The fields are compared in order, and greater is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct HeaderRank {
    kind: HeaderKind,
    earliness: Reverse<usize>,
    filled_cells: usize,
}

/// From worst to best. A header with no id column is still chosen, for the help to list its names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum HeaderKind {
    Blank,
    OneCell,
    SeveralCells,
    WithIdColumn,
}

impl HeaderRank {
    fn of(record: &Record, index: usize, context: &Context) -> Self {
        let names: Vec<&str> = record.cells.iter().map(|cell| cell.text.as_str()).collect();
        let filled_cells = names.iter().filter(|name| !name.is_empty()).count();
        let kind = match filled_cells {
            _ if columns::has_id_column(&names, context) => HeaderKind::WithIdColumn,
            0 => HeaderKind::Blank,
            1 => HeaderKind::OneCell,
            _ => HeaderKind::SeveralCells,
        };
        Self {
            kind,
            earliness: Reverse(index),
            filled_cells,
        }
    }
}

/// A table that was pasted from Markdown may still have its fence.
fn is_code_fence(record: &Record, source: &Source) -> bool {
    record.cells.len() == 1 && source.text[record.range.clone()].starts_with("```")
}

/// Why a record cannot be read as a row.
enum Fault {
    UnclosedQuote,
    TooManyCells,
}

impl Fault {
    fn diagnostic(self) -> Diagnostic {
        let (message, help) = match self {
            Self::UnclosedQuote => (
                "a quote in this row is never closed, so it swallows the rows below",
                "close it, and write `\"\"` for a quote inside a cell",
            ),
            Self::TooManyCells => (
                "this row has more cells than its header",
                "put a cell that holds the separator in double quotes",
            ),
        };
        Diagnostic::error(Code::MalformedRow, message, help)
    }
}

fn check_width(record: &Record, header: &Record) -> Result<(), Fault> {
    let mut extra_cells = record.cells.iter().skip(header.cells.len());
    if extra_cells.any(|cell| !cell.text.is_empty()) {
        return Err(Fault::TooManyCells);
    }
    Ok(())
}

/// The parser takes any quote that opens a field for CSV's own. This gives a cell such as
/// `"Quit" MUST exit` its quotes back, and fails if such a quote has taken in the next line.
fn restore_stray_quotes(cells: &mut [Inline], source: &Source, delimiter: u8) -> Result<(), Fault> {
    for cell in cells {
        let written = &source.text[cell.range.clone()];
        if !written.starts_with('"') {
            continue;
        }
        let is_stray = !is_properly_quoted(written);
        if let Some((_, later_lines)) = written.split_once('\n') {
            // Stray quotes on two rows can pair up, and then look like one cell of several lines.
            if is_stray || (delimiter == b'\t' && holds_tsv_row(later_lines)) {
                return Err(Fault::UnclosedQuote);
            }
        } else if is_stray {
            cell.text = one_line(written);
            cell.text_range = cell.range.clone();
        }
    }
    Ok(())
}

/// Whether the field is between quotes, and each quote inside it is doubled.
fn is_properly_quoted(written: &str) -> bool {
    let inside = written
        .trim_end()
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.is_some_and(|inside| inside.split("\"\"").all(|part| !part.contains('"')))
}

/// A line of a cell may be indented with a tab, but only a row has one between its words.
fn holds_tsv_row(lines: &str) -> bool {
    lines.lines().any(|line| line.trim().contains('\t'))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::formats::testing::outline;

    #[test]
    fn the_header_and_the_delimiter_are_found_below_a_title() {
        assert_eq!(
            outline(
                "a.csv",
                "Our needs, 2nd edition\n;\ntext;id\nOne, two; a \nThree;\"b\""
            ),
            ["a <a> One, two", "b <b> Three"]
        );
    }

    #[test]
    fn a_stray_quote_stays_in_its_cell() {
        assert_eq!(
            outline(
                "a.csv",
                "id,text\na,\"Quit\" MUST exit\nb,5\" disks\nc,\"last\n"
            ),
            [
                "a <a> \"Quit\" MUST exit",
                "b <b> 5\" disks",
                "c <c> \"last"
            ]
        );
    }

    #[test]
    fn a_quote_that_takes_in_the_next_row_is_an_error() {
        let message = "a quote in this row is never closed, so it swallows the rows below";
        for rows in ["a\t\"open\nb\tlost", "a\t\"open\nb\tis 5\""] {
            assert_eq!(
                outline("a.tsv", &format!("id\ttext\n{rows}\n")),
                [format!("{message} <{rows}>")]
            );
        }
    }

    #[test]
    fn only_a_filled_cell_beyond_the_header_is_an_error() {
        assert_eq!(
            outline("a.csv", "id,text\na,A,\nb,B,more\n"),
            [
                "a <a> A",
                "this row has more cells than its header <b,B,more>"
            ]
        );
    }
}
