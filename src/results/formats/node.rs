//! The events of node's test runner, one to a line. Its JUnit loses the file, and a parent's own failure.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Parsed, Problem, json_lines, opens_with_key};
use crate::model::{Outcome, Record, ReportedName};

#[derive(Deserialize)]
struct Event {
    r#type: String,
    name: String,
    nesting: usize,
    file: Arc<str>,
    line: Option<usize>,
    kind: Option<String>,
    skip: Option<IgnoredAny>,
    todo: Option<IgnoredAny>,
    #[serde(default)]
    error: String,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    opens_with_key(text, "\"type\":\"test:").then(|| Ok(parse(json_lines(text).collect())))
}

fn parse(events: Vec<Event>) -> Parsed {
    let (mut parsed, mut titles) = (Parsed::default(), Vec::<String>::new());
    // A suite ends after its tests, so read backwards it comes before them.
    for event in events.into_iter().rev() {
        titles.truncate(event.nesting);
        titles.push(event.name);
        let outcome = match event.r#type.as_str() {
            _ if event.skip.is_some() || event.todo.is_some() => Outcome::Skipped,
            "test:pass" => Outcome::Passed,
            _ => Outcome::Failed,
        };
        let is_file = titles.len() == 1
            && event.line.is_none_or(|line| line == 1)
            && Path::new(&*event.file).ends_with(&titles[0]);
        if is_file && outcome == Outcome::Failed {
            parsed.problems.push(Problem::new(
                format!("`{}` failed outside its tests", titles[0]),
                event.error,
            ));
        } else if !is_file && event.kind.as_deref() != Some("suite") {
            // Under a loader for TypeScript, the line is one of the compiled text.
            let line = event.line.filter(|_| event.file.ends_with("js"));
            let subject = ReportedName::Titled {
                file: event.file,
                titles: titles.clone(),
                line,
            };
            parsed
                .records
                .push(Record::new(subject, outcome, &event.error));
        }
    }
    parsed.records.reverse();
    parsed
}
