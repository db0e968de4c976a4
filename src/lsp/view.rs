//! One file as one project sees it, and the requirement that stands at a place in it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use gen_lsp_types::{TextEdit, WorkspaceEdit};

use super::diagnostics::Places;
use super::documents::Documents;
use super::projects::Served;
use super::slot::{self, Kind};
use super::snapshot::Snapshot;
use super::text::Text;
use crate::diagnostic::{Edit, Span};
use crate::matrix::Ids;
use crate::model::{Cell, Target};
use crate::workspace::Workspace;

pub struct View<'a> {
    pub snapshot: &'a Snapshot,
    pub workspace: &'a Workspace,
    pub path: String,
    /// As the editor has it now.
    pub text: Arc<Text>,
}

/// A place that names a requirement.
pub struct Mention<'a> {
    pub range: Range<usize>,
    /// All those of its id.
    pub cells: &'a [Cell],
}

impl<'a> View<'a> {
    pub fn new(served: &'a Served, file: &Path, documents: &Documents) -> Option<Self> {
        let snapshot = served.snapshot.as_deref()?;
        let path = snapshot.files.path_to(file)?;
        Some(Self {
            text: documents
                .get(file)
                .map_or_else(|| snapshot.files.text(&path), |it| it.text.clone()),
            snapshot,
            workspace: served.workspace.as_deref()?,
            path,
        })
    }

    /// Whether the workspace's spans in this file are of the text that the editor has.
    pub fn has_true_spans(&self) -> bool {
        self.snapshot.workspace.is_some()
            && self.snapshot.files.half_typed().all(|it| it != self.path)
    }

    pub fn is_in_file(&self, span: &Span) -> bool {
        *span.path == self.path && !span.is_whole_file()
    }

    /// What a `[[scope]]` gives the claims of this file.
    pub fn defaults(&self) -> Target {
        self.workspace
            .scopes
            .complete(Target::default(), &self.path)
    }

    pub fn mention_at(&self, offset: usize) -> Option<Mention<'a>> {
        let matrix = &self.workspace.matrix;
        let is_here = |span: &Span| {
            self.is_in_file(span) && (span.range().start..=span.range().end).contains(&offset)
        };
        let named = |id: &str, prefix: Option<&str>, range| {
            let rows = Ids::new(&matrix.requirements).exact(id, prefix).ok()?;
            Some(Mention {
                range,
                cells: matrix.cells_of_rows(rows),
            })
        };
        let defined = || {
            let mut rows = matrix
                .requirements
                .iter()
                .filter(|row| row.written_id.range().is_some());
            let row = rows.find(|row| *row.span.path == self.path && is_here(&row.id_span()))?;
            named(&row.id, None, row.id_span().range())
        };
        let claimed = || {
            let mut claims = matrix
                .claims
                .iter()
                .filter(|claim| *claim.span.path == self.path);
            claims.find_map(|claim| {
                let id = claim
                    .target
                    .written_ids()
                    .find(|id| is_here(&claim.span.of(id)))?;
                named(
                    id,
                    claim.target.id_prefix.as_deref(),
                    claim.span.of(id).range(),
                )
            })
        };
        // An annotation that is not yet on a test makes no claim.
        let written = || {
            let slot = slot::at(self, offset)
                .filter(|it| matches!(it.kind, Kind::Id { .. } | Kind::Citation))?;
            named(
                &self.text.content[slot.range.clone()],
                self.defaults().id_prefix.as_deref(),
                slot.range,
            )
        };
        let known = self.has_true_spans().then(|| defined().or_else(claimed));
        known.flatten().or_else(written)
    }

    pub fn workspace_edit<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> WorkspaceEdit {
        let (mut places, mut all) = (Places::new(&self.snapshot.files), WorkspaceEdit::default());
        for edit in edits {
            let (uri, text) = places.file(&edit.span.path);
            all.changes
                .get_or_insert_default()
                .entry(uri.clone())
                .or_default()
                .push(TextEdit {
                    range: text.range(edit.span.range()),
                    new_text: text.with_own_line_endings(&edit.text),
                });
        }
        all
    }
}
