//! The ancestors or the descendants of a cell, as an indented tree.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use super::cells::explanation;
use super::terminal::{LABEL_WIDTH, Paint, Tone, clean};
use crate::diagnostic::shorten;
use crate::matrix::{Direction, Matrix};
use crate::model::Cell;

const MAX_TEXT_CHARS: usize = 100;
/// Deeper lines are indented no further, so that the output stays linear in a long chain.
const MAX_INDENTS: usize = 12;

/// Empty if the cell has no relative that way. The descendants come with their evidence.
pub fn tree(matrix: &Matrix, cell: &Cell, direction: Direction, paint: Paint) -> String {
    let mut out = String::new();
    let mut shown = FxHashSet::default();
    let mut pending = next_lines(matrix, cell, direction, 0);
    while let Some((cell, depth)) = pending.pop() {
        let indent = " ".repeat(6 + 2 * depth.min(MAX_INDENTS));
        let requirement = matrix.requirement(cell);
        let status = paint.label(cell.status().into(), cell.status().name());
        let id = paint.tone(Tone::Strong, &requirement.id);
        if !shown.insert(matrix.index_of(cell)) {
            let _ = writeln!(out, "{indent}{status}  {id}  (shown above)");
            continue;
        }
        let text = shorten(&requirement.text, MAX_TEXT_CHARS);
        let _ = writeln!(out, "{indent}{status}  {id}  {}", clean(&text));
        if let Direction::Down = direction {
            for line in evidence(cell) {
                let _ = writeln!(
                    out,
                    "{indent}{:LABEL_WIDTH$}  {}",
                    "",
                    paint.tone(Tone::Quiet, &line)
                );
            }
        }
        pending.extend(next_lines(matrix, cell, direction, depth + 1));
    }
    out
}

/// In reverse, to be taken from the end.
fn next_lines<'a>(
    matrix: &'a Matrix,
    cell: &Cell,
    direction: Direction,
    depth: usize,
) -> Vec<(&'a Cell, usize)> {
    let mut lines: Vec<_> = matrix
        .relatives(cell, direction)
        .map(|it| (it, depth))
        .collect();
    lines.reverse();
    lines
}

fn evidence(cell: &Cell) -> Vec<String> {
    let mut lines = Vec::new();
    // The tree itself shows the children that such a status comes from.
    if !cell.is_rolled_up() {
        lines.push(explanation(cell).trim().to_owned());
    }
    lines.extend(cell.tests.iter().map(|test| test.as_str().to_owned()));
    lines.retain(|line| !line.is_empty());
    lines
}
