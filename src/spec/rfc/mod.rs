//! The passages of an RFC in plain text, paginated or not.

mod heading;
mod paragraphs;

use std::sync::Arc;

use super::{Passage, Section};
use crate::model::one_line;
use paragraphs::{Line, split_marker};

/// The column at which ordinary paragraphs start.
const BODY_INDENT: usize = 3;

/// A long heading wraps once.
const MAX_HEADING_LINES: usize = 2;

pub fn passages(text: &str) -> Vec<Passage> {
    let mut reader = Reader::default();
    for paragraph in paragraphs::split(text) {
        reader.read_paragraph(&paragraph);
    }
    reader.passages
}

#[derive(Default)]
struct Reader {
    passages: Vec<Passage>,
    section: Arc<Section>,
    /// The indent of each list item that is open, outermost first.
    item_indents: Vec<usize>,
}

impl Reader {
    fn read_paragraph(&mut self, lines: &[Line]) {
        let first = lines[0].text.trim_start();
        if let Some(section) = self.heading(lines) {
            self.section = Arc::new(section);
            self.item_indents.clear();
        } else if first.starts_with("+-") || first.starts_with("+=") {
            self.read_table(lines);
        } else {
            self.read_prose(lines);
        }
    }

    fn heading(&self, lines: &[Line]) -> Option<Section> {
        if lines[0].indent() > 0 || lines.len() > MAX_HEADING_LINES {
            return None;
        }
        let text = unwrap_lines(lines.iter().map(|line| line.text));
        heading::parse(&text, &self.section)
    }

    fn read_prose(&mut self, lines: &[Line]) {
        let indent = lines[0].indent();
        let (mut marker, first_line) = split_marker(&lines[0].text[indent..]);
        // A definition is a list item with no bullet.
        if marker.is_none() && is_definition(first_line) {
            marker = Some("");
        }
        self.item_indents.retain(|&outer| outer < indent);
        if marker.is_some() {
            self.item_indents.push(indent);
        }
        // An indented paragraph belongs to the one above it, even outside a list.
        let least_depth = if indent > BODY_INDENT { 1 } else { 0 };
        let later_lines = lines[1..].iter().map(|line| line.text);
        self.passages.push(Passage {
            text: unwrap_lines(std::iter::once(first_line).chain(later_lines)),
            marker: marker.map(str::to_owned),
            depth: self.item_indents.len().max(least_depth),
            ..self.empty_passage(lines)
        });
    }

    /// Reads a table that is drawn with `+---+` between its rows and `|` between its cells.
    fn read_table(&mut self, lines: &[Line]) {
        for row in lines.split(|line| line.text.trim_start().starts_with('+')) {
            let cells = cells(row);
            for (column, text) in cells.iter().enumerate() {
                self.passages.push(Passage {
                    text: text.clone(),
                    is_cell: true,
                    row_label: (column > 0).then(|| cells[0].clone()),
                    ..self.empty_passage(row)
                });
            }
        }
    }

    fn empty_passage(&self, lines: &[Line]) -> Passage {
        Passage {
            range: lines[0].range.start..lines[lines.len() - 1].range.end,
            section: self.section.clone(),
            ..Passage::default()
        }
    }
}

/// The text of each cell of a row, which may be wrapped over several lines.
fn cells(row: &[Line]) -> Vec<String> {
    let mut columns: Vec<Vec<&str>> = Vec::new();
    for line in row {
        for (column, piece) in line.text.trim().trim_matches('|').split('|').enumerate() {
            match columns.get_mut(column) {
                Some(pieces) => pieces.push(piece),
                None => columns.push(vec![piece]),
            }
        }
    }
    columns.into_iter().map(unwrap_lines).collect()
}

/// Joins wrapped lines into one.
fn unwrap_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let mut text = String::new();
    for line in lines {
        if !continues_word(&text, line) {
            text.push(' ');
        }
        text += line.trim();
    }
    one_line(&text)
}

/// Whether the line break is inside a hyphenated word or a path. In "client- and server-side" it
/// is not.
fn continues_word(before: &str, next_line: &str) -> bool {
    let ends_in_mid_word = before
        .strip_suffix(['-', '/'])
        .is_some_and(|word| word.ends_with(char::is_alphanumeric));
    ends_in_mid_word && !next_line.trim_start().starts_with("and ")
}

/// "Term:  what it means", with the two spaces that xml2rfc puts there.
fn is_definition(line: &str) -> bool {
    line.split_once(":  ")
        .is_some_and(|(term, _)| !term.contains(". ") && term != "Note")
}

#[cfg(test)]
mod tests {
    use super::{passages, unwrap_lines};
    use crate::spec::passage::describe;

    #[test]
    fn lists_and_definitions_are_nested_by_their_indent() {
        let text = "\
2.1.  Frames

   A peer MUST:
   o  wait, and
      then stop
   o  retry

      (a) once

   Size:  The length.

   Note:  Not a term.

      Indented.
";
        assert_eq!(
            describe(&passages(text)),
            [
                "section-2.1: A peer MUST:",
                "section-2.1:   o wait, and then stop",
                "section-2.1:   o retry",
                "section-2.1:     (a) once",
                "section-2.1:    Size: The length.",
                "section-2.1: Note: Not a term.",
                "section-2.1:   Indented.",
            ]
        );
    }

    #[test]
    fn a_table_cell_is_unwrapped_and_labelled() {
        let text = "
   +======+=========+
   | Late | It MUST |
   |      | stop.   |
   +------+---------+
";
        assert_eq!(
            describe(&passages(text)),
            [": Late", ": [Late] It MUST stop."]
        );
    }

    #[test]
    fn a_word_that_is_broken_over_two_lines_is_joined() {
        assert_eq!(
            unwrap_lines(["a well-", "  known/", "path, client-", "and more -", "yes"]),
            "a well-known/path, client- and more - yes"
        );
    }
}
