//! The lock file on the disk.

use crate::claims::lock;
use crate::config::Layout;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span};
use crate::files::{Source, Written, git, write_text};
use crate::matrix::Accepting;
use crate::workspace::Workspace;

/// Brings the file up to date, and gives its path. `None` if the project has turned it off.
pub fn write(
    workspace: &Workspace,
    accepting: Option<&Accepting>,
) -> Result<Option<(String, Written)>> {
    let (matrix, tree) = (&workspace.matrix, &workspace.project.tree);
    let Some(review) = &matrix.review else {
        return Ok(None);
    };
    let path = lock::path_of(&workspace.project);
    let layout = layout(workspace);
    let has_same_entries = accepting.is_none() && review.is_lock_up_to_date() && tree.exists(&path);
    if has_same_entries && layout != Layout::Mergeable {
        return Ok(Some((path, Written::Unchanged)));
    }
    let text = review.lock_text(matrix, accepting, layout);
    let written = write_text(&tree.resolve(&path)?, &text)?;
    Ok(Some((path, written)))
}

/// A file that exists, with what brings it up to date. `None` if nothing has to change.
pub fn edit(workspace: &Workspace) -> Result<Option<(Source, Edit)>> {
    let (matrix, tree) = (&workspace.matrix, &workspace.project.tree);
    let Some(review) = &matrix.review else {
        return Ok(None);
    };
    let old = tree.read(&lock::path_of(&workspace.project))?;
    let text = review.lock_text(matrix, None, layout(workspace));
    let edit = Edit::new(old.span(0..old.text.len()), text);
    Ok((edit.text != old.text).then_some((old, edit)))
}

fn layout(workspace: &Workspace) -> Layout {
    let outputs = workspace.project.config.outputs();
    let mut layouts = outputs.iter().map(|output| output.layout);
    let mergeable = layouts.find(|layout| *layout == Layout::Mergeable);
    mergeable.unwrap_or(Layout::Full)
}

/// `None` if there is no lock file, or if `generate` would leave it as it is. Beside a stale
/// matrix, which has the same fix, only a conflict is worth an error of its own.
pub fn mismatch(workspace: &Workspace, is_matrix_stale: bool) -> Option<Diagnostic> {
    let review = workspace
        .matrix
        .review
        .as_ref()
        .filter(|it| !it.is_lock_up_to_date())?;
    let path = lock::path_of(&workspace.project);
    let (problem, span) = match &review.lock.disorder {
        Some(span) => ("has a merge conflict, or lines out of order", span.clone()),
        None if is_matrix_stale => return None,
        None => ("is out of date", Span::whole_file(&path)),
    };
    let help = "run `reqmatrix generate`, which accepts nothing, and commit the result";
    Some(Diagnostic::error(Code::StaleLock, format!("`{path}` {problem}"), help).at(&span))
}

/// A pattern such as `*.lock` would keep the file from CI, and so from ever making a cell suspect.
pub fn warning_if_ignored(workspace: &Workspace) -> Option<Diagnostic> {
    let (path, tree) = (lock::path_of(&workspace.project), &workspace.project.tree);
    let is_ignored = workspace.matrix.review.is_some()
        && !tree.is_listed(&path)
        && git::ignores(tree.root(), &path);
    is_ignored.then(|| {
        let message =
            format!("git ignores `{path}`, so nothing will be suspect in another checkout");
        let help = format!("add `!{path}` to .gitignore, or set `lock = false`");
        Diagnostic::warning(Code::Git, message, help).in_file(&path)
    })
}
