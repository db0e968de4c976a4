//! Explains how a generated file differs from what it should hold.

use std::fmt::Write;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::marking::LAYOUT;
use crate::diagnostic::shorten;
use crate::model::is_invisible;
use crate::render::hunks::{Hunk, hunks};

/// Completes the sentence "`MATRIX.md` …". `digest` is that of the `new` text, if it is a matrix.
pub fn reason(old: &str, new: &str, digest: Option<&str>) -> &'static str {
    if old.lines().any(|line| line.starts_with("<<<<<<< ")) {
        "has merge conflict markers"
    } else if !digest.is_some_and(|digest| has_same_digests(old, new, digest)) {
        "is out of date"
    } else if new.contains(LAYOUT) && !old.contains(LAYOUT) {
        "has the right digest, and only needs to be generated again in this version's layout"
    } else {
        "has the right digest, so it was edited by hand or written by another version"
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

/// The first few changed lines, each old one above the new one that is most like it. Rows of
/// requirements come before totals, since a row says what happened.
pub fn short_diff(old: &str, new: &str) -> String {
    const MAX_LINES: usize = 12;
    let (old, new) = (Vec::from_iter(old.lines()), Vec::from_iter(new.lines()));
    let mut changes: Vec<[Option<&str>; 2]> = Vec::new();
    for Hunk { removed, added } in hunks(&old, &new) {
        changes.extend(side_by_side(&old[removed], &new[added]));
    }
    changes.sort_by_key(|lines| !lines.iter().flatten().any(|line| is_requirement_row(line)));

    let (mut out, mut shown) = (String::new(), 0);
    for [old, new] in &changes {
        if shown >= MAX_LINES {
            break;
        }
        let same = old
            .zip(*new)
            .map_or(0, |(old, new)| same_characters(old, new));
        for (sign, line) in [('-', old), ('+', new)] {
            if let Some(line) = line {
                let _ = writeln!(out, "{sign} {}", excerpt(line, same));
                shown += 1;
            }
        }
    }
    match changes.iter().flatten().flatten().count() - shown {
        0 if shown == 0 => out += "only the line break at its end differs\n",
        0 => {}
        more => out += &format!("… and {more} more changed lines\n"),
    }
    out
}

/// Pairs the rows that have the same first cell, and any other lines in their order.
fn side_by_side<'a>(old: &[&'a str], new: &[&'a str]) -> Vec<[Option<&'a str>; 2]> {
    let first_cell = |line: &'a str| Some(line.strip_prefix("| ")?.split_once(" |")?.0);
    let mut unpaired = FxHashMap::<_, Vec<usize>>::default();
    for (position, line) in new.iter().enumerate().rev() {
        unpaired.entry(first_cell(line)).or_default().push(position);
    }
    let mut new: Vec<Option<&str>> = new.iter().copied().map(Some).collect();
    let pair = |line: &&'a str| {
        let position = unpaired.get_mut(&first_cell(line)).and_then(Vec::pop);
        [Some(*line), position.and_then(|it| new[it].take())]
    };
    let mut pairs: Vec<_> = old.iter().map(pair).collect();
    pairs.extend(new.into_iter().flatten().map(|line| [None, Some(line)]));
    pairs
}

fn same_characters(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count()
}

/// The start of a long line, and what follows its first `same` characters. White space that could
/// not be told from a space, or from nothing, is spelt out.
fn excerpt(line: &str, same: usize) -> String {
    const MAX_CHARS: usize = 240;
    const CONTEXT_CHARS: usize = 60;
    let end = line.trim_end_matches(' ').len();
    let is_long = same > MAX_CHARS - CONTEXT_CHARS;
    let mut shown = String::new();
    for (position, (offset, c)) in line.char_indices().enumerate() {
        if is_long && (CONTEXT_CHARS..same - CONTEXT_CHARS).contains(&position) {
            shown.extend((position == CONTEXT_CHARS).then_some('…'));
        } else if offset >= end
            || is_invisible(c) && position == same
            || c.is_whitespace() && c != ' '
        {
            shown.extend(c.escape_unicode());
        } else {
            shown.push(c);
        }
    }
    shorten(&shown, MAX_CHARS)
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
