//! The MCP conformance suite's folders: `[server-]SCENARIO-TIMESTAMP/checks.json`. Only the path says what ran.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use super::{Outcome, Parsed, Record, ResultFile, Scenario, Subject};

const FILE: &str = "checks.json";

static STAMPED: LazyLock<Regex> = lazy_regex!(r"^(.+)-(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z)$");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Check {
    id: String,
    status: Status,
    description: Option<String>,
    error_message: Option<String>,
    spec_references: Option<Vec<Reference>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Success,
    Failure,
    Warning,
    Skipped,
    Info,
}

#[derive(Deserialize)]
struct Reference {
    id: String,
}

pub fn read(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    path.ends_with(FILE)
        .then(|| match serde_json::from_str::<Vec<Check>>(text) {
            _ if text.trim().is_empty() => Err("it is empty".into()),
            Ok(checks) if checks.is_empty() => Err("it holds no checks".into()),
            Ok(checks) => Ok(Parsed {
                records: checks.into_iter().map(record).collect(),
                problems: Vec::new(),
            }),
            Err(error) => Err(error.to_string()),
        })
}

fn record(check: Check) -> Record {
    let outcome = match check.status {
        Status::Success => Outcome::Passed,
        Status::Failure => Outcome::Failed,
        Status::Warning => Outcome::Warned,
        Status::Skipped => Outcome::Skipped,
        Status::Info => Outcome::Info,
    };
    let message = check
        .error_message
        .or(check.description)
        .filter(|_| !matches!(outcome, Outcome::Passed | Outcome::Info));
    let references = check
        .spec_references
        .into_iter()
        .flatten()
        .map(|reference| reference.id)
        .collect();
    Record {
        references,
        ..Record::new(
            Subject::Check(check.id),
            outcome,
            &message.unwrap_or_default(),
        )
    }
}

/// The files that runs which made a folder, and then threw, did not write.
pub fn unwritten(place: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = ignore::WalkBuilder::new(place)
        .standard_filters(false)
        .build()
        .flatten();
    let runs = entries.filter(|entry| {
        entry.file_type().is_some_and(|it| it.is_dir())
            && STAMPED.is_match(&entry.file_name().to_string_lossy())
    });
    runs.map(|run| run.path().join(FILE))
        .filter(|file| !file.exists())
}

/// `place` is what the user pointed at. Folders above it may give the role and revision, but not the name.
pub fn scenario(file: &Path, place: &Path) -> Option<Scenario> {
    static REVISION: LazyLock<Regex> = lazy_regex!(r"^(\d{4}-\d\d-\d\d|draft)$");
    let folder = file.parent().filter(|_| file.ends_with(FILE))?;
    let mut parts = folder.iter().rev().filter_map(|part| part.to_str());
    let leaf = parts.next()?;
    let (leaf, started) = STAMPED
        .captures(leaf)
        .map_or((leaf, ""), |found| found.extract::<2>().1.into());
    let above: Vec<&str> = parts.collect();
    let role_of = |part: &str| {
        ["server", "client"]
            .into_iter()
            .find(|role| part.split(['-', '_']).any(|word| word == *role))
    };
    let below_place = folder
        .strip_prefix(place)
        .map_or(0, |below| below.iter().count().saturating_sub(1));
    let nested = above
        .iter()
        .take_while(|part| role_of(part).is_none() && !REVISION.is_match(part))
        .count();

    let has_client_log = folder.join("stdout.txt").exists();
    let by_name = if leaf.starts_with("server-") && !has_client_log {
        "server"
    } else {
        "client"
    };
    let role = above
        .get(nested)
        .filter(|part| matches!(**part, "server" | "client"))
        .copied()
        .unwrap_or(by_name);
    let leaf = leaf
        .strip_prefix("server-")
        .filter(|_| role == "server")
        .unwrap_or(leaf);
    let name_with = |depth: usize| {
        above[..depth]
            .iter()
            .rev()
            .chain([&leaf])
            .copied()
            .collect::<Vec<_>>()
            .join("/")
    };
    Some(Scenario {
        name: name_with(nested.min(below_place)),
        longer_names: (0..=nested.min(3)).rev().map(name_with).collect(),
        role: role.to_owned(),
        rev: above
            .iter()
            .take(below_place + 3)
            .find(|part| REVISION.is_match(part))
            .map(|part| (*part).to_owned()),
        group: None,
        started: started.to_owned(),
    })
}

/// Of a scenario's runs in one folder only the newest counts, even if it is broken.
pub fn keep_newest<T>(files: &mut Vec<(ResultFile, T)>) {
    let run_of = |file: &ResultFile| {
        let scenario = file.scenario.as_ref()?;
        Some((
            (
                file.path.parent()?.parent()?.to_owned(),
                scenario.name.clone(),
                scenario.role.clone(),
            ),
            scenario.started.clone(),
        ))
    };
    let mut runs: Vec<_> = files.iter().filter_map(|(file, _)| run_of(file)).collect();
    runs.sort();
    let newest: BTreeMap<_, String> = runs.into_iter().collect();
    files.retain(|(file, _)| {
        run_of(file).is_none_or(|(scenario, started)| newest.get(&scenario) == Some(&started))
    });
}

pub fn group(records: &[Record]) -> Option<String> {
    static SEP: LazyLock<Regex> = lazy_regex!(r"^(?i)SEP-\d+");
    records
        .iter()
        .flat_map(|record| &record.references)
        .find_map(|id| Some(SEP.find(id)?.as_str().to_uppercase()))
}
