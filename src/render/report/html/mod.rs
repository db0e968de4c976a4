//! A report as one HTML page that works offline. Every figure and link is worked out here, and the
//! page's script only filters and shows them.

mod data;
mod heat_map;

use minijinja::value::Serde;
use minijinja::{Value, context};

pub use data::html_files;

use super::{Report, sources};
use crate::diagnostic::Result;
use crate::model::Status;
use crate::render::locate::Locator;
use crate::render::template::{self, Templates, embedded_text};
use crate::results::verdict::TestResult;
use heat_map::HeatMap;

const STYLE: &str = include_str!("../../../../templates/html/report.css");
const SCRIPT: &str = include_str!("../../../../templates/html/report.js");

pub fn html(report: &Report, templates: &Templates, locator: &Locator) -> Result<String> {
    let workspace = report.workspace;
    let (axes, config) = (&workspace.matrix.axes, &workspace.project.config);
    let totals = report.totals();
    let is_offered = |name: &&str| match *name {
        "manual" => totals.manual > 0,
        "suspect" => totals.suspect > 0,
        _ => true,
    };
    let offered = |names: &[&'static str]| Vec::from_iter(names.iter().copied().filter(is_offered));
    let context = context! {
        title => config.title(),
        subject => config.subject.clone(),
        digest => workspace.digest().hex(),
        has_results => report.verdict.has_results(),
        source_lines => sources::lines(report.sources, usize::MAX),
        orphans => Serde(workspace.matrix.orphans(report.cells())),
        revs => axes.revs.names().to_vec(),
        roles => axes.roles.names().to_vec(),
        statuses => offered(&Status::ALL.map(Status::name)),
        results => offered(&TestResult::ALL.map(TestResult::name)),
        style => Value::from_safe_string(embedded_text(STYLE)),
        script => Value::from_safe_string(embedded_text(SCRIPT)),
        data => Value::from_safe_string(data::json(report, locator)),
        ..Value::from(Serde(HeatMap::new(report)))
    };
    templates.render(template::PAGE, context)
}
