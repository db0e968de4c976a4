use std::path::Path;

use serde_json::json;

use super::flags::TextOrJson;
use super::session::Session;
use crate::actions::init;
use crate::config::Location;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::write_text;
use crate::render::json;

const STARTER_PATH: &str = "catalogue/requirements.md";
const STARTER: &str = include_str!("../../templates/starter-catalogue.md");

#[derive(clap::Args)]
pub struct Args {
    /// Replace the config that is there
    #[arg(long)]
    force: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let location = session
        .config_flag()
        .map_or_else(|| Location::at(Path::new(".")), Location::of_new_config)?;
    let tree = session.open_tree(&location);
    if tree.exists(&location.config_file) && !args.force {
        let help = "run `reqmatrix generate` to use it, or `reqmatrix init --force` to replace it";
        return Diagnostic::error(
            Code::ForeignFile,
            format!("`{}` exists already", location.config_file),
            help,
        )
        .fail();
    }
    let proposal = init::propose(&tree)?;
    let mut files = vec![(location.config_file.as_str(), proposal.config.as_str())];
    if proposal.found.is_empty() && proposal.warnings.is_empty() && !tree.exists(STARTER_PATH) {
        files.push((STARTER_PATH, STARTER));
    }
    for (path, text) in &files {
        write_text(&tree.resolve(path)?, text)?;
    }
    let written: Vec<&str> = files.iter().map(|(path, _)| *path).collect();
    session.report(proposal.warnings);
    if args.format == TextOrJson::Json {
        session.print(&json::document(
            json!({ "written": written, "found": proposal.found, "next": proposal.next }),
        ));
        return Ok(());
    }
    proposal
        .found
        .iter()
        .for_each(|found| session.print_line(&format!("Found {found}")));
    written
        .iter()
        .for_each(|path| session.print_line(&format!("Wrote {path}")));
    session.print_next(&proposal.next);
    Ok(())
}
