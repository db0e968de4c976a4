//! Splits CSV into records, with the bytes that each field was written in.

use std::ops::Range;

use csv_core::ReadFieldResult;

use crate::files::markup::Inline;

/// The buffer for a field's text doubles whenever it is too small.
const INITIAL_BUFFER_BYTES: usize = 1024;

pub struct Record {
    /// The `range` of each holds the field as written, with any quotes.
    pub cells: Vec<Inline>,
    /// Without the line break.
    pub range: Range<usize>,
}

/// The records of a text, without its empty lines.
pub struct Records<'a> {
    text: &'a str,
    position: usize,
    parser: csv_core::Reader,
    buffer: Vec<u8>,
    /// How many fields the last record had, which is the best guess for the next.
    width: usize,
}

struct Field {
    cell: Inline,
    ends_record: bool,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: u8) -> Self {
        Self {
            text,
            position: 0,
            parser: csv_core::ReaderBuilder::new().delimiter(delimiter).build(),
            buffer: vec![0; INITIAL_BUFFER_BYTES],
            width: 0,
        }
    }

    fn next_field(&mut self) -> Option<Field> {
        let start = self.position;
        let mut length = 0;
        loop {
            // Empty input tells the parser that the text has ended.
            let input = &self.text.as_bytes()[self.position..];
            let (result, read, written) = self.parser.read_field(input, &mut self.buffer[length..]);
            self.position += read;
            length += written;
            match result {
                ReadFieldResult::InputEmpty => {}
                ReadFieldResult::OutputFull => self.buffer.resize(self.buffer.len() * 2, 0),
                ReadFieldResult::End => return None,
                ReadFieldResult::Field { record_end } => {
                    // Unless the text has ended, the last byte read is a delimiter or a line break.
                    let end = if input.is_empty() {
                        self.position
                    } else {
                        self.position - 1
                    };
                    return Some(Field {
                        cell: self.cell(start..end, length),
                        ends_record: record_end,
                    });
                }
            }
        }
    }

    /// The field that was read from `range`, and whose text fills `length` bytes of the buffer.
    fn cell(&self, range: Range<usize>, length: usize) -> Inline {
        // The parser reads the empty lines before a record along with its first field.
        let range = trim(self.text, range, |c| c == '\n');
        let text_range = trim(self.text, range.clone(), |c| c == '"' || c.is_whitespace());
        Inline::plain(
            &String::from_utf8_lossy(&self.buffer[..length]),
            range,
            text_range,
        )
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    fn next(&mut self) -> Option<Record> {
        let start = self.position;
        let mut cells = Vec::with_capacity(self.width);
        loop {
            let field = self.next_field()?;
            cells.push(field.cell);
            if field.ends_record {
                break;
            }
        }
        self.width = cells.len();
        let range = trim(self.text, start..self.position, |c| c == '\n');
        Some(Record { cells, range })
    }
}

/// `range` of `text`, without the padding at either end.
fn trim(text: &str, range: Range<usize>, is_padding: impl Fn(char) -> bool) -> Range<usize> {
    let rest = text[range.clone()].trim_start_matches(&is_padding);
    let start = range.end - rest.len();
    start..start + rest.trim_end_matches(&is_padding).len()
}

#[cfg(test)]
mod tests {
    use super::{INITIAL_BUFFER_BYTES, Records};

    /// For each record, each cell as `text <as written>`.
    fn records(text: &str) -> Vec<Vec<String>> {
        let mut records = Vec::new();
        for record in Records::new(text, b',') {
            let cells = record.cells.into_iter();
            records.push(
                cells
                    .map(|cell| format!("{} <{}>", cell.text, &text[cell.range]))
                    .collect(),
            );
        }
        records
    }

    #[test]
    fn each_field_keeps_the_bytes_that_it_was_written_in() {
        assert_eq!(
            records("\né, b\n\n\n\"c,\"\"\nd\",\ne,"),
            [
                ["é <é>", "b < b>"],
                ["c,\" d <\"c,\"\"\nd\">", " <>"],
                ["e <e>", " <>"],
            ]
        );
    }

    #[test]
    fn a_field_may_be_longer_than_the_buffer() {
        let long = "é".repeat(INITIAL_BUFFER_BYTES * 2);
        assert_eq!(records(&long), [[format!("{long} <{long}>")]]);
    }
}
