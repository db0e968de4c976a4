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

/// Shows which tests cover each of your requirements, in a traceability matrix that CI keeps up to date.
#[derive(Parser)]
#[command(
    name = "reqmatrix",
    version,
    after_help = "Start with `reqmatrix init`, and then `reqmatrix generate`.\nExit codes: 0 all is well, 1 findings, 2 could not do the job."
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
    #[command(after_help = examples(&["init"]))]
    Init(init::Args),
    /// Write the matrix
    #[command(after_help = examples(&["generate"]))]
    Generate(generate::Args),
    /// Fail on a stale matrix, any error, or a required cell that is missing or suspect
    #[command(after_help = examples(&["check", "check --level MUST --format github"]))]
    Check(check::Args),
    /// Print each requirement with its status and its tests
    #[command(after_help = examples(&["list --status missing --level MUST", "list --suggest --id FR-7"]))]
    List(list::Args),
    /// Print everything about one requirement, or what a test covers
    #[command(after_help = examples(&["show FR-7", "show tests/test_login.py::test_locks"]))]
    Show(show::Args),
    /// Write the annotation that makes a test cover a requirement, or walk through the suggestions
    #[command(after_help = examples(&["link FR-7 tests/test_login.py::test_locks", "link --level MUST"]))]
    Link(link::Args),
    /// Change an id in the catalogue and in everything that names it. If any edit fails, nothing changes
    #[command(after_help = examples(&["rename FR-7 login-locks --dry-run"]))]
    Rename(rename::Args),
    /// Record that the evidence of changed requirements still holds
    #[command(after_help = examples(&["accept FR-7 --reason 'the test now waits five minutes'"]))]
    Accept(accept::Args),
    /// Show what changed since the merge base with a branch, or between two commits, and fail on a regression
    #[command(after_help = examples(&["diff --base origin/main", "diff --from v1.0 --to v2.0 --format markdown"]))]
    Diff(diff::Args),
    /// Run exactly the tests that cover the selection, and prove that each one ran
    #[command(after_help = examples(&["run --id 'login-*' --out results", "run --base origin/main"]))]
    Run(run::Args),
    /// Join the matrix with test results
    #[command(after_help = examples(&["report --results junit.xml --out report.html"]))]
    Report(report::Args),
    /// Write or update the catalogue from the specification's text
    #[command(after_help = examples(&["extract"]))]
    Extract(extract::Args),
    /// Show what differs between two revisions, and carry the evidence of the rest forward
    #[command(after_help = examples(&["changes v1 v2 --carry --dry-run"]))]
    Changes(changes::Args),
    /// Record what a revision requires, so that later changes to the catalogue leave its score alone
    #[command(after_help = examples(&["freeze v1"]))]
    Freeze(freeze::Args),
    /// Grade the project against its tiers
    #[command(after_help = examples(&["assess --results results"]))]
    Assess(assess::Args),
    /// Serve the requirements to an editor, as a language server on standard input and output
    #[command(after_help = examples(&["lsp"]))]
    Lsp {
        /// Some editors pass this. It changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    #[command(after_help = examples(&["completions bash"]))]
    Completions { shell: clap_complete::Shell },
}

fn examples(arguments: &[&str]) -> String {
    let heading = if arguments.len() == 1 {
        "Example"
    } else {
        "Examples"
    };
    let lines = arguments.iter().map(|it| format!("\n  reqmatrix {it}"));
    format!("{heading}:{}", String::from_iter(lines))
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

#[cfg(test)]
mod tests {
    use super::*;

    // req:covers help-examples
    #[test]
    fn each_command_has_examples_of_itself_that_parse() {
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().cloned().unwrap_or_default();
            let help = help.to_string();
            assert!(help.lines().count() > 1, "{}", command.get_name());
            for line in help.lines().skip(1) {
                let words = shlex::split(line).unwrap();
                assert_eq!(words[1], command.get_name());
                assert!(Cli::try_parse_from(words).is_ok(), "{line}");
            }
        }
    }
}
