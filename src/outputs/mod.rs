//! The generated files in the repository: what each should hold, and whether it does.

pub mod check;
mod file;
pub mod lock;
mod marking;
pub mod sources;
mod stale;

use std::sync::Arc;

pub use file::{Mismatch, OutputFile, is_generated};
pub use marking::Marking;

use crate::config::Output;
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result};
use crate::files::{generated, paths};
use crate::model::{Axes, Axis, AxisSet, fill};
use crate::render::matrix::Page;
use crate::workspace::Workspace;

/// Renders every file of the matrix, and writes none.
pub fn plan(workspace: &Arc<Workspace>) -> Result<Vec<OutputFile>> {
    let mut planned = Vec::new();
    let mut errors = Vec::new();
    for output in workspace.project.config.outputs() {
        for page in pages(&workspace.matrix.axes, &output) {
            if let Some(file) = plan_page(workspace, page, &planned).or_report(&mut errors) {
                planned.push(file);
            }
        }
    }
    if errors.is_empty() {
        Ok(planned)
    } else {
        Err(Failure(errors))
    }
}

fn plan_page(workspace: &Arc<Workspace>, page: Page, earlier: &[OutputFile]) -> Result<OutputFile> {
    let project = &workspace.project;
    let path = page.path.clone();
    let path_span = project.config_span.of(&page.output.path);
    let template_span = project
        .config_span
        .of(&page.output.template.clone().unwrap_or_default());
    // Some file systems ignore case, and the matrix has to be the same on all.
    if earlier
        .iter()
        .any(|file| file.path.eq_ignore_ascii_case(&path))
    {
        let message = format!("two outputs write `{path}`");
        return Diagnostic::error(Code::InvalidValue, message, "give each its own `path`")
            .at(&path_span)
            .fail();
    }
    let at_path = |failure: Failure| failure.at(&path_span);
    let real_path = project.tree.resolve(&path).map_err(at_path)?;
    let root_from_top = project.tree.in_repository("");
    let rendered = page
        .render(workspace, &root_from_top, &sources::templates(workspace))
        .map_err(|failure| failure.at(&template_span))?;
    let file = OutputFile::new(&path, real_path, rendered.text, Marking::Markdown);
    Ok(file.map_err(at_path)?.with_digest(rendered.digest))
}

fn pages(axes: &Axes, output: &Output) -> Vec<Page> {
    let mut pages = Vec::new();
    for (revs, rev) in split_axis(&axes.revs, "{rev}", output) {
        for (roles, role) in split_axis(&axes.roles, "{role}", output) {
            let path = fill(&output.path, &[("rev", &rev), ("role", &role)]);
            pages.push(Page {
                output: output.clone(),
                path: paths::normalize(&path),
                revs,
                roles,
            });
        }
    }
    pages
}

/// The parts of `axis` that get a file each, with the text that stands for `placeholder` in the
/// path. An output without the placeholder has the whole axis in one file.
fn split_axis(axis: &Axis, placeholder: &str, output: &Output) -> Vec<(AxisSet, String)> {
    if !output.path.contains(placeholder) {
        return vec![(axis.all(), String::new())];
    }
    let names = axis.names().iter().enumerate();
    names
        .map(|(index, name)| (AxisSet::only(index), paths::file_safe(name)))
        .collect()
}

/// An error for each generated file that fits an output's path, but whose revision or role is gone.
pub fn leftovers(workspace: &Workspace, planned: &[OutputFile]) -> Vec<Diagnostic> {
    let tree = &workspace.project.tree;
    let pattern = workspace.project.outputs_pattern();
    let mut errors = Vec::new();
    for path in tree.files() {
        if !pattern.is_match(path) || planned.iter().any(|file| file.path == **path) {
            continue;
        }
        let text = tree.read_output(path).unwrap_or_default();
        if generated::is_marked(&text) {
            let message = format!("`{path}` is left over from a revision or role that is gone");
            errors
                .push(Diagnostic::error(Code::LeftoverOutput, message, "delete it").in_file(path));
        }
    }
    errors
}
