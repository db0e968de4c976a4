//! What `init` left out, and why.

use std::collections::BTreeMap;

use super::terminal::Verbosity;
use crate::actions::init::PassedOver;
use crate::catalogue::{Decision, Outcome};
use crate::diagnostic::count;

const SHOWN_FILES: usize = 12;

/// A line for each reason to ignore an id, and for each file that is passed over.
pub fn account(decisions: &[Decision], files: &[PassedOver], verbosity: Verbosity) -> Vec<String> {
    let mut ignored = BTreeMap::<&str, Vec<&str>>::new();
    for decision in decisions {
        if let Outcome::Ignored(doubt) = decision.outcome {
            ignored
                .entry(doubt.reason())
                .or_default()
                .push(&decision.id);
        }
    }
    let mut lines = Vec::new();
    for (reason, mut ids) in ignored {
        let first = ids[0];
        ids.sort_unstable();
        ids.dedup();
        lines.push(match ids.len() - 1 {
            0 => format!("Ignored {first}: {reason}"),
            more => format!("Ignored {first} and {more} more like it: {reason}"),
        });
    }
    let shown = match verbosity {
        Verbosity::Verbose => files.len(),
        Verbosity::Normal => files.len().min(SHOWN_FILES),
    };
    for PassedOver { path, reason } in &files[..shown] {
        lines.push(format!("Passed over {path}: {reason}"));
    }
    if shown < files.len() {
        let more = count(files.len() - shown, "more file");
        lines.push(format!("Passed over {more}, which `--verbose` names"));
    }
    lines
}
