//! A report in Markdown, or in whatever a user's template writes.

use std::cmp::Reverse;

use minijinja::value::Serde;
use minijinja::{Value, context};

use super::document::Document;
use super::notes::{cell_note, scenario_note};
use super::{Report, sources};
use crate::diagnostic::Result;
use crate::matrix::Matrix;
use crate::render::cells::explanation;
use crate::render::summary;
use crate::render::template::{self, Templates};
use crate::render::terminal::Verbosity;
use crate::results::verdict::{Audit, CellResult, TestResult};

const MAX_SOURCES: usize = 100;

/// GitHub refuses a job summary of more than 1 MiB. This leaves room for the lines that mark a file.
const MAX_BYTES: usize = 1_000_000;
/// No row of the table is shorter.
const LEAST_ROW_BYTES: usize = 25;

/// Renders the user's `template`, or else the built-in one. That leaves out its last rows if it
/// would be too long for a job summary.
pub fn markdown(
    report: &Report,
    templates: &Templates,
    template: Option<&str>,
    verbosity: Verbosity,
) -> Result<String> {
    // The built-in template does not use `cells`, which are slow to convert in a large project.
    let document = match template {
        Some(_) => Document::new(report),
        None => Document::without_cells(report),
    };
    let axes = &report.workspace.matrix.axes;
    let matrix = &report.workspace.matrix;
    let listed = listed_cells(report, document.audit());
    let context = context! {
        title => report.workspace.project.config.title(),
        has_results => report.verdict.has_results(),
        has_revisions => axes.revs.is_named(),
        has_roles => axes.roles.is_named(),
        sentence => summary::sentence(document.totals),
        layer_sentences => layer_sentences(report),
        scenario_notes => document.audit().map(scenario_notes).unwrap_or_default(),
        source_lines => sources::lines(report.sources, MAX_SOURCES),
        has_text => matrix.requirements.iter().any(|row| !row.text.is_empty()),
        unread => report.unread.to_vec(),
        selection_line => report.selection_line(),
        ..Value::from(Serde(&document))
    };
    let max_bytes = template.map_or(verbosity.limit(MAX_BYTES), |_| usize::MAX);
    let shown = listed.iter().take(max_bytes / LEAST_ROW_BYTES);
    let mut rows = Vec::from_iter(shown.map(|cell_result| row(matrix, cell_result)));
    loop {
        let left_out = listed.len() - rows.len();
        let context = context! { rows => rows.clone(), left_out, ..context.clone() };
        let text = templates.render(template.unwrap_or(template::REPORT), context)?;
        if text.len() <= max_bytes || rows.is_empty() {
            return Ok(text);
        }
        rows.truncate((rows.len() as u64 * max_bytes as u64 / text.len() as u64) as usize);
    }
}

fn layer_sentences(report: &Report) -> Vec<String> {
    let layers = summary::by_layer(&report.workspace.matrix, report.cells());
    layers
        .iter()
        .map(|layer| summary::sentence(layer.totals))
        .collect()
}

/// By group, then by scenario.
fn scenario_notes(audit: &Audit) -> Vec<Vec<String>> {
    let groups = audit.groups.iter();
    groups
        .map(|group| group.scenarios.iter().map(scenario_note).collect())
        .collect()
}

/// The cells that apply, worst first, and then those that are waived.
fn listed_cells<'a>(report: &Report<'a>, audit: Option<&Audit>) -> Vec<&'a CellResult<'a>> {
    let mut listed: Vec<&CellResult> = Vec::new();
    for cell_result in &report.verdict.cells {
        if cell_result.cell.is_addressed() && !report.is_shown_as_scenario(cell_result, audit) {
            listed.push(cell_result);
        }
    }
    listed.sort_by_key(|&&CellResult { cell, result, .. }| {
        let level = report.workspace.matrix.requirement(cell).level.strength();
        (!cell.applies(), result, Reverse(cell.status()), level)
    });
    listed
}

fn row(matrix: &Matrix, cell_result: &CellResult) -> Value {
    let cell = cell_result.cell;
    let requirement = matrix.requirement(cell);
    context! {
        id => requirement.id.as_str(),
        text => requirement.text.as_str(),
        scope => matrix.describe([cell]),
        level => requirement.level.name(),
        status => cell.status().name(),
        result => cell_result.result.map(TestResult::name),
        note => cell_note(cell_result) + &explanation(cell),
    }
}
