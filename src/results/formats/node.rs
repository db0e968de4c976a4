//! Reads the events of node's test runner, as the reporter that `run` passes to it prints them.
//! node's own JUnit XML will not do: it leaves out the file, and a parent test's own failure.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Parsed, Problem, first_object_contains, json_lines};
use crate::model::{Outcome, Record, ReportedName, Scope};

/// The end of a test, a suite or a file.
#[derive(Deserialize)]
struct Event {
    /// `test:pass` or `test:fail`.
    r#type: String,
    name: String,
    /// How many suites and tests are around it.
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
    first_object_contains(text, "\"type\":\"test:").then(|| Ok(parse(text)))
}

fn parse(text: &str) -> Parsed {
    let events: Vec<Event> = json_lines(text).collect();
    let mut parsed = Parsed::default();
    let mut titles = Vec::new();
    // A suite ends after its tests. Read backwards, its title is known before them.
    for event in events.into_iter().rev() {
        titles.truncate(event.nesting);
        let is_file = titles.is_empty() && event.is_named_after_file();
        titles.push(event.name.clone());
        if is_file {
            parsed.problems.extend(event.into_problem());
        } else if event.kind.as_deref() != Some("suite") {
            parsed.records.push(event.into_record(titles.clone()));
        }
    }
    parsed.records.reverse();
    parsed
}

impl Event {
    fn outcome(&self) -> Outcome {
        if self.skip.is_some() || self.todo.is_some() {
            Outcome::Skipped
        } else if self.r#type == "test:pass" {
            Outcome::Passed
        } else {
            Outcome::Failed
        }
    }

    /// node reports a file that crashes, or runs no tests, as a test with the file's name.
    fn is_named_after_file(&self) -> bool {
        self.line.is_none_or(|line| line == 1) && Path::new(&*self.file).ends_with(&self.name)
    }

    /// What went wrong, for the event of a file.
    fn into_problem(self) -> Option<Problem> {
        if self.outcome() != Outcome::Failed {
            return None;
        }
        let message = format!("`{}` failed outside its tests", self.name);
        let scope = Scope::Titles {
            file: self.file,
            titles: Vec::new(),
        };
        Some(Problem::new(message, self.error).within(scope))
    }

    fn into_record(self, titles: Vec<String>) -> Record {
        let outcome = self.outcome();
        // For TypeScript, node gives a line of the compiled text.
        let line = if self.file.ends_with("js") {
            self.line
        } else {
            None
        };
        let name = ReportedName::Titled {
            file: self.file,
            titles,
            line,
        };
        Record::new(name, outcome, &self.error)
    }
}

#[cfg(test)]
mod tests {
    use crate::results::formats::testing::describe;

    #[test]
    fn a_test_takes_its_titles_from_the_events_after_it() {
        let events = r#"{"type":"test:pass","name":"sub","nesting":2,"file":"a.mjs","line":3}
{"type":"test:fail","name":"parent","nesting":1,"file":"a.mjs","line":2,"error":"got 1"}
{"type":"test:fail","name":"suite","nesting":0,"file":"a.mjs","line":1,"kind":"suite"}
{"type":"test:fail","name":"todo","nesting":0,"file":"b.ts","line":9,"todo":true}
{"type":"test:pass","name":"skip","nesting":0,"file":"b.ts","line":9,"skip":"why"}"#;
        assert_eq!(
            describe("node.jsonl", events),
            [
                "Passed a.mjs:3 suite > parent > sub",
                "Failed a.mjs:2 suite > parent: got 1",
                "Skipped b.ts todo",
                "Skipped b.ts skip"
            ]
        );
    }

    #[test]
    fn a_file_is_not_a_test() {
        let events = r#"{"type":"test:pass","name":"a.js","nesting":0,"file":"/p/a.js","line":1}
{"type":"test:fail","name":"b.js","nesting":0,"file":"/p/b.js","line":1,"error":"crashed"}
{"type":"test:pass","name":"c.js","nesting":0,"file":"/p/c.js","line":5}"#;
        assert_eq!(
            describe("node.jsonl", events),
            [
                "Passed /p/c.js:5 c.js",
                "problem `b.js` failed outside its tests: crashed"
            ]
        );
    }
}
