//! Streams of one JSON object a line. Builds and tests print into the same stream, so other lines
//! are passed over. Each format notices for itself when an event that it needs is missing.

use serde::Deserialize;

pub fn json_lines<'a, T: Deserialize<'a>>(text: &'a str) -> impl Iterator<Item = T> {
    text.lines()
        .filter(|line| line.starts_with('{'))
        .filter_map(|line| serde_json::from_str(line).ok())
}

/// Whether the first line that opens with `{`, among the first thousand, contains `needle`.
pub fn first_object_contains(text: &str, needle: &str) -> bool {
    const LINES_SEARCHED: usize = 1000;
    text.lines()
        .take(LINES_SEARCHED)
        .find(|line| line.starts_with('{'))
        .is_some_and(|line| line.contains(needle))
}
