//! Findings for a forge such as GitHub: workflow annotations, SARIF, and pull-request comments.

pub mod comment;
pub mod github;
pub mod sarif;

use crate::diagnostic::{Diagnostic, Severity};

/// Where a message is cut in an annotation, and in SARIF.
const MAX_MESSAGE_CHARS: usize = 2000;

fn of_severity(findings: &[Diagnostic], severity: Severity) -> impl Iterator<Item = &Diagnostic> {
    findings
        .iter()
        .filter(move |finding| finding.severity == severity)
}

/// The first `limit` errors and the first `limit` warnings.
fn first_of_each_severity(
    findings: &[Diagnostic],
    limit: usize,
) -> impl Iterator<Item = &Diagnostic> {
    let errors = of_severity(findings, Severity::Error).take(limit);
    errors.chain(of_severity(findings, Severity::Warning).take(limit))
}
