//! What `check` prints: a headline for a terminal, a comment in Markdown, or JSON.

use serde_json::json;

use super::forge::comment::{Section, comment, totals_table};
use super::locate::Locator;
use crate::diagnostic::{Diagnostic, Severity, count, has_errors};
use crate::model::Totals;

/// What is known of a matrix whose inputs have no error.
pub struct MatrixSummary {
    pub digest: String,
    /// Of the cells that the command's flags select.
    pub totals: Totals,
}

fn error_count(findings: &[Diagnostic]) -> usize {
    findings.iter().filter(|finding| finding.is_error()).count()
}

pub fn headline(findings: &[Diagnostic]) -> String {
    match error_count(findings) {
        0 => "The matrix is up to date".into(),
        errors => format!("The check failed with {}", count(errors, "error")),
    }
}

pub fn markdown(
    findings: &[Diagnostic],
    summary: Option<&MatrixSummary>,
    locator: &Locator,
) -> String {
    let heading = match error_count(findings) {
        0 => "✅ reqmatrix: the matrix is up to date".to_owned(),
        errors => format!(
            "❌ reqmatrix: the check failed with {}",
            count(errors, "error")
        ),
    };
    let sections = [
        Section::of_findings("Errors", Severity::Error, findings, locator),
        Section::of_findings("Warnings", Severity::Warning, findings, locator),
    ];
    let table = summary.map(|summary| totals_table([("Now", summary.totals)]));
    comment(&heading, &sections, &table.unwrap_or_default())
}

pub fn json(findings: &[Diagnostic], summary: Option<&MatrixSummary>, locator: &Locator) -> String {
    super::json::document(json!({
        "ok": !has_errors(findings),
        "digest": summary.map(|summary| &summary.digest),
        "totals": summary.map(|summary| summary.totals),
        "diagnostics": super::json::diagnostics(findings, locator),
    }))
}
