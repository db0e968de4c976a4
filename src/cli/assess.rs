use std::path::PathBuf;

use clap::ValueEnum;

use super::destination::{self, Destination};
use super::session::Session;
use crate::actions::assess::assess;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, did_you_mean, quoted_list};
use crate::model::Cell;
use crate::render::{self, json};
use crate::workspace::{Protected, WithResults};

#[derive(clap::Args)]
pub struct Args {
    /// Result files, or folders of them [default: the `results` of each [[runner]]]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    results: Vec<PathBuf>,
    /// Fail unless the project reaches TIER or a better one
    #[arg(long, value_name = "TIER")]
    at_least: Option<String>,
    /// [default: by the extension of --out, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

impl destination::Format for Format {
    const TEXT: Self = Self::Text;
    const MARKDOWN: Self = Self::Markdown;

    fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Json => "json",
        }
    }
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let format = args.destination.format(args.format, session)?;
    let WithResults {
        workspace,
        observations,
        files,
        diagnostics,
    } = WithResults::open(session.project()?, &args.results)?;
    let workspace = session.keep(workspace);
    let cells: Vec<&Cell> = workspace.matrix.cells.iter().collect();
    // Results that are lost lower the rates, so they need not fail the command as well.
    let mut found = Failure(diagnostics).with_severity(Severity::Warning).0;
    found.extend(workspace.diagnostics.iter().cloned());
    let assessment = assess(
        &workspace,
        &workspace.verdict(&cells, observations.as_deref()),
        &mut found,
    )?;
    let is_incomplete = found.iter().any(Diagnostic::is_error);

    if let Some(wanted) = &args.at_least {
        let Some(at) = assessment
            .tiers
            .iter()
            .position(|tier| tier.name.eq_ignore_ascii_case(wanted))
        else {
            let help = did_you_mean(wanted, assessment.tiers.iter().map(|tier| tier.name));
            return Diagnostic::error(
                Code::UnknownSelector,
                format!("unknown tier `{wanted}`"),
                help,
            )
            .fail();
        };
        if let Some(blocked) = assessment.tiers[at..]
            .iter()
            .find(|tier| !tier.blockers.is_empty())
        {
            let message = format!(
                "the project reaches {}, not {}",
                assessment.tier, assessment.tiers[at].name
            );
            found.push(Diagnostic::error(
                Code::BelowTier,
                message,
                format!("meet {}", quoted_list(blocked.blockers.iter().copied())),
            ));
        }
    }
    session.report(found);
    let text = match (format, args.destination.template()) {
        (Format::Text, None) => render::assess::text(&assessment, args.destination.paint(session)),
        (Format::Json, None) => json::document(&assessment),
        (_, template) => render::assess::markdown(&assessment, &workspace, template)?,
    };
    args.destination.deliver(
        text,
        format,
        "reqmatrix assess",
        &Protected::new(&workspace, &files),
        session,
    )?;
    if is_incomplete {
        Err(Failure::default())
    } else {
        Ok(())
    }
}
