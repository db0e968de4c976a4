//! What differs between two lists of lines or words.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Each stretch of `old` with the stretch of `new` that took its place.
pub fn hunks(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut input = InternedInput::<&str>::default();
    input.update_before(old.iter().copied());
    input.update_after(new.iter().copied());
    let widen = |range: Range<u32>| range.start as usize..range.end as usize;
    Diff::compute(Algorithm::Myers, &input)
        .hunks()
        .map(|hunk| (widen(hunk.before), widen(hunk.after)))
        .collect()
}

/// A unified diff with no context, and with no header for the file.
pub fn unified(old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let place = |lines: &Range<usize>| {
        format!(
            "{},{}",
            lines.start + usize::from(!lines.is_empty()),
            lines.len()
        )
    };
    let mut lines = Vec::new();
    for (removed, added) in hunks(&old, &new) {
        lines.push(format!("@@ -{} +{} @@", place(&removed), place(&added)));
        lines.extend(old[removed].iter().map(|line| format!("-{line}")));
        lines.extend(new[added].iter().map(|line| format!("+{line}")));
    }
    lines
}
