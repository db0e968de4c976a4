//! The figures at the top of the HTML page: the totals, and a table of areas against revisions
//! and roles.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::model::{Level, Totals, natural_order};
use crate::render::report::Report;
use crate::results::verdict::{CellResult, Score};

/// A longer heat map shows nothing at a glance, and makes a browser slow to lay out the page.
const MAX_AREAS: usize = 200;

/// The fields are variables of the page's template. A line has a figure for each column.
#[derive(Serialize)]
pub struct HeatMap<'a> {
    all: Figures,
    musts: Figures,
    /// Each with its name, from the top.
    layers: Vec<(&'a str, Figures)>,
    /// The names of each column's revision and role.
    columns: Vec<(Option<&'a str>, Option<&'a str>)>,
    all_line: Vec<Figures>,
    must_line: Vec<Figures>,
    area_lines: Vec<AreaLine<'a>>,
    /// With the areas that were left out.
    area_count: usize,
}

#[derive(Serialize)]
struct AreaLine<'a> {
    name: &'a str,
    figures: Vec<Figures>,
}

/// Some cells, counted.
#[derive(Clone, Copy, Default, Serialize)]
struct Figures {
    #[serde(flatten)]
    totals: Totals,
    score: Score,
    /// Passed or, if there are no results, tested or manual.
    good: usize,
    /// Failed, suspect or missing.
    bad: usize,
}

impl Figures {
    fn add(&mut self, cell_result: &CellResult, report: &Report) {
        self.totals.add(cell_result.cell);
        self.score.add_cell(cell_result);
        self.good = if report.verdict.has_results() {
            self.score.passed
        } else {
            self.good + usize::from(cell_result.is_verified())
        };
        self.bad =
            self.score.failed + self.score.partial + self.totals.suspect + self.totals.missing;
        self.bad = self.bad.min(self.totals.applies - self.good);
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Column {
    rev: usize,
    role: usize,
}

/// The counts of one line of the table.
#[derive(Default)]
struct Line {
    total: Figures,
    by_column: BTreeMap<Column, Figures>,
}

impl Line {
    fn add(&mut self, cell_result: &CellResult, report: &Report) {
        let column = Column {
            rev: cell_result.cell.rev,
            role: cell_result.cell.role,
        };
        self.total.add(cell_result, report);
        let in_column = self.by_column.entry(column).or_default();
        in_column.add(cell_result, report);
    }

    fn figures(&self, columns: &[Column]) -> Vec<Figures> {
        columns
            .iter()
            .map(|column| self.by_column.get(column).copied().unwrap_or_default())
            .collect()
    }

    /// How many cells apply and are not good.
    fn shortfall(&self) -> usize {
        self.total.totals.applies.saturating_sub(self.total.good)
    }
}

impl<'a> HeatMap<'a> {
    pub fn new(report: &Report<'a>) -> Self {
        let matrix = &report.workspace.matrix;
        let mut all = Line::default();
        let mut musts = Line::default();
        let mut areas = FxHashMap::<&str, Line>::default();
        let mut layers = BTreeMap::<usize, Figures>::new();
        for cell_result in &report.verdict.cells {
            if let Some(layer) = matrix.layer_of(cell_result.cell) {
                layers.entry(layer).or_default().add(cell_result, report);
            }
            let requirement = matrix.requirement(cell_result.cell);
            all.add(cell_result, report);
            if requirement.level.strength() == Level::Must {
                musts.add(cell_result, report);
            }
            let area = areas.entry(&requirement.area).or_default();
            area.add(cell_result, report);
        }
        let columns: Vec<Column> = all.by_column.keys().copied().collect();
        let axes = &matrix.axes;
        let names = |column: &Column| (axes.revs.name(column.rev), axes.roles.name(column.role));
        let named =
            |(layer, figures): (usize, _)| (&*matrix.hierarchy.layers.names[layer], figures);
        Self {
            layers: layers.into_iter().map(named).collect(),
            all: all.total,
            musts: musts.total,
            columns: columns.iter().map(names).collect(),
            all_line: all.figures(&columns),
            must_line: musts.figures(&columns),
            area_count: areas.len(),
            area_lines: worst_areas(areas, &columns),
        }
    }
}

/// The areas that fall furthest short, in the order of their names.
fn worst_areas<'a>(areas: FxHashMap<&'a str, Line>, columns: &[Column]) -> Vec<AreaLine<'a>> {
    let mut areas: Vec<(&str, Line)> = areas.into_iter().collect();
    areas.sort_by_key(|(name, line)| (Reverse(line.shortfall()), *name));
    areas.truncate(MAX_AREAS);
    areas.sort_by(|(a, _), (b, _)| natural_order(a, b));
    let lines = areas.into_iter().map(|(name, line)| AreaLine {
        name,
        figures: line.figures(columns),
    });
    lines.collect()
}
