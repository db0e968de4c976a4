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
use crate::results::verdict::{Audit, CellResult, TestResult};

const MAX_SOURCES: usize = 100;

/// Renders the user's `template`, or else the built-in one.
pub fn markdown(report: &Report, templates: &Templates, template: Option<&str>) -> Result<String> {
    // The built-in template does not use `cells`, which are slow to convert in a large project.
    let document = match template {
        Some(_) => Document::new(report),
        None => Document::without_cells(report),
    };
    let axes = &report.workspace.matrix.axes;
    let context = context! {
        title => report.workspace.project.config.title(),
        has_results => report.verdict.has_results(),
        has_revisions => axes.revs.is_named(),
        has_roles => axes.roles.is_named(),
        sentence => summary::sentence(document.totals),
        layer_sentences => layer_sentences(report),
        scenario_notes => document.audit().map(scenario_notes).unwrap_or_default(),
        source_lines => sources::lines(report.sources, MAX_SOURCES),
        rows => rows(report, document.audit()),
        ..Value::from(Serde(&document))
    };
    templates.render(template.unwrap_or(template::REPORT), context)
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

/// The cells that apply, worst first.
fn rows(report: &Report, audit: Option<&Audit>) -> Vec<Value> {
    let mut listed: Vec<&CellResult> = Vec::new();
    for cell_result in &report.verdict.cells {
        if cell_result.cell.applies() && !report.is_shown_as_scenario(cell_result, audit) {
            listed.push(cell_result);
        }
    }
    listed.sort_by_key(|cell_result| (cell_result.result, Reverse(cell_result.cell.status())));
    listed
        .into_iter()
        .map(|cell_result| row(&report.workspace.matrix, cell_result))
        .collect()
}

fn row(matrix: &Matrix, cell_result: &CellResult) -> Value {
    let cell = cell_result.cell;
    let requirement = matrix.requirement(cell);
    context! {
        id => requirement.id.as_str(),
        scope => matrix.describe([cell]),
        level => requirement.level.name(),
        status => cell.status().name(),
        result => cell_result.result.map(TestResult::name),
        note => cell_note(cell_result) + &explanation(cell),
    }
}
