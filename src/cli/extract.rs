//! `reqmatrix extract`.

use serde_json::json;

use super::flags::{TextOrJson, overwrite};
use super::session::Session;
use crate::actions::extract::{Extraction, extract};
use crate::diagnostic::{Result, count};
use crate::render::extract::revision_changes;
use crate::render::hunks::file_diff;
use crate::render::json;

#[derive(clap::Args)]
pub struct Args {
    /// Print the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Give edited rows the specification's wording too
    #[arg(long)]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let project = session.project()?;
    let extraction = extract(&project, overwrite(args.force))?;
    if !args.dry_run {
        extraction.save(&project)?;
    }
    // The warnings point into the catalogue as it is after the change, saved or not.
    session.use_tree(extraction.tree.clone());
    session.report(extraction.warnings.clone());
    match args.format {
        TextOrJson::Text => print_text(&args, &extraction, session),
        TextOrJson::Json => print_json(&args, &extraction, session),
    }
    Ok(())
}

fn print_text(args: &Args, extraction: &Extraction, session: &mut Session) {
    if args.dry_run {
        for file in &extraction.files {
            session.print(&file_diff(&file.path, &file.old, &file.new));
        }
    }
    for changes in &extraction.changes {
        session.print(&revision_changes(changes, session.verbosity()));
    }
    if !extraction.restated.is_empty() {
        let rows = count(extraction.restated.len(), "row");
        session.print_line(&format!(
            "{rows} restated: the sentence is the same, and is written more clearly"
        ));
    }
    if let Some(record) = &extraction.record
        && !args.dry_run
    {
        let path = &record.path;
        session.print_line(&format!("Wrote {path}; commit it with the catalogue"));
    }
    match extraction.files.len() {
        0 if extraction.warnings.is_empty() => session.print_line("The catalogue is up to date"),
        0 => session.print_line("No row was changed; see the warnings"),
        files if args.dry_run => {
            session.print_line(&format!("Would write {}", count(files, "file")));
        }
        files => {
            session.print_line(&format!("Wrote {}", count(files, "file")));
            let step = "look over the new rows' ids and roles, then run `reqmatrix generate`";
            session.print_next(step);
        }
    }
}

fn print_json(args: &Args, extraction: &Extraction, session: &mut Session) {
    let paths: Vec<&str> = extraction.files.iter().map(|file| &*file.path).collect();
    session.print(&json::document(json!({
        "revisions": extraction.changes,
        "restated": extraction.restated,
        "files": paths,
        "written": !args.dry_run,
    })));
}
