//! What differs between two lists of lines or words.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// A stretch of the old list, and the stretch of the new one that took its place.
pub struct Hunk {
    pub removed: Range<usize>,
    pub added: Range<usize>,
}

pub fn hunks(old: &[&str], new: &[&str]) -> Vec<Hunk> {
    let mut input = InternedInput::<&str>::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    Diff::compute(Algorithm::Myers, &input)
        .hunks()
        .map(|hunk| Hunk {
            removed: widen(hunk.before),
            added: widen(hunk.after),
        })
        .collect()
}

/// A unified diff with no context, and with no header for the file.
pub fn unified(old: &str, new: &str) -> Vec<String> {
    let old: Vec<&str> = old.lines().collect();
    let new: Vec<&str> = new.lines().collect();
    let mut lines = Vec::new();
    for Hunk { removed, added } in hunks(&old, &new) {
        lines.push(format!(
            "@@ -{} +{} @@",
            header_range(&removed),
            header_range(&added)
        ));
        lines.extend(old[removed].iter().map(|line| format!("-{line}")));
        lines.extend(new[added].iter().map(|line| format!("+{line}")));
    }
    lines
}

/// `first,count`, counted from 1. An empty range is named by the line before it.
fn header_range(lines: &Range<usize>) -> String {
    if lines.is_empty() {
        format!("{},0", lines.start)
    } else {
        format!("{},{}", lines.start + 1, lines.len())
    }
}
