//! The project's tests, whether or not they cover anything.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::Workspace;
use crate::claims::source_files;
use crate::diagnostic::Span;
use crate::frameworks::{self, Item, ItemKind, TestFile};
use crate::model::TestId;

/// A test that its runner would collect, and does not always skip.
#[derive(Clone)]
pub struct LiveTest {
    pub id: TestId,
    pub file: Arc<TestFile>,
    /// Its position among the file's items.
    position: usize,
}

impl LiveTest {
    pub fn all_in(file: &Arc<TestFile>) -> Vec<Self> {
        let items = file.outline.items.iter().enumerate();
        let live = items.filter(|(_, item)| item.kind == ItemKind::Test);
        let test = |(position, item)| Self {
            id: file.id_of(item),
            file: file.clone(),
            position,
        };
        live.map(test).collect()
    }

    pub fn item(&self) -> &Item {
        &self.file.outline.items[self.position]
    }

    pub fn position(&self) -> usize {
        self.position
    }

    pub fn is_subtest(&self) -> bool {
        !self.item().name.case.is_empty()
    }

    pub fn span(&self) -> Span {
        let Range { start, end } = self.item().span;
        self.file
            .source
            .span(start..end.min(self.file.text().len()))
    }

    pub fn source(&self) -> &str {
        &self.file.text()[self.span().range()]
    }
}

impl Workspace {
    /// By file, and then in the order of their source.
    pub fn live_tests(&self) -> Vec<LiveTest> {
        self.live_tests_in(None)
    }

    /// Those of one `file`, or else of all.
    pub fn live_tests_in(&self, file: Option<&str>) -> Vec<LiveTest> {
        // Whatever is wrong with the sources was reported when the workspace was opened.
        let mut paths = source_files(&self.project, &mut Vec::new()).own;
        paths.retain(|path| file.is_none_or(|file| **path == *file));
        let may_have_tests = |path: &&Arc<str>| {
            frameworks::is_code(path) || self.test_files.is_named_by_own_runner(path)
        };
        let files = paths
            .par_iter()
            .filter(may_have_tests)
            .filter_map(|path| self.test_files.get(path));
        files
            .flat_map_iter(|file| LiveTest::all_in(&file))
            .collect()
    }
}
