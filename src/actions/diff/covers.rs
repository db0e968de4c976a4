//! What a branch does to the tests of a cell whose status stays the same.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::ChangeKind;
use crate::frameworks::{Item, TestFile};
use crate::model::{Cell, TestId, TestName};
use crate::workspace::Workspace;

pub struct CoverDiff<'a> {
    base: &'a Workspace,
    head: &'a Workspace,
    /// The files of covering tests that the branch has changed.
    changed_files: FxHashSet<&'a str>,
}

impl<'a> CoverDiff<'a> {
    pub fn new(base: &'a Workspace, head: &'a Workspace) -> Self {
        let tests = head.matrix.cells.iter().flat_map(|cell| &cell.tests);
        let files: FxHashSet<&str> = tests.filter_map(TestId::file).collect();
        let differs = |path: &&str| base.project.tree.differs_from(&head.project.tree, path);
        Self {
            base,
            head,
            changed_files: files.into_par_iter().filter(differs).collect(),
        }
    }

    /// The tests that each kind of change is about. `None` for a kind that is about no test.
    pub fn tests_of(&self, kind: ChangeKind, before: &Cell, after: &Cell) -> Option<Vec<TestId>> {
        let is_kept = |test: &&TestId| before.tests.binary_search(test).is_ok();
        let tests: Vec<&TestId> = match kind {
            ChangeKind::CoverLost if after.applies() => only_in(before, after).collect(),
            ChangeKind::GapGainedTest if before.gap().is_some() && after.gap().is_some() => {
                only_in(after, before).collect()
            }
            ChangeKind::TestEdited => {
                let kept = after.tests.iter().filter(is_kept);
                kept.filter(|test| self.is_edited(test)).collect()
            }
            _ => return None,
        };
        (!tests.is_empty()).then(|| tests.into_iter().cloned().collect())
    }

    fn is_edited(&self, test: &TestId) -> bool {
        let Some(path) = test.file().filter(|it| self.changed_files.contains(it)) else {
            return false;
        };
        let code = |side: &Workspace| code_of(test, &*side.test_files.get(path)?);
        code(self.base) != code(self.head)
    }
}

/// A test that has only moved to another file is in both.
fn only_in<'c>(cell: &'c Cell, other: &'c Cell) -> impl Iterator<Item = &'c TestId> {
    let is_moved = |test: &TestId| {
        let is_namesake = |it: &TestId| it.name() == test.name() && !cell.tests.contains(it);
        !test.name().is_empty() && other.tests.iter().any(is_namesake)
    };
    let is_in_other = move |test: &TestId| {
        other.tests.binary_search(test).is_ok()
            || other.tests.iter().any(|wider| wider.contains(test))
            || is_moved(test)
    };
    cell.tests.iter().filter(move |test| !is_in_other(test))
}

/// The lines of a test, without its comments and blank lines. A case is part of its test.
fn code_of(test: &TestId, file: &TestFile) -> Option<Vec<String>> {
    let whole = file.id_named(TestName {
        path: test.name().path.clone(),
        case: Vec::new(),
    });
    let item = file.find(test.spelling()).or(file.find(whole.spelling()));
    let range = match item {
        Some(Item { span, .. }) => span.start..span.end.min(file.text().len()),
        None if test.name().is_empty() => 0..file.text().len(),
        None => return None,
    };
    let comments = &file.outline.comments;
    let inside = &comments[comments.partition_point(|it| it.start < range.start)..];
    let (mut code, mut copied) = (String::new(), range.start);
    for comment in inside.iter().take_while(|it| it.end <= range.end) {
        code += file.text().get(copied..comment.start).unwrap_or_default();
        copied = comment.end;
    }
    code += file.text().get(copied..range.end).unwrap_or_default();
    let lines = code.lines().map(str::trim_end).filter(|it| !it.is_empty());
    Some(lines.map(str::to_owned).collect())
}
