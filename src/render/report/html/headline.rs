//! The figures at the top of the HTML page. They are of the whole report, whatever its filters.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::model::Level;
use crate::render::report::Report;
use crate::render::report::state::{State, Tally, Tone};

/// The fields are variables of the page's template.
#[derive(Serialize)]
pub struct Figure<'a> {
    name: &'a str,
    /// What selects its cells in the page's address, such as `level=MUST&`.
    filter: String,
    good: usize,
    applies: usize,
    /// These add up to `applies`.
    parts: Vec<Part>,
    not_applicable: usize,
    unscored: usize,
    unscored_failing: usize,
}

#[derive(Serialize)]
struct Part {
    state: &'static str,
    tone: Tone,
    count: usize,
}

impl<'a> Figure<'a> {
    fn new(name: &'a str, filter: String, tally: Tally) -> Self {
        let part = |state: State| Part {
            state: state.name(),
            tone: state.tone(),
            count: tally.of(state),
        };
        Self {
            name,
            filter,
            good: tally.good(),
            applies: tally.applies(),
            parts: tally.states().map(part).collect(),
            not_applicable: tally.of(State::NotApplicable),
            unscored: tally.unscored,
            unscored_failing: tally.unscored_failing,
        }
    }
}

/// One for each layer. With no layers, one for all levels, after one for MUST if that differs.
pub fn figures<'a>(report: &Report<'a>) -> Vec<Figure<'a>> {
    let (matrix, cells) = (&report.workspace.matrix, &report.verdict.cells);
    let mut layers = BTreeMap::<usize, Tally>::new();
    for cell_result in cells {
        if let Some(layer) = matrix.layer_of(cell_result.cell) {
            layers.entry(layer).or_default().add(cell_result);
        }
    }
    let of_layer = |(layer, tally): (usize, Tally)| {
        let name = &matrix.hierarchy.layers.names[layer];
        Figure::new(name, format!("layer={}&", layer + 1), tally)
    };
    let mut figures = Vec::from_iter(layers.into_iter().map(of_layer));
    if figures.is_empty() {
        let musts = cells
            .iter()
            .filter(|it| matrix.requirement(it.cell).level.strength() == Level::Must);
        let (musts, all) = (Tally::from_iter(musts), Tally::from_iter(cells));
        if (1..all.applies()).contains(&musts.applies()) {
            figures.push(Figure::new("MUST level", "level=MUST&".into(), musts));
        }
        figures.push(Figure::new("All levels", String::new(), all));
    }
    figures
}
