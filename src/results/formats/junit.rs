//! JUnit XML, in the dialects of nextest, pytest, Vitest, jest-junit, node, JUnit and GoogleTest.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::Parsed;
use crate::diagnostic::limits;
use crate::model::{Outcome, Record, ReportedName};

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let opening = &text.as_bytes()[..text.len().min(4096)];
    let is_junit = text.trim_start().starts_with('<')
        && memchr::memmem::find(opening, b"<testsuite").is_some();
    is_junit.then(|| parse(text).map_err(|error| error.to_string()))
}

struct Case {
    subject: ReportedName,
    outcome: Outcome,
    message: String,
}

/// Entities of a DOCTYPE are never expanded, so a file cannot grow as it is read.
fn parse(text: &str) -> Result<Parsed, Box<dyn std::error::Error>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parsed = Parsed::default();
    let (mut suites, mut suite_file): (Arc<[String]>, Option<String>) = (Arc::new([]), None);
    let (mut case, mut in_message, mut depth) = (None::<Case>, false, 0usize);
    loop {
        match (reader.read_event()?, &mut case) {
            (Event::Start(_), _) if depth >= limits::NESTING => {
                Err(format!("it nests past the limit of {}", limits::NESTING))?
            }
            (Event::Start(tag), current) => {
                depth += 1;
                match (tag.name().0, current) {
                    ("testsuite", _) => {
                        let [name, file] = attributes(&tag, ["name", "file"])?;
                        suites = suites
                            .iter()
                            .cloned()
                            .chain([name.unwrap_or_default()])
                            .collect();
                        suite_file = file;
                    }
                    ("testcase", _) if tag.try_get_attribute("name")?.is_none() => {
                        Err("its run was interrupted in a test")?
                    }
                    ("testcase", current) => {
                        *current = Some(open_case(&tag, &suites, &suite_file)?)
                    }
                    (verdict @ ("failure" | "error" | "skipped"), Some(case)) => {
                        let [message, kind] = attributes(&tag, ["message", "type"])?;
                        // node gives a failing `todo` both elements, and it is not a failure.
                        let is_excused = case.outcome == Outcome::Skipped
                            && kind.as_deref() == Some("testCodeFailure");
                        let fails =
                            case.outcome == Outcome::Failed || verdict != "skipped" && !is_excused;
                        case.outcome = if fails {
                            Outcome::Failed
                        } else {
                            Outcome::Skipped
                        };
                        case.message += &(message.or(kind).unwrap_or_default() + "\n");
                        in_message = true;
                    }
                    _ => {}
                }
            }
            (Event::End(tag), current) => {
                (depth, in_message) = (depth.saturating_sub(1), false);
                match tag.name().0 {
                    "testsuite" => suites = suites[..suites.len().saturating_sub(1)].into(),
                    "testcase" => parsed.records.extend(
                        current
                            .take()
                            .map(|case| Record::new(case.subject, case.outcome, &case.message)),
                    ),
                    _ => {}
                }
            }
            (Event::Text(text), Some(case)) if in_message => case.message += &text,
            (Event::CData(text), Some(case)) if in_message => case.message += &text,
            (Event::GeneralRef(name), Some(case)) if in_message => {
                case.message += &escape::unescape(&format!("&{};", &*name)).unwrap_or_default()
            }
            (Event::Comment(note), None) => {
                let failures = note
                    .trim()
                    .strip_prefix("fail ")
                    .and_then(|count| count.parse().ok());
                failures.inspect(|&failures| doubt_parents(&mut parsed.records, failures));
            }
            (Event::Eof, _) if depth > 0 => Err("it is cut short")?,
            (Event::Eof, _) => return Ok(parsed),
            _ => {}
        }
    }
}

/// node writes a test that has subtests as a suite, and its own failure only in the count of `failures`.
fn doubt_parents(records: &mut Vec<Record>, failures: usize) {
    if failures
        <= records
            .iter()
            .filter(|record| record.outcome == Outcome::Failed)
            .count()
    {
        return;
    }
    let mut has_failure = BTreeMap::<Vec<String>, bool>::new();
    for record in records.iter() {
        let ReportedName::Case { suites, .. } = &record.name else {
            continue;
        };
        for depth in 1..=suites.len() {
            *has_failure.entry(suites[..depth].to_vec()).or_default() |=
                record.outcome == Outcome::Failed;
        }
    }
    for (mut suites, _) in has_failure
        .into_iter()
        .filter(|(_, has_failure)| !has_failure)
    {
        let name = suites.pop().unwrap_or_default();
        let subject = ReportedName::Case {
            suites: suites.into(),
            class: "test".into(),
            name,
            file: None,
        };
        records.push(Record::new(subject, Outcome::Unfinished, ""));
    }
}

fn open_case(
    tag: &BytesStart,
    suites: &Arc<[String]>,
    suite_file: &Option<String>,
) -> quick_xml::Result<Case> {
    let [class, name, file, status, result] =
        attributes(tag, ["classname", "name", "file", "status", "result"])?;
    // GoogleTest and CTest say these in an attribute alone.
    let outcome = match [status.as_deref(), result.as_deref()] {
        [Some("notrun" | "disabled" | "skipped"), _] | [_, Some("skipped" | "suppressed")] => {
            Outcome::Skipped
        }
        [Some("fail" | "failed"), _] => Outcome::Failed,
        _ => Outcome::Passed,
    };
    let (class, name, file) = (
        class.unwrap_or_default(),
        name.unwrap_or_default(),
        file.or_else(|| suite_file.clone()),
    );
    Ok(Case {
        subject: ReportedName::Case {
            suites: suites.clone(),
            class,
            name,
            file,
        },
        outcome,
        message: String::new(),
    })
}

fn attributes<const N: usize>(
    tag: &BytesStart,
    names: [&str; N],
) -> quick_xml::Result<[Option<String>; N]> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        if let Some(at) = names.iter().position(|name| *name == attribute.key.0) {
            values[at] = Some(escape::unescape(&attribute.value)?.into_owned());
        }
    }
    Ok(values)
}
