//! `reqmatrix link`.

use std::io::IsTerminal;

use super::flags::Select;
use super::review;
use super::session::Session;
use crate::actions::link::{self, Request};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::Patch;
use crate::model::List;
use crate::outputs;
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// The requirement. With no TEST, only its suggestions are walked through
    #[arg(value_name = "ID")]
    requirement: Option<String>,
    /// PATH::NAME, or a name that only one test has
    #[arg(value_name = "TEST")]
    test_name: Option<String>,
    /// Print the annotation, and write nothing
    #[arg(long, requires = "test_name")]
    dry_run: bool,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let mut selection = session.selection(args.select);
    let (Some(id), Some(test_name)) = (&args.requirement, &args.test_name) else {
        if !std::io::stdin().is_terminal() || !std::io::stdout().is_terminal() {
            let help = "give an id and a test; `reqmatrix list --suggest` proposes some";
            return Diagnostic::error(
                Code::EmptySelection,
                "the review of suggestions needs a terminal",
                help,
            )
            .fail();
        }
        selection.id = selection
            .id
            .strs()
            .chain(args.requirement.as_deref())
            .collect();
        return review::run(selection, session);
    };
    let workspace = session.workspace(Purpose::Matrix)?;
    let test = link::find_test(&workspace, &session.in_project(test_name))?;
    let setting = |list: &List| (!list.is_empty()).then(|| list.joined());
    let (rev, role) = (setting(&selection.rev), setting(&selection.role));
    let request = Request {
        id,
        test: &test,
        rev: rev.as_deref(),
        role: role.as_deref(),
    };
    let link = link::plan(&workspace, &request)?;
    let cover = &link.cover;
    match link.patch(&workspace, &test)? {
        None => session.print_line(&format!("{} has that link already", test.id)),
        Some(_) if args.dry_run => {
            session.print_line(&format!("Would put `{cover}` on {}", test.id))
        }
        Some(patch) => {
            write(patch, session)?;
            session.print_line(&format!("Put `{cover}` on {}", test.id));
            session.print_next("run `reqmatrix generate`");
        }
    }
    Ok(())
}

/// Writes the annotation, and records the wording that it was given for. Gives the project as it then is.
pub fn write(patch: Patch, session: &mut Session) -> Result<Workspace> {
    patch.write()?;
    let workspace = Workspace::open(session.project()?, Purpose::Generate)?.without_errors()?;
    outputs::lock::write(&workspace, None)?;
    Ok(workspace)
}
