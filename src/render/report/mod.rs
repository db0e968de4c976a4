//! The matrix with its results, in each format.

mod badge;
mod csv;
mod html;
mod recognise;
mod text;

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Value, context};
use serde::Serialize;

pub use badge::badge;
pub use csv::csv;
pub use html::html;
pub use recognise::is_report;
pub use text::text;

use super::json::{self, CellView, ResultView};
use super::template::{self, Templates};
use super::{cells, summary};
use crate::diagnostic::Result;
use crate::model::Totals;
use crate::results::verdict::{Audit, CellResult, Evidence, Score, Verdict};
use crate::workspace::Workspace;

pub struct Report<'a> {
    pub workspace: &'a Workspace,
    pub verdict: &'a Verdict<'a>,
    /// No selection narrowed it, so results that no cell rests on belong in it.
    pub is_whole: bool,
}

/// The JSON, and what a template is given.
#[derive(Serialize)]
struct Document<'a> {
    digest: String,
    totals: Totals,
    #[serde(flatten)]
    results: Option<Results<'a>>,
    cells: Vec<CellView<'a>>,
}

#[derive(Serialize)]
struct Results<'a> {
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
    /// The revisions and roles that the result counts for, where those are not all.
    rev: Option<String>,
    role: Option<String>,
    #[serde(flatten)]
    evidence: Evidence<'a>,
}

impl<'a> Report<'a> {
    fn totals(&self) -> Totals {
        self.verdict
            .cells
            .iter()
            .map(|judged| judged.cell)
            .collect()
    }

    fn score(&self) -> Option<Score> {
        self.verdict
            .has_results()
            .then(|| self.verdict.cells.iter().collect())
    }

    fn scores_by<K: Ord>(&self, key: impl Fn(&CellResult) -> K) -> BTreeMap<K, Score> {
        let mut scores = BTreeMap::<K, Score>::new();
        self.verdict
            .cells
            .iter()
            .for_each(|judged| scores.entry(key(judged)).or_default().add_cell(judged));
        scores
    }

    fn view(&self, judged: &'a CellResult) -> CellView<'a> {
        let mut view = CellView::new(&self.workspace.matrix, judged.cell);
        view.results = self.verdict.has_results().then_some(ResultView {
            result: judged.result,
            evidence: &judged.evidence,
        });
        view
    }

    fn unmatched(&self) -> Vec<Unmatched<'a>> {
        let axes = &self.workspace.matrix.axes;
        let unmatched = if self.is_whole {
            self.verdict.unmatched()
        } else {
            Vec::new()
        };
        let view = |it: crate::results::verdict::Scoped<'a>| Unmatched {
            rev: (it.revs != axes.revs.all()).then(|| axes.revs.spell(it.revs)),
            role: (it.roles != axes.roles.all()).then(|| axes.roles.spell(it.roles)),
            evidence: it.evidence,
        };
        unmatched.into_iter().map(view).collect()
    }

    fn document(&self) -> Document<'a> {
        let (workspace, axes) = (self.workspace, &self.workspace.matrix.axes);
        let results = self.score().map(|score| {
            let scores = self
                .scores_by(|judged| (judged.cell.rev, judged.cell.role))
                .into_iter();
            let scores = scores.map(|((rev, role), score)| ScoreLine {
                rev: axes.revs.name(rev),
                role: axes.roles.name(role),
                score,
            });
            Results {
                score,
                scores: scores.collect(),
                audit: self.verdict.audit(self.is_whole),
                unmatched: self.unmatched(),
            }
        });
        Document {
            digest: workspace.digest().hex(),
            totals: self.totals(),
            results,
            cells: self.verdict.cells.iter().map(|it| self.view(it)).collect(),
        }
    }

    pub fn json(&self) -> String {
        json::document(self.document())
    }

    pub fn markdown(&self, template: Option<&str>) -> Result<String> {
        let (verdict, workspace) = (self.verdict, self.workspace);
        let mut document = self.document();
        if template.is_none() {
            document.cells.clear();
        }
        let audit = document
            .results
            .as_ref()
            .and_then(|results| results.audit.as_ref());
        let notes = audit.iter().flat_map(|audit| &audit.groups).map(|group| {
            group
                .scenarios
                .iter()
                .map(text::scenario_note)
                .collect::<Vec<_>>()
        });
        let mut listed: Vec<&CellResult> = verdict
            .cells
            .iter()
            .filter(|it| {
                it.cell.applies() && (audit.is_none() || verdict.scenario_of(it).is_none())
            })
            .collect();
        listed.sort_by_key(|judged| (judged.result, std::cmp::Reverse(judged.cell.status())));
        let row = |judged: &&CellResult| {
            let requirement = workspace.matrix.requirement(judged.cell);
            let scope = workspace.matrix.describe([judged.cell]);
            let result = judged.result.map(|result| result.name());
            let (id, level, status) = (
                &*requirement.id,
                requirement.level.name(),
                judged.cell.status().name(),
            );
            context! { id, scope, level, status, result, note => text::cell_note(judged) + &cells::grounds(judged.cell) }
        };
        let context = context! {
            title => workspace.project.config.title(),
            has_results => verdict.has_results(),
            has_revisions => workspace.matrix.axes.revs.is_named(),
            has_roles => workspace.matrix.axes.roles.is_named(),
            sentence => summary::sentence(document.totals),
            scenario_notes => notes.collect::<Vec<_>>(),
            rows => listed.iter().map(row).collect::<Vec<_>>(),
            ..Value::from(Serde(&document))
        };
        Templates::new(workspace).render(template.unwrap_or(template::REPORT), context)
    }
}
