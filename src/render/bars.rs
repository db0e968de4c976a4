//! The bar chart that ends a command's output in a terminal.

use std::fmt::Write;

use super::join_non_empty;
use super::terminal::{Paint, Tone, clean};
use crate::matrix::Matrix;
use crate::model::{AxisSet, Cell};

const BAR_WIDTH: usize = 20;

/// The part of the matrix that one bar stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slice {
    layer: Option<usize>,
    revs: AxisSet,
    roles: AxisSet,
}

impl Slice {
    /// There is a bar for each layer, revision and role. Where that would fill the screen, the
    /// revisions share one. Where the layers alone would, those share one.
    pub fn of(matrix: &Matrix, cell: &Cell) -> Self {
        const MAX_BARS: usize = 12;
        let axes = &matrix.axes;
        let layer_count = matrix.hierarchy.layers.names.len();
        let layer = matrix
            .layer_of(cell)
            .filter(|_| layer_count <= 2 * MAX_BARS);
        let bar_count = axes.revs.len() * axes.roles.len() * layer.map_or(1, |_| layer_count);
        let revs = if bar_count <= MAX_BARS {
            AxisSet::only(cell.rev)
        } else {
            axes.revs.all()
        };
        Self {
            layer,
            revs,
            roles: AxisSet::only(cell.role),
        }
    }

    fn name(self, matrix: &Matrix) -> String {
        let layer = matrix.layer_name(self.layer).unwrap_or_default();
        let scope = matrix.axes.describe(self.revs, self.roles);
        clean(&join_non_empty(&[layer, &scope], " ")).into_owned()
    }
}

/// Whether a total of the `bars` says more than they do. One over layers would count a test again
/// for each requirement above it.
pub fn need_total(bars: &[Bar]) -> bool {
    bars.len() > 1 && bars[0].slice.layer.is_none()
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
    let names: Vec<String> = bars.iter().map(|bar| bar.slice.name(matrix)).collect();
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
