//! Knows the built-in reports by their shape. JSON and CSV have no room for a mark that says who
//! wrote them, and a page or a badge has features that nothing else has.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::csv::is_csv_report;

/// Whether `text` is a report or an assessment in JSON, HTML, SVG or CSV, as reqmatrix writes them.
pub fn is_report(text: &str) -> bool {
    is_json_report(text) || is_page(text) || is_badge(text) || is_csv_report(text)
}

fn is_json_report(text: &str) -> bool {
    const REPORT_KEYS: [&str; 8] = [
        "schema",
        "digest",
        "totals",
        "cells",
        "score",
        "scores",
        "audit",
        "unmatched",
    ];
    const ASSESSMENT_KEYS: [&str; 5] = ["schema", "tier", "tiers", "next", "criteria"];
    let Ok(document) = serde_json::from_str::<BTreeMap<String, IgnoredAny>>(text) else {
        return false;
    };
    // The first four keys are always there. Any key that is not known was added by a person.
    let fits = |keys: &[&str]| {
        keys[..4].iter().all(|key| document.contains_key(*key))
            && document.keys().all(|key| keys.contains(&key.as_str()))
    };
    fits(&REPORT_KEYS) || fits(&ASSESSMENT_KEYS)
}

fn is_page(text: &str) -> bool {
    text.trim_start().starts_with("<!doctype html>")
        && text.contains("</main>\n<script type=\"application/json\" id=\"data\">{\"revs\":[")
        && text.trim_end().ends_with("</script>\n</body>\n</html>")
}

fn is_badge(text: &str) -> bool {
    text.starts_with("<svg ")
        && text.contains("role=\"img\" aria-label=\"requirements: ")
        && text.contains("<clipPath id=\"round\">")
}
