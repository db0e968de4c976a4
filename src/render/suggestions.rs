//! `list --suggest`.

use serde_json::{Value, json};

use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::suggest::Suggestion;
use crate::diagnostic::count;
use crate::matrix::Matrix;

fn annotation(matrix: &Matrix, suggestion: &Suggestion) -> String {
    let leader = suggestion.comment_leader;
    let requirement = matrix.requirement(suggestion.cells[0]);
    let annotation = format!("{leader} {}", matrix.annotation_for(&suggestion.cells));
    if suggestion.is_doubtful {
        annotation.replacen(&requirement.id, requirement.bare_id(), 1)
    } else {
        annotation
    }
}

pub fn text(
    matrix: &Matrix,
    suggestions: &[Suggestion],
    locator: &mut Locator,
    paint: Paint,
) -> String {
    let mut out = String::new();
    for of_test in suggestions.chunk_by(|a, b| a.test == b.test) {
        out += &format!(
            "{}  {}\n",
            paint.tone(Tone::Strong, &locator.cite(&of_test[0].span, None)),
            clean(of_test[0].test.spelling())
        );
        for suggestion in of_test {
            let doubt = if suggestion.is_doubtful {
                "  (several requirements have this id: add its prefix)"
            } else {
                ""
            };
            out += &format!(
                "    {}{}\n",
                clean(&annotation(matrix, suggestion)),
                paint.tone(Tone::Quiet, doubt)
            );
        }
    }
    out + &format!(
        "{}. A mention is not a cover: read each test, and keep only what it verifies.\n",
        count(suggestions.len(), "suggestion")
    )
}

pub fn json(matrix: &Matrix, suggestions: &[Suggestion], locator: &mut Locator) -> String {
    let view = |it: &Suggestion| {
        let requirement = matrix.requirement(it.cells[0]);
        let (id, line) = (
            if it.is_doubtful {
                requirement.bare_id()
            } else {
                &requirement.id
            },
            locator.spot(&it.span, None).map(|spot| spot.line),
        );
        json!({ "id": id, "ambiguous": it.is_doubtful, "test": it.test, "path": it.span.path, "line": line, "annotation": annotation(matrix, it) })
    };
    super::json::document(
        json!({ "suggestions": suggestions.iter().map(view).collect::<Vec<Value>>() }),
    )
}
