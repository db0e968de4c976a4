//! Wording about one cell that several outputs share.

use crate::model::{Cell, Exemption, StatusDetail, TestId};

/// Why a cell has its status: its issue, reason, conditions and record. Each part comes after a space, so
/// that the whole can be appended to other text.
pub fn explanation(cell: &Cell) -> String {
    let mut out = String::new();
    if let Some(issue) = cell.issue() {
        out.extend([" ", issue]);
    }
    if let Some(reason) = cell.reason() {
        out.extend([" ", reason]);
    }
    if is_unexplained(cell) {
        out.push_str(" no reason given");
    }
    if let Some(condition) = cell.unless() {
        out.extend([" (unless `", condition, "`)"]);
    }
    if let Some(record) = &cell.record {
        let separator = if out.is_empty() { " " } else { "; " };
        out.extend([separator, &record.describe()]);
    }
    if let Some(unscored) = &cell.unscored {
        out.extend([" [not scored: ", &unscored.describe(), "]"]);
    }
    out
}

/// Whether the cell is n/a with no reason given.
pub fn is_unexplained(cell: &Cell) -> bool {
    cell.status_detail == StatusDetail::NotApplicable(Exemption::Unexplained)
}

pub fn join_tests<'a>(tests: impl IntoIterator<Item = &'a TestId>, separator: &str) -> String {
    let ids: Vec<&str> = tests.into_iter().map(TestId::as_str).collect();
    ids.join(separator)
}
