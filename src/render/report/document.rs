//! A report as data: its JSON, and what a template is given.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Report;
use crate::model::{Axis, AxisSet, Totals};
use crate::render::json::{CellView, ResultView};
use crate::render::summary::{self, LayerTotals};
use crate::results::Source;
use crate::results::verdict::{Audit, Evidence, Score};

#[derive(Serialize)]
pub struct Document<'a> {
    digest: String,
    /// The values of each key by which the cells were selected.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    selection: BTreeMap<&'static str, Vec<String>>,
    pub totals: Totals,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    layers: Vec<Layer<'a>>,
    /// The ids that have no parent, in layers where most do.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    orphans: Vec<&'a str>,
    #[serde(flatten)]
    results: Option<Results<'a>>,
    cells: Vec<CellView<'a>>,
}

#[derive(Serialize)]
struct Layer<'a> {
    #[serde(flatten)]
    counted: LayerTotals<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<Score>,
}

#[derive(Serialize)]
struct Results<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    sources: &'a [Source],
    score: Score,
    scores: Vec<ScoreLine<'a>>,
    audit: Option<Audit<'a>>,
    unmatched: Vec<Unmatched<'a>>,
}

#[derive(Serialize)]
struct ScoreLine<'a> {
    rev: Option<&'a str>,
    role: Option<&'a str>,
    #[serde(flatten)]
    score: Score,
}

#[derive(Serialize)]
struct Unmatched<'a> {
    /// The revisions that the result counts for, unless it counts for all. Likewise `role`.
    rev: Option<String>,
    role: Option<String>,
    #[serde(flatten)]
    evidence: Evidence<'a>,
}

impl<'a> Document<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        Self {
            cells: cell_views(report),
            ..Self::without_cells(report)
        }
    }

    pub fn without_cells(report: &Report<'a>) -> Self {
        let results = report.score().map(|score| Results {
            sources: report.sources,
            score,
            scores: score_lines(report),
            audit: report.verdict.audit(report.extent),
            unmatched: unmatched(report),
        });
        Self {
            digest: report.workspace.digest().hex(),
            selection: (report.selection.keys())
                .map(|(key, values)| (key, values.strings()))
                .collect(),
            totals: report.totals(),
            layers: layers(report),
            orphans: report.workspace.matrix.orphans(report.cells()),
            results,
            cells: Vec::new(),
        }
    }

    pub fn audit(&self) -> Option<&Audit<'a>> {
        self.results.as_ref()?.audit.as_ref()
    }
}

fn cell_views<'a>(report: &Report<'a>) -> Vec<CellView<'a>> {
    let mut views = Vec::with_capacity(report.verdict.cells.len());
    for cell_result in &report.verdict.cells {
        let mut view = CellView::new(&report.workspace.matrix, cell_result.cell);
        if report.verdict.has_results() {
            view.results = Some(ResultView {
                result: cell_result.result,
                evidence: &cell_result.evidence,
            });
        }
        views.push(view);
    }
    views
}

fn layers<'a>(report: &Report<'a>) -> Vec<Layer<'a>> {
    let matrix = &report.workspace.matrix;
    let scores = report.scores_by(|cell| matrix.layer_of(cell)).into_values();
    let layer = |(counted, score)| Layer {
        counted,
        score: report.verdict.has_results().then_some(score),
    };
    let layers = summary::by_layer(matrix, report.cells()).into_iter();
    layers.zip(scores).map(layer).collect()
}

fn score_lines<'a>(report: &Report<'a>) -> Vec<ScoreLine<'a>> {
    let axes = &report.workspace.matrix.axes;
    let scores = report.scores_by(|cell| (cell.rev, cell.role));
    let lines = scores.into_iter().map(|((rev, role), score)| ScoreLine {
        rev: axes.revs.name(rev),
        role: axes.roles.name(role),
        score,
    });
    lines.collect()
}

fn unmatched<'a>(report: &Report<'a>) -> Vec<Unmatched<'a>> {
    let axes = &report.workspace.matrix.axes;
    let views = report.unmatched().into_iter().map(|scoped| Unmatched {
        rev: names_unless_all(&axes.revs, scoped.revs),
        role: names_unless_all(&axes.roles, scoped.roles),
        evidence: scoped.evidence,
    });
    views.collect()
}

fn names_unless_all(axis: &Axis, set: AxisSet) -> Option<String> {
    (set != axis.all()).then(|| axis.spell(set))
}
