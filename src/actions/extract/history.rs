//! What the specification said when the catalogue was last committed. That tells a quote from an
//! edit in rows that `extract` has no record of, such as those that a person copied from the text.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::config::Project;
use crate::files::git;
use crate::model::Requirement;
use crate::spec;

/// The sentences of the specification, at the last commit of each file that has one of `rows`.
/// A commit that cannot be read gives none, and its rows are then left as they are.
pub fn former_wordings<'a>(
    project: &Project,
    rows: impl Iterator<Item = &'a Requirement>,
) -> FxHashSet<String> {
    let paths: BTreeSet<Arc<str>> = rows.map(|row| row.id_span().path).collect();
    let last_commit = |path: &Arc<str>| git::last_commit_of(project.tree.root(), path);
    let commits: BTreeSet<String> = paths.iter().filter_map(last_commit).collect();
    let trees = commits
        .iter()
        .filter_map(|commit| project.tree.at_commit(commit).ok());
    trees
        .flat_map(|tree| spec::read(&project.with_tree(Arc::new(tree)), &mut Vec::new()))
        .flat_map(|revision| revision.sentences)
        .flat_map(|it| [spec::context::split(&it.text).0.to_owned(), it.text])
        .collect()
}
