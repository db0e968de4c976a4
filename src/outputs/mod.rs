//! The matrix files in the repository: what each should hold, and whether it does.

pub mod check;
mod file;

use std::sync::Arc;

pub use file::{Marking, OutputFile};

use crate::config::Output;
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result};
use crate::files::{generated, paths};
use crate::model::{Axis, AxisSet, fill};
use crate::render::matrix::Page;
use crate::workspace::Workspace;

pub fn plan(workspace: &Arc<Workspace>) -> Result<Vec<OutputFile>> {
    let (mut planned, mut errors) = (Vec::<OutputFile>::new(), Vec::new());
    let project = &workspace.project;
    for page in project
        .config
        .outputs()
        .iter()
        .flat_map(|output| pages(workspace, output))
    {
        let file = match planned
            .iter()
            .any(|earlier| earlier.path.eq_ignore_ascii_case(&page.path))
        {
            true => Diagnostic::error(
                Code::InvalidValue,
                format!("two outputs write `{}`", page.path),
                "give each its own `path`",
            )
            .at(&project.config_span.of(&page.output.path))
            .fail(),
            false => render(&page),
        };
        planned.extend(
            file.map_err(|failure| failure.at(&project.config_span))
                .or_report(&mut errors),
        );
    }
    if errors.is_empty() {
        Ok(planned)
    } else {
        Err(Failure(errors))
    }
}

fn pages(workspace: &Arc<Workspace>, output: &Output) -> Vec<Arc<Page>> {
    let parts = |axis: &Axis, placeholder: &str| -> Vec<(AxisSet, String)> {
        let each = axis
            .names()
            .iter()
            .enumerate()
            .map(|(index, name)| (AxisSet::only(index), paths::file_safe(name)));
        if output.path.contains(placeholder) {
            each.collect()
        } else {
            vec![(axis.all(), String::new())]
        }
    };
    let axes = &workspace.matrix.axes;
    let mut pages = Vec::new();
    for (revs, rev) in parts(&axes.revs, "{rev}") {
        for (roles, role) in parts(&axes.roles, "{role}") {
            let path = paths::normalize(&fill(&output.path, &[("rev", &rev), ("role", &role)]));
            pages.push(Arc::new(Page {
                workspace: workspace.clone(),
                output: output.clone(),
                path,
                revs,
                roles,
            }));
        }
    }
    pages
}

fn render(page: &Arc<Page>) -> Result<OutputFile> {
    let (file, rendered) = (
        page.workspace.project.tree.resolve(&page.path)?,
        page.render()?,
    );
    Ok(
        OutputFile::new(&page.path, file, rendered.text, Marking::Markdown)?
            .with_digest(rendered.digest),
    )
}

/// Generated files that fit a split output's path, but that no revision or role now gives.
pub fn leftovers(workspace: &Workspace, planned: &[OutputFile]) -> Vec<Diagnostic> {
    let (tree, pattern) = (&workspace.project.tree, workspace.project.outputs_pattern());
    let is_leftover = |path: &&Arc<str>| {
        pattern.is_match(path)
            && planned.iter().all(|file| file.path != ***path)
            && tree
                .read_output(path)
                .is_some_and(|text| generated::is_marked(&text))
    };
    let report = |path: &Arc<str>| {
        let message = format!("`{path}` is left over from a revision or role that is gone");
        Diagnostic::error(Code::LeftoverOutput, message, "delete it").in_file(path)
    };
    tree.files()
        .iter()
        .filter(is_leftover)
        .map(report)
        .collect()
}
