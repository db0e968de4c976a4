//! The second half of the pipeline, which joins the inputs into the matrix.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::Workspace;
use super::inputs::Inputs;
use crate::catalogue::sets::{self, SetEntry};
use crate::catalogue::{self, Decision, Doubt, Outcome};
use crate::claims;
use crate::config::{Project, Require};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, did_you_mean, has_errors};
use crate::files::paths;
use crate::matrix::labels::is_same_word;
use crate::matrix::{self, Filter, Matrix, UnreadIds};
use crate::model::Selection;

impl Inputs {
    /// `unlisted` are entries for the frozen sets that no file has.
    pub fn join(self, unlisted: &[SetEntry]) -> Result<Workspace> {
        let Self {
            project,
            facts,
            mut catalogue,
            sets,
            test_files,
            mut diagnostics,
            ..
        } = self;
        let has_catalogue_rows = !catalogue.requirements.is_empty();
        let of_sets = sets::apply(&sets, unlisted, &mut catalogue.requirements);
        if has_catalogue_rows {
            let lost = catalogue
                .requirements
                .iter()
                .filter(|row| sets::is_lost(&sets, row) && !catalogue.broken_ids.contains(&row.id));
            diagnostics.extend(lost.map(sets::lost));
        }
        let is_empty = catalogue.requirements.is_empty();
        if is_empty && !has_errors(&catalogue.diagnostics) {
            diagnostics.push(catalogue::empty());
        }
        diagnostics.append(&mut catalogue.diagnostics);

        let mut all_claims = self.annotations;
        all_claims.extend(
            [
                catalogue.claims,
                of_sets,
                self.of_other_tools,
                self.overrides,
            ]
            .into_iter()
            .flatten(),
        );
        let join = matrix::Join {
            axes: &project.axes,
            facts: &facts,
            unread_ids: if is_empty {
                UnreadIds::All
            } else {
                UnreadIds::Some(&catalogue.broken_ids)
            },
            passed_over_ids: passed_over_ids(&catalogue.decisions, &catalogue.broken_ids),
            resolve_names: &|names| claims::resolve_names(names, &project.config, &test_files),
        };
        let matrix = join.run(
            catalogue.requirements,
            all_claims,
            self.lock,
            &mut diagnostics,
            &mut catalogue.slips,
        )?;

        let required = required_cells(&project, &matrix)
            .or_report(&mut diagnostics)
            .flatten();
        if !is_empty
            && required
                .as_ref()
                .is_some_and(|filter| !matrix.cells.iter().any(|cell| filter.admits(&matrix, cell)))
        {
            diagnostics.push(nothing_is_required(&project));
        }
        diagnostics.extend(unknown_label_keys(&project, &matrix));
        Ok(Workspace {
            project,
            facts,
            scopes: self.scopes,
            sets,
            test_files,
            matrix,
            diagnostics,
            slips: catalogue.slips,
            decisions: catalogue.decisions,
            broken_files: catalogue.broken_files,
            has_catalogue_rows,
            required,
            digest: OnceLock::new(),
        })
    }
}

/// A requirement that is struck out is left out, since a link to it is out of date.
fn passed_over_ids<'a>(decisions: &'a [Decision], broken_ids: &'a [String]) -> FxHashSet<&'a str> {
    let is_ignored = |decision: &&Decision| match decision.outcome {
        Outcome::Ignored(Doubt::STRUCK | Doubt::Cited | Doubt::Misplaced) => false,
        Outcome::Ignored(_) => true,
        Outcome::Restated(_) => false,
    };
    let ignored = decisions.iter().filter(is_ignored).map(|it| &it.id);
    let ids = ignored.chain(broken_ids);
    ids.flat_map(|id| [id, paths::file_name(id)]).collect()
}

fn required_cells(project: &Project, matrix: &Matrix) -> Result<Option<Filter>> {
    let selection = match &*project.config.require {
        Require::Everything(false) => return Ok(None),
        Require::Everything(true) => &Selection::default(),
        Require::Only(selection) => selection,
    };
    Filter::from_config(selection, matrix, &project.config_span).map(Some)
}

fn nothing_is_required(project: &Project) -> Diagnostic {
    let help =
        "fix the selection or the catalogue's levels; to require nothing, write `require = false`";
    Diagnostic::warning(
        Code::EmptySelection,
        "[require] selects no cell, so none can be missing",
        help,
    )
    .at(&project.config_span.of(&project.config.require))
}

fn unknown_label_keys(project: &Project, matrix: &Matrix) -> Vec<Diagnostic> {
    let (config, outputs) = (&project.config, project.config.outputs());
    let lists = config.breakdown.iter().map(|breakdown| &breakdown.by);
    let lists = lists.chain(outputs.iter().map(|output| &output.labels));
    let mut keys = lists.flat_map(|list| list.iter()).peekable();
    if keys.peek().is_none() {
        return Vec::new();
    }
    let known = matrix.known_labels();
    let mut errors = Vec::new();
    for key in keys.filter(|key| !known.keys().any(|it| is_same_word(it, key))) {
        let help = did_you_mean(key, known.keys().copied());
        errors.push(
            Diagnostic::error(
                Code::UnknownSelector,
                format!("unknown label `{key}`"),
                help,
            )
            .at(&project.config_span.of(key)),
        );
    }
    errors
}
