//! Explains how a generated file differs from what it should hold.

use std::fmt::Write;
use std::ops::Range;

use crate::diagnostic::shorten;
use crate::render::hunks::{Hunk, hunks};

/// Completes the sentence "`MATRIX.md` …". `digest` is that of the `new` text, if it is a matrix.
pub fn reason(old: &str, new: &str, digest: Option<&str>) -> &'static str {
    if old.lines().any(|line| line.starts_with("<<<<<<< ")) {
        "has merge conflict markers"
    } else if digest.is_some_and(|digest| has_same_digests(old, new, digest)) {
        "has the right digest, so it was edited by hand or written by another version"
    } else {
        "is out of date"
    }
}

fn has_same_digests(old: &str, new: &str, digest: &str) -> bool {
    if new.contains(digest) {
        return old.contains(digest);
    }
    // The mergeable layout has a digest on each row, and none for the whole.
    let old_digests = row_digests(old);
    !old_digests.is_empty() && old_digests == row_digests(new)
}

/// The code that is the last cell of each row, as in ``| ping | … | `1a2b3c4d` |``.
fn row_digests(text: &str) -> Vec<&str> {
    text.lines()
        .filter_map(|line| line.strip_suffix("` |")?.rsplit_once("| `"))
        .map(|(_, digest)| digest)
        .collect()
}

/// The bytes of `old` from the first line that differs.
pub fn from_first_change(old: &str, new: &str) -> Range<usize> {
    let pairs = old.bytes().zip(new.bytes());
    let same = pairs.take_while(|(old, new)| old == new).count();
    crate::files::line_start(old, same)..old.len()
}

/// The first few changed lines. Rows of requirements come before totals, since a row says what
/// happened.
pub fn short_diff(old: &str, new: &str) -> String {
    const MAX_LINES: usize = 12;
    const MAX_LINE_CHARS: usize = 240;
    let old: Vec<&str> = old.lines().collect();
    let new: Vec<&str> = new.lines().collect();
    let mut changed: Vec<(char, &str)> = Vec::new();
    for Hunk { removed, added } in hunks(&old, &new) {
        changed.extend(old[removed].iter().map(|line| ('-', line.trim_end())));
        changed.extend(new[added].iter().map(|line| ('+', line.trim_end())));
    }
    changed.sort_by_key(|(_, line)| !is_requirement_row(line));

    let mut out = String::new();
    for (sign, line) in changed.iter().take(MAX_LINES) {
        let _ = writeln!(out, "{sign} {}", shorten(line, MAX_LINE_CHARS));
    }
    if changed.len() > MAX_LINES {
        let _ = writeln!(
            out,
            "… and {} more changed lines",
            changed.len() - MAX_LINES
        );
    }
    out
}

/// A row of any other table ends in the counts of gap, missing and n/a cells.
fn is_requirement_row(line: &str) -> bool {
    const COUNT_COLUMNS: usize = 3;
    let cells_from_last = line.trim_end_matches([' ', '|']).rsplit("| ");
    let ends_in_counts = cells_from_last
        .take(COUNT_COLUMNS)
        .all(|cell| cell.trim().parse::<u64>().is_ok());
    line.starts_with('|') && !ends_in_counts
}
