//! `reqmatrix report`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::destination::{self, Destination};
use super::flags::Select;
use super::session::Session;
use crate::actions::{by_test, provenance};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity};
use crate::matrix::TestPatterns;
use crate::outputs::{self, sources};
use crate::render::report::{self, Extras, Report};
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
    Xlsx,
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
            Self::Xlsx => "xlsx",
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
    let selection = session.selection(args.select);
    let cells = workspace.matrix.select(&selection)?;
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
    let is_unread = |it: &&Diagnostic| {
        it.code == Code::StaleResults || it.code == Code::BadResults && it.is_error()
    };
    let unread = Vec::from_iter(
        diagnostics
            .iter()
            .filter(is_unread)
            .map(|it| it.message.clone()),
    );
    let mut findings = verdict.findings(expectation);
    // `--check` asks whether the committed report is true, and a true report may show failures.
    if destination.check {
        findings = Failure(findings).with_severity(Severity::Warning).0;
    }
    diagnostics.extend(findings);
    diagnostics.extend(workspace.diagnostics.iter().cloned());
    let mut findings = session.report(diagnostics);
    // Their severities depend on `--check`, and their order in a report must not.
    findings.sort_by(|a, b| (a.code.name(), &a.message).cmp(&(b.code.name(), &b.message)));

    let report = Report {
        workspace: &workspace,
        verdict: &verdict,
        sources: &result_files,
        extent: Extent::of(&cells, &workspace.matrix),
        selection: &selection,
        unread: &unread,
    };
    let lists_tests =
        matches!(format, Format::Html | Format::Xlsx) && report.extent == Extent::Whole;
    let unlinked = lists_tests.then(|| by_test::unlinked(&workspace, &TestPatterns::default()));
    let extras = Extras {
        unlinked: &unlinked.unwrap_or_default(),
        findings: &findings,
    };
    let templates = sources::templates(&workspace);
    let verbosity = session.verbosity();
    let text = match (format, destination.template()) {
        (_, template @ Some(_)) | (Format::Markdown, template) => {
            report::markdown(&report, &templates, template, verbosity)?
        }
        (Format::Text, _) => report::text(&report, destination.paint(session), verbosity),
        (Format::Json, _) => report.json(),
        (Format::Csv, _) => report::csv(&report),
        (Format::Badge, _) => report::badge(&report, &templates)?,
        (Format::Html, _) => {
            let locator = session.locator(report::html_files(&report));
            report::html(&report, &extras, &templates, locator)?
        }
        (Format::Xlsx, _) => {
            let inputs = Protected::new(&workspace, &files);
            let commit = provenance::commit(&workspace.project.tree);
            let workbook = report::workbook(&report, &extras, commit.as_ref())?;
            return destination.deliver_workbook(&workbook, &inputs, session);
        }
    };
    let inputs = Protected::new(&workspace, &files);
    destination.deliver(text, format, "reqmatrix report", &inputs, session)
}
