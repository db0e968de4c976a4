//! Everything that makes `check` fail, for the command and the library alike.

use std::sync::Arc;

use crate::catalogue::quotes;
use crate::diagnostic::{Diagnostic, Report, has_errors};
use crate::load::Loaded;
use crate::model::Cell;
use crate::{matrix, outputs, spec};

/// Only missing cells among `selected` count; the matrix files are always held to the whole.
pub fn findings(loaded: &Arc<Loaded>, selected: &[&Cell]) -> Vec<Diagnostic> {
    let mut findings = loaded.diagnostics.clone();
    // A broken input leaves cells missing and files stale, which would only bury its cause.
    if has_errors(&findings) {
        return findings;
    }
    if let Some(planned) = outputs::plan(loaded).report(&mut findings) {
        findings.extend(
            planned
                .iter()
                .filter_map(|file| file.staleness("reqmatrix generate")),
        );
        findings.extend(outputs::leftovers(loaded, &planned));
    }
    findings.extend(against_the_text(loaded));
    findings.extend(matrix::missing(
        &loaded.matrix,
        selected
            .iter()
            .copied()
            .filter(|cell| loaded.is_required(cell)),
    ));
    findings
}

fn against_the_text(loaded: &Loaded) -> Vec<Diagnostic> {
    let mut unread = Vec::new();
    if loaded.project.config.spec.is_empty() {
        return unread;
    }
    let revisions = spec::read(&loaded.project, &mut unread);
    if !unread.is_empty() {
        return unread;
    }
    let mismatches = quotes::check(&loaded.project, &loaded.matrix.requirements, &revisions);
    [mismatches.rows, mismatches.sentences].concat()
}
