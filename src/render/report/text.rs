//! A verdict for a terminal: by requirement, worst first, then the totals.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::Report;
use crate::diagnostic::{count, shorten};
use crate::model::Cell;
use crate::render::cells::grounds;
use crate::render::summary::{self, Slice, percent};
use crate::render::terminal::{Paint, Tone, clean};
use crate::results::verdict::{Audit, AuditRow, CellResult, Counts, Score, TestResult};

/// Past this many lines of one result, the rest are only counted.
const MOST_LINES: usize = 30;

pub fn text(report: &Report, paint: Paint, verbose: bool) -> String {
    let (verdict, matrix) = (report.verdict, &report.workspace.matrix);
    let Some(score) = report.score() else {
        let cells: Vec<&Cell> = verdict.cells.iter().map(|judged| judged.cell).collect();
        return summary::terminal(matrix, &cells, paint);
    };
    let most = if verbose { usize::MAX } else { MOST_LINES };
    let audit = verdict.audit(report.is_whole);
    let mut out = audit
        .as_ref()
        .map_or(String::new(), |audit| scenarios(audit, paint));

    let mut by_result = BTreeMap::<TestResult, Vec<Vec<&CellResult>>>::new();
    let has_line = |judged: &&CellResult| {
        (verbose || !judged.evidence.is_empty())
            && (audit.is_none() || verdict.scenario_of(judged).is_none())
    };
    for judged in verdict.cells.iter().filter(has_line) {
        let Some(lines) = judged
            .result
            .map(|result| by_result.entry(result).or_default())
        else {
            continue;
        };
        let is_alike = |other: &CellResult| {
            matrix.requirement(other.cell).id == matrix.requirement(judged.cell).id
                && other.cell.status_detail == judged.cell.status_detail
        };
        match lines.last_mut().filter(|line| is_alike(line[0])) {
            Some(line) => line.push(judged),
            None => lines.push(vec![judged]),
        }
    }
    // The worst comes last, where it stays on the screen.
    for (result, lines) in by_result.iter().rev() {
        let label = paint.tone((*result).into(), &format!("{:7}", result.name()));
        for line in lines.iter().take(most) {
            let cells: Vec<&Cell> = line.iter().map(|judged| judged.cell).collect();
            let gap = if cells[0].gap().is_some() { " gap" } else { "" };
            let _ = writeln!(
                out,
                "{label}  {}",
                clean(
                    format!(
                        "{}  {}{gap}{}",
                        matrix.name(&cells).replace('`', ""),
                        cell_note(line[0]),
                        grounds(cells[0])
                    )
                    .trim_end()
                )
            );
        }
        if lines.len() > most {
            let _ = writeln!(
                out,
                "{label}  and {} more; `--verbose` shows them",
                lines.len() - most
            );
        }
    }
    if let (untested @ 1.., false) = (
        verdict
            .cells
            .iter()
            .filter(|it| it.result.is_some() && it.evidence.is_empty())
            .count(),
        verbose,
    ) {
        let _ = writeln!(
            out,
            "{}  {} with no test",
            paint.tone(Tone::Warn, "not-run"),
            count(untested, "cell")
        );
    }
    let unmatched = report.unmatched();
    if audit.is_none() && !unmatched.is_empty() {
        let _ = writeln!(
            out,
            "\n{} no requirement:",
            if unmatched.len() == 1 {
                "1 result covers".into()
            } else {
                format!("{} results cover", unmatched.len())
            }
        );
        let mut evidence: Vec<_> = unmatched.iter().map(|it| &it.evidence).collect();
        evidence.sort_by_key(|it| it.result);
        for it in evidence.iter().take(if verbose { most } else { 5 }) {
            let _ = writeln!(out, "  {:7}  {}", it.result.name(), clean(it.test.as_str()));
        }
    }

    let scores = report.scores_by(|judged| Slice::of(matrix, judged.cell));
    let parts = |it: Score| {
        [
            it.passed,
            it.skipped + it.not_run + it.passed_in_gap,
            it.failed + it.partial,
        ]
    };
    let lines: Vec<_> = scores
        .into_iter()
        .map(|(slice, score)| (slice, parts(score), sentence(score)))
        .collect();
    let total = if lines.len() > 1 {
        format!("  In all: {}\n", sentence(score))
    } else {
        String::new()
    };
    out + "\n" + &summary::bars(matrix, lines, paint) + &total
}

