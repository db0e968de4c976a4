//! What differs between two lists of lines or words.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::terminal::clean;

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

/// A unified diff of one file with no context, for a terminal.
pub fn file_diff(path: &str, old: &str, new: &str) -> String {
    let lines = unified(old, new);
    if lines.is_empty() {
        return String::new();
    }
    let mut out = format!("--- {0}\n+++ {0}\n", clean(path));
    for line in lines {
        out.extend([&clean(&line), "\n"]);
    }
    out
}

fn unified(old: &str, new: &str) -> Vec<String> {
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
