//! A report as an SVG badge for a README.

use minijinja::context;

use super::Report;
use crate::diagnostic::Result;
use crate::render::template::{self, Templates};

const GREY: &str = "#59636e";
const GREEN: &str = "#1a7f37";
const AMBER: &str = "#9a6700";
const RED: &str = "#cf222e";

/// How many cells passed or, with no results, how many are tested.
pub fn badge(report: &Report, templates: &Templates) -> Result<String> {
    match report.score() {
        Some(score) => render(score.passed, score.total, "passed", templates),
        None => {
            let totals = report.totals();
            render(totals.tested, totals.applies, "tested", templates)
        }
    }
}

fn render(part: usize, whole: usize, verb: &str, templates: &Templates) -> Result<String> {
    let percent = (part * 100).checked_div(whole);
    let colour = match percent {
        None => GREY,
        Some(100) => GREEN,
        Some(80..) => AMBER,
        Some(_) => RED,
    };
    let message = format!("{part} of {whole} {verb}");
    let context = context! { label => "requirements", message, colour };
    templates.render(template::BADGE, context)
}
