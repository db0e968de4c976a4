//! `reqmatrix accept`.

use super::flags::{Select, TextOrJson};
use super::session::Session;
use crate::actions::accept::{self, Rewording, Scope};
use crate::diagnostic::{Code, Diagnostic, Result, count};
use crate::files::git;
use crate::matrix::Accepting;
use crate::model::{Cell, one_line};
use crate::workspace::{Purpose, Workspace};
use crate::{outputs, render};

#[derive(clap::Args)]
pub struct Args {
    /// The requirements whose evidence you have checked against their new wording
    #[arg(value_name = "ID")]
    requirements: Vec<String>,
    /// Why the evidence still holds
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Who checked it [default: your name in git]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Record the present wording even where nothing is suspect, as `diff` asks after `lock-edited`
    #[arg(long)]
    again: bool,
    /// Show the wordings and the evidence, and record nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let mut selection = session.selection(args.select);
    selection.id = (selection
        .id
        .strs()
        .map(str::to_owned)
        .chain(args.requirements))
    .collect();
    if selection.is_empty() && !args.dry_run {
        let help =
            "name the ids, or all with `--status suspect`; `--dry-run` shows what has changed";
        return Diagnostic::error(Code::NotAccepted, "say what to accept", help).fail();
    }
    let workspace = session.workspace(Purpose::Matrix)?;
    let matrix = &workspace.matrix;
    if matrix.review.is_none() {
        let help = "`reqmatrix generate` writes one, unless the config has `lock = false`";
        let message = "the project has no lock file, so nothing is suspect";
        return Diagnostic::error(Code::NotAccepted, message, help).fail();
    }
    let scope = if args.again {
        Scope::All
    } else {
        Scope::Changed
    };
    let proposal = accept::propose(&workspace, &matrix.select(&selection)?, scope)?;
    let rewordings = proposal.rewordings;
    let is_recorded = !args.dry_run && !rewordings.is_empty();
    if is_recorded {
        record(&workspace, &rewordings, args.by, args.reason)?;
    }
    session.report(proposal.warnings);

    let paint = session.paint;
    let locator = session.locator(render::accept::files(matrix, &rewordings));
    let text = match args.format {
        TextOrJson::Text => render::accept::text(matrix, &rewordings, locator, paint),
        TextOrJson::Json => render::accept::json(matrix, &rewordings, is_recorded, locator),
    };
    session.print(&text);
    if args.format == TextOrJson::Text {
        print_outcome(rewordings.len(), is_recorded, session);
    }
    Ok(())
}

fn record(
    workspace: &Workspace,
    rewordings: &[Rewording],
    by: Option<String>,
    reason: Option<String>,
) -> Result<()> {
    let filled = |text: Option<String>| text.map(|it| one_line(&it)).filter(|it| !it.is_empty());
    let Some(by) = filled(by.or_else(|| git::user_name(workspace.project.tree.root()))) else {
        let help = "pass `--by NAME`, or set git's `user.name`";
        return Diagnostic::error(Code::NotAccepted, "an acceptance needs a name", help).fail();
    };
    let cells: Vec<&Cell> = rewordings
        .iter()
        .flat_map(|it| it.cells.iter().copied())
        .collect();
    let accepting = Accepting::new(&workspace.matrix, &cells, by, filled(reason));
    outputs::lock::write(workspace, Some(&accepting)).map(drop)
}

fn print_outcome(number: usize, is_recorded: bool, session: &mut Session) {
    let wordings = count(number, "new wording");
    if number == 0 {
        session.print_line(
            "Nothing to accept: no selected requirement has changed under its evidence",
        );
    } else if is_recorded {
        session.print_line(&format!("Accepted {wordings}"));
        session.print_next("run `reqmatrix generate`, and commit the matrix with the lock file");
    } else {
        session.print_line(&format!("{wordings} to check"));
        session.print_next("bring the evidence up to date, then run `reqmatrix accept ID`");
    }
}
