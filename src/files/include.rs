//! Which file a document means by the path in an include.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Source, Tree, paths};
use crate::diagnostic::{Span, limits};

/// A place where a document takes in another file.
#[derive(Clone)]
pub struct Include {
    /// The path as it is written, with an attribute that the document defines filled in.
    pub target: String,
    pub span: Span,
}

/// The files that `target` may mean in the document at `path`. Only the tool that builds the document
/// knows where `/a.rst`, `{parts}/a.adoc` and `partial$a.adoc` start, so those are found by their ends.
pub fn candidates(tree: &Tree, path: &str, target: &str) -> Vec<Arc<str>> {
    let after_variable = target.rsplit_once(['}', '$']).map(|(_, end)| end);
    let Some(end) = after_variable.or(target.strip_prefix('/')) else {
        return vec![paths::join(paths::folder(path), target).into()];
    };
    let end = end.trim_start_matches('/');
    let has_end = |path: &&Arc<str>| {
        path.strip_suffix(end)
            .is_some_and(|start| start.is_empty() || start.ends_with('/'))
    };
    tree.files().iter().filter(has_end).cloned().collect()
}

/// Opens the files that one document includes, at any depth, for the names that they define.
pub struct Includer<'a> {
    tree: &'a Tree,
    /// Each is opened once, so that a cycle ends.
    opened: RefCell<FxHashSet<Arc<str>>>,
    /// The way from the document to one that includes it, whose names it has too.
    pub(super) outer: Option<String>,
}

impl<'a> Includer<'a> {
    pub fn new(tree: &'a Tree, document: &Source) -> Self {
        Self {
            tree,
            opened: RefCell::new(FxHashSet::from_iter([document.path.clone()])),
            outer: None,
        }
    }

    /// For a `document` that is a part of the one at `outer`.
    pub fn within(tree: &'a Tree, document: &Source, outer: &str) -> Self {
        Self {
            outer: Some(paths::relative(paths::folder(&document.path), outer)),
            ..Self::new(tree, document)
        }
    }

    /// `None` unless `target` means one file, which can be read and has not been.
    pub(super) fn open(&self, path: &str, target: &str) -> Option<Source> {
        let mut opened = self.opened.borrow_mut();
        if opened.len() > limits::INCLUDED_FILES {
            return None;
        }
        let [file] = &candidates(self.tree, path, target)[..] else {
            return None;
        };
        if !opened.insert(file.clone()) || !self.tree.exists(file) {
            return None;
        }
        self.tree.read_lossy(file).ok()
    }
}
