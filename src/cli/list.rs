use serde::Serialize;

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::actions::suggest::suggest;
use crate::diagnostic::{Result, count};
use crate::render::json::{self, CellView};
use crate::render::{cells, suggestions, summary};
use crate::workspace::Purpose;

#[derive(clap::Args)]
pub struct Args {
    /// Instead, print the tests whose name or comments mention a selected id, each with the annotation to paste
    #[arg(long)]
    suggest: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
}

#[derive(Serialize)]
struct Listing<'a> {
    digest: String,
    cells: Vec<CellView<'a>>,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(if args.suggest {
        Purpose::Tests
    } else {
        Purpose::Matrix
    })?;
    let matrix = &workspace.matrix;
    let selected = matrix.select(&args.select.into())?;
    if args.suggest {
        let (found, mut locator) = (suggest(&workspace, &selected), session.locator());
        let text = match args.format {
            TextOrJson::Text => suggestions::text(matrix, &found, &mut locator, session.paint),
            TextOrJson::Json => suggestions::json(matrix, &found, &mut locator),
        };
        session.print(&text);
    } else if args.format == TextOrJson::Json {
        let cells = selected
            .iter()
            .map(|cell| CellView::new(matrix, cell))
            .collect();
        session.print(&json::document(Listing {
            digest: workspace.digest().hex(),
            cells,
        }));
    } else {
        session.print(&cells::list(matrix, &selected, session.paint));
        session.note(&format!(
            "{}: {}\n",
            count(selected.len(), "cell"),
            summary::sentence(selected.into_iter().collect())
        ));
    }
    Ok(())
}
