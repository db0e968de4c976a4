//! `reqmatrix check`.

use std::sync::Arc;

use super::flags::{FindingsFormat, Select};
use super::session::Session;
use crate::config::CONFIG_FILE;
use crate::diagnostic::{Diagnostic, Result, has_errors};
use crate::model::{Cell, Totals};
use crate::outputs::check::{Check, Findings, check};
use crate::render::check::{MatrixSummary, headline};
use crate::render::forge::{comment, github, sarif};
use crate::render::terminal::Tone;
use crate::render::{self, locate, summary};
use crate::workspace::{Purpose, Workspace};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_enum, default_value_t)]
    format: FindingsFormat,
    #[command(flatten)]
    select: Select,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = match open_workspace(session) {
        Ok(workspace) => workspace,
        Err(failure) => {
            // A program that asked for a format gets the cause in that format too.
            print_for_programs(args.format, &failure.0, None, session);
            return Err(failure);
        }
    };
    session.note_decisions(&workspace.matrix.requirements, &workspace.decisions);
    let Check { cells, findings } = check(&workspace, &session.selection(args.select))?;
    if args.format == FindingsFormat::Text {
        print_text(&workspace, &cells.unwrap_or_default(), findings, session);
    } else {
        let summary = cells.map(|cells| MatrixSummary {
            digest: workspace.digest().hex(),
            totals: cells.into_iter().collect(),
        });
        let findings = session.record_sorted(findings.into_all());
        print_for_programs(args.format, &findings, summary.as_ref(), session);
    }
    Ok(())
}

/// Unlike `Session::workspace`, this lets errors in the inputs through. They are findings here.
fn open_workspace(session: &mut Session) -> Result<Arc<Workspace>> {
    let workspace = Workspace::open(session.project()?, Purpose::Matrix)?;
    Ok(session.keep(workspace))
}

fn print_text(
    workspace: &Workspace,
    cells: &[&Cell],
    mut findings: Findings,
    session: &mut Session,
) {
    // `--deny warnings` can make errors of these, which changes the next step.
    session.record(&mut findings.other);
    let next_step = next_step(&findings, cells.iter().copied().collect());
    let reported = session.report(findings.into_all());
    let tone = if session.is_well() {
        Tone::Good
    } else {
        Tone::Bad
    };
    let headline = session.paint.tone(tone, &headline(&reported));
    let chart = summary::chart(&workspace.matrix, cells, session.paint);
    session.print(&format!("{headline}\n{chart}"));
    session.print_next(next_step);
}

fn next_step(findings: &Findings, totals: Totals) -> &'static str {
    if has_errors(&findings.other) {
        "fix the errors above, then run `reqmatrix generate`"
    } else if !findings.stale.is_empty() {
        "run `reqmatrix generate` and commit the result"
    } else {
        summary::next_step(totals)
    }
}

/// Prints nothing for the text format, whose findings go to standard error.
fn print_for_programs(
    format: FindingsFormat,
    findings: &[Diagnostic],
    summary: Option<&MatrixSummary>,
    session: &mut Session,
) {
    let text = match format {
        FindingsFormat::Text => return,
        FindingsFormat::Markdown => {
            let locator = session.locator(comment::files(findings));
            render::check::markdown(findings, summary, locator)
        }
        FindingsFormat::Json => {
            let locator = session.locator(locate::files_of(findings));
            render::check::json(findings, summary, locator)
        }
        FindingsFormat::Github => {
            let locator = session.locator(github::files(findings));
            github::annotations(findings, locator) + &headline(findings) + "\n"
        }
        FindingsFormat::Sarif => {
            let locator = session.locator(sarif::files(findings, CONFIG_FILE));
            sarif::log(findings, CONFIG_FILE, locator)
        }
    };
    session.print(&text);
}
