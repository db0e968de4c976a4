//! Tells whether a cell of a new revision got its status from claims that the base already had,
//! such as a cover with `rev=all`. Nobody may have checked that they hold for that revision.

use rustc_hash::FxHashMap;

use crate::diagnostic::Span;
use crate::model::{Cell, Status};
use crate::workspace::Workspace;

pub struct Inheritance<'a> {
    base: &'a Workspace,
    head: &'a Workspace,
    /// The files that have been read, by path. `None` for one that either side lacks.
    files: FxHashMap<&'a str, Option<FileVersions>>,
}

struct FileVersions {
    before: String,
    after: String,
}

impl<'a> Inheritance<'a> {
    pub fn new(base: &'a Workspace, head: &'a Workspace) -> Self {
        Self {
            base,
            head,
            files: FxHashMap::default(),
        }
    }

    /// Whether the base had the waiver, or all the covers, of the head's `cell` word for word.
    pub fn is_inherited(&mut self, cell: &'a Cell) -> bool {
        let matrix = &self.head.matrix;
        if cell.status() == Status::NotApplicable {
            return cell.decided_by.is_none() || self.was_in_base(matrix.span_of(cell));
        }
        matrix
            .claims_on(cell)
            .filter(|claim| claim.cover().is_some())
            .all(|claim| self.was_in_base(&claim.span))
    }

    fn was_in_base(&mut self, span: &'a Span) -> bool {
        let file = self
            .files
            .entry(&span.path)
            .or_insert_with(|| FileVersions::read(&span.path, self.base, self.head));
        file.as_ref().is_some_and(|file| file.had_text_of(span))
    }
}

impl FileVersions {
    fn read(path: &str, base: &Workspace, head: &Workspace) -> Option<Self> {
        Some(Self {
            before: base.project.tree.read_lossy(path).ok()?.text,
            after: head.project.tree.read_lossy(path).ok()?.text,
        })
    }

    /// Whether the text that `span` has in the head stood anywhere in the base's file.
    fn had_text_of(&self, span: &Span) -> bool {
        if self.before == self.after {
            return true;
        }
        let Some(text) = self.after.get(span.range()) else {
            return false;
        };
        // It must end where a word does, since `rev=v1` is not `rev=v1..v2`.
        self.before
            .match_indices(text)
            .any(|(start, _)| self.before[start + text.len()..].starts_with(['\n', ' ']))
    }
}
