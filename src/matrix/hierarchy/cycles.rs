//! Finds the requirements that are their own ancestors.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Hierarchy;
use crate::diagnostic::{Code, Diagnostic};
use crate::matrix::Matrix;

/// A longer cycle is shown by its first links.
const MOST_SHOWN: usize = 8;

/// One for each cycle, however many revisions have it. Of cycles that share a node, one is found.
pub fn errors(hierarchy: &Hierarchy, matrix: &Matrix) -> Vec<Diagnostic> {
    let tangled = hierarchy.tangled();
    let is_tangled = |node: &usize| tangled.binary_search(node).is_ok();
    // For each node that has been visited, the node at which that walk started.
    let mut walks = FxHashMap::default();
    let (mut errors, mut reported) = (Vec::new(), FxHashSet::default());
    for &start in &tangled {
        let (mut path, mut node) = (Vec::new(), start);
        while !walks.contains_key(&node) {
            walks.insert(node, start);
            path.push(node);
            // A tangled node always has a tangled child.
            let mut children = hierarchy.children[node].iter().copied();
            node = children.find(is_tangled).unwrap_or(node);
        }
        if let Some(first) = path.iter().position(|&visited| visited == node)
            && reported.insert(&matrix.requirement_of(node).id)
        {
            errors.push(error(&path[first..], matrix));
        }
    }
    errors
}

/// Each node of `cycle` is a parent of the next, and the last is one of the first.
fn error(cycle: &[usize], matrix: &Matrix) -> Diagnostic {
    let first = matrix.requirement_of(cycle[0]);
    let upwards = cycle.iter().rev().take(MOST_SHOWN);
    let mut ids = vec![&*first.id];
    ids.extend(upwards.map(|&node| &*matrix.requirement_of(node).id));
    if cycle.len() > MOST_SHOWN {
        ids.extend(["…", &first.id]);
    }
    let message = format!(
        "`{}` is its own ancestor, so it is missing: {}",
        first.id,
        ids.join(" → ")
    );
    let help = "each arrow leads to a parent; remove one of those links";
    Diagnostic::error(Code::ParentCycle, message, help).at(&first.span)
}
