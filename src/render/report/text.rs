//! A report for a terminal: the results by requirement, then the totals.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::notes::{cell_note, non_zero_counts, score_sentence};
use super::scenarios::write_audit;
use super::{Report, sources};
use crate::diagnostic::count;
use crate::matrix::Matrix;
use crate::model::{Cell, Status, TestId};
use crate::render::bars::{self, Bar, Slice};
use crate::render::cells::explanation;
use crate::render::terminal::{LABEL_WIDTH, Paint, Tone, Verbosity, clean};
use crate::render::{join_non_empty, summary};
use crate::results::verdict::{Audit, CellResult, Score, TestResult, Verdict};

/// Past this many lines of one result, the rest are only counted.
const MAX_LINES: usize = 30;
const MAX_SOURCES: usize = 5;
const MAX_UNMATCHED: usize = 5;

/// Cells of one requirement that have the same status and result, and so share a line.
type Line<'a> = Vec<&'a CellResult<'a>>;

pub fn text(report: &Report, paint: Paint, verbosity: Verbosity) -> String {
    let matrix = &report.workspace.matrix;
    let selection = report.selection_line();
    let opening = selection.map_or(String::new(), |line| format!("{}\n", clean(&line)));
    let Some(score) = report.score() else {
        let cells: Vec<&Cell> = report.cells().collect();
        return opening + &summary::chart(matrix, &cells, paint);
    };
    let mut printer = Printer {
        report,
        matrix,
        paint,
        verbosity,
        out: opening,
    };
    let audit = report.verdict.audit(report.extent);
    if let Some(audit) = &audit {
        write_audit(&mut printer.out, audit, paint);
    }
    printer.write_results(audit.as_ref());
    printer.write_untested_count();
    // An audit lists every scenario, matched or not.
    if audit.is_none() {
        printer.write_unmatched();
    }
    printer.write_chart(score);
    printer.write_sources();
    printer.out
}

/// "12 tests: 11 passed, 1 failed. Apart from those, 700 cells with no test."
pub fn last_line_of_run(verdict: &Verdict, asked_for: &BTreeSet<TestId>) -> String {
    let results = verdict.results_of(asked_for);
    let number_of = |wanted: TestResult| results.values().filter(|it| **it == wanted).count();
    let faults = [
        (
            number_of(TestResult::Failed) + number_of(TestResult::Partial),
            "failed",
        ),
        (number_of(TestResult::Skipped), "skipped"),
        (number_of(TestResult::NotRun), "with no result"),
    ];
    let mut parts = vec![format!("{} passed", number_of(TestResult::Passed))];
    parts.extend(non_zero_counts(&faults));
    let line = format!("{}: {}.", count(results.len(), "test"), parts.join(", "));
    match verdict.cells.iter().filter(|it| has_no_test(it)).count() {
        0 => line,
        untested => format!(
            "{line} Apart from those, {} with no test.",
            count(untested, "cell")
        ),
    }
}

struct Printer<'a> {
    report: &'a Report<'a>,
    matrix: &'a Matrix,
    paint: Paint,
    verbosity: Verbosity,
    out: String,
}

impl<'a> Printer<'a> {
    fn write_results(&mut self, audit: Option<&Audit>) {
        let limit = self.verbosity.limit(MAX_LINES);
        // The worst comes last, where it stays on the screen.
        for (result, lines) in self.lines_by_result(audit).into_iter().rev() {
            let label = self.paint.label(result.into(), result.name());
            for line in lines.iter().take(limit) {
                let text = line_text(self.matrix, line);
                let _ = writeln!(self.out, "{label}  {}", clean(text.trim_end()));
            }
            if lines.len() > limit {
                let hidden = lines.len() - limit;
                let _ = writeln!(
                    self.out,
                    "{label}  and {hidden} more; `--verbose` shows them"
                );
            }
        }
    }

