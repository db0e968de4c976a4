use serde_json::json;

use super::flags::{TextOrJson, overwrite};
use super::session::Session;
use crate::actions::extract::{Extraction, FileChange, RevisionChanges, extract};
use crate::diagnostic::{Result, count};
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
    let Extraction {
        changes,
        files,
        record,
        warnings,
        tree,
    } = extraction;
    session.use_tree(tree);
    let is_settled = session.report(warnings).is_empty();
    if args.format == TextOrJson::Json {
        let paths: Vec<&str> = files.iter().map(|file| &*file.path).collect();
        session.print(&json::document(
            json!({ "revisions": changes, "files": paths, "written": !args.dry_run }),
        ));
        return Ok(());
    }
    if args.dry_run {
        files.iter().for_each(|file| print_diff(file, session));
    }
    changes
        .iter()
        .for_each(|changes| print_changes(changes, session));
    if let (Some(record), false) = (record, args.dry_run) {
        session.print_line(&format!(
            "Wrote {}; commit it with the catalogue",
            record.path
        ));
    }
    match (files.len(), args.dry_run) {
        (0, _) if is_settled => session.print_line("The catalogue is up to date"),
        (0, _) => session.print_line("No row was changed; see the warnings"),
        (files, true) => session.print_line(&format!("Would write {}", count(files, "file"))),
        (files, false) => {
            session.print_line(&format!("Wrote {}", count(files, "file")));
            session
                .print_next("look over the new rows' ids and roles, then run `reqmatrix generate`");
        }
    }
    Ok(())
}

fn print_diff(file: &FileChange, session: &mut Session) {
    let header = ["---", "+++"].map(|side| format!("{side} {}", file.path));
    let lines = crate::render::hunks::unified(&file.old, &file.new);
    header
        .iter()
        .filter(|_| !lines.is_empty())
        .chain(&lines)
        .for_each(|line| session.print_line(line));
}

fn print_changes(
    RevisionChanges {
        rev,
        added,
        reworded,
        extended,
        dropped,
    }: &RevisionChanges,
    session: &mut Session,
) {
    const MOST_IDS: usize = 20;
    let kinds = [
        ("added", added),
        ("reworded", reworded),
        ("dropped", dropped),
        ("carried over", extended),
    ];
    if kinds.iter().all(|(_, ids)| ids.is_empty()) {
        return;
    }
    let counts = kinds
        .map(|(kind, ids)| format!("{} {kind}", ids.len()))
        .join(", ");
    session.print_line(
        &rev.as_ref()
            .map_or(counts.clone(), |rev| format!("{rev}: {counts}")),
    );
    let most = if session.is_verbose() {
        usize::MAX
    } else {
        MOST_IDS
    };
    for (kind, ids) in &kinds[..3] {
        ids.iter()
            .take(most)
            .for_each(|id| session.print_line(&format!("  {kind:8}  {id}")));
        if ids.len() > most {
            session.print_line(&format!(
                "  {kind:8}  and {} more; `--verbose` shows them",
                ids.len() - most
            ));
        }
    }
}
