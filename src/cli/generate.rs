//! `reqmatrix generate`.

use serde_json::{Value, json};

use super::flags::{TextOrJson, overwrite};
use super::session::Session;
use crate::diagnostic::{Failure, Result, Severity, Span};
use crate::files::{Overwrite, Written};
use crate::model::{Cell, Totals};
use crate::outputs::{self, OutputFile};
use crate::render::{json, summary};
use crate::workspace::{Protected, Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Replace a file that reqmatrix did not generate
    #[arg(long)]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Generate)?;
    session.note_decisions(&workspace.matrix.requirements, &workspace.decisions);
    let planned = outputs::plan(&workspace)?;
    check_all_replaceable(&workspace, &planned, overwrite(args.force))?;
    // The lock file comes first, so that no matrix shows a cell as tested whose wording is not recorded.
    let lock = outputs::lock::write(&workspace, None)?;
    session.report(Vec::from_iter(outputs::lock::warning_if_ignored(
        &workspace,
    )));
    let mut written = Vec::new();
    for file in &planned {
        written.push((file.path.as_str(), file.write()?));
    }
    // The matrix itself is right, so these do not fail the command. They do fail `check`.
    let leftovers = Failure(outputs::leftovers(&workspace, &planned));
    session.report(leftovers.with_severity(Severity::Warning).0);

    let lock = lock.as_ref().map(|(path, state)| (path.as_str(), *state));
    match args.format {
        TextOrJson::Text => {
            written.extend(lock.filter(|(_, state)| *state != Written::Unchanged));
            print_text(&workspace, &written, session);
        }
        TextOrJson::Json => print_json(&workspace, &written, lock, session),
    }
    Ok(())
}

/// Checks every file before any is written, so that a refusal leaves all as they were.
fn check_all_replaceable(
    workspace: &Workspace,
    planned: &[OutputFile],
    overwrite: Overwrite,
) -> Result<()> {
    let inputs = Protected::new(workspace, &[]);
    let mut refusals = Vec::new();
    for file in planned {
        if let Err(failure) = file.check_replaceable(&inputs, overwrite) {
            refusals.extend(failure.at(&Span::whole_file(&file.path)).0);
        }
    }
    if refusals.is_empty() {
        Ok(())
    } else {
        Err(Failure(refusals))
    }
}

fn print_text(workspace: &Workspace, written: &[(&str, Written)], session: &mut Session) {
    for &(path, state) in written {
        session.print_written(path, state);
    }
    let matrix = &workspace.matrix;
    let cells: Vec<&Cell> = matrix.cells.iter().collect();
    session.print(&summary::chart(matrix, &cells, session.paint));
    session.print_next(summary::next_step(matrix.cells.iter().collect()));
}

fn print_json(
    workspace: &Workspace,
    written: &[(&str, Written)],
    lock: Option<(&str, Written)>,
    session: &mut Session,
) {
    let totals: Totals = workspace.matrix.cells.iter().collect();
    let file = |(path, state): (&str, Written)| json!({ "path": path, "state": state });
    let outputs: Vec<Value> = written.iter().copied().map(file).collect();
    session.print(&json::document(json!({
        "digest": workspace.digest().hex(),
        "totals": totals,
        "outputs": outputs,
        "lock": lock.map(file),
    })));
}
