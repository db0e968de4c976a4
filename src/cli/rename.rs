//! `reqmatrix rename`.

use std::sync::Arc;

use super::session::Session;
use crate::actions::rename::{self, Progress, Renaming};
use crate::diagnostic::Result;
use crate::files::Patch;
use crate::outputs;
use crate::render::hunks::file_diff;
use crate::render::terminal::Verbosity;

const MOST_LEFTOVERS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The id as it is now
    old: String,
    /// The id that it gets. Any `id-prefix` stays
    new: String,
    /// Print the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Change the rest, after you have written the new id in some places yourself
    #[arg(long)]
    finish: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let project = session.project()?;
    let tree = project.tree.clone();
    let progress = if args.finish {
        Progress::EditedByHand
    } else {
        Progress::NotBegun
    };
    let renaming = rename::plan(project, &args.old, &args.new, progress)?;
    let mut patches = renaming.draft.patches(&tree)?;
    let mut lock_path = None;
    if let Some((lock, edit)) = outputs::lock::edit(&renaming.renamed)? {
        patches.push(Patch::new(&tree, &lock.path, &lock.text, vec![edit])?);
        lock_path = Some(lock.path);
    }
    if args.dry_run {
        for file in renaming.draft.files() {
            session.print(&file_diff(
                &file.source.path,
                &file.source.text,
                &file.new_text(),
            ));
        }
    } else {
        Patch::write_all(&patches)?;
    }

    let verb = if args.dry_run {
        "Would rename"
    } else {
        "Renamed"
    };
    let names = &renaming.names;
    session.print_line(&format!("{verb} `{}` to `{}` in:", names.old, names.new));
    let paths = renaming.draft.files().map(|file| &*file.source.path);
    for path in paths.chain(lock_path.as_deref()) {
        session.print_line(&format!("  {path}"));
    }
    session.use_tree(Arc::clone(&renaming.renamed.project.tree));
    print_leftovers(&renaming, session);
    if !args.dry_run {
        session.print_next("run `reqmatrix generate`");
    }
    Ok(())
}

fn print_leftovers(renaming: &Renaming, session: &mut Session) {
    let all = &renaming.leftovers;
    if all.is_empty() {
        return;
    }
    let shown = match session.verbosity() {
        Verbosity::Verbose => all,
        Verbosity::Normal => &all[..all.len().min(MOST_LEFTOVERS)],
    };
    let old = renaming.names.old_bare();
    session.print_line(&format!(
        "`{old}` may still be meant here, where it is no link:"
    ));
    let locator = session.locator(shown.iter().map(|span| &*span.path));
    let places: Vec<String> = shown.iter().map(|span| locator.cite(span)).collect();
    for place in places {
        session.print_line(&format!("  {place}"));
    }
    if shown.len() < all.len() {
        let more = all.len() - shown.len();
        session.print_line(&format!("  and {more} more, which `--verbose` lists"));
    }
}
