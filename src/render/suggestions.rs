//! The output of `list --suggest`.

use std::fmt::Write;

use serde_json::{Value, json};

use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::link::CommentStyle;
use crate::actions::suggest::{Answer, Reason, Suggestion};
use crate::diagnostic::{count, quoted_list, shorten};
use crate::matrix::Matrix;
use crate::model::Cell;
use crate::workspace::LiveTest;

const MAX_TEXT_CHARS: usize = 200;

/// The files that the output points into.
pub fn files<'a, S>(answers: &'a [Answer<S>]) -> impl Iterator<Item = &'a str> {
    all(answers).map(|suggestion| &**suggestion.test.file.path())
}

fn all<'a, 'm, S>(answers: &'a [Answer<'m, S>]) -> impl Iterator<Item = &'a Suggestion<'m>> {
    answers.iter().flat_map(|answer| &answer.suggestions)
}

pub fn for_requirements(
    matrix: &Matrix,
    answers: &[Answer<Vec<&Cell>>],
    locator: &Locator,
    paint: Paint,
) -> String {
    let mut out = String::new();
    for Answer {
        subject,
        suggestions,
    } in answers.iter().filter(|it| !it.suggestions.is_empty())
    {
        let _ = writeln!(out, "{}", requirement_line(matrix, subject[0], paint));
        for suggestion in suggestions {
            let place = paint.tone(Tone::Quiet, &locator.cite(&suggestion.test.span()));
            let _ = writeln!(out, "  {}  {place}", clean(suggestion.test.id.as_str()));
            let _ = writeln!(out, "      {}", paint.tone(Tone::Quiet, &why(suggestion)));
            if matches!(suggestion.reason, Reason::Named { .. }) {
                let _ = writeln!(out, "      {}", clean(&annotation(matrix, suggestion)));
            }
        }
        out.push('\n');
    }
    out + &footer(answers, "requirement", |cells| {
        &matrix.requirement(cells[0]).id
    })
}

pub fn for_tests(matrix: &Matrix, answers: &[Answer<LiveTest>], paint: Paint) -> String {
    let mut out = String::new();
    for Answer {
        subject,
        suggestions,
    } in answers.iter().filter(|it| !it.suggestions.is_empty())
    {
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, subject.id.as_str()));
        for suggestion in suggestions {
            let _ = writeln!(
                out,
                "  {}",
                requirement_line(matrix, suggestion.cells[0], paint)
            );
            let _ = writeln!(out, "      {}", paint.tone(Tone::Quiet, &why(suggestion)));
        }
        out.push('\n');
    }
    out + &footer(answers, "test", |test| test.id.as_str())
}

fn requirement_line(matrix: &Matrix, cell: &Cell, paint: Paint) -> String {
    let requirement = matrix.requirement(cell);
    let text = shorten(&requirement.text, MAX_TEXT_CHARS);
    format!(
        "{}  {}",
        paint.tone(Tone::Strong, &requirement.id),
        clean(&text)
    )
}

/// Where the prefix would be a guess, it is left for the user to add.
fn id_to_write<'a>(matrix: &'a Matrix, suggestion: &Suggestion) -> &'a str {
    let requirement = matrix.requirement(suggestion.cells[0]);
    match suggestion.reason {
        Reason::Named { is_ambiguous: true } => requirement.bare_id(),
        _ => &requirement.id,
    }
}

fn annotation(matrix: &Matrix, suggestion: &Suggestion) -> String {
    let full_id = &matrix.requirement(suggestion.cells[0]).id;
    let text = matrix.annotation_for(&suggestion.cells);
    let text = text.replacen(full_id, id_to_write(matrix, suggestion), 1);
    match CommentStyle::of(&suggestion.test.file) {
        Some(style) => style.around(&text),
        None => text,
    }
}

pub fn why(suggestion: &Suggestion) -> String {
    match &suggestion.reason {
        Reason::Named {
            is_ambiguous: false,
        } => "names the id".into(),
        Reason::Named { .. } => {
            "names the id, which several requirements have: check its prefix".into()
        }
        Reason::Words(words) => format!("words: {}", words.join(", ")),
    }
}

fn footer<'a, S>(answers: &'a [Answer<S>], noun: &str, name: impl Fn(&'a S) -> &'a str) -> String {
    let unanswered = answers.iter().filter(|it| it.suggestions.is_empty());
    let names: Vec<&str> = unanswered.map(|it| name(&it.subject)).collect();
    let mut out = String::new();
    if !names.is_empty() {
        let _ = writeln!(
            out,
            "Nothing fits {}: {}",
            count(names.len(), noun),
            clean(&quoted_list(names))
        );
    }
    let total = count(all(answers).count(), "suggestion");
    out + &format!(
        "{total}. Read a test before you `reqmatrix link ID TEST`; `reqmatrix link` walks through them.\n"
    )
}

pub fn json<'a, S>(
    matrix: &Matrix,
    answers: &'a [Answer<S>],
    name: impl Fn(&'a S) -> &'a str,
    locator: &Locator,
) -> String {
    let view = |suggestion: &Suggestion| {
        let test = &suggestion.test;
        let (words, is_ambiguous) = match &suggestion.reason {
            Reason::Named { is_ambiguous } => (
                vec![matrix.requirement(suggestion.cells[0]).bare_id()],
                *is_ambiguous,
            ),
            Reason::Words(words) => (words.iter().map(String::as_str).collect(), false),
        };
        json!({
            "id": id_to_write(matrix, suggestion),
            "ambiguous": is_ambiguous,
            "test": test.id,
            "path": test.file.path(),
            "line": locator.line_number(&test.span()),
            "annotation": annotation(matrix, suggestion),
            "score": (f64::from(suggestion.score) * 1000.0).round() / 1000.0,
            "words": words,
        })
    };
    let views: Vec<Value> = all(answers).map(view).collect();
    let unanswered = answers.iter().filter(|it| it.suggestions.is_empty());
    let names: Vec<&str> = unanswered.map(|it| name(&it.subject)).collect();
    super::json::document(json!({ "suggestions": views, "nothing_fits": names }))
}
