//! `reqmatrix list`.

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::actions::suggest::suggest;
use crate::diagnostic::Result;
use crate::model::Selection;
use crate::render::{list, suggestions, summary};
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

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let selection = args.select.into();
    if args.suggest {
        print_suggestions(&selection, args.format, session)
    } else {
        print_cells(&selection, args.format, session)
    }
}

fn print_cells(selection: &Selection, format: TextOrJson, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    session.note_decisions(&workspace.matrix.requirements, &workspace.decisions);
    let cells = workspace.matrix.select(selection)?;
    match format {
        TextOrJson::Text => {
            session.print(&list::text(&workspace.matrix, &cells, session.paint));
            session.note(&(summary::counted_sentence(&cells) + "\n"));
        }
        TextOrJson::Json => session.print(&list::json(&workspace, &cells)),
    }
    Ok(())
}

fn print_suggestions(
    selection: &Selection,
    format: TextOrJson,
    session: &mut Session,
) -> Result<()> {
    let workspace = session.workspace(Purpose::Tests)?;
    let matrix = &workspace.matrix;
    let cells = matrix.select(selection)?;
    let suggested = suggest(&workspace, &cells);
    let paint = session.paint;
    let locator = session.locator(suggestions::files(&suggested));
    let text = match format {
        TextOrJson::Text => suggestions::text(matrix, &suggested, locator, paint),
        TextOrJson::Json => suggestions::json(matrix, &suggested, locator),
    };
    session.print(&text);
    Ok(())
}
