//! A conformance suite's scenarios, for a terminal.

use std::fmt::Write;

use super::notes::{non_zero_counts, scenario_note, score_sentence};
use crate::diagnostic::count;
use crate::render::join_non_empty;
use crate::render::terminal::{Paint, Tone, clean};
use crate::results::verdict::{Audit, AuditRow, AuditTotals, Counts};

pub fn write_audit(out: &mut String, audit: &Audit, paint: Paint) {
    for group in &audit.groups {
        let name = group.name.unwrap_or("Core");
        let title = format!("{name} ({})", count(group.scenarios.len(), "scenario"));
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &title));
        for row in &group.scenarios {
            write_scenario(out, row, paint);
        }
    }
    let title = paint.tone(Tone::Strong, "Scenarios, scored or not");
    let _ = writeln!(out, "\n{title}");
    for line in totals_lines(audit) {
        let _ = writeln!(out, "  {}", clean(&line));
    }
}

/// One for each revision and role.
pub fn totals_lines(audit: &Audit) -> Vec<String> {
    let line = |totals: &AuditTotals| {
        let (scope, score) = (
            scope(totals.rev, totals.role),
            score_sentence(totals.scenarios),
        );
        format!("{scope}: {score}; checks: {}", checks(totals.checks))
    };
    audit.totals.iter().map(line).collect()
}

fn write_scenario(out: &mut String, row: &AuditRow, paint: Paint) {
    let (label, checks) = match row.result {
        Some(result) => (
            paint.label(result.into(), result.name()),
            checks(row.checks),
        ),
        None => (paint.label(Tone::Quiet, "n/a"), String::new()),
    };
    let scope = scope(row.rev, row.role);
    let line = join_non_empty(&[&row.name, &scope, &checks, &scenario_note(row)], "  ");
    let _ = writeln!(out, "  {label}  {}", clean(&line));
}

fn scope(rev: Option<&str>, role: Option<&str>) -> String {
    let names: Vec<&str> = rev.into_iter().chain(role).collect();
    names.join(" ")
}

/// "12 pass / 1 fail".
pub fn checks(counts: Counts) -> String {
    let parts = non_zero_counts(&[
        (counts.passed, "pass"),
        (counts.failed, "fail"),
        (counts.warnings, "warn"),
        (counts.skipped, "skip"),
        (counts.info, "info"),
    ]);
    parts.join(" / ")
}
