//! Findings as the workflow commands that GitHub Actions shows beside the code. GitHub calls those
//! annotations, which are not the `req:` comments of that name.

use std::fmt::Write;

use super::{MAX_MESSAGE_CHARS, first_of_each_severity, of_severity};
use crate::diagnostic::{Diagnostic, Severity, count, shorten};
use crate::render::locate::{self, Locator};
use crate::render::terminal::clean;

/// GitHub shows this many annotations of each severity for a step.
const MAX_ANNOTATIONS: usize = 10;

/// The files that `annotations` points into.
pub fn files(findings: &[Diagnostic]) -> impl Iterator<Item = &str> {
    locate::files_of(first_of_each_severity(findings, MAX_ANNOTATIONS))
}

pub fn annotations(findings: &[Diagnostic], locator: &Locator) -> String {
    let mut out = String::new();
    for (severity, command) in [(Severity::Error, "error"), (Severity::Warning, "warning")] {
        for finding in of_severity(findings, severity).take(MAX_ANNOTATIONS) {
            write_annotation(&mut out, command, finding, locator);
        }
        let left_out = of_severity(findings, severity)
            .skip(MAX_ANNOTATIONS)
            .count();
        if left_out > 0 {
            let _ = writeln!(
                out,
                "::notice title=reqmatrix::{} not annotated; `--format text` shows all",
                count(left_out, &format!("more {command}"))
            );
        }
    }
    out
}

/// `::error file=a.rs,line=3,title=reqmatrix unknown-id::message%0Ahelp`.
fn write_annotation(out: &mut String, command: &str, finding: &Diagnostic, locator: &Locator) {
    let _ = write!(out, "::{command} ");
    if let Some(span) = &finding.span {
        let path = locator.in_repository(&span.path);
        let _ = write!(out, "file={},", escape_property(path));
    }
    if let Some(position) = locator.position_of(finding) {
        let _ = write!(out, "line={},", position.line);
    }
    let message = shorten(&finding.message.replace('\n', " "), MAX_MESSAGE_CHARS);
    let body = escape_data(&format!("{message}\n{}", finding.help));
    let _ = writeln!(out, "title=reqmatrix {}::{body}", finding.code.name());
}

fn escape_data(text: &str) -> String {
    let lines = text.lines().map(|line| clean(line).replace('%', "%25"));
    lines.collect::<Vec<_>>().join("%0A")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}
