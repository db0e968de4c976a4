//! Sizes past which input is refused. `docs/limits.md` states them for users.

use std::fmt::Display;

use crate::diagnostic::{Code, Diagnostic, Result};

pub const FILE_BYTES: u64 = 64 << 20;
pub const RESULT_BYTES: u64 = 512 << 20;
pub const OUTPUT_BYTES: usize = 512 << 20;
/// What is unpacked from one zip archive, such as a workbook.
pub const UNPACKED_BYTES: u64 = 128 << 20;
/// The text of one file, once each value that it shares or repeats is written out.
pub const EXPANDED_BYTES: usize = 128 << 20;
/// The rows that are not empty times the columns in use, over all the sheets of a workbook.
pub const WORKBOOK_CELLS: usize = 2_000_000;
/// The elements of an XML document that is held in memory.
pub const XML_ELEMENTS: usize = 4_000_000;
pub const LINKED_FILES: usize = 1_000_000;
/// The files that one document takes attributes or substitutions from. Later ones are not opened.
pub const INCLUDED_FILES: usize = 100;
/// Revisions, and likewise roles: a set of them is one machine integer.
pub const AXIS_VALUES: usize = 128;
pub const CELLS: usize = 5_000_000;
/// Brackets, classes, suites and elements inside one another.
pub const NESTING: usize = 200;
/// An expression is parsed by recursion, one level for each operator.
pub const EXPRESSION_BYTES: usize = 6_000;
pub const EXPRESSION_STEPS: u64 = 1_000_000;
pub const TEMPLATE_STEPS: u64 = 5_000_000;
pub const TEMPLATE_STEPS_PER_CELL: u64 = 1_000;

pub fn exceeded(what: impl Display, limit: impl Display, help: &str) -> Diagnostic {
    Diagnostic::error(
        Code::LimitExceeded,
        format!("{what} is past the limit of {limit}"),
        help,
    )
}

/// Counts the text that is copied out of one file, which can name a long value many times.
#[derive(Default)]
pub struct Expansion {
    bytes: usize,
}

impl Expansion {
    pub fn add(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes <= EXPANDED_BYTES {
            return Ok(());
        }
        let limit = format!("{} MiB", EXPANDED_BYTES >> 20);
        exceeded("the text that the file expands to", limit, "split the file").fail()
    }
}
