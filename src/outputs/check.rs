//! Everything that makes `check` fail, for the command and the library alike.

use std::sync::Arc;

use crate::catalogue::quotes;
use crate::diagnostic::{Diagnostic, OrReport, has_errors};
use crate::model::Cell;
use crate::workspace::Workspace;
use crate::{matrix, outputs, spec};

/// Only missing cells among `selected` count; the matrix files are always held to the whole.
pub fn findings(workspace: &Arc<Workspace>, selected: &[&Cell]) -> Vec<Diagnostic> {
    let mut findings = workspace.diagnostics.clone();
    // A broken input leaves cells missing and files stale, which would only bury its cause.
    if has_errors(&findings) {
        return findings;
    }
    if let Some(planned) = outputs::plan(workspace).or_report(&mut findings) {
        findings.extend(
            planned
                .iter()
                .filter_map(|file| file.staleness("reqmatrix generate")),
        );
        findings.extend(outputs::leftovers(workspace, &planned));
    }
    findings.extend(against_the_text(workspace));
    findings.extend(matrix::missing(
        &workspace.matrix,
        selected
            .iter()
            .copied()
            .filter(|cell| workspace.is_required(cell)),
    ));
    findings
}

fn against_the_text(workspace: &Workspace) -> Vec<Diagnostic> {
    let mut unread = Vec::new();
    if workspace.project.config.spec.is_empty() {
        return unread;
    }
    let revisions = spec::read(&workspace.project, &mut unread);
    if !unread.is_empty() {
        return unread;
    }
    let mismatches = quotes::check(
        &workspace.project,
        &workspace.matrix.requirements,
        &revisions,
    );
    [mismatches.rows, mismatches.sentences].concat()
}
