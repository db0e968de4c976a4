//! The files that a branch has changed and that no link leads from. Any test could depend on one.

use std::cell::LazyCell;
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
        let is_changed = |path: &Arc<str>| {
            old.differs_from(new, path)
                && !new
                    .read_output(path)
                    .is_some_and(|it| generated::is_marked(&it))
        };
        let mut all: Vec<Arc<str>> = paths.into_par_iter().filter(is_changed).collect();
        let named = LazyCell::new(|| NamedFiles::by_tests(&links.of_tests, head));
        all.retain(|path| {
            let is_near = frameworks::is_code(path) || !paths::is_within(path, "..");
            is_near && !links.settings.contains(&**path) && !is_prose(path) || named.includes(path)
        });
        let untraced = all.iter().filter(|path| !links.account_for(path, sides));
        Self {
            untraced: untraced.cloned().collect(),
            all,
        }
    }
}

/// All below the project's root, and in the rest of the repository.
fn files_of(tree: &Tree) -> BTreeSet<Arc<str>> {
    let mut files: BTreeSet<Arc<str>> = tree.files().iter().cloned().collect();
    if tree.depth() > 0 {
        let everything = tree.find_listed(&format!("{}**", "../".repeat(tree.depth())));
        let others = everything.into_iter().flat_map(|matches| matches.files);
        files.extend(others.map(|path| tree.shortest(&path).into()));
    }
    files
}

fn is_prose(path: &str) -> bool {
    PROSE_EXTENSIONS.contains(&&*paths::extension(path))
}

/// The words in the files of the covering tests, among which are the names of the files that they
/// read. A comment reads nothing, and often cites a document.
struct NamedFiles(FxHashSet<String>);

impl NamedFiles {
    fn by_tests(test_paths: &FxHashSet<&str>, workspace: &Workspace) -> Self {
        let mut all = FxHashSet::default();
        for file in test_paths
            .iter()
            .filter_map(|path| workspace.test_files.get(path))
        {
            for word in file
                .text_outside(file.outline.comments.iter())
                .flat_map(words)
            {
                if !all.contains(word) {
                    all.insert(word.to_owned());
                }
            }
        }
        Self(all)
    }

    /// A test may join a path from its parts, so the file's own name is enough.
    fn includes(&self, path: &str) -> bool {
        words(paths::file_name(path)).all(|word| self.0.contains(word))
    }
}

/// The runs of those characters that are usual in a file's name.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_of_name = |character: char| character.is_alphanumeric() || "._-".contains(character);
    text.split(move |character| !is_of_name(character))
        .filter(|word| !word.is_empty())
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
    file.text_outside(items.chain(&file.outline.comments))
        .flat_map(str::split_whitespace)
        .collect()
}
