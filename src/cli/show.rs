//! `reqmatrix show`.

use super::flags::{Select, TextOrJson};
use super::list::print_tests;
use super::session::Session;
use crate::actions::by_test;
use crate::diagnostic::{Code, Diagnostic, Result, quoted_list};
use crate::matrix::{Filter, Matrix, TestPatterns};
use crate::model::{Cell, Selection};
use crate::render::show;
use crate::workspace::Purpose;

#[derive(clap::Args)]
pub struct Args {
    /// A requirement's id or the start of one, or a test, or a file of tests
    #[arg(value_name = "ID|TEST|FILE")]
    subject: String,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    let matrix = &workspace.matrix;
    let filter = Filter::new(&session.selection(args.select), matrix)?;
    let mut cells = match cells_named(matrix, &args.subject) {
        Ok(cells) => cells,
        Err(unknown_id) => {
            let all: Vec<&Cell> = matrix
                .cells
                .iter()
                .filter(|it| filter.admits(matrix, it))
                .collect();
            let patterns = TestPatterns::new([&*session.in_project(&args.subject)]);
            let covering = by_test::covering(&all, &patterns);
            let unlinked = by_test::unlinked(&workspace, &patterns);
            if !covering.is_empty() || !unlinked.is_empty() {
                print_tests(&workspace, &covering, &unlinked, args.format, session);
                return Ok(());
            }
            cells_starting_with(matrix, &args.subject)?.ok_or(unknown_id)?
        }
    };
    cells.retain(|cell| filter.admits(matrix, cell));

    let paint = session.paint;
    let locator = session.locator(show::files(matrix, &cells));
    let text = match args.format {
        TextOrJson::Text => show::text(&workspace, &cells, locator, paint),
        TextOrJson::Json => show::json(&workspace, &cells, locator),
    };
    session.print(&text);
    Ok(())
}

fn cells_named<'a>(matrix: &'a Matrix, id: &str) -> Result<Vec<&'a Cell>> {
    matrix.select(&Selection {
        id: [id].into_iter().collect(),
        ..Selection::default()
    })
}

/// `None` if no id starts so, and an error if several do.
fn cells_starting_with<'a>(matrix: &'a Matrix, start: &str) -> Result<Option<Vec<&'a Cell>>> {
    let rows = matrix.requirements.iter();
    let fitting = rows.filter(|row| row.id.starts_with(start) || row.bare_id().starts_with(start));
    let mut ids: Vec<&str> = fitting.map(|row| &*row.id).collect();
    ids.dedup();
    match ids[..] {
        [] => Ok(None),
        [id] => cells_named(matrix, id).map(Some),
        _ => {
            let message = format!("`{start}` could be any of {} requirements", ids.len());
            Diagnostic::error(
                Code::AmbiguousId,
                message,
                format!("write one of {}", quoted_list(ids)),
            )
            .fail()
        }
    }
}
