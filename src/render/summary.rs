//! Cells counted by status, and those counts in words.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::bars::{self, Bar, Slice};
use super::terminal::Paint;
use crate::diagnostic::count;
use crate::matrix::Matrix;
use crate::model::{Cell, Level, Totals};

/// A row of the matrix's summary table.
#[derive(Serialize)]
pub struct LevelTotals<'a> {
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
    let key = |cell: &Cell| (cell.rev, cell.role, matrix.requirement(cell).level);
    let mut rows = Vec::new();
    for ((rev, role, level), totals) in totals_by(cells, key) {
        rows.push(LevelTotals {
            rev: matrix.axes.revs.name(rev),
            role: matrix.axes.roles.name(role),
            level,
            totals,
        });
    }
    rows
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
    let mut out = format!(
        "{} of {} tested, {} gap, {} missing; {} n/a",
        totals.tested, totals.applies, totals.gap, totals.missing, totals.na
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
            good: totals.tested,
            warn: totals.gap,
            bad: totals.missing,
            caption: sentence(totals),
        });
    }
    let mut out = bars::chart(matrix, &bars, paint);
    if bars.len() > 1 {
        let _ = writeln!(out, "  {}", counted_sentence(cells));
    }
    out
}

/// What to do once the matrix is up to date.
pub fn next_step(totals: Totals) -> &'static str {
    if totals.missing > 0 {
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

/// To one decimal, and never rounded up to 100%.
pub fn rate_as_percent(rate: f64) -> String {
    let mut percent = rate * 100.0;
    if rate < 1.0 {
        percent = percent.min(99.9);
    }
    format!("{percent:.1}%")
}
