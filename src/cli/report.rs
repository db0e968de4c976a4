//! `reqmatrix report`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::destination::{self, Destination};
use super::flags::Select;
use super::session::Session;
use crate::diagnostic::{Failure, Result, Severity};
use crate::outputs::{self, sources};
use crate::render::report::{self, Report};
use crate::results::verdict::{Expectation, Extent};
use crate::workspace::{Protected, WithResults};

#[derive(clap::Args)]
pub struct Args {
    /// Result files, or folders of them [default: the `results` of each [[runner]]]
    #[arg(long, value_name = "PATH", num_args = 1..)]
    results: Vec<PathBuf>,
    /// [default: by the extension of --out, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    select: Select,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    #[value(alias = "htm")]
    Html,
    Csv,
    #[value(alias = "svg")]
    Badge,
}

impl destination::Format for Format {
    const TEXT: Self = Self::Text;
    const MARKDOWN: Self = Self::Markdown;

    fn extension(self) -> &'static str {
        match self {
            Self::Text => "txt",
            Self::Markdown => "md",
            Self::Json => "json",
            Self::Html => "html",
            Self::Csv => "csv",
            Self::Badge => "svg",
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
        sources: result_files,
        has_stale_results,
        mut diagnostics,
    } = WithResults::open(session.project()?, &args.results, outputs::is_generated)?;
    let workspace = session.keep(workspace);
    let cells = workspace.matrix.select(&session.selection(args.select))?;
    if cells.is_empty() {
        return super::empty_selection().fail();
    }
    let verdict = workspace.verdict(&cells, observations.as_deref());
    // An error for each test that has lost its result would bury the one that says why.
    let expectation = if has_stale_results {
        Expectation::Nothing
    } else {
        Expectation::Covers
    };
    let mut findings = verdict.findings(expectation);
    // `--check` asks whether the committed report is true, and a true report may show failures.
    if destination.check {
        findings = Failure(findings).with_severity(Severity::Warning).0;
    }
    diagnostics.extend(findings);
    diagnostics.extend(workspace.diagnostics.iter().cloned());
    session.report(diagnostics);

    let report = Report {
        workspace: &workspace,
        verdict: &verdict,
        sources: &result_files,
        extent: Extent::of(&cells, &workspace.matrix),
    };
    let text = render(&report, format, destination, session)?;
    let inputs = Protected::new(&workspace, &files);
    destination.deliver(text, format, "reqmatrix report", &inputs, session)
}

fn render(
    report: &Report,
    format: Format,
    destination: &Destination,
    session: &mut Session,
) -> Result<String> {
    let templates = sources::templates(report.workspace);
    if let Some(template) = destination.template() {
        return report::markdown(report, &templates, Some(template));
    }
    match format {
        Format::Text => Ok(report::text(
            report,
            destination.paint(session),
            session.verbosity(),
        )),
        Format::Markdown => report::markdown(report, &templates, None),
        Format::Json => Ok(report.json()),
        Format::Html => {
            let locator = session.locator(report::html_files(report));
            report::html(report, &templates, locator)
        }
        Format::Csv => Ok(report::csv(report)),
        Format::Badge => report::badge(report, &templates),
    }
}
