//! The output of `diff`: what a branch changed.

mod json;
mod sentence;

use std::fmt::Write;

pub use json::{Commits, json};

use super::forge::comment::{Section, columns, comment, count_with_change, totals_table};
use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::diff::{Change, ChangeClass, Diff};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Severity, count};
pub use sentence::Style;

/// Whether the comparison makes the command fail.
#[derive(Clone, Copy, PartialEq)]
pub enum Conclusion {
    Passed,
    Failed,
}

fn title(class: ChangeClass) -> &'static str {
    match class {
        ChangeClass::Regression => "Regressions",
        ChangeClass::Review => "For review",
        ChangeClass::Progress => "Progress",
    }
}

fn of_class(diff: &Diff, class: ChangeClass) -> impl Iterator<Item = &Change> {
    let changes = diff.changes.iter();
    changes.filter(move |change| change.class == class)
}

/// The new text, with the words that were removed and added marked in it.
pub fn word_diff(before: &str, after: &str) -> String {
    Style::Plain.word_diff(before, after)
}

/// The files that the changes point into.
pub fn files(diff: &Diff) -> impl Iterator<Item = &str> {
    let spans = diff.changes.iter().flat_map(|change| &change.span);
    spans.map(|span| &*span.path)
}

/// Regressions as errors, and what needs a look as warnings.
pub fn findings(diff: &Diff) -> Vec<Diagnostic> {
    diff.changes.iter().filter_map(finding).collect()
}

fn finding(change: &Change) -> Option<Diagnostic> {
    let severity = change.severity()?;
    let help = change.help.as_deref();
    let mut finding = Diagnostic::error(
        change.kind.code(),
        Style::Plain.sentence(change),
        help.unwrap_or("confirm that this is meant"),
    );
    finding.span = change.span.clone();
    Some(finding.with_severity(severity))
}

pub fn headline(diff: &Diff) -> String {
    let changes = if !diff.changes.is_empty() {
        format!(
            "{}, {} for review, {} newly tested",
            count(
                of_class(diff, ChangeClass::Regression).count(),
                "regression"
            ),
            of_class(diff, ChangeClass::Review).count(),
            of_class(diff, ChangeClass::Progress).count(),
        )
    } else if diff.base_has_catalogue {
        "no change to conformance".to_owned()
    } else {
        "the base has no catalogue, so there is nothing to compare".to_owned()
    };
    let diagnostics = diff.diagnostics.iter();
    match diagnostics.filter(|finding| finding.is_error()).count() {
        0 => changes,
        errors => format!("{}, {changes}", count(errors, "error")),
    }
}

pub fn text(diff: &Diff, locator: &Locator, paint: Paint) -> String {
    let mut out = String::new();
    for (class, tone) in [
        (ChangeClass::Regression, Tone::Bad),
        (ChangeClass::Review, Tone::Warn),
        (ChangeClass::Progress, Tone::Good),
    ] {
        let lines: String = of_class(diff, class)
            .map(|change| text_line(change, locator, paint))
            .collect();
        if !lines.is_empty() {
            let _ = writeln!(out, "{}\n{lines}", paint.tone(tone, title(class)));
        }
    }
    let counted = |(name, [before, after]): (&str, [usize; 2])| {
        format!(
            "{} {}",
            name.to_lowercase(),
            count_with_change(before, after)
        )
    };
    let totals: Vec<String> = columns([diff.before, diff.after])
        .into_iter()
        .map(counted)
        .collect();
    let _ = writeln!(out, "Cells: {}", totals.join(", "));
    let headline = format!("Against the base: {}", headline(diff));
    let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &headline));
    out
}

fn text_line(change: &Change, locator: &Locator, paint: Paint) -> String {
    let code = change.kind.code().name();
    let reference = match &change.span {
        Some(span) => format!("{} [{code}]", locator.cite(span)),
        None => format!("[{code}]"),
    };
    format!(
        "  {} {}\n",
        clean(&Style::Plain.sentence(change)),
        paint.tone(Tone::Quiet, &reference)
    )
}

pub fn markdown(diff: &Diff, conclusion: Conclusion, config: &Config, locator: &Locator) -> String {
    let style = Style::Markdown(config);
    let sentence = |change: &Change| style.sentence(change);
    let changes = |class| Section::new(title(class), of_class(diff, class), sentence);
    let sections = [
        changes(ChangeClass::Regression),
        Section::of_findings("Errors", Severity::Error, &diff.diagnostics, locator),
        changes(ChangeClass::Review),
        Section::of_findings(
            "New warnings",
            Severity::Warning,
            &diff.diagnostics,
            locator,
        ),
        changes(ChangeClass::Progress),
    ];
    let needs_review = of_class(diff, ChangeClass::Review).next().is_some();
    let mark = match conclusion {
        Conclusion::Failed => "❌",
        Conclusion::Passed if needs_review => "⚠️",
        Conclusion::Passed => "✅",
    };
    let totals = totals_table([("Base", diff.before), ("This branch", diff.after)]);
    let heading = format!("{mark} reqmatrix: {}", headline(diff));
    comment(&heading, &sections, &totals)
}
