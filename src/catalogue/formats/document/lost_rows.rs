//! Finds rows that Markdown reads as prose, code or HTML. Their requirements would otherwise drop
//! out of the matrix unnoticed.

use std::ops::Range;

use crate::catalogue::table::Table;
use crate::catalogue::{Context, columns};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::Source;

/// An error for the first line of `block` that looks like a header, or like a row of `table_above`.
pub fn check(
    source: &Source,
    block: Range<usize>,
    table_above: Option<&Table>,
    context: &Context,
) -> Option<Diagnostic> {
    let mut start = block.start;
    for line in source.text[block].split_inclusive('\n') {
        if looks_like_row(line.trim(), table_above, context) {
            let message = "this row is not part of a table";
            let help = "a table needs a `|---|` line under its header with as many cells, no blank \
                        line between its rows, no indent, and a blank line after any HTML";
            let span = source.span(start..start + line.trim_end().len());
            return Some(Diagnostic::error(Code::MalformedRow, message, help).at(&span));
        }
        start += line.len();
    }
    None
}

fn looks_like_row(line: &str, table_above: Option<&Table>, context: &Context) -> bool {
    let inside = line.trim_matches('|');
    if !inside.contains('|') {
        return false;
    }
    let cells: Vec<&str> = inside.split('|').map(str::trim).collect();
    table_above.is_some_and(|table| table.could_hold(line, &cells))
        || columns::has_id_column(&cells, context)
}
