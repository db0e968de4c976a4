//! What became of each id in the catalogue's files, for `--verbose`.

use super::locate::Locator;
use super::terminal::clean;
use crate::catalogue::{Decision, Outcome};
use crate::diagnostic::Span;
use crate::model::Requirement;

/// One line for each, in the order of the files.
pub fn text(requirements: &[Requirement], decisions: &[Decision], locator: &Locator) -> String {
    let defined = requirements.iter().map(|row| {
        let remark = if row.has_slip { "with an error" } else { "" };
        (row.id_span(), "defined", &row.id, remark.to_owned())
    });
    let others = decisions.iter().map(|decision| {
        let (word, remark) = match &decision.outcome {
            Outcome::Restated(span) => ("restated", format!("defined at {}", locator.cite(span))),
            Outcome::Ignored(doubt) => ("ignored", doubt.reason().to_owned()),
        };
        (decision.span.clone(), word, &decision.id, remark)
    });
    let mut lines: Vec<(Span, &str, &String, String)> = defined.chain(others).collect();
    lines.sort();
    let mut out = String::new();
    for (span, word, id, remark) in lines {
        let line = format!("{word:<8}  {id}  {}  {remark}", locator.cite(&span));
        out.extend([&*clean(line.trim_end()), "\n"]);
    }
    out
}

/// The files that `text` points into, with repeats.
pub fn files<'a>(
    requirements: &'a [Requirement],
    decisions: &'a [Decision],
) -> impl Iterator<Item = &'a str> {
    let spans = requirements.iter().map(|row| &row.span);
    let spans = spans.chain(decisions.iter().map(|decision| &decision.span));
    spans.map(|span| &*span.path)
}
