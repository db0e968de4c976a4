use serde::Serialize;

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::diagnostic::{Result, Span};
use crate::matrix::{Filter, Matrix};
use crate::model::{Cell, Selection};
use crate::render::cells;
use crate::render::json::{self, CellView};
use crate::workspace::Purpose;

#[derive(clap::Args)]
pub struct Args {
    /// The requirement's id
    #[arg(value_name = "ID")]
    requirement: String,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
}

#[derive(Serialize)]
struct Shown<'a> {
    digest: String,
    cells: Vec<SourcedCell<'a>>,
}

#[derive(Serialize)]
struct SourcedCell<'a> {
    #[serde(flatten)]
    cell: CellView<'a>,
    sources: Vec<Source<'a>>,
}

#[derive(Serialize)]
struct Source<'a> {
    kind: &'static str,
    detail: String,
    path: &'a str,
    line: Option<usize>,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    let matrix = &workspace.matrix;
    let narrowing = Filter::new(&args.select.into(), matrix)?;
    let mut selected = matrix.select(&Selection {
        id: [args.requirement].into_iter().collect(),
        ..Selection::default()
    })?;
    selected.retain(|cell| narrowing.admits(matrix, cell));

    let mut locator = session.locator();
    let text = match args.format {
        TextOrJson::Text => cells::show(matrix, &selected, &mut locator, session.paint),
        TextOrJson::Json => {
            let mut sourced = Vec::new();
            for cell in selected {
                let sources = places(matrix, cell).map(|((kind, detail), span)| Source {
                    kind,
                    detail,
                    path: &span.path,
                    line: locator.spot(span, None).map(|spot| spot.line),
                });
                sourced.push(SourcedCell {
                    cell: CellView::new(matrix, cell),
                    sources: sources.collect(),
                });
            }
            json::document(Shown {
                digest: workspace.digest().hex(),
                cells: sourced,
            })
        }
    };
    session.print(&text);
    Ok(())
}

fn places<'a>(
    matrix: &'a Matrix,
    cell: &'a Cell,
) -> impl Iterator<Item = ((&'static str, String), &'a Span)> {
    let row = (("row", String::new()), &matrix.requirement(cell).span);
    std::iter::once(row).chain(
        matrix
            .claims_on(cell)
            .map(|claim| (cells::describe(matrix, cell, claim), &claim.span)),
    )
}
