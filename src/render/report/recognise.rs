//! Recognises the built-in reports by their shape, so that `--out` may replace an earlier one.
//!
//! JSON and CSV have no room for a comment that says who wrote them. A page or a badge needs none,
//! because it has features that no other file has.

use std::collections::BTreeMap;

use serde::de::IgnoredAny;

use super::csv::is_csv_report;

/// Whether `text` is a report or an assessment in JSON, HTML, SVG or CSV, as reqmatrix writes them.
pub fn is_report(text: &str) -> bool {
    is_json_report(text) || is_page(text) || is_badge(text) || is_csv_report(text)
}

/// The top-level keys of one kind of JSON document.
struct Keys {
    required: &'static [&'static str],
    optional: &'static [&'static str],
}

const REPORT_KEYS: Keys = Keys {
    required: &["schema", "digest", "totals", "cells"],
    optional: &[
        "selection",
        "layers",
        "orphans",
        "sources",
        "score",
        "scores",
        "audit",
        "unmatched",
    ],
};
const ASSESSMENT_KEYS: Keys = Keys {
    required: &["schema", "tier", "tiers", "next"],
    optional: &["criteria"],
};

impl Keys {
    /// A key that is not known was added by a person, so the document is theirs.
    fn fit(&self, document: &BTreeMap<String, IgnoredAny>) -> bool {
        let is_known = |key: &str| self.required.contains(&key) || self.optional.contains(&key);
        self.required.iter().all(|key| document.contains_key(*key))
            && document.keys().all(|key| is_known(key))
    }
}

fn is_json_report(text: &str) -> bool {
    serde_json::from_str(text)
        .is_ok_and(|document| REPORT_KEYS.fit(&document) || ASSESSMENT_KEYS.fit(&document))
}

/// Pages that earlier versions wrote must match too, so the template has to keep these pieces.
fn is_page(text: &str) -> bool {
    text.trim_start().starts_with("<!doctype html>")
        && text.contains("</main>\n<script type=\"application/json\" id=\"data\">{\"revs\":[")
        && text.trim_end().ends_with("</script>\n</body>\n</html>")
}

fn is_badge(text: &str) -> bool {
    text.starts_with("<svg ")
        && text.contains("role=\"img\" aria-label=\"requirements")
        && text.contains("<clipPath id=\"round\">")
}
