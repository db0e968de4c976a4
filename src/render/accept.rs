//! The output of `accept`: the old and the new wording, and the evidence that rests on it.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};

use super::diff::word_diff;
use super::locate::Locator;
use super::show::Source;
use super::terminal::{Paint, Tone, clean};
use crate::actions::accept::Rewording;
use crate::diagnostic::{Span, shorten};
use crate::matrix::{Direction, Matrix};
use crate::model::{ClaimKind, Note};

/// In a longer text, the words that differ are hard to find by eye.
const SHORT_TEXT_BYTES: usize = 100;

/// Each once, however many revisions and roles have it.
fn evidence<'a>(matrix: &'a Matrix, rewording: &Rewording<'a>) -> Vec<Source<'a>> {
    let mut sources = Vec::new();
    for &cell in &rewording.cells {
        let is_evidence = |kind: &ClaimKind| {
            matches!(
                kind,
                ClaimKind::Cover(_) | ClaimKind::Manual(_) | ClaimKind::Override(_)
            )
        };
        let claims = matrix
            .claims_on(cell)
            .filter(|claim| is_evidence(&claim.kind));
        sources.extend(claims.map(|claim| Source::of_claim(matrix, cell, claim)));
        let row = matrix.requirement(cell);
        let waivers = row.notes_on(cell.role).filter_map(Note::waiver);
        sources.extend(waivers.map(|reason| source("n/a", reason.to_owned(), &row.span)));
        for child in matrix.relatives(cell, Direction::Down) {
            let child = matrix.requirement(child);
            let detail = format!("{} {}", child.id, shorten(&child.text, SHORT_TEXT_BYTES));
            sources.push(source("child", detail, &child.span));
        }
    }
    let mut seen = BTreeSet::new();
    sources.retain(|source| seen.insert((source.kind, source.detail.clone())));
    sources
}

fn source<'a>(kind: &'static str, detail: String, span: &'a Span) -> Source<'a> {
    Source { kind, detail, span }
}

/// The files that `text` points into.
pub fn files<'a>(matrix: &'a Matrix, rewordings: &[Rewording<'a>]) -> Vec<&'a str> {
    let sources = rewordings.iter().flat_map(|it| evidence(matrix, it));
    sources.map(|source| &*source.span.path).collect()
}

pub fn text(matrix: &Matrix, rewordings: &[Rewording], locator: &Locator, paint: Paint) -> String {
    let mut out = String::new();
    for rewording in rewordings {
        let new = matrix.requirement(rewording.cells[0]);
        let name = matrix.name(&rewording.cells).replace('`', "");
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &name));
        let mut line = |label: &str, text: &str| {
            let _ = writeln!(out, "  {} {}", paint.tone(Tone::Quiet, label), clean(text));
        };
        match &rewording.old {
            Some(old) => line("was:", &old.text),
            None => line("was:", "(not known)"),
        }
        let wording = new.wording();
        line("now:", &wording);
        if let Some(old) = &rewording.old {
            if old.level != new.shown_level() {
                line(
                    "level:",
                    &format!("{}, was {}", new.shown_level(), old.level),
                );
            }
            if wording.len() > SHORT_TEXT_BYTES && old.text != wording {
                line("change:", &word_diff(&old.text, &wording));
            }
        }
        for Source { kind, detail, span } in evidence(matrix, rewording) {
            line(
                &format!("{kind}:"),
                &format!("{detail}  {}", locator.cite(span)),
            );
        }
        out.push('\n');
    }
    out
}

pub fn json(
    matrix: &Matrix,
    rewordings: &[Rewording],
    is_recorded: bool,
    locator: &Locator,
) -> String {
    let view = |rewording: &Rewording| {
        let new = matrix.requirement(rewording.cells[0]);
        let cells = rewording.cells.iter();
        let cells = cells.map(|cell| json!({ "rev": matrix.rev(cell), "role": matrix.role(cell) }));
        let sources = evidence(matrix, rewording).into_iter();
        json!({
            "id": new.id,
            "cells": Vec::from_iter(cells),
            "before": rewording.old,
            "after": { "level": new.shown_level(), "text": new.wording() },
            "sources": Vec::from_iter(sources.map(|source| source.view(locator))),
        })
    };
    let changes: Vec<Value> = rewordings.iter().map(view).collect();
    super::json::document(json!({ "accepted": is_recorded, "changes": changes }))
}
