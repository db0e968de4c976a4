//! How a report names the result files that it rests on.

use std::sync::LazyLock;

use regex::Regex;

use super::csv;
use crate::results::Source;

/// "results/a.xml (2024-05-01T10:00:00Z)".
pub fn describe(source: &Source) -> String {
    match source.date {
        Some(date) => format!("{} ({date})", source.path),
        None => format!("{} (no date)", source.path),
    }
}

/// A line for each of the first `limit` sources, and one for the rest.
pub fn lines(sources: &[Source], limit: usize) -> Vec<String> {
    let (shown, rest) = sources.split_at(limit.min(sources.len()));
    let mut lines: Vec<String> = shown.iter().map(describe).collect();
    let dates = rest.iter().filter_map(|source| source.date);
    if !rest.is_empty() {
        let oldest = dates.min_by_key(|date| date.latest());
        let since = oldest.map_or(String::new(), |date| format!(", the oldest of {date}"));
        lines.push(format!("{} more{since}", rest.len()));
    }
    for line in &mut lines {
        line.insert_str(0, "Results from ");
    }
    lines
}

/// A built-in report in any format, without what it says of its sources.
pub fn without_sources(report: &str) -> String {
    // The array of the JSON, or else a line of the text, the Markdown, the page or the badge.
    static SOURCES: LazyLock<Regex> = lazy_regex!(
        r#"(?m)^  "sources": \[\n(?:    .*\n)*  \],\n|(?:^\n)?^(?:- |<p>|  <desc>)?Results from .*\n?"#
    );
    if csv::is_csv_report(report) {
        return csv::without_sources(report);
    }
    SOURCES.replace_all(report, "").into_owned()
}
