use minijinja::context;

use super::Report;
use crate::diagnostic::Result;
use crate::render::template::{self, Templates};

/// The share that passed or, with no results, that is tested.
pub fn badge(report: &Report) -> Result<String> {
    let totals = report.totals();
    let (part, whole, verb) = report
        .score()
        .map_or((totals.tested, totals.applies, "tested"), |it| {
            (it.passed, it.total, "passed")
        });
    let colour = match (whole, part * 100 / whole.max(1)) {
        (0, _) => "#59636e",
        (_, 100) => "#1a7f37",
        (_, 80..) => "#9a6700",
        _ => "#cf222e",
    };
    let message = format!("{part} of {whole} {verb}");
    Templates::new(report.workspace).render(
        template::BADGE,
        context! { label => "requirements", message, colour },
    )
}
