//! The cells that a branch touches, whose tests are worth running again.

use rustc_hash::FxHashMap;

use super::pairs::Pairing;
use crate::matrix::Matrix;
use crate::model::{Cell, TestId, Verb};
use crate::workspace::Workspace;

/// The head's cells that are new, or whose requirement, status or covers changed, or the file of
/// one of their tests or implementations.
pub fn touched<'a>(base: &'a Workspace, head: &'a Workspace) -> Vec<&'a Cell> {
    let mut branch = Branch {
        base,
        head,
        changed_files: FxHashMap::default(),
    };
    let mut touched = Vec::new();
    Pairing::new(&base.matrix, &head.matrix).for_each_id(|pairs| {
        for pair in pairs {
            if let Some(after) = pair.after
                && pair
                    .before
                    .is_none_or(|before| branch.touches(before, after))
            {
                touched.push(after);
            }
        }
    });
    touched
}

struct Branch<'a> {
    base: &'a Workspace,
    head: &'a Workspace,
    /// Whether each file that has been compared differs.
    changed_files: FxHashMap<&'a str, bool>,
}

impl<'a> Branch<'a> {
    fn touches(&mut self, before: &'a Cell, after: &'a Cell) -> bool {
        let (base, head) = (&self.base.matrix, &self.head.matrix);
        let (old, new) = (base.requirement(before), head.requirement(after));
        if old.wording() != new.wording()
            || old.level != new.level
            || before.status_detail != after.status_detail
            || before.tests != after.tests
        {
            return true;
        }
        let test_files = after.tests.iter().map(TestId::owner_name);
        test_files
            .chain(implementations(head, after))
            .chain(implementations(base, before))
            .any(|path| self.changes_file(path))
    }

    fn changes_file(&mut self, path: &'a str) -> bool {
        let (base, head) = (&self.base.project.tree, &self.head.project.tree);
        *self
            .changed_files
            .entry(path)
            .or_insert_with(|| base.differs_from(head, path))
    }
}

fn implementations<'a>(matrix: &'a Matrix, cell: &'a Cell) -> impl Iterator<Item = &'a str> {
    matrix
        .links(cell)
        .into_iter()
        .filter(|(verb, _)| *verb == Verb::Implements)
        .map(|(_, path)| path)
}
