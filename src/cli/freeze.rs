//! `reqmatrix freeze`: writes the frozen set of a revision.

use super::flags::overwrite;
use super::session::Session;
use crate::actions::freeze;
use crate::diagnostic::{Result, count};
use crate::workspace::Purpose;

#[derive(clap::Args)]
pub struct Args {
    /// The revision that has shipped; leave it out in a project that has none
    rev: Option<String>,
    /// Replace a set that is frozen already
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    let Some(plan) = freeze::plan(&workspace, args.rev.as_deref(), overwrite(args.force))? else {
        return super::empty_selection().fail();
    };
    plan.set.write()?;
    let cells = count(plan.cell_count, "cell");
    session.print_line(&format!("Wrote {} with {cells}", plan.set.path));
    if let Some(config) = plan.config {
        config.write()?;
        session.print_line(&format!("Added a [[set]] to {}", config.path));
    }
    session.print_next("commit it; `reqmatrix diff` then fails a branch that edits it");
    Ok(())
}
