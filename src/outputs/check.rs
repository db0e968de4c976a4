//! Everything that makes `check` fail. The command and the library both call this.

use std::sync::Arc;

use super::Mismatch;
use crate::catalogue::quotes;
use crate::diagnostic::{Diagnostic, Failure, OrReport, Result, Severity, has_errors};
use crate::model::{Cell, Selection, today};
use crate::workspace::Workspace;
use crate::{matrix, spec};

pub struct Check<'a> {
    /// The selected cells. `None` if an input has an error, so that the matrix cannot be trusted.
    pub cells: Option<Vec<&'a Cell>>,
    pub findings: Findings,
}

/// What a check found, by what the user has to do about it.
#[derive(Default)]
pub struct Findings {
    /// Files that `generate` would bring up to date.
    pub stale: Vec<Diagnostic>,
    /// Required cells that need evidence, or a new look at it.
    pub missing: Vec<Diagnostic>,
    /// Errors and warnings that have to be fixed by hand, in the inputs or in the outputs' files.
    pub other: Vec<Diagnostic>,
}

impl Findings {
    pub fn into_all(self) -> Vec<Diagnostic> {
        let mut all = self.other;
        all.extend(self.stale);
        all.extend(self.missing);
        all
    }
}

/// `selection` limits which cells may not be missing. The matrix files are always checked whole.
pub fn check<'a>(workspace: &'a Arc<Workspace>, selection: &Selection) -> Result<Check<'a>> {
    let mut check = check_inputs(workspace, selection)?;
    if check.cells.is_some() {
        check_outputs(workspace, &mut check.findings);
    }
    Ok(check)
}

/// The part of `check` that does not look at what `generate` writes.
pub fn check_inputs<'a>(workspace: &'a Workspace, selection: &Selection) -> Result<Check<'a>> {
    let mut findings = Findings {
        other: workspace.diagnostics.clone(),
        ..Findings::default()
    };
    // A broken input leaves cells missing and files stale. Reporting those would bury the cause.
    let is_broken = has_errors(&findings.other);
    findings.other.extend_from_slice(&workspace.slips);
    if is_broken {
        return Ok(Check {
            cells: None,
            findings,
        });
    }
    let cells = workspace.matrix.select(selection)?;
    findings.other.extend(check_quotes(workspace));
    findings.missing = lacking_evidence(workspace, &cells);
    Ok(Check {
        cells: Some(cells),
        findings,
    })
}

/// The rest of `check`, for a workspace whose inputs have no error.
pub fn check_outputs(workspace: &Arc<Workspace>, findings: &mut Findings) {
    check_matrix_files(workspace, findings);
    let is_matrix_stale = !findings.stale.is_empty();
    findings
        .stale
        .extend(super::lock::mismatch(workspace, is_matrix_stale));
}

fn lacking_evidence(workspace: &Workspace, selected: &[&Cell]) -> Vec<Diagnostic> {
    let matrix = &workspace.matrix;
    let (required, optional): (Vec<&Cell>, Vec<&Cell>) = selected
        .iter()
        .partition(|cell| workspace.is_required(cell));
    let mut findings = matrix::missing(matrix, required.iter().copied());
    // An expiry changes no status, so a required parent would not show that of its child.
    let below = matrix.cells_below(&required);
    let is_below = |cell: &&Cell| {
        below
            .binary_search_by_key(&matrix.index_of(cell), |it| matrix.index_of(it))
            .is_ok()
    };
    let needed = required.iter().chain(&below).copied();
    findings.extend(matrix::expired(matrix, needed, today()));
    let others = optional
        .into_iter()
        .filter(|cell| cell.record.is_some() && !is_below(cell));
    let warnings =
        Failure(matrix::expired(matrix, others, today())).with_severity(Severity::Warning);
    [findings, warnings.0].concat()
}

fn check_matrix_files(workspace: &Arc<Workspace>, findings: &mut Findings) {
    let Some(planned) = super::plan(workspace).or_report(&mut findings.other) else {
        return;
    };
    for file in &planned {
        match file.mismatch("reqmatrix generate") {
            Some(Mismatch::Stale(diagnostic)) => findings.stale.push(diagnostic),
            Some(Mismatch::Foreign(diagnostic)) => findings.other.push(diagnostic),
            None => {}
        }
    }
    findings.other.extend(super::leftovers(workspace, &planned));
}

/// Compares the catalogue with the specification, if the project has one.
fn check_quotes(workspace: &Workspace) -> Vec<Diagnostic> {
    let project = &workspace.project;
    if project.config.spec.is_empty() {
        return Vec::new();
    }
    let mut read_errors = Vec::new();
    let revisions = spec::read(project, &mut read_errors);
    if !read_errors.is_empty() {
        return read_errors;
    }
    let mismatches = quotes::check(project, &workspace.matrix.requirements, &revisions);
    [mismatches.rows, mismatches.sentences].concat()
}
