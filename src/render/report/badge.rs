//! A report as an SVG badge for a README.

use minijinja::context;

use super::{Report, sources};
use crate::diagnostic::{Result, shorten};
use crate::render::template::{self, Templates};

const MAX_SOURCES: usize = 5;
const MAX_SELECTION_CHARS: usize = 60;
const GREY: &str = "#59636e";
const GREEN: &str = "#1a7f37";
const AMBER: &str = "#9a6700";
const RED: &str = "#cf222e";

/// How many cells passed or, with no results, how many are tested or manual.
pub fn badge(report: &Report, templates: &Templates) -> Result<String> {
    match report.score() {
        Some(score) => render(score.passed, score.total, "passed", report, templates),
        None => {
            let totals = report.totals();
            let verb = if totals.manual > 0 {
                "verified"
            } else {
                "tested"
            };
            let cells = report.verdict.cells.iter();
            render(
                cells.filter(|cell| cell.is_verified()).count(),
                totals.applies,
                verb,
                report,
                templates,
            )
        }
    }
}

fn render(
    part: usize,
    whole: usize,
    verb: &str,
    report: &Report,
    templates: &Templates,
) -> Result<String> {
    let percent = (part * 100).checked_div(whole);
    let colour = match percent {
        _ if !report.unread.is_empty() => RED,
        None => GREY,
        Some(100) => GREEN,
        Some(80..) => AMBER,
        Some(_) => RED,
    };
    let doubt = if report.unread.is_empty() {
        ""
    } else {
        ", some results unread"
    };
    let message = format!("{part} of {whole} {verb}{doubt}");
    let source_lines = sources::lines(report.sources, MAX_SOURCES);
    let label = match report.selection.describe() {
        selection if selection.is_empty() => "requirements".to_owned(),
        selection => format!(
            "requirements ({})",
            shorten(&selection, MAX_SELECTION_CHARS)
        ),
    };
    let context = context! { label, message, colour, source_lines };
    templates.render(template::BADGE, context)
}
