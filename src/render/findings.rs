//! Findings for a forge: workflow annotations, SARIF, and Markdown that fits in a comment.

use std::collections::BTreeSet;
use std::fmt::Write;

use serde_json::{Value, json};

use super::locate::Locator;
use super::terminal::clean;
use crate::diagnostic::{Diagnostic, Severity, count, shorten};
use crate::files::markdown::escape::{code, escaped, path_href};
use crate::model::Totals;

/// GitHub shows this many annotations of each severity for a step.
const MOST_ANNOTATIONS: usize = 10;
const MOST_SARIF_RESULTS: usize = 25_000;
/// Under GitHub's 65,536 characters, with room for what a workflow adds.
const COMMENT_BYTES: usize = 60_000;

pub fn github(findings: &[Diagnostic], locator: &mut Locator) -> String {
    let data = |text: &str| {
        text.lines()
            .map(|line| clean(line).replace('%', "%25"))
            .collect::<Vec<_>>()
            .join("%0A")
    };
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let mut out = String::new();
    for (severity, name) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        let mut alike = findings
            .iter()
            .filter(|finding| finding.severity == severity);
        for finding in alike.by_ref().take(MOST_ANNOTATIONS) {
            let file = finding
                .span
                .as_ref()
                .map(|span| format!("file={},", property(&locator.in_repository(&span.path))));
            let line = locator
                .of(finding)
                .map(|spot| format!("line={},", spot.line));
            let message = data(&format!(
                "{}\n{}",
                shorten(&finding.message.replace('\n', " "), 2000),
                finding.help
            ));
            let _ = writeln!(
                out,
                "::{name} {}{}title=reqmatrix {}::{message}",
                file.unwrap_or_default(),
                line.unwrap_or_default(),
                finding.code.name()
            );
        }
        if let rest @ 1.. = alike.count() {
            let _ = writeln!(
                out,
                "::notice title=reqmatrix::{} not annotated; `--format text` shows all",
                count(rest, &format!("more {name}"))
            );
        }
    }
    out
}

/// A result must have a file, so one with no place is put on `fallback`.
pub fn sarif(findings: &[Diagnostic], fallback: &str, locator: &mut Locator) -> String {
    let (kept, left_out) = findings.split_at(findings.len().min(MOST_SARIF_RESULTS));
    let rules: BTreeSet<&str> = kept.iter().map(|finding| finding.code.name()).collect();
    let result = |finding: &Diagnostic| {
        let path = locator.in_repository(finding.span.as_ref().map_or(fallback, |span| &span.path));
        let (line, column) = locator
            .of(finding)
            .map_or((1, 1), |spot| (spot.line, spot.column()));
        // Square brackets would open a link.
        let text = format!(
            "{}. Help: {}",
            shorten(&finding.message, 2000),
            finding.help
        )
        .replace('[', "\\[")
        .replace(']', "\\]");
        let location = json!({ "artifactLocation": { "uri": path_href("", &path) }, "region": { "startLine": line, "startColumn": column } });
        json!({ "ruleId": finding.code.name(), "level": finding.severity, "message": { "text": text }, "locations": [{ "physicalLocation": location }] })
    };
    let notice = json!({ "level": "warning", "message": { "text": format!("{} left out", count(left_out.len(), "more result")) } });
    let rules: Vec<Value> = rules
        .into_iter()
        .map(|id| json!({ "id": id, "shortDescription": { "text": id.replace('-', " ") } }))
        .collect();
    let run = json!({
        "tool": { "driver": { "name": "reqmatrix", "version": env!("CARGO_PKG_VERSION"), "rules": rules } },
        "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": if left_out.is_empty() { vec![] } else { vec![notice] } }],
        "columnKind": "unicodeCodePoints",
        "results": kept.iter().map(result).collect::<Vec<Value>>(),
    });
    json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] }).to_string()
        + "\n"
}

/// A list in a comment, of which only the first lines may have been written out.
pub struct Section {
    pub title: &'static str,
    lines: Vec<String>,
    total: usize,
}

impl Section {
    const MOST_LINES: usize = 50;

    pub fn new<T>(
        title: &'static str,
        items: impl Iterator<Item = T>,
        line: impl FnMut(T) -> String,
    ) -> Self {
        let mut items = items;
        let lines: Vec<String> = items.by_ref().take(Self::MOST_LINES).map(line).collect();
        Self {
            title,
            total: lines.len() + items.count(),
            lines,
        }
    }

    pub fn of_diagnostics(
        title: &'static str,
        severity: Severity,
        findings: &[Diagnostic],
        locator: &mut Locator,
    ) -> Self {
        Self::new(
            title,
            findings
                .iter()
                .filter(|finding| finding.severity == severity),
            |finding| {
                let span = finding.span.as_ref().map(|span| {
                    format!(
                        " at {}",
                        code(&shorten(&locator.cite(span, finding.focus.as_deref()), 200))
                    )
                });
                let (message, help) = (
                    escaped(&shorten(&finding.message, 400)),
                    escaped(&shorten(&finding.help, 300)),
                );
                format!(
                    "**{}**{}: {message}. *Help:* {help}",
                    finding.code.name(),
                    span.unwrap_or_default()
                )
            },
        )
    }
}

/// Cuts every section alike until the whole fits, so that a long one never pushes out the next.
pub fn comment(heading: &str, sections: &[Section], totals: &str) -> String {
    let with_lines = |most: usize| {
        let mut out = format!("### {heading}\n");
        for Section {
            title,
            lines,
            total,
        } in sections.iter().filter(|section| section.total > 0)
        {
            let _ = write!(out, "\n#### {title} ({total})\n\n");
            lines
                .iter()
                .take(most)
                .for_each(|line| out.extend(["- ", line, "\n"]));
            if *total > most {
                let _ = writeln!(
                    out,
                    "- *{} more are left out to fit. `--format text` shows all.*",
                    total - most
                );
            }
        }
        out + "\n" + totals
    };
    (1..=Section::MOST_LINES)
        .rev()
        .map(with_lines)
        .find(|text| text.len() <= COMMENT_BYTES)
        .unwrap_or_else(|| with_lines(0))
}

/// A table with a row for each of `lines`.
pub fn totals_table(lines: &[(&str, [String; 5])]) -> String {
    let rows: String = lines
        .iter()
        .map(|(name, cells)| format!("| {name} | {} |\n", cells.join(" | ")))
        .collect();
    format!("| Cells | Applies | Tested | Gap | Missing | n/a |\n|---|--:|--:|--:|--:|--:|\n{rows}")
}

pub fn figures(
    Totals {
        applies,
        tested,
        gap,
        missing,
        na,
        ..
    }: Totals,
) -> [usize; 5] {
    [applies, tested, gap, missing, na]
}

pub fn check_comment(
    findings: &[Diagnostic],
    totals: Option<Totals>,
    locator: &mut Locator,
) -> String {
    let sections = [("Errors", Severity::Error), ("Warnings", Severity::Warning)]
        .map(|(title, severity)| Section::of_diagnostics(title, severity, findings, locator));
    let heading = match sections[0].total {
        0 => "✅ reqmatrix: the matrix is up to date".to_owned(),
        errors => format!(
            "❌ reqmatrix: the check failed with {}",
            count(errors, "error")
        ),
    };
    comment(
        &heading,
        &sections,
        &totals.map_or(String::new(), |totals| {
            totals_table(&[("Now", figures(totals).map(|it| it.to_string()))])
        }),
    )
}
