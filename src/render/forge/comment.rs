//! Markdown that fits in a pull-request comment.

use std::fmt::Write;

use super::{first_of_each_severity, of_severity};
use crate::diagnostic::{Diagnostic, Severity, shorten};
use crate::files::markdown::escape::{code, escaped};
use crate::model::Totals;
use crate::render::locate::{self, Locator};

/// Under GitHub's 65,536 characters, with room for what a workflow adds.
const MAX_COMMENT_BYTES: usize = 60_000;
const MAX_SECTION_LINES: usize = 50;
const MAX_TEXT_CHARS: usize = 400;
const MAX_HELP_CHARS: usize = 300;
/// For an id, a path or an issue.
pub const MAX_NAME_CHARS: usize = 200;

/// Users' text, cut short and escaped.
pub fn short_text(text: &str) -> String {
    escaped(&shorten(text, MAX_TEXT_CHARS))
}

/// A name, cut short, as code.
pub fn short_code(name: &str) -> String {
    code(&shorten(name, MAX_NAME_CHARS))
}

/// The files that sections of `findings` point into.
pub fn files(findings: &[Diagnostic]) -> impl Iterator<Item = &str> {
    locate::files_of(first_of_each_severity(findings, MAX_SECTION_LINES))
}

/// A titled list in a comment.
pub struct Section {
    title: &'static str,
    /// The first items, written out.
    lines: Vec<String>,
    item_count: usize,
}

impl Section {
    pub fn new<T>(
        title: &'static str,
        mut items: impl Iterator<Item = T>,
        line: impl Fn(T) -> String,
    ) -> Self {
        let lines: Vec<String> = items.by_ref().take(MAX_SECTION_LINES).map(line).collect();
        Self {
            title,
            item_count: lines.len() + items.count(),
            lines,
        }
    }

    pub fn of_findings(
        title: &'static str,
        severity: Severity,
        findings: &[Diagnostic],
        locator: &Locator,
    ) -> Self {
        let findings = of_severity(findings, severity);
        Self::new(title, findings, |finding| finding_line(finding, locator))
    }

    fn write(&self, out: &mut String, max_lines: usize) {
        if self.item_count == 0 {
            return;
        }
        let _ = write!(out, "\n#### {} ({})\n\n", self.title, self.item_count);
        for line in self.lines.iter().take(max_lines) {
            out.extend(["- ", line, "\n"]);
        }
        if self.item_count > max_lines {
            let _ = writeln!(
                out,
                "- *{} more are left out to fit. `--format text` shows all.*",
                self.item_count - max_lines
            );
        }
    }
}

fn finding_line(finding: &Diagnostic, locator: &Locator) -> String {
    let mut line = format!("**{}**", finding.code.name());
    if let Some(span) = &finding.span {
        line.extend([" at ", &short_code(&locator.cite(span))]);
    }
    let help = escaped(&shorten(&finding.help, MAX_HELP_CHARS));
    line.extend([": ", &short_text(&finding.message), ". *Help:* ", &help]);
    line
}

/// Cuts every section to the same length until the whole fits, so that a long section never pushes
/// out the next one.
pub fn comment(heading: &str, sections: &[Section], footer: &str) -> String {
    let mut max_lines = MAX_SECTION_LINES;
    loop {
        let mut out = format!("### {heading}\n");
        for section in sections {
            section.write(&mut out, max_lines);
        }
        out.extend(["\n", footer]);
        if out.len() <= MAX_COMMENT_BYTES || max_lines == 0 {
            return out;
        }
        max_lines -= 1;
    }
}

/// The name and the counts of each column of a table of totals. The two statuses that most projects
/// lack have a column only if one of the `totals` has them.
pub fn columns<const N: usize>(totals: [Totals; N]) -> Vec<(&'static str, [usize; N])> {
    let mut columns = vec![
        ("Applies", totals.map(|it| it.applies)),
        ("Tested", totals.map(|it| it.tested)),
        ("Manual", totals.map(|it| it.manual)),
        ("Gap", totals.map(|it| it.gap)),
        ("Suspect", totals.map(|it| it.suspect)),
        ("Missing", totals.map(|it| it.missing)),
        ("n/a", totals.map(|it| it.na)),
    ];
    columns.retain(|(name, counts)| !matches!(*name, "Manual" | "Suspect") || *counts != [0; N]);
    columns
}

/// Reads like `12 (+2)`.
pub fn count_with_change(before: usize, after: usize) -> String {
    if before == after {
        after.to_string()
    } else {
        format!("{after} ({:+})", after as i64 - before as i64)
    }
}

/// A count that differs from that of the first row shows by how much.
pub fn totals_table<const N: usize>(rows: [(&str, Totals); N]) -> String {
    let columns = columns(rows.map(|(_, totals)| totals));
    let names: String = columns
        .iter()
        .map(|(name, _)| format!(" {name} |"))
        .collect();
    let mut out = format!("| Cells |{names}\n|---|{}\n", "--:|".repeat(columns.len()));
    for (row, (name, _)) in rows.iter().enumerate() {
        let _ = write!(out, "| {name} |");
        for (_, counts) in &columns {
            let _ = write!(out, " {} |", count_with_change(counts[0], counts[row]));
        }
        out.push('\n');
    }
    out
}
