//! What `extract` changed, for a terminal.

use std::fmt::Write;

use super::terminal::{Verbosity, clean};
use crate::actions::extract::RevisionChanges;

/// How many ids are listed for each kind of change.
const MAX_IDS: usize = 20;

/// The counts for one revision, and the ids of the rows that need a look.
pub fn revision_changes(changes: &RevisionChanges, verbosity: Verbosity) -> String {
    let listed = [
        ("added", &changes.added),
        ("reworded", &changes.reworded),
        ("dropped", &changes.dropped),
    ];
    if changes.extended.is_empty() && listed.iter().all(|(_, ids)| ids.is_empty()) {
        return String::new();
    }
    let mut heading = String::new();
    if let Some(rev) = &changes.rev {
        heading.extend([rev, ": "]);
    }
    for (kind, ids) in listed {
        let _ = write!(heading, "{} {kind}, ", ids.len());
    }
    let mut out = format!(
        "{}{} carried over\n",
        clean(&heading),
        changes.extended.len()
    );

    let limit = verbosity.limit(MAX_IDS);
    for (kind, ids) in listed {
        for id in ids.iter().take(limit) {
            let _ = writeln!(out, "  {kind:8}  {}", clean(id));
        }
        if ids.len() > limit {
            let hidden = ids.len() - limit;
            let _ = writeln!(out, "  {kind:8}  and {hidden} more; `--verbose` shows them");
        }
    }
    out
}
