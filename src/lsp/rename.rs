//! Renames an id as `reqmatrix rename` does, but leaves the writing to the editor.

use gen_lsp_types::{PrepareRenamePlaceholder, WorkspaceEdit};

use super::view::View;
use crate::actions::rename::{self, Progress};
use crate::diagnostic::{Code, Diagnostic, Failure, Result};
use crate::outputs;

/// The range is that of the id alone, without its quotes or its prefix.
pub fn prepare(view: &View, offset: usize) -> Option<PrepareRenamePlaceholder> {
    let mention = view.mention_at(offset)?;
    let id = view
        .workspace
        .matrix
        .requirement(mention.cells.first()?)
        .bare_id();
    let start = view
        .text
        .content
        .get(mention.range.clone())?
        .rfind(id)
        .map(|at| mention.range.start + at);
    Some(PrepareRenamePlaceholder {
        range: view
            .text
            .range(start.map_or(mention.range, |start| start..start + id.len())),
        placeholder: id.to_owned(),
    })
}

/// `None` where there is no id.
pub fn rename(view: &View, offset: usize, new: &str) -> Option<Result<WorkspaceEdit>> {
    let old = &view
        .workspace
        .matrix
        .requirement(view.mention_at(offset)?.cells.first()?)
        .id;
    Some(plan(view, old, new))
}

fn plan(view: &View, old: &str, new: &str) -> Result<WorkspaceEdit> {
    if let Some(path) = view.snapshot.files.half_typed().next() {
        let help = "close its brackets first, so that every mention is found";
        return Diagnostic::error(Code::Syntax, "it is half typed", help)
            .in_file(path)
            .fail();
    }
    let Some(workspace) = &view.snapshot.workspace else {
        return Err(Failure(view.snapshot.findings.other.clone()));
    };
    let renaming = rename::plan(
        workspace.project.clone(),
        old,
        new.trim(),
        Progress::NotBegun,
    )?;
    let lock = outputs::lock::edit(&renaming.renamed)?;
    let edits = renaming.draft.files().flat_map(|file| &file.edits);
    Ok(view.workspace_edit(edits.chain(lock.as_ref().map(|(_, edit)| edit))))
}