    fn lines_by_result(&self, audit: Option<&Audit>) -> BTreeMap<TestResult, Vec<Line<'a>>> {
        let mut by_result = BTreeMap::<TestResult, Vec<Line>>::new();
        for cell_result in &self.report.verdict.cells {
            let Some(result) = cell_result.result else {
                continue;
            };
            let is_only_counted = self.verbosity == Verbosity::Normal && has_no_test(cell_result);
            if is_only_counted || self.report.is_shown_as_scenario(cell_result, audit) {
                continue;
            }
            let lines = by_result.entry(result).or_default();
            match lines.last_mut() {
                Some(line) if self.share_a_line(line[0].cell, cell_result.cell) => {
                    line.push(cell_result);
                }
                _ => lines.push(vec![cell_result]),
            }
        }
        by_result
    }

    fn share_a_line(&self, a: &Cell, b: &Cell) -> bool {
        self.matrix.requirement(a).id == self.matrix.requirement(b).id
            && (&a.status_detail, &a.record) == (&b.status_detail, &b.record)
    }

    fn write_untested_count(&mut self) {
        let cells = self.report.verdict.cells.iter();
        let untested = cells.filter(|cell_result| has_no_test(cell_result)).count();
        if untested > 0 && self.verbosity == Verbosity::Normal {
            let label = self.paint.label(Tone::Warn, TestResult::NotRun.name());
            let _ = writeln!(
                self.out,
                "{label}  {} with no test",
                count(untested, "cell")
            );
        }
    }

    fn write_unmatched(&mut self) {
        let mut unmatched = self.report.unmatched();
        let subject = match unmatched.len() {
            0 => return,
            1 => "1 result covers".to_owned(),
            number => format!("{number} results cover"),
        };
        let _ = writeln!(self.out, "\n{subject} no requirement:");
        unmatched.sort_by_key(|scoped| scoped.evidence.result);
        for scoped in unmatched.iter().take(self.verbosity.limit(MAX_UNMATCHED)) {
            let result = scoped.evidence.result.name();
            let test = clean(scoped.evidence.test.as_str());
            let _ = writeln!(self.out, "  {result:LABEL_WIDTH$}  {test}");
        }
    }

    fn write_sources(&mut self) {
        let lines = sources::lines(self.report.sources, self.verbosity.limit(MAX_SOURCES));
        if !lines.is_empty() {
            self.out.push('\n');
        }
        for line in lines {
            let _ = writeln!(self.out, "{}", clean(&line));
        }
    }

    fn write_chart(&mut self, total: Score) {
        let mut bars = Vec::new();
        for (slice, score) in self.report.scores_by(|cell| Slice::of(self.matrix, cell)) {
            bars.push(Bar {
                slice,
                good: score.passed,
                warn: score.skipped + score.not_run + score.suspect + score.passed_in_gap,
                bad: score.failed + score.partial,
                caption: score_sentence(score),
            });
        }
        self.out.push('\n');
        self.out += &bars::chart(self.matrix, &bars, self.paint);
        if bars::need_total(&bars) {
            let _ = writeln!(self.out, "  In all: {}", score_sentence(total));
        }
        self.out += &summary::orphans_line(self.matrix, self.report.cells());
    }
}

/// Whether the cell applies, and there is nothing to run for it.
fn has_no_test(cell_result: &CellResult) -> bool {
    cell_result.result == Some(TestResult::NotRun) && cell_result.cell.has_nothing_to_judge()
}

fn line_text(matrix: &Matrix, line: &Line) -> String {
    let cells: Vec<&Cell> = line.iter().map(|cell_result| cell_result.cell).collect();
    let name = matrix.name(&cells).replace('`', "");
    // The label of the line has the result, and these statuses qualify it.
    let is_qualified =
        matches!(cells[0].status(), Status::Gap | Status::Manual) || cells[0].is_rolled_up();
    let status = if is_qualified {
        cells[0].status().name()
    } else {
        ""
    };
    let note = join_non_empty(&[cell_note(line[0]).as_str(), status], " ");
    format!("{name}  {}", (note + &explanation(cells[0])).trim_start())
}
