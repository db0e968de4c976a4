//! The files that a branch has changed and that no link leads from. Any test could depend on one.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::claims::lock;
use crate::files::{Tree, generated, paths};
use crate::frameworks::{self, TestFile};
use crate::model::{ClaimKind, TestId, Verb};
use crate::workspace::Workspace;

const PROSE_EXTENSIONS: [&str; 6] = ["md", "mdx", "markdown", "rst", "adoc", "asciidoc"];

/// Each list is sorted.
pub struct ChangedFiles {
    /// Those that a test could depend on.
    pub all: Vec<Arc<str>>,
    pub untraced: Vec<Arc<str>>,
}

impl ChangedFiles {
    pub fn between(base: &Workspace, head: &Workspace) -> Self {
        let (old, new) = (&base.project.tree, &head.project.tree);
        let sides = [base, head];
        let links = Links::of(sides);
        let tracked = new.tracked_files();
        // An untracked file that is no code is a log, or some other thing that a tool left behind.
        let is_own = |path: &Arc<str>| frameworks::is_code(path) || tracked.contains(&**path);
        let mut paths = files_of(old);
        paths.extend(files_of(new).into_iter().filter(is_own));
        paths.retain(|path| !links.settings.contains(&**path) && !is_prose(path));
        let is_changed = |path: &Arc<str>| {
            old.differs_from(new, path)
                && !new
                    .read_output(path)
                    .is_some_and(|it| generated::is_marked(&it))
        };
        let all: Vec<Arc<str>> = paths.into_par_iter().filter(is_changed).collect();
        let untraced = all.iter().filter(|path| !links.account_for(path, sides));
        Self {
            untraced: untraced.cloned().collect(),
            all,
        }
    }
}

/// All below the project's root, and the code in the rest of the repository.
fn files_of(tree: &Tree) -> BTreeSet<Arc<str>> {
    let mut files: BTreeSet<Arc<str>> = tree.files().iter().cloned().collect();
    if tree.depth() > 0 {
        let everything = tree.find_listed(&format!("{}**", "../".repeat(tree.depth())));
        let outside = everything.into_iter().flat_map(|matches| matches.files);
        let code = outside.filter(|path| frameworks::is_code(path));
        files.extend(code.map(|path| tree.shortest(&path).into()));
    }
    files
}

fn is_prose(path: &str) -> bool {
    PROSE_EXTENSIONS.contains(&&*paths::extension(path))
}

/// Files, by what they are to the matrix on either side.
#[derive(Default)]
struct Links<'a> {
    implementations: FxHashSet<&'a str>,
    of_tests: FxHashSet<&'a str>,
    /// Catalogues, overrides and the like. What a change to them does shows in the cells.
    settings: FxHashSet<String>,
}

impl<'a> Links<'a> {
    fn of(sides: [&'a Workspace; 2]) -> Self {
        let mut links = Self::default();
        let mut settings = FxHashSet::<&str>::default();
        for side in sides {
            let matrix = &side.matrix;
            let tests = matrix.cells.iter().flat_map(|cell| &cell.tests);
            links.of_tests.extend(tests.filter_map(TestId::file));
            for claim in &matrix.claims {
                match claim.kind {
                    ClaimKind::Link(Verb::Implements) => &mut links.implementations,
                    _ if frameworks::is_code(&claim.span.path) => continue,
                    _ => &mut settings,
                }
                .insert(&claim.span.path);
            }
            settings.extend(matrix.requirements.iter().map(|row| &*row.span.path));
            settings.extend(side.sets.iter().map(|set| &*set.path));
            links.settings.insert(lock::path_of(&side.project));
        }
        settings.retain(|path| !links.of_tests.contains(path));
        links.settings.extend(settings.into_iter().map(Into::into));
        links
    }

    /// A cover in a file that has product code too, as Rust's often do, speaks only for its tests.
    fn account_for(&self, path: &str, sides: [&Workspace; 2]) -> bool {
        let has_same_product = || {
            let [old, new] = sides.map(|side| side.test_files.get(path).map(|it| product(&it)));
            old.unwrap_or_default() == new.unwrap_or_default()
        };
        self.implementations.contains(path)
            || self.of_tests.contains(path)
                && (frameworks::has_only_tests(path) || has_same_product())
    }
}

/// The text of a file outside its tests and comments, with no white space.
fn product(file: &TestFile) -> String {
    let items = file.outline.items.iter().map(|item| &item.span);
    let mut left_out: Vec<_> = items.chain(&file.outline.comments).collect();
    left_out.sort_by_key(|range| range.start);
    let (mut text, mut copied) = (String::new(), 0);
    for range in left_out {
        text += file.text().get(copied..range.start).unwrap_or_default();
        copied = copied.max(range.end);
    }
    text += file.text().get(copied..).unwrap_or_default();
    text.split_whitespace().collect()
}
