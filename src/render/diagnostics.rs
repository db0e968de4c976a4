//! Diagnostics for a terminal, with repeats of one code folded.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::locate::{Locator, Spot};
use super::terminal::{Paint, Tone, clean, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity, Span, shorten};

/// How many of one code are shown whole, and then how many more get a line each.
const WHOLE: usize = 3;
const BRIEF: usize = 10;
/// Failed tests are no repeats of one another: each has its own output.
const WHOLE_FAILURES: usize = 50;

/// Errors first, then by code and place, with exact repeats dropped.
pub fn order(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|a, b| {
        (a.severity, a.code, &a.span, &a.message).cmp(&(b.severity, b.code, &b.span, &b.message))
    });
    diagnostics.dedup();
}

pub fn text(
    diagnostics: &[Diagnostic],
    locator: &mut Locator,
    paint: Paint,
    unfolded: bool,
) -> String {
    let mut out = String::new();
    // Warnings go first, so that the errors are what is left on the screen.
    let of_severity = |severity: Severity| {
        diagnostics
            .chunk_by(|a, b| (a.severity, a.code) == (b.severity, b.code))
            .filter(move |alike| alike[0].severity == severity)
    };
    for alike in of_severity(Severity::Warning).chain(of_severity(Severity::Error)) {
        let most = if alike[0].code == Code::TestFailed {
            WHOLE_FAILURES
        } else {
            WHOLE
        };
        let whole = if unfolded || alike.len() <= most + 1 {
            alike.len()
        } else {
            most
        };
        let (whole, folded) = alike.split_at(whole);
        for diagnostic in whole {
            out += &one(diagnostic, locator, paint);
        }
        let Some(first) = folded.first() else {
            continue;
        };
        let heading = format!("{} more of `{}`:", folded.len(), first.code.name());
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &heading));
        for diagnostic in folded.iter().take(BRIEF) {
            let span = diagnostic
                .span
                .as_ref()
                .map(|span| locator.cite(span, diagnostic.focus.as_deref()) + ": ");
            let _ = writeln!(
                out,
                "  - {}",
                clean(&(span.unwrap_or_default() + &shorten(&diagnostic.message, 200)))
            );
        }
        if folded.len() > BRIEF {
            let _ = writeln!(
                out,
                "  - and {} more; `--verbose` shows every one",
                folded.len() - BRIEF
            );
        }
        out.push('\n');
    }
    out
}

fn one(diagnostic: &Diagnostic, locator: &mut Locator, paint: Paint) -> String {
    let level = if diagnostic.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let focus = diagnostic.focus.as_deref();
    let mut elements: Vec<Element> = Vec::new();
    elements.extend(
        diagnostic
            .span
            .iter()
            .map(|span| excerpt(span, locator.spot(span, focus), None)),
    );
    elements.extend(
        diagnostic
            .related
            .iter()
            .map(|(span, label)| excerpt(span, locator.spot(span, focus), Some(label))),
    );
    let help = diagnostic
        .help
        .lines()
        .map(clean)
        .collect::<Vec<_>>()
        .join("\n");
    elements.push(Level::HELP.message(help).into());
    let title = clean(&shorten(&diagnostic.message, 1000)).into_owned();
    let report = [level
        .primary_title(title)
        .id(diagnostic.code.name())
        .elements(elements)];
    let renderer = if paint.colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    format!(
        "{}\n{}\n",
        renderer.render(&report),
        diagnostic
            .detail
            .as_ref()
            .map_or(String::new(), |detail| quoted(detail, "  "))
    )
}

fn excerpt(span: &Span, spot: Option<Spot>, label: Option<&String>) -> Element<'static> {
    const LONGEST: usize = 2000;
    let path = clean(&span.path).into_owned();
    let Some(spot) = spot else {
        return Origin::path(path).into();
    };
    if spot.text.len() > LONGEST {
        return Origin::path(path)
            .line(spot.line)
            .char_column(spot.column())
            .into();
    }
    let before = clean(&spot.text[..spot.marked.start]).len();
    let line = clean(spot.text).into_owned();
    let marked = before..before + clean(&spot.text[spot.marked]).len();
    let marked = if line.get(marked.clone()).is_some() {
        marked
    } else {
        0..line.len()
    };
    let kind = if label.is_some() {
        AnnotationKind::Context
    } else {
        AnnotationKind::Primary
    };
    let label = label.map(|label| clean(label).into_owned());
    Snippet::source(line)
        .path(path)
        .line_start(spot.line)
        .annotation(kind.span(marked).label(label))
        .into()
}