fn sentence(score: Score) -> String {
    let Score {
        total,
        passed,
        partial,
        failed,
        skipped,
        not_run,
        passed_in_gap,
    } = score;
    let others = [
        (failed, "failed"),
        (partial, "partial"),
        (skipped, "skipped"),
        (not_run, "not run"),
        (passed_in_gap, "passing in a gap"),
    ];
    format!("{passed} of {total} passed ({})", percent(passed, total))
        + &listed(&others)
            .map(|part| format!(", {part}"))
            .collect::<String>()
}

fn listed(counts: &[(usize, &str)]) -> impl Iterator<Item = String> {
    counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, name)| format!("{number} {name}"))
}

fn checks(
    Counts {
        passed,
        failed,
        warnings,
        skipped,
        info,
        ..
    }: Counts,
) -> String {
    listed(&[
        (passed, "pass"),
        (failed, "fail"),
        (warnings, "warn"),
        (skipped, "skip"),
        (info, "info"),
    ])
    .collect::<Vec<_>>()
    .join(" / ")
}

/// The first error, or else the test that is to blame, or else how many tests there are.
pub fn cell_note(judged: &CellResult) -> String {
    match judged
        .evidence
        .iter()
        .min_by_key(|evidence| evidence.result)
    {
        None if judged.result.is_some() => "no test".into(),
        None => judged
            .cell
            .tests
            .iter()
            .map(|test| test.as_str())
            .collect::<Vec<_>>()
            .join(", "),
        Some(worst) if worst.result == TestResult::Passed && judged.evidence.len() > 1 => {
            count(judged.evidence.len(), "test")
        }
        Some(worst) => worst
            .error
            .as_ref()
            .map_or(worst.test.to_string(), |error| {
                format!("{}: {}", worst.test, shorten(error, 160))
            }),
    }
}

pub fn scenario_note(row: &AuditRow) -> String {
    let error = row
        .error
        .as_ref()
        .filter(|_| row.result.is_some())
        .map(|error| shorten(error, 160));
    let status_detail = row.cell.map(|cell| {
        format!(
            "{}{}",
            if cell.gap().is_some() { "gap" } else { "" },
            grounds(cell)
        )
        .trim()
        .to_owned()
    });
    let own = row
        .own_tests
        .iter()
        .map(|test| test.as_str())
        .collect::<Vec<_>>()
        .join(", ");
    let own = (!own.is_empty()).then(|| format!("also covered by {own}"));
    [error, status_detail, own]
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("; ")
}

fn scenarios(audit: &Audit, paint: Paint) -> String {
    let scope = |rev: Option<&str>, role: Option<&str>| {
        rev.into_iter().chain(role).collect::<Vec<_>>().join(" ")
    };
    let mut out = String::new();
    for group in &audit.groups {
        let title = format!(
            "{} ({})",
            group.name.unwrap_or("Core"),
            count(group.scenarios.len(), "scenario")
        );
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &title));
        for row in &group.scenarios {
            let label = paint.tone(
                row.result.map_or(Tone::Quiet, Tone::from),
                &format!("{:7}", row.result.map_or("n/a", TestResult::name)),
            );
            let counts = if row.result.is_some() {
                checks(row.checks)
            } else {
                String::new()
            };
            let parts = [
                row.name.clone(),
                scope(row.rev, row.role),
                counts,
                scenario_note(row),
            ];
            let _ = writeln!(
                out,
                "  {label}  {}",
                clean(
                    &parts
                        .into_iter()
                        .filter(|part| !part.is_empty())
                        .collect::<Vec<_>>()
                        .join("  ")
                )
            );
        }
    }
    out += &format!(
        "\n{}\n",
        paint.tone(Tone::Strong, "Scenarios, scored or not")
    );
    for line in &audit.totals {
        let _ = writeln!(
            out,
            "  {}: {}; checks: {}",
            clean(&scope(line.rev, line.role)),
            sentence(line.scenarios),
            checks(line.checks)
        );
    }
    out
}
