//! Cells counted by status, and those counts in words.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::bars::{self, Bar, Slice};
use super::terminal::{Paint, clean};
use crate::diagnostic::{count, quoted_list};
use crate::matrix::Matrix;
use crate::model::{Cell, Level, Totals};

/// A row of the matrix's summary table.
#[derive(Serialize)]
pub struct LevelTotals<'a> {
    layer: Option<&'a str>,
    rev: Option<&'a str>,
    role: Option<&'a str>,
    level: Level,
    #[serde(flatten)]
    totals: Totals,
}

pub fn by_level<'a>(
    matrix: &'a Matrix,
    cells: impl Iterator<Item = &'a Cell>,
) -> Vec<LevelTotals<'a>> {
    let key = |cell: &Cell| {
        let level = matrix.requirement(cell).level;
        (matrix.layer_of(cell), cell.rev, cell.role, level)
    };
    let mut rows = Vec::new();
    for ((layer, rev, role, level), totals) in totals_by(cells, key) {
        rows.push(LevelTotals {
            layer: matrix.layer_name(layer),
            rev: matrix.axes.revs.name(rev),
            role: matrix.axes.roles.name(role),
            level,
            totals,
        });
    }
    rows
}

#[derive(Serialize)]
pub struct LayerTotals<'a> {
    pub name: &'a str,
    pub totals: Totals,
}

/// From the top. Empty in a project that has no parents.
pub fn by_layer<'a>(
    matrix: &'a Matrix,
    cells: impl Iterator<Item = &'a Cell>,
) -> Vec<LayerTotals<'a>> {
    if matrix.hierarchy.is_empty() {
        return Vec::new();
    }
    let layers = totals_by(cells, |cell| matrix.layer_of(cell)).into_iter();
    let named = |(layer, totals)| {
        Some(LayerTotals {
            name: matrix.layer_name(layer)?,
            totals,
        })
    };
    layers.filter_map(named).collect()
}

fn totals_by<'a, K: Ord>(
    cells: impl Iterator<Item = &'a Cell>,
    key: impl Fn(&Cell) -> K,
) -> BTreeMap<K, Totals> {
    let mut totals = BTreeMap::<K, Totals>::new();
    for cell in cells {
        totals.entry(key(cell)).or_default().add(cell);
    }
    totals
}

/// "3 of 5 tested, 1 gap, 1 missing; 3 n/a".
pub fn sentence(totals: Totals) -> String {
    let if_any = |number: usize, status: &str| match number {
        0 => String::new(),
        _ => format!(" {number} {status},"),
    };
    let Totals {
        tested,
        applies,
        gap,
        missing,
        na,
        ..
    } = totals;
    let (manual, suspect) = (
        if_any(totals.manual, "manual"),
        if_any(totals.suspect, "suspect"),
    );
    let mut out = format!(
        "{tested} of {applies} tested,{manual} {gap} gap,{suspect} {missing} missing; {na} n/a"
    );
    if totals.unscored > 0 {
        let _ = write!(out, ", {} not scored", totals.unscored);
    }
    out
}

/// "8 cells: 3 of 5 tested, …".
pub fn counted_sentence(cells: &[&Cell]) -> String {
    let totals = cells.iter().copied().collect();
    format!("{}: {}", count(cells.len(), "cell"), sentence(totals))
}

/// The chart of statuses with which `generate` and `check` end.
pub fn chart(matrix: &Matrix, cells: &[&Cell], paint: Paint) -> String {
    let mut bars = Vec::new();
    for (slice, totals) in totals_by(cells.iter().copied(), |cell| Slice::of(matrix, cell)) {
        bars.push(Bar {
            slice,
            good: totals.tested + totals.manual,
            warn: totals.gap,
            bad: totals.suspect + totals.missing,
            caption: sentence(totals),
        });
    }
    let mut out = bars::chart(matrix, &bars, paint);
    if bars::need_total(&bars) {
        let _ = writeln!(out, "  {}", counted_sentence(cells));
    }
    out + &orphans_line(matrix, cells.iter().copied())
}

/// Empty if no requirement lacks a parent.
pub fn orphans_line<'a>(matrix: &'a Matrix, cells: impl Iterator<Item = &'a Cell>) -> String {
    let orphans = matrix.orphans(cells);
    if orphans.is_empty() {
        return String::new();
    }
    let ids = quoted_list(orphans);
    format!("  With no parent, unlike their layer: {}\n", clean(&ids))
}

/// What to do once the matrix is up to date.
pub fn next_step(totals: Totals) -> &'static str {
    if totals.suspect > 0 {
        "`reqmatrix accept --dry-run --status suspect` shows what changed under its evidence"
    } else if totals.missing > 0 {
        "`reqmatrix list --status missing` shows what has no test"
    } else {
        "`reqmatrix run` runs the covering tests"
    }
}

pub fn percent(part: usize, whole: usize) -> String {
    if whole == 0 {
        "n/a".into()
    } else {
        rate_as_percent(part as f64 / whole as f64)
    }
}

/// To one decimal.
pub fn rate_as_percent(rate: f64) -> String {
    format!("{:.1}%", shown_rate(rate) * 100.0)
}

/// Only the whole may be rounded to 100%.
pub fn shown_rate(rate: f64) -> f64 {
    if rate < 1.0 { rate.min(0.999) } else { rate }
}
