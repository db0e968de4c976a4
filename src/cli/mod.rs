//! The command line: its commands, each of which has a file of the same name.

mod accept;
mod assess;
mod changes;
mod check;
mod destination;
mod diff;
mod extract;
mod flags;
mod freeze;
mod generate;
mod init;
mod link;
mod list;
mod rename;
mod report;
mod review;
mod run;
mod session;
mod show;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::config::Location;
use crate::diagnostic::{Code, Diagnostic};
use crate::lsp;
use session::Session;

/// Keeps a requirements-traceability matrix true: which test holds you to each requirement, and if none does, why not.
#[derive(Parser)]
#[command(
    name = "reqmatrix",
    version,
    after_help = "Exit codes: 0 all is well, 1 findings, 2 could not do the job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: flags::Global,
}

#[derive(Subcommand)]
enum Command {
    /// Write a config from what the project has, or a starter catalogue
    Init(init::Args),
    /// Write the matrix
    Generate(generate::Args),
    /// Fail on a stale matrix, any error, or a required cell that is missing or suspect
    Check(check::Args),
    /// Print the selected cells
    List(list::Args),
    /// Print everything about one requirement, or what a test covers
    Show(show::Args),
    /// Write the annotation that makes a test cover a requirement, or walk through the suggestions
    Link(link::Args),
    /// Change an id in the catalogue and in everything that names it, or else nowhere
    Rename(rename::Args),
    /// Record that the evidence of changed requirements still holds
    Accept(accept::Args),
    /// Show what changed since the merge base with a branch, or between two commits, and fail on a regression
    Diff(diff::Args),
    /// Run exactly the tests that cover the selection, and prove that each one ran
    Run(run::Args),
    /// Join the matrix with test results
    Report(report::Args),
    /// Write or update the catalogue from the specification's text
    Extract(extract::Args),
    /// Show what differs between two revisions, and carry the evidence of the rest forward
    Changes(changes::Args),
    /// Fix what a revision requires
    Freeze(freeze::Args),
    /// Grade the project against its tiers
    Assess(assess::Args),
    /// Serve the requirements to an editor, as a language server on standard input and output
    Lsp {
        /// Some editors pass this. It changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let mut session = Session::new(cli.global);
    let outcome = match cli.command {
        Command::Init(args) => init::run(args, &mut session),
        Command::Generate(args) => generate::run(args, &mut session),
        Command::Check(args) => check::run(args, &mut session),
        Command::List(args) => list::run(args, &mut session),
        Command::Show(args) => show::run(args, &mut session),
        Command::Link(args) => link::run(args, &mut session),
        Command::Rename(args) => rename::run(args, &mut session),
        Command::Accept(args) => accept::run(args, &mut session),
        Command::Diff(args) => diff::run(args, &mut session),
        Command::Run(args) => run::run(args, &mut session),
        Command::Report(args) => report::run(args, &mut session),
        Command::Extract(args) => extract::run(args, &mut session),
        Command::Changes(args) => changes::run(args, &mut session),
        Command::Freeze(args) => freeze::run(args, &mut session),
        Command::Assess(args) => assess::run(args, &mut session),
        Command::Lsp { .. } => match session.config_flag().map(Location::of_config).transpose() {
            Ok(named) => return lsp::serve(named),
            Err(failure) => Err(failure),
        },
        Command::Completions { shell } => {
            session.print(&completion_script(shell));
            Ok(())
        }
    };
    session.finish(outcome)
}

fn completion_script(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "reqmatrix", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

fn empty_selection() -> Diagnostic {
    Diagnostic::error(
        Code::EmptySelection,
        "the selection has no cells",
        "widen it",
    )
}
