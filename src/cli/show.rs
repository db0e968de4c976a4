//! `reqmatrix show`.

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::diagnostic::Result;
use crate::matrix::Filter;
use crate::model::Selection;
use crate::render::show;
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

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    let matrix = &workspace.matrix;
    let filter = Filter::new(&args.select.into(), matrix)?;
    let mut cells = matrix.select(&Selection {
        id: [args.requirement].into_iter().collect(),
        ..Selection::default()
    })?;
    cells.retain(|cell| filter.admits(matrix, cell));

    let paint = session.paint;
    let locator = session.locator(show::files(matrix, &cells));
    let text = match args.format {
        TextOrJson::Text => show::text(matrix, &cells, locator, paint),
        TextOrJson::Json => show::json(&workspace, &cells, locator),
    };
    session.print(&text);
    Ok(())
}
