//! Tests whose name or comments mention an id, though no annotation says that they cover it.

mod mentions;

use std::collections::BTreeSet;
use std::ops::Range;

use rayon::prelude::*;

use crate::claims::comments::is_single_break;
use crate::claims::source_files;
use crate::diagnostic::Span;
use crate::frameworks::{self, Item, ItemKind, TestFile};
use crate::matrix::Matrix;
use crate::model::{Cell, Requirement, TestId};
use crate::workspace::Workspace;
use mentions::IdFinder;

pub struct Suggestion<'a> {
    pub test: TestId,
    pub comment_leader: &'static str,
    pub span: Span,
    /// The cells of one requirement that the test does not cover yet.
    pub cells: Vec<&'a Cell>,
    /// The bare id is also that of other requirements, and nothing in the file says which is meant.
    pub is_ambiguous: bool,
}

/// The suggestions for the `selected` cells, in the order of their files.
pub fn suggest<'a>(workspace: &'a Workspace, selected: &[&'a Cell]) -> Vec<Suggestion<'a>> {
    let mut applying = selected.to_vec();
    applying.retain(|cell| cell.applies());
    let suggester = Suggester::new(&workspace.matrix, &applying);
    // Whatever is wrong with the sources was reported when the workspace was opened.
    let paths = source_files(&workspace.project, &mut Vec::new()).own;
    paths
        .par_iter()
        .filter(|path| frameworks::of(path).names_tests())
        .filter_map(|path| workspace.test_files.get(path))
        .flat_map_iter(|file| suggester.in_file(&file))
        .collect()
}

struct Suggester<'a, 'c> {
    matrix: &'a Matrix,
    /// The cells of each id.
    cells: Vec<&'c [&'a Cell]>,
    /// Gives positions in `cells`.
    finder: IdFinder,
}

impl<'a, 'c> Suggester<'a, 'c> {
    fn new(matrix: &'a Matrix, cells: &'c [&'a Cell]) -> Self {
        let cells: Vec<&[&Cell]> = cells
            .chunk_by(|a, b| matrix.requirement(a).id == matrix.requirement(b).id)
            .collect();
        let bare_ids = cells
            .iter()
            .map(|cells| matrix.requirement(cells[0]).bare_id());
        Self {
            matrix,
            finder: IdFinder::new(bare_ids),
            cells,
        }
    }

    fn in_file(&self, file: &TestFile) -> Vec<Suggestion<'a>> {
        let mut suggestions = Vec::new();
        for item in &file.outline.items {
            if item.kind != ItemKind::Test {
                continue;
            }
            let mentions: BTreeSet<&[usize]> = texts_of(file, item)
                .into_iter()
                .flat_map(|text| self.finder.find(text))
                .collect();
            for candidates in mentions {
                suggestions.extend(self.suggestion(file, item, candidates));
            }
        }
        suggestions
    }

    /// The suggestion for a test that mentions the bare id of all the `candidates`. There is none
    /// if it covers that requirement already.
    fn suggestion(
        &self,
        file: &TestFile,
        item: &Item,
        candidates: &[usize],
    ) -> Option<Suggestion<'a>> {
        let mut meant = candidates.to_vec();
        if candidates.len() > 1 {
            meant.retain(|&id| names_folder_of(file, self.matrix.requirement(self.cells[id][0])));
        }
        let cells = self.cells[*meant.first().or(candidates.first())?];
        let test = file.id_of(item);
        let mut covers = cells.iter().flat_map(|cell| &cell.tests);
        if covers.any(|cover| test.contains(cover)) {
            return None;
        }
        Some(Suggestion {
            test,
            comment_leader: file.framework.comment_leader(),
            span: file.source.span(item.span.clone()),
            cells: cells.to_vec(),
            is_ambiguous: meant.len() != 1,
        })
    }
}

/// The test's own name, and the comments directly above it or in it, but not in a subtest.
fn texts_of<'f>(file: &'f TestFile, item: &'f Item) -> Vec<&'f str> {
    let (text, comments) = (file.text(), &file.outline.comments);
    let (before, after) =
        comments.split_at(comments.partition_point(|comment| comment.start < item.span.start));
    let mut texts = Vec::new();

    let mut top = item.span.start;
    for comment in before.iter().rev() {
        if !text.get(comment.end..top).is_some_and(is_single_break) {
            break;
        }
        texts.push(&text[comment.clone()]);
        top = comment.start;
    }
    for comment in after
        .iter()
        .take_while(|comment| comment.start < item.span.end)
    {
        if is_directly_in(file, comment, item) {
            texts.push(&text[comment.clone()]);
        }
    }
    match item.name.case.last() {
        Some(subtest) => texts.push(subtest),
        None => texts.extend(item.name.path.iter().map(|segment| &**segment)),
    }
    texts
}

fn is_directly_in(file: &TestFile, comment: &Range<usize>, item: &Item) -> bool {
    let innermost = file.index().item_around(comment.start);
    innermost.is_some_and(|innermost| innermost.span == item.span)
}

/// Whether `file` names the folder of an id such as `004-login/FR-001`, in full or as "spec 004".
fn names_folder_of(file: &TestFile, requirement: &Requirement) -> bool {
    /// The word "spec" without its first letter, which may be a capital.
    const BEFORE_NUMBER: [&str; 3] = ["pec ", "pec-", "pec"];
    let prefix = &requirement.id[..requirement.prefix_len];
    let folder = prefix.trim_end_matches(|c: char| !c.is_alphanumeric());
    if file.path().contains(folder) || file.text().contains(folder) {
        return true;
    }
    let number = &folder[..folder.bytes().take_while(u8::is_ascii_digit).count()];
    let is_named_after = |word: &&str| file.text().contains(&format!("{word}{number}"));
    !number.is_empty() && BEFORE_NUMBER.iter().any(is_named_after)
}
