use std::path::PathBuf;

use clap::ValueEnum;

use super::destination::{self, Destination};
use super::flags::Select;
use super::session::Session;
use crate::diagnostic::{Result, Severity};
use crate::model::Selection;
use crate::render::report::{self, Report};
use crate::results::verdict::Expectation;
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
    let format = args.destination.format(args.format, session)?;
    let WithResults {
        workspace,
        observations,
        files,
        mut diagnostics,
    } = WithResults::open(session.project()?, &args.results)?;
    let workspace = session.keep(workspace);
    let selection: Selection = args.select.into();
    let cells = workspace.matrix.select(&selection)?;
    if cells.is_empty() {
        return super::empty_selection().fail();
    }
    let verdict = workspace.verdict(&cells, observations.as_deref());
    let findings = verdict.findings(Expectation::Covers);
    // `--check` asks whether the committed report is true, and a true report may well show failures.
    diagnostics.extend(findings.into_iter().map(|it| {
        if args.destination.check {
            it.with_severity(Severity::Warning)
        } else {
            it
        }
    }));
    diagnostics.extend(workspace.diagnostics.iter().cloned());
    session.report(diagnostics);

    let report = Report {
        workspace: &workspace,
        verdict: &verdict,
        is_whole: cells.len() == workspace.matrix.cells.len(),
    };
    let template = args.destination.template();
    let text = match format {
        _ if template.is_some() => report.markdown(template)?,
        Format::Markdown => report.markdown(None)?,
        Format::Text => report::text(
            &report,
            args.destination.paint(session),
            session.is_verbose(),
        ),
        Format::Json => report.json(),
        Format::Html => report::html(&report, &mut session.locator())?,
        Format::Csv => report::csv(&report),
        Format::Badge => report::badge(&report)?,
    };
    args.destination.deliver(
        text,
        format,
        "reqmatrix report",
        &Protected::new(&workspace, &files),
        session,
    )?;
    Ok(())
}
