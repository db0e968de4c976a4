//! The output of `list --by test`, of `list --unlinked`, and of `show` for a test.

use std::fmt::Write;

use serde_json::{Value, json};

use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::by_test::{Covering, is_only_cover};
use crate::matrix::Matrix;
use crate::model::Cell;
use crate::workspace::LiveTest;

pub fn text(matrix: &Matrix, covering: &[Covering], unlinked: &[LiveTest], paint: Paint) -> String {
    let mut out = String::new();
    for Covering { test, cells } in covering {
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, test.as_str()));
        let are_alike = |a: &&Cell, b: &&Cell| {
            (a.row, a.status(), is_only_cover(test, a))
                == (b.row, b.status(), is_only_cover(test, b))
        };
        for alike in cells.chunk_by(are_alike) {
            let (status, name) = (alike[0].status(), matrix.name(alike).replace('`', ""));
            let label = paint.label(status.into(), status.name());
            let only = if is_only_cover(test, alike[0]) {
                " [only here]"
            } else {
                ""
            };
            let line = format!("{name}{only}  {}", matrix.requirement(alike[0]).text);
            let _ = writeln!(out, "  {label}  {}", clean(line.trim_end()));
        }
    }
    for test in unlinked {
        let _ = writeln!(
            out,
            "{}  {}",
            clean(test.id.as_str()),
            paint.tone(Tone::Quiet, "covers nothing")
        );
    }
    out
}

/// The files that `json` points into.
pub fn files(unlinked: &[LiveTest]) -> impl Iterator<Item = &str> {
    unlinked.iter().map(|test| &**test.file.path())
}

pub fn json(
    matrix: &Matrix,
    covering: &[Covering],
    unlinked: &[LiveTest],
    locator: &Locator,
) -> String {
    let linked = covering.iter().map(|Covering { test, cells }| {
        let view = |cell: &&Cell| {
            json!({
                "id": matrix.requirement(cell).id,
                "rev": matrix.rev(cell),
                "role": matrix.role(cell),
                "status": cell.status(),
                "only": is_only_cover(test, cell),
            })
        };
        json!({ "test": test, "path": test.file(), "covers": Vec::from_iter(cells.iter().map(view)) })
    });
    let others = unlinked.iter().map(|test| {
        json!({ "test": test.id, "path": test.file.path(), "line": locator.line_number(&test.span()), "covers": [] })
    });
    let tests: Vec<Value> = linked.chain(others).collect();
    super::json::document(json!({ "tests": tests }))
}
