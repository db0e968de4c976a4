//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::MAX_MESSAGE_CHARS;
use crate::diagnostic::{Diagnostic, count, shorten};
use crate::render::links::file_href;
use crate::render::locate::{self, LocatedEdit, Locator, Position};

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

/// The files that `log` points into.
pub fn files<'a>(findings: &'a [Diagnostic], fallback: &'a str) -> impl Iterator<Item = &'a str> {
    locate::files_of(findings.iter().take(MAX_RESULTS)).chain([fallback])
}

/// A result must have a file, so a finding with no span is put on the file `fallback`.
pub fn log(findings: &[Diagnostic], fallback: &str, locator: &Locator) -> String {
    let (kept, left_out) = findings.split_at(findings.len().min(MAX_RESULTS));
    let results: Vec<Value> = kept
        .iter()
        .map(|finding| result(finding, fallback, locator))
        .collect();
    let mut notifications = Vec::new();
    if !left_out.is_empty() {
        let text = format!("{} left out", count(left_out.len(), "more result"));
        notifications.push(json!({ "level": "warning", "message": { "text": text } }));
    }
    let driver = json!({
        "name": "reqmatrix",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules(kept),
    });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notifications,
            }],
            "columnKind": "unicodeCodePoints",
            "results": results,
        }],
    });
    log.to_string() + "\n"
}

fn rules(findings: &[Diagnostic]) -> Vec<Value> {
    let codes: BTreeSet<&str> = findings.iter().map(|finding| finding.code.name()).collect();
    codes
        .into_iter()
        .map(|code| json!({ "id": code, "shortDescription": { "text": code.replace('-', " ") } }))
        .collect()
}

fn result(finding: &Diagnostic, fallback: &str, locator: &Locator) -> Value {
    const START_OF_FILE: Position = Position { line: 1, column: 1 };
    let path = finding.span.as_ref().map_or(fallback, |span| &span.path);
    let start = locator.position_of(finding).unwrap_or(START_OF_FILE);
    let summary = shorten(&finding.message, MAX_MESSAGE_CHARS);
    let mut result = json!({
        "ruleId": finding.code.name(),
        "level": finding.severity,
        "message": message(&format!("{summary}. Help: {}", finding.help)),
        "locations": [{
            "physicalLocation": {
                "artifactLocation": artifact_location(path, locator),
                "region": { "startLine": start.line, "startColumn": start.column },
            },
        }],
    });
    let edits = locator.fix_of(finding);
    if !edits.is_empty() {
        result["fixes"] = json!([{
            "description": message(&finding.help),
            "artifactChanges": artifact_changes(&edits, locator),
        }]);
    }
    result
}

/// Square brackets would open a link, so they are escaped.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('[', "\\[").replace(']', "\\]") })
}

fn artifact_location(path: &str, locator: &Locator) -> Value {
    json!({ "uri": file_href(locator.in_repository(path)) })
}

/// One change for each file, as SARIF requires.
fn artifact_changes(edits: &[LocatedEdit], locator: &Locator) -> Vec<Value> {
    let mut by_file = BTreeMap::<&str, Vec<Value>>::new();
    for edit in edits {
        by_file.entry(edit.path).or_default().push(json!({
            "deletedRegion": {
                "startLine": edit.start.line,
                "startColumn": edit.start.column,
                "endLine": edit.end.line,
                "endColumn": edit.end.column,
            },
            "insertedContent": { "text": edit.text },
        }));
    }
    let mut changes = Vec::new();
    for (path, replacements) in by_file {
        changes.push(json!({
            "artifactLocation": artifact_location(path, locator),
            "replacements": replacements,
        }));
    }
    changes
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::result;
    use crate::render::locate::tests::{diagnostic_with_fix, locator};

    #[test]
    fn a_fix_becomes_replacements_in_a_file_of_the_repository() {
        let mut diagnostic = diagnostic_with_fix();
        let region = json!({ "startLine": 2, "startColumn": 3, "endLine": 3, "endColumn": 1 });
        assert_eq!(
            result(&diagnostic, "", &locator())["fixes"],
            json!([{
                "description": { "text": "write `ping`" },
                "artifactChanges": [{
                    "artifactLocation": { "uri": "app/a.rs" },
                    "replacements": [{
                        "deletedRegion": region,
                        "insertedContent": { "text": "ping " },
                    }],
                }],
            }])
        );
        diagnostic.fix.clear();
        assert_eq!(result(&diagnostic, "", &locator()).get("fixes"), None);
    }
}
