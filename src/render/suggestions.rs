//! The output of `list --suggest`.

use std::fmt::Write;

use serde_json::{Value, json};

use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::suggest::Suggestion;
use crate::diagnostic::count;
use crate::matrix::Matrix;

/// The files that `text` and `json` point into.
pub fn files<'a>(suggestions: &'a [Suggestion]) -> impl Iterator<Item = &'a str> {
    suggestions.iter().map(|suggestion| &*suggestion.span.path)
}

pub fn text(
    matrix: &Matrix,
    suggestions: &[Suggestion],
    locator: &Locator,
    paint: Paint,
) -> String {
    const AMBIGUOUS: &str = "  (several requirements have this id: add its prefix)";
    let mut out = String::new();
    for of_one_test in suggestions.chunk_by(|a, b| a.test == b.test) {
        let first = &of_one_test[0];
        let place = paint.tone(Tone::Strong, &locator.cite(&first.span));
        let _ = writeln!(out, "{place}  {}", clean(first.test.spelling()));
        for suggestion in of_one_test {
            out.extend(["    ", &clean(&annotation(matrix, suggestion))]);
            if suggestion.is_ambiguous {
                out += &paint.tone(Tone::Quiet, AMBIGUOUS);
            }
            out.push('\n');
        }
    }
    let _ = writeln!(
        out,
        "{}. A mention is not a cover: read each test, and keep only what it verifies.",
        count(suggestions.len(), "suggestion")
    );
    out
}

pub fn json(matrix: &Matrix, suggestions: &[Suggestion], locator: &Locator) -> String {
    let mut views: Vec<Value> = Vec::new();
    for suggestion in suggestions {
        views.push(json!({
            "id": suggested_id(matrix, suggestion),
            "ambiguous": suggestion.is_ambiguous,
            "test": suggestion.test,
            "path": suggestion.span.path,
            "line": locator.line_number(&suggestion.span),
            "annotation": annotation(matrix, suggestion),
        }));
    }
    super::json::document(json!({ "suggestions": views }))
}

/// Where the prefix would be a guess, it is left for the user to add.
fn suggested_id<'a>(matrix: &'a Matrix, suggestion: &Suggestion) -> &'a str {
    let requirement = matrix.requirement(suggestion.cells[0]);
    if suggestion.is_ambiguous {
        requirement.bare_id()
    } else {
        &requirement.id
    }
}

/// The comment to paste above the test.
fn annotation(matrix: &Matrix, suggestion: &Suggestion) -> String {
    let full_id = &matrix.requirement(suggestion.cells[0]).id;
    let leader = suggestion.comment_leader;
    let comment = format!("{leader} {}", matrix.annotation_for(&suggestion.cells));
    comment.replacen(full_id, suggested_id(matrix, suggestion), 1)
}
