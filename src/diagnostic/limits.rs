//! Sizes past which input is refused. `docs/limits.md` states them for users.

use std::fmt::Display;

use crate::diagnostic::{Code, Diagnostic};

pub const FILE_BYTES: u64 = 64 << 20;
pub const RESULT_BYTES: u64 = 512 << 20;
pub const OUTPUT_BYTES: usize = 512 << 20;
pub const LINKED_FILES: usize = 1_000_000;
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
