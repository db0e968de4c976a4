//! Cells counted by revision, role and level.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::terminal::{Paint, Tone, clean};
use crate::diagnostic::count;
use crate::matrix::Matrix;
use crate::model::{AxisSet, Cell, Level, Totals};

#[derive(Serialize)]
pub struct Line<'a> {
    rev: Option<&'a str>,
    role: Option<&'a str>,
    level: Level,
    #[serde(flatten)]
    tally: Totals,
}

pub fn by_level<'a>(matrix: &'a Matrix, cells: impl Iterator<Item = &'a Cell>) -> Vec<Line<'a>> {
    let line = |((rev, role, level), tally)| Line {
        rev: matrix.axes.revs.name(rev),
        role: matrix.axes.roles.name(role),
        level,
        tally,
    };
    totals_by(cells, |cell| {
        (cell.rev, cell.role, matrix.requirement(cell).level)
    })
    .into_iter()
    .map(line)
    .collect()
}

pub fn totals_by<'a, K: Ord>(
    cells: impl Iterator<Item = &'a Cell>,
    key: impl Fn(&Cell) -> K,
) -> BTreeMap<K, Totals> {
    let mut tallies = BTreeMap::<K, Totals>::new();
    cells.for_each(|cell| tallies.entry(key(cell)).or_default().add(cell));
    tallies
}

pub fn sentence(tally: Totals) -> String {
    let Totals {
        applies,
        tested,
        gap,
        missing,
        na,
        unscored,
    } = tally;
    let unscored = if unscored > 0 {
        format!(", {unscored} not scored")
    } else {
        String::new()
    };
    format!("{tested} of {applies} tested, {gap} gap, {missing} missing; {na} n/a{unscored}")
}

/// The part of the matrix that a line of a terminal summary stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice(AxisSet, AxisSet);

impl Slice {
    /// A line for each revision and role, or fewer where that would fill the screen.
    pub fn of(matrix: &Matrix, cell: &Cell) -> Self {
        const MOST_LINES: usize = 12;
        let (revs, roles) = (&matrix.axes.revs, &matrix.axes.roles);
        let by_rev = revs.len() * roles.len() <= MOST_LINES;
        Self(
            if by_rev {
                AxisSet::only(cell.rev)
            } else {
                revs.all()
            },
            AxisSet::only(cell.role),
        )
    }
}

/// A line for each slice: its name, a bar of the `parts` that it is made of, and a sentence.
pub fn bars(matrix: &Matrix, lines: Vec<(Slice, [usize; 3], String)>, paint: Paint) -> String {
    let name = |slice: Slice| clean(&matrix.axes.describe(slice.0, slice.1)).into_owned();
    let width = lines
        .iter()
        .map(|(slice, ..)| name(*slice).chars().count())
        .max()
        .unwrap_or(0);
    let mut out = String::new();
    for (slice, parts, sentence) in &lines {
        let _ = writeln!(
            out,
            "  {:width$}{}{}  {sentence}",
            name(*slice),
            if width > 0 { "  " } else { "" },
            bar(*parts, paint)
        );
    }
    out
}

/// Good, known-bad and open, told apart by shape too. The bad parts round up, so that one never vanishes.
fn bar([good, known, open]: [usize; 3], paint: Paint) -> String {
    const WIDTH: usize = 20;
    let total = good + known + open;
    if total == 0 {
        return paint.tone(Tone::Quiet, &"·".repeat(WIDTH));
    }
    let known_width = (known * WIDTH)
        .div_ceil(total)
        .min(WIDTH - usize::from(open > 0));
    let open_width = (open * WIDTH).div_ceil(total).min(WIDTH - known_width);
    let parts = [
        (Tone::Good, "█", WIDTH - known_width - open_width),
        (Tone::Warn, "▒", known_width),
        (Tone::Bad, "░", open_width),
    ];
    parts
        .map(|(tone, shape, width)| paint.tone(tone, &shape.repeat(width)))
        .concat()
}

/// How `generate` and `check` end.
pub fn terminal(matrix: &Matrix, cells: &[&Cell], paint: Paint) -> String {
    let slices = totals_by(cells.iter().copied(), |cell| Slice::of(matrix, cell));
    let lines: Vec<_> = slices
        .into_iter()
        .map(|(slice, it)| (slice, [it.tested, it.gap, it.missing], sentence(it)))
        .collect();
    let total = match lines.len() {
        0 | 1 => String::new(),
        _ => format!(
            "  {}: {}\n",
            count(cells.len(), "cell"),
            sentence(cells.iter().copied().collect())
        ),
    };
    bars(matrix, lines, paint) + &total
}

pub fn next_step(tally: Totals) -> &'static str {
    match tally {
        Totals { missing: 1.., .. } => "`reqmatrix list --status missing` shows what has no test",
        _ => "`reqmatrix run` runs the covering tests",
    }
}

/// To one decimal, and never 100% for less than all.
pub fn percent(part: usize, whole: usize) -> String {
    if whole == 0 {
        "n/a".into()
    } else {
        share(part as f64 / whole as f64)
    }
}

pub fn share(rate: f64) -> String {
    format!(
        "{:.1}%",
        if rate < 1.0 {
            (rate * 100.0).min(99.9)
        } else {
            rate * 100.0
        }
    )
}
