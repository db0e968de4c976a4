//! A requirement as an editor shows it.

use std::fmt::Write;

use super::cells::explanation;
use crate::diagnostic::count;
use crate::files::markdown::escape::{code, escaped};
use crate::matrix::Matrix;
use crate::model::{Cell, Status, TestId};

const MOST_TESTS: usize = 10;
const NO_STATUS: &str = "status unknown while a file is half typed or has an error";

/// Whether the matrix's statuses can be shown as the truth.
#[derive(Clone, Copy, PartialEq)]
pub enum Statuses {
    Known,
    Unknown,
}

/// Each wording of some `cells` of one id, with its statuses and tests, in Markdown.
pub fn markdown(matrix: &Matrix, cells: &[Cell], statuses: Statuses) -> String {
    let wording = |cells: &[Cell]| {
        let row = matrix.requirement(&cells[0]);
        let mut out = format!("{} · {}\n\n", code(&row.id), escaped(row.shown_level()));
        for text in row.text_and_title().filter(|text| !text.is_empty()) {
            let _ = write!(out, "{}\n\n", escaped(text));
        }
        match statuses {
            Statuses::Known => out + &evidence(matrix, cells),
            Statuses::Unknown => format!("{out}*{NO_STATUS}*\n"),
        }
    };
    Vec::from_iter(cells.chunk_by(|a, b| a.row == b.row).map(wording)).join("\n---\n\n")
}

/// Cells that would read the same are shown once.
fn evidence(matrix: &Matrix, cells: &[Cell]) -> String {
    let mut groups: Vec<(String, Vec<&Cell>)> = Vec::new();
    for cell in cells.iter().filter(|cell| cell.is_addressed()) {
        let description = describe(cell);
        match groups.iter_mut().find(|(known, _)| *known == description) {
            Some((_, group)) => group.push(cell),
            None => groups.push((description, vec![cell])),
        }
    }
    let item = |(description, group): (String, Vec<&Cell>)| match matrix.describe(group) {
        scope if scope.is_empty() => format!("- {description}"),
        scope => format!("- {}: {description}", escaped(&scope)),
    };
    groups.into_iter().map(item).collect()
}

fn describe(cell: &Cell) -> String {
    let mut out = format!(
        "**{}** {}\n",
        cell.status().name(),
        escaped(explanation(cell).trim())
    );
    for test in cell.tests.iter().take(MOST_TESTS) {
        let _ = writeln!(out, "  - {}", code(test.as_str()));
    }
    if cell.tests.len() > MOST_TESTS {
        let _ = writeln!(out, "  - and {} more", cell.tests.len() - MOST_TESTS);
    }
    out
}

/// "tested · 2 tests", or "1 tested, 1 missing · 1 test" where the `cells` of a row differ.
pub fn one_line(cells: &[Cell], statuses: Statuses) -> String {
    if statuses == Statuses::Unknown {
        return NO_STATUS.to_owned();
    }
    let with = |status| {
        (
            status,
            cells
                .iter()
                .filter(|it| it.applies() && it.status() == status)
                .count(),
        )
    };
    let counts = Vec::from_iter(
        Status::ALL
            .map(with)
            .into_iter()
            .filter(|(_, number)| *number > 0),
    );
    let status = match counts[..] {
        [] => Status::NotApplicable.name().to_owned(),
        [(status, _)] => status.name().to_owned(),
        _ => Vec::from_iter(
            counts
                .iter()
                .map(|(it, number)| format!("{number} {}", it.name())),
        )
        .join(", "),
    };
    let mut tests: Vec<&TestId> = cells.iter().flat_map(|cell| &cell.tests).collect();
    tests.sort();
    tests.dedup();
    match tests.len() {
        0 => status,
        number => format!("{status} · {}", count(number, "test")),
    }
}
