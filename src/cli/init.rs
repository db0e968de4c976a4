//! `reqmatrix init`: writes a first config, and an example catalogue if there is none.

use std::path::Path;

use serde_json::json;

use super::flags::TextOrJson;
use super::session::Session;
use crate::actions::init::{self, Proposal};
use crate::catalogue::Catalogue;
use crate::config::Location;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::write_text;
use crate::render::{init as init_text, json};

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
    let location = match session.config_flag() {
        Some(path) => Location::of_new_config(path)?,
        None => Location::at(Path::new("."))?,
    };
    let tree = session.open_tree(&location);
    let config_file = location.config_file.as_str();
    if tree.exists(config_file) && !args.force {
        let message = format!("`{config_file}` exists already");
        let help = "run `reqmatrix generate` to use it, or `reqmatrix init --force` to replace it";
        return Diagnostic::error(Code::ForeignFile, message, help).fail();
    }

    let proposal = init::propose(&tree)?;
    let wants_starter = proposal.needs_starter && !tree.exists(STARTER_PATH);
    write_text(&tree.resolve(config_file)?, &proposal.config)?;
    let mut written = vec![config_file];
    if wants_starter {
        write_text(&tree.resolve(STARTER_PATH)?, STARTER)?;
        written.push(STARTER_PATH);
    }
    print(proposal, &written, args.format, session);
    Ok(())
}

fn print(proposal: Proposal, written: &[&str], format: TextOrJson, session: &mut Session) {
    let Catalogue {
        requirements,
        decisions,
        ..
    } = &proposal.catalogue;
    session.note_decisions(requirements, decisions);
    session.report(proposal.warnings);
    if format == TextOrJson::Json {
        let fields = json!({ "written": written, "found": proposal.found, "passed_over": proposal.passed_over, "next": proposal.next });
        session.print(&json::document(fields));
        return;
    }
    for found in &proposal.found {
        session.print_line(&format!("Found {found}"));
    }
    for line in init_text::account(decisions, &proposal.passed_over, session.verbosity()) {
        session.print_line(&line);
    }
    for path in written {
        session.print_line(&format!("Wrote {path}"));
    }
    session.print_next(&proposal.next);
}
