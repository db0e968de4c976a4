//! The bar chart that ends a command's output in a terminal.

use std::fmt::Write;

use super::terminal::{Paint, Tone, clean};
use crate::matrix::Matrix;
use crate::model::{AxisSet, Cell};

const BAR_WIDTH: usize = 20;

/// The part of the matrix that one bar stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice {
    revs: AxisSet,
    roles: AxisSet,
}

impl Slice {
    /// There is a bar for each revision and role. Where that would fill the screen, there is one
    /// for each role.
    pub fn of(matrix: &Matrix, cell: &Cell) -> Self {
        const MAX_BARS: usize = 12;
        let axes = &matrix.axes;
        let revs = if axes.revs.len() * axes.roles.len() <= MAX_BARS {
            AxisSet::only(cell.rev)
        } else {
            axes.revs.all()
        };
        Self {
            revs,
            roles: AxisSet::only(cell.role),
        }
    }
}

/// The cells of one slice, counted by the tone that they are drawn in.
pub struct Bar {
    pub slice: Slice,
    pub good: usize,
    pub warn: usize,
    pub bad: usize,
    pub caption: String,
}

impl Bar {
    /// The three parts differ in shape as well as in colour. The two that are not good round up, so
    /// that one bad cell among thousands still shows.
    fn draw(&self, paint: Paint) -> String {
        let total = self.good + self.warn + self.bad;
        if total == 0 {
            return paint.tone(Tone::Quiet, &"·".repeat(BAR_WIDTH));
        }
        let width_of = |cells: usize| (cells * BAR_WIDTH).div_ceil(total);
        let room_for_warn = if self.bad > 0 {
            BAR_WIDTH - 1
        } else {
            BAR_WIDTH
        };
        let warn = width_of(self.warn).min(room_for_warn);
        let bad = width_of(self.bad).min(BAR_WIDTH - warn);
        let good = BAR_WIDTH - warn - bad;
        paint.tone(Tone::Good, &"█".repeat(good))
            + &paint.tone(Tone::Warn, &"▒".repeat(warn))
            + &paint.tone(Tone::Bad, &"░".repeat(bad))
    }
}

/// A line for each bar: the name of its slice, the bar, and its caption.
pub fn chart(matrix: &Matrix, bars: &[Bar], paint: Paint) -> String {
    let names: Vec<String> = bars
        .iter()
        .map(|bar| clean(&matrix.axes.describe(bar.slice.revs, bar.slice.roles)).into_owned())
        .collect();
    let widths = names.iter().map(|name| name.chars().count());
    let width = widths.max().unwrap_or(0);
    let mut out = String::new();
    for (name, bar) in names.iter().zip(bars) {
        if width > 0 {
            let _ = write!(out, "  {name:width$}");
        }
        let _ = writeln!(out, "  {}  {}", bar.draw(paint), bar.caption);
    }
    out
}
