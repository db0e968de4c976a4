//! The output of `list`.

use std::fmt::Write;

use serde::Serialize;

use super::cells::{explanation, join_tests};
use super::json::{self, CellView};
use super::terminal::{Paint, clean};
use crate::matrix::Matrix;
use crate::model::{Cell, Status};
use crate::workspace::Workspace;

/// A longer field pushes the rest of its own line to the right, instead of widening every line.
const MAX_COLUMN_WIDTH: usize = 48;
const ALIGNED_COLUMNS: usize = 4;

/// A line for each cell, status first.
pub fn text(matrix: &Matrix, cells: &[&Cell], paint: Paint) -> String {
    let widths = column_widths(matrix, cells);
    let mut out = String::new();
    for cell in cells {
        out += &paint.label(cell.status().into(), cell.status().name());
        for (field, width) in aligned_fields(matrix, cell).into_iter().zip(widths) {
            // A project may have no revisions, or no roles.
            if width > 0 {
                let _ = write!(out, "  {:width$}", clean(field));
            }
        }
        out.extend(["  ", &clean(&last_field(matrix, cell))]);
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
    out
}

fn aligned_fields<'a>(matrix: &'a Matrix, cell: &Cell) -> [&'a str; ALIGNED_COLUMNS] {
    let requirement = matrix.requirement(cell);
    [
        &requirement.id,
        matrix.rev(cell).unwrap_or_default(),
        matrix.role(cell).unwrap_or_default(),
        requirement.level.name(),
    ]
}

fn column_widths(matrix: &Matrix, cells: &[&Cell]) -> [usize; ALIGNED_COLUMNS] {
    let mut widths = [0; ALIGNED_COLUMNS];
    for cell in cells {
        for (width, field) in widths.iter_mut().zip(aligned_fields(matrix, cell)) {
            *width = field.len().min(MAX_COLUMN_WIDTH).max(*width);
        }
    }
    widths
}

/// The cell's tests, or what a test would have to verify, or why there is none.
fn last_field(matrix: &Matrix, cell: &Cell) -> String {
    let explanation = explanation(cell);
    match cell.status() {
        _ if cell.is_rolled_up() => explanation.trim_start().to_owned(),
        Status::Tested | Status::Suspect => {
            let tests = join_tests(&cell.tests, ", ");
            let has_note = cell.reason().is_some() || cell.record.is_some();
            let separator = if has_note && !tests.is_empty() {
                ";"
            } else {
                ""
            };
            format!("{tests}{separator}{explanation}")
                .trim_start()
                .to_owned()
        }
        Status::Missing => matrix.requirement(cell).text.clone() + &explanation,
        Status::Manual | Status::Gap | Status::NotApplicable => explanation.trim_start().to_owned(),
    }
}

#[derive(Serialize)]
struct Document<'a> {
    digest: String,
    cells: Vec<CellView<'a>>,
}

pub fn json(workspace: &Workspace, cells: &[&Cell]) -> String {
    let matrix = &workspace.matrix;
    json::document(Document {
        digest: workspace.digest().hex(),
        cells: cells
            .iter()
            .map(|cell| CellView::new(matrix, cell))
            .collect(),
    })
}
