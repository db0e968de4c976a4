use serde_json::json;

use super::flags::{TextOrJson, overwrite};
use super::session::Session;
use crate::diagnostic::{Failure, OrReport, Result, Severity, Span};
use crate::files::Written;
use crate::model::{Cell, Totals};
use crate::outputs;
use crate::render::{json, summary};
use crate::workspace::{Protected, Purpose};

#[derive(clap::Args)]
pub struct Args {
    /// Replace a file that reqmatrix did not generate
    #[arg(long)]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    let planned = outputs::plan(&workspace)?;
    let (inputs, mut refusals) = (Protected::new(&workspace, &[]), Vec::new());
    for file in &planned {
        let checked = file.check_replaceable(&inputs, overwrite(args.force));
        checked
            .map_err(|failure| failure.at(&Span::whole_file(&file.path)))
            .or_report(&mut refusals);
    }
    if !refusals.is_empty() {
        return Err(Failure(refusals));
    }
    let written = planned
        .iter()
        .map(|file| Ok((&file.path, file.write()?)))
        .collect::<Result<Vec<_>>>()?;
    let leftovers = outputs::leftovers(&workspace, &planned)
        .into_iter()
        .map(|leftover| leftover.with_severity(Severity::Warning));
    session.report(leftovers.collect());

    let totals: Totals = workspace.matrix.cells.iter().collect();
    if args.format == TextOrJson::Json {
        let outputs: Vec<_> = written
            .iter()
            .map(|(path, state)| json!({ "path": path, "state": state }))
            .collect();
        session.print(&json::document(
            json!({ "digest": workspace.digest().hex(), "totals": totals, "outputs": outputs }),
        ));
        return Ok(());
    }
    for (path, state) in written {
        session.print_line(&if state == Written::Unchanged {
            format!("{path} is up to date")
        } else {
            format!("Wrote {path}")
        });
    }
    let cells: Vec<&Cell> = workspace.matrix.cells.iter().collect();
    session.print(&summary::terminal(&workspace.matrix, &cells, session.paint));
    session.print_next(summary::next_step(totals));
    Ok(())
}
