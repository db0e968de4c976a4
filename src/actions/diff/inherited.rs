//! Tells whether a cell of a new revision got its status from claims that the base already had,
//! such as a cover with `rev=all`. Nobody may have checked that they hold for that revision.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Span;
use crate::model::{Cell, Claim, Status};
use crate::workspace::Workspace;

pub struct Inheritance<'a> {
    base: &'a Workspace,
    head: &'a Workspace,
    /// Where the base's claims stand, by path.
    spans_in_base: FxHashMap<&'a str, Vec<&'a Span>>,
    /// The files that have been read, by path. `None` for one that either side lacks.
    files: FxHashMap<&'a str, Option<FileVersions>>,
}

struct FileVersions {
    /// The text of each claim that the base has in the file.
    claims_before: FxHashSet<String>,
    after: String,
    is_unchanged: bool,
}

impl<'a> Inheritance<'a> {
    pub fn new(base: &'a Workspace, head: &'a Workspace) -> Self {
        let mut spans_in_base = FxHashMap::<_, Vec<_>>::default();
        for Claim { span, .. } in &base.matrix.claims {
            spans_in_base.entry(&*span.path).or_default().push(span);
        }
        Self {
            base,
            head,
            spans_in_base,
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
        let file = self.files.entry(&span.path).or_insert_with(|| {
            let before = self.base.project.tree.read_lossy(&span.path).ok()?.text;
            let after = self.head.project.tree.read_lossy(&span.path).ok()?.text;
            let spans = self.spans_in_base.get(&*span.path).into_iter().flatten();
            let texts = spans.filter_map(|span| before.get(span.range()));
            Some(FileVersions {
                claims_before: texts.map(str::to_owned).collect(),
                is_unchanged: before == after,
                after,
            })
        });
        file.as_ref().is_some_and(|file| file.had_claim_at(span))
    }
}

impl FileVersions {
    /// Whether the text that `span` has in the head was that of a claim in the base's file.
    fn had_claim_at(&self, span: &Span) -> bool {
        let text = self.after.get(span.range());
        self.is_unchanged || text.is_some_and(|text| self.claims_before.contains(text))
    }
}
