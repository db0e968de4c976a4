//! A report as one HTML page that works offline. Each cell's state and links are worked out here,
//! and the page's script only filters, counts and shows them.

mod data;
mod headline;
mod records;

use minijinja::value::Serde;
use minijinja::{Value, context};

pub use data::html_files;

use super::by_test::Untraced;
use super::{Extras, Report, scenarios, sources};
use crate::diagnostic::{Diagnostic, Result};
use crate::model::Status;
use crate::render::locate::Locator;
use crate::render::template::{self, Templates, embedded_text};
use crate::results::verdict::TestResult;

const STYLE: &str = include_str!("../../../../templates/html/report.css");
/// They share one scope, and the last starts the page.
const SCRIPTS: [&str; 8] = [
    include_str!("../../../../templates/html/script/data.js"),
    include_str!("../../../../templates/html/script/elements.js"),
    include_str!("../../../../templates/html/script/filters.js"),
    include_str!("../../../../templates/html/script/entries.js"),
    include_str!("../../../../templates/html/script/list.js"),
    include_str!("../../../../templates/html/script/map.js"),
    include_str!("../../../../templates/html/script/form.js"),
    include_str!("../../../../templates/html/script/page.js"),
];
const MAX_FINDINGS: usize = 500;

pub fn html(
    report: &Report,
    extras: &Extras,
    templates: &Templates,
    locator: &Locator,
) -> Result<String> {
    let workspace = report.workspace;
    let (axes, config) = (&workspace.matrix.axes, &workspace.project.config);
    let totals = report.totals();
    let is_offered = |name: &&str| match *name {
        "manual" => totals.manual > 0,
        "suspect" => totals.suspect > 0,
        _ => true,
    };
    let offered = |names: &[&'static str]| Vec::from_iter(names.iter().copied().filter(is_offered));
    let untraced = Untraced::new(report, extras);
    let results = untraced.with_results.iter().map(|it| it.evidence.result);
    let audit = report.verdict.audit(report.extent);
    let context = context! {
        title => config.title(),
        subject => config.subject.clone(),
        digest => workspace.digest().hex(),
        selection_line => report.selection_line(),
        unread => report.unread.to_vec(),
        has_results => report.verdict.has_results(),
        has_manual => totals.manual > 0,
        has_layers => !workspace.matrix.hierarchy.is_empty(),
        figures => Serde(headline::figures(report)),
        untraced_failures => results.filter(|it| *it <= TestResult::Partial).count(),
        scenario_lines => audit.as_ref().map(scenarios::totals_lines),
        findings => Vec::from_iter(extras.findings.iter().take(MAX_FINDINGS).map(finding)),
        finding_count => extras.findings.len(),
        source_lines => sources::lines(report.sources, usize::MAX),
        orphans => Serde(workspace.matrix.orphans(report.cells())),
        revs => axes.revs.names().to_vec(),
        roles => axes.roles.names().to_vec(),
        statuses => offered(&Status::ALL.map(Status::name)),
        results => offered(&TestResult::ALL.map(TestResult::name)),
        style => Value::from_safe_string(embedded_text(STYLE)),
        script => Value::from_safe_string(embedded_text(&SCRIPTS.concat())),
        data => Value::from_safe_string(data::json(report, &untraced, locator)),
    };
    templates.render(template::PAGE, context)
}

/// It has no line or severity, since those differ between a report and the check of one.
fn finding(diagnostic: &Diagnostic) -> Value {
    context! {
        code => diagnostic.code.name(),
        message => diagnostic.message.as_str(),
        help => diagnostic.help.as_str(),
    }
}
