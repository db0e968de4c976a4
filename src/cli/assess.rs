//! `reqmatrix assess`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::destination::{self, Destination};
use super::session::Session;
use crate::actions::assess::{Assessment, assess};
use crate::diagnostic::{
    Code, Diagnostic, Failure, Result, Severity, did_you_mean, has_errors, quoted_list,
};
use crate::model::Cell;
use crate::outputs::{self, sources};
use crate::render::{self, json};
use crate::workspace::{Protected, WithResults, Workspace};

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
    let destination = &args.destination;
    let format = destination.format(args.format, session)?;
    let WithResults {
        workspace,
        observations,
        files,
        diagnostics,
        ..
    } = WithResults::open(session.project()?, &args.results, outputs::is_generated)?;
    let workspace = session.keep(workspace);
    // Results that cannot be read lower the rates, so they need not fail the command as well.
    let mut diagnostics = Failure(diagnostics).with_severity(Severity::Warning).0;
    diagnostics.extend(workspace.diagnostics.iter().cloned());
    let cells: Vec<&Cell> = workspace.matrix.cells.iter().collect();
    let verdict = workspace.verdict(&cells, observations.as_deref());
    let assessment = assess(&workspace, &verdict, &mut diagnostics)?;
    let is_incomplete = has_errors(&diagnostics);
    if let Some(tier) = &args.at_least {
        diagnostics.extend(below_tier_error(&assessment, tier)?);
    }
    session.report(diagnostics);

    let text = render(&assessment, &workspace, format, destination, session)?;
    let inputs = Protected::new(&workspace, &files);
    destination.deliver(text, format, "reqmatrix assess", &inputs, session)?;
    if is_incomplete {
        // The causes have been reported already.
        return Err(Failure::default());
    }
    Ok(())
}

/// An error if the project falls short of the tier named `wanted`. Fails if there is no such tier.
fn below_tier_error(assessment: &Assessment, wanted: &str) -> Result<Option<Diagnostic>> {
    let names = || assessment.tiers.iter().map(|tier| tier.name);
    let Some(index) = names().position(|name| name.eq_ignore_ascii_case(wanted)) else {
        let message = format!("unknown tier `{wanted}`");
        let help = did_you_mean(wanted, names());
        return Diagnostic::error(Code::UnknownSelector, message, help).fail();
    };
    // Tiers are listed best first, and to reach one a project must meet all those below it too.
    let needed = &assessment.tiers[index..];
    let Some(unmet) = needed.iter().find(|tier| !tier.blockers.is_empty()) else {
        return Ok(None);
    };
    let message = format!(
        "the project reaches {}, not {}",
        assessment.tier, needed[0].name
    );
    let help = format!("meet {}", quoted_list(unmet.blockers.iter().copied()));
    Ok(Some(Diagnostic::error(Code::BelowTier, message, help)))
}

fn render(
    assessment: &Assessment,
    workspace: &Workspace,
    format: Format,
    destination: &Destination,
    session: &Session,
) -> Result<String> {
    match (format, destination.template()) {
        (Format::Text, None) => Ok(render::assess::text(assessment, destination.paint(session))),
        (Format::Json, None) => Ok(json::document(assessment)),
        (_, template) => {
            let templates = sources::templates(workspace);
            render::assess::markdown(assessment, &workspace.project.config, &templates, template)
        }
    }
}
