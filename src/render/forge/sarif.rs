//! Findings as SARIF 2.1.0, for code scanning.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::MAX_MESSAGE_CHARS;
use crate::claims::lock::Fingerprint;
use crate::diagnostic::{Code, Diagnostic, count, shorten};
use crate::render::links::file_href;
use crate::render::locate::{self, LocatedEdit, Locator, Position};
use crate::spec::plain_text;

/// GitHub refuses a run with more.
const MAX_RESULTS: usize = 25_000;

/// The files that `log` points into.
pub fn files<'a>(findings: &'a [Diagnostic], fallback: &'a str) -> impl Iterator<Item = &'a str> {
    locate::files_of(findings.iter().take(MAX_RESULTS)).chain([fallback])
}

/// A result must have a file, so a finding with no span is put on the file `fallback`.
pub fn log(findings: &[Diagnostic], fallback: &str, locator: &Locator) -> String {
    let (kept, left_out) = findings.split_at(findings.len().min(MAX_RESULTS));
    let mut repeats = FxHashMap::default();
    let with_fingerprint = |finding: &Diagnostic| {
        let mut result = result(finding, fallback, locator);
        let fingerprint = fingerprint(finding, &mut repeats);
        // GitHub reads no other key.
        result["partialFingerprints"] = json!({ "primaryLocationLineHash": fingerprint });
        result
    };
    let results: Vec<Value> = kept.iter().map(with_fingerprint).collect();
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
    let codes = findings.iter().map(|it| (it.code.name(), it.code));
    BTreeMap::from_iter(codes).into_values().map(rule).collect()
}

fn rule(code: Code) -> Value {
    let name = code.name();
    let mut rule = json!({ "id": name, "shortDescription": { "text": name.replace('-', " ") } });
    if let Some(explanation) = code.explanation() {
        rule["fullDescription"] = json!({ "text": plain_text(&explanation.meaning) });
        rule["help"] = json!({ "text": plain_text(&explanation.fix) });
    }
    rule
}

/// What an alert is known by from one run to the next. It leaves out the line, so an alert that only
/// moves is not closed and opened again. `repeats` counts the findings that are alike.
fn fingerprint(finding: &Diagnostic, repeats: &mut FxHashMap<Fingerprint, usize>) -> String {
    let path = finding.span.as_ref().map_or("", |span| &span.path);
    let hash = Fingerprint::of_parts(&[finding.code.name(), "\n", path, "\n", &finding.message]);
    let number = repeats.entry(hash).or_default();
    *number += 1;
    format!("{hash}:{number}")
}

fn result(finding: &Diagnostic, fallback: &str, locator: &Locator) -> Value {
    const START_OF_FILE: Position = Position { line: 1, column: 1 };
    let path = finding.span.as_ref().map_or(fallback, |span| &span.path);
    let start = locator.position_of(finding).unwrap_or(START_OF_FILE);
    let end = locator.end_of(finding).unwrap_or(start);
    let summary = shorten(&finding.message, MAX_MESSAGE_CHARS);
    let mut result = json!({
        "ruleId": finding.code.name(),
        "level": finding.severity,
        "message": message(&format!("{summary}. Help: {}", finding.help)),
        "locations": [{
            "physicalLocation": {
                "artifactLocation": artifact_location(path, locator),
                "region": region(start, end),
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

fn region(start: Position, end: Position) -> Value {
    json!({
        "startLine": start.line,
        "startColumn": start.column,
        "endLine": end.line,
        "endColumn": end.column,
    })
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
            "deletedRegion": region(edit.start, edit.end),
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
