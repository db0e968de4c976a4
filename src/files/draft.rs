//! Edits to several files, which can be tried out before they are written.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Patch, Source, Tree};
use crate::diagnostic::{Edit, Failure, Result, Span};

#[derive(Default)]
pub struct Draft(BTreeMap<Arc<str>, EditedFile>);

pub struct EditedFile {
    pub source: Source,
    /// In order. There is at least one, and none overlaps another.
    pub edits: Vec<Edit>,
}

impl Draft {
    /// Takes all the `edits` of one file. Of those that overlap, the first is kept.
    pub fn add(&mut self, source: Source, mut edits: Vec<Edit>) {
        edits.sort_by(|a, b| a.span.cmp(&b.span));
        edits.dedup_by(|later, first| {
            later == first || later.span.range().start < first.span.range().end
        });
        if !edits.is_empty() {
            self.0
                .insert(source.path.clone(), EditedFile { source, edits });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn files(&self) -> impl Iterator<Item = &EditedFile> {
        self.0.values()
    }

    /// `tree` as it would be.
    pub fn over(&self, tree: &Tree) -> Tree {
        let buffers = self
            .files()
            .map(|it| (it.source.path.to_string(), it.new_text()));
        tree.with_buffers(buffers.collect())
    }

    /// Where a `span` of the edited text is in the file as that is now.
    pub fn original(&self, span: &Span) -> Span {
        match self.0.get(&span.path).filter(|_| !span.is_whole_file()) {
            Some(file) => {
                let [start, end] = [span.range().start, span.range().end];
                Span::new(&span.path, file.original(start)..file.original(end))
            }
            None => span.clone(),
        }
    }

    /// A `failure` of the edited files, with its places in the files as they are now.
    pub fn before_edits(&self, mut failure: Failure) -> Failure {
        for diagnostic in &mut failure.0 {
            let related = diagnostic.related.iter_mut().map(|(span, _)| span);
            for span in diagnostic.span.iter_mut().chain(related) {
                *span = self.original(span);
            }
            diagnostic.fix.clear();
        }
        failure
    }

    pub fn patches(&self, tree: &Tree) -> Result<Vec<Patch>> {
        let patch = |EditedFile { source, edits }: &EditedFile| {
            Patch::new(tree, &source.path, &source.text, edits.clone())
        };
        self.0.values().map(patch).collect()
    }
}

impl EditedFile {
    pub fn new_text(&self) -> String {
        Edit::apply(&self.source.text, self.edits.clone())
    }

    /// An offset inside new text gives the start of what that replaces.
    fn original(&self, offset: usize) -> usize {
        let (mut in_old, mut in_new) = (0, 0);
        for edit in &self.edits {
            let range = edit.span.range();
            let start = in_new + (range.start - in_old);
            if offset <= start {
                break;
            }
            if offset < start + edit.text.len() {
                return range.start;
            }
            (in_old, in_new) = (range.end, start + edit.text.len());
        }
        in_old + (offset - in_new)
    }
}

#[cfg(test)]
mod tests {
    use super::{Draft, Edit, Source};

    #[test]
    fn a_span_of_the_edited_text_leads_back() {
        let source = Source::new("a", "one two three");
        let edits = [(0..3, "1"), (4..7, "second"), (4..7, "again")];
        let edits = edits.map(|(range, text)| Edit::new(source.span(range), text));
        let mut draft = Draft::default();
        draft.add(source.clone(), edits.into());
        // The text is now "1 second three".
        for (edited, original) in [(0..1, 0..3), (2..8, 4..7), (9..14, 8..13), (4..9, 4..8)] {
            assert_eq!(draft.original(&source.span(edited)).range(), original);
        }
    }
}
