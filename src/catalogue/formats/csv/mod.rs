//! CSV and TSV, as spreadsheets and trackers save them.

mod records;

use std::cmp::Reverse;

use crate::catalogue::Mapper;
use crate::catalogue::candidate::Section;
use crate::catalogue::table::{Line, SAMPLE_ROWS, Table, header};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::Source;
use crate::files::markup::Inline;
use crate::model::one_line;
use records::Records;

/// If several fit a file equally well, the first is taken.
const DELIMITERS: [u8; 4] = *b",;\t|";

pub fn read(source: &Source, mapper: &mut Mapper) -> Result<()> {
    let Some((delimiter, header_index)) = find_header(source, mapper) else {
        return Ok(());
    };
    let mut lines = lines(source, delimiter).skip(header_index);
    let Some(header) = lines.next() else {
        return Ok(());
    };
    let sample: Vec<Line> = lines.by_ref().take(SAMPLE_ROWS).collect();
    let Some(mut table) = Table::open(
        &header,
        &sample,
        Section::of_spreadsheet(&source.path),
        mapper,
    ) else {
        return Ok(());
    };
    for mut line in sample.into_iter().chain(lines) {
        let checked = restore_stray_quotes(&mut line.cells, source, delimiter)
            .and_then(|()| check_width(&line, &header));
        match checked {
            Err(fault @ Fault::TooManyCells) if table.is_sure() => {
                table.read_overfull_row(line, fault.diagnostic(), mapper);
            }
            Err(fault @ Fault::UnclosedQuote) => {
                mapper.mark_broken(table.row(&line.cells));
                let error = fault.diagnostic().at(&line.span);
                mapper.catalogue.diagnostics.push(error);
            }
            _ => table.read_row(&line.cells, line.span, mapper),
        }
    }
    Ok(())
}

/// The delimiter that yields the likeliest header, and how many records stand above that.
fn find_header(source: &Source, mapper: &Mapper) -> Option<(u8, usize)> {
    let ranked = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
        let first: Vec<Line> = lines(source, delimiter).take(header::WITHIN_ROWS).collect();
        let (found, index) = header::find(&first, mapper.context)?;
        let rank = (found, Reverse(index), header::filled(&first[index]));
        Some((rank, delimiter, index))
    });
    let (_, delimiter, index) = ranked.max_by_key(|(rank, ..)| *rank)?;
    Some((delimiter, index))
}

fn lines(source: &Source, delimiter: u8) -> impl Iterator<Item = Line> {
    let records = Records::new(&source.text, delimiter);
    // A table that was pasted from Markdown may still have its fence.
    let is_fence = |record: &records::Record| {
        record.cells.len() == 1 && source.text[record.range.clone()].starts_with("```")
    };
    records
        .filter(move |record| !is_fence(record))
        .map(|record| Line {
            cells: record.cells,
            span: source.span(record.range),
        })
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

fn check_width(record: &Line, header: &Line) -> Result<(), Fault> {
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
                "b <b> B",
                "this row has more cells than its header <b,B,more>"
            ]
        );
    }
}
