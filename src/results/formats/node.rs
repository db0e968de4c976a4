//! Reads the events of node's test runner, as the reporter that `run` passes to it prints them.
//! node's own JUnit XML will not do: it leaves out the file, and a parent test's own failure.

use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{Parsed, Problem, first_object_contains, json_lines};
use crate::model::{Date, Outcome, Record, ReportedName, Scope};

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Event {
    /// The streams of reqmatrix 0.1 have neither this nor `End`.
    #[serde(rename = "test:begin")]
    Begin { date: String },
    #[serde(rename = "test:pass")]
    Pass(Verdict),
    #[serde(rename = "test:fail")]
    Fail(Verdict),
    /// An error that belongs to no test, or the end of a process in the middle of one.
    #[serde(rename = "test:crash")]
    Crash {
        file: Option<Arc<str>>,
        error: String,
    },
    #[serde(rename = "test:end")]
    End,
}

/// The end of a test, a suite or a file.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Verdict {
    name: String,
    /// How many suites and tests are around it.
    nesting: usize,
    #[serde(default)]
    file: Arc<str>,
    line: Option<usize>,
    kind: Option<String>,
    skip: Option<IgnoredAny>,
    todo: Option<IgnoredAny>,
    expect_failure: Option<IgnoredAny>,
    /// node's `failureType`.
    failure: Option<String>,
    #[serde(default)]
    error: String,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    first_object_contains(text, "\"type\":\"test:").then(|| parse(text))
}

fn parse(text: &str) -> Result<Parsed, String> {
    let events: Vec<Event> = json_lines(text).collect();
    if !is_whole(&events, text) {
        return Err("it is cut short".to_owned());
    }
    let mut reader = Reader::default();
    if let Some(Event::Begin { date }) = events.first() {
        reader.date = Date::parse(date);
    }
    // A suite ends after its tests. Read backwards, its title is known before them.
    for event in events.into_iter().rev() {
        match event {
            Event::Pass(verdict) => reader.add(verdict, Outcome::Passed),
            Event::Fail(verdict) => reader.add(verdict, Outcome::Failed),
            Event::Crash { file, error } => reader.add_crash(file, error),
            Event::Begin { .. } | Event::End => {}
        }
    }
    Ok(reader.finish())
}

/// A stream with no markers is taken as whole unless it ends inside a line or a suite.
fn is_whole(events: &[Event], text: &str) -> bool {
    match events {
        [.., Event::End] => true,
        [Event::Begin { .. }, ..] => false,
        [.., Event::Pass(last) | Event::Fail(last)] => {
            last.nesting == 0 && text.trim_end().ends_with('}')
        }
        _ => false,
    }
}

#[derive(Default)]
struct Reader {
    parsed: Parsed,
    date: Option<Date>,
    /// The suites and tests around the next event, from the outermost in.
    parents: Vec<Parent>,
    /// The failed hooks at the top level of a file, each with that file.
    root_hooks: Vec<(Arc<str>, Problem)>,
}

struct Parent {
    title: String,
    is_skipped: bool,
    /// The failure of a hook of this test, which is a problem only once the test has subtests.
    hook_failure: Option<Problem>,
}

impl Reader {
    fn add(&mut self, verdict: Verdict, outcome: Outcome) {
        self.parents.truncate(verdict.nesting);
        let parent = self.parents.last_mut();
        // node 20 does not pass a suite's `todo` on to its tests.
        let is_skipped =
            verdict.is_skipped(outcome) || parent.as_ref().is_some_and(|parent| parent.is_skipped);
        self.parsed
            .problems
            .extend(parent.and_then(|parent| parent.hook_failure.take()));
        let outcome = if is_skipped {
            Outcome::Skipped
        } else {
            outcome
        };
        let has_failed = outcome == Outcome::Failed;
        if self.parents.is_empty() && verdict.is_named_after_file() {
            if has_failed {
                self.add_file_failure(&verdict);
            }
            return;
        }
        let outer = self.parents.iter().map(|parent| parent.title.clone());
        let titles: Vec<String> = outer.chain([verdict.name.clone()]).collect();
        self.parents.push(Parent {
            title: verdict.name.clone(),
            is_skipped,
            hook_failure: (has_failed && verdict.is_hook_failure() && !verdict.is_suite())
                .then(|| verdict.problem(titles.clone())),
        });
        if !verdict.is_suite() {
            let record = verdict.into_record(titles, outcome);
            self.parsed.records.push(Record {
                date: self.date,
                ..record
            });
        } else if has_failed && !verdict.is_failure_of_others() {
            self.parsed.problems.push(verdict.problem(titles));
        }
    }

    fn add_file_failure(&mut self, verdict: &Verdict) {
        let problem = verdict.problem(Vec::new());
        if verdict.is_hook_failure() {
            self.root_hooks.push((verdict.file.clone(), problem));
        } else {
            self.parsed.problems.push(problem);
        }
    }

    fn add_crash(&mut self, file: Option<Arc<str>>, error: String) {
        self.parsed.problems.push(match file {
            Some(file) => Problem::new(format!("`{file}` failed outside its tests"), error).within(
                Scope::Titles {
                    file,
                    titles: Vec::new(),
                },
            ),
            None => Problem::new("the run failed outside its tests", error),
        });
    }

    fn finish(mut self) -> Parsed {
        let file_of = |record: &Record| match &record.name {
            ReportedName::Titled { file, .. } => Some(file.clone()),
            _ => None,
        };
        let with_tests: FxHashSet<Arc<str>> =
            self.parsed.records.iter().filter_map(file_of).collect();
        // A hook in a file with no tests was imported, and node does not say by which.
        for (file, problem) in self.root_hooks {
            let is_imported = !with_tests.contains(&file);
            self.parsed.problems.push(if is_imported {
                problem.within(Scope::Run)
            } else {
                problem
            });
        }
        self.parsed.records.reverse();
        self.parsed
    }
}

impl Verdict {
    fn is_suite(&self) -> bool {
        self.kind.as_deref() == Some("suite")
    }

    fn is_skipped(&self, outcome: Outcome) -> bool {
        let failed_as_expected = self.expect_failure.is_some() && outcome == Outcome::Passed;
        self.skip.is_some() || self.todo.is_some() || failed_as_expected
    }

    fn is_hook_failure(&self) -> bool {
        self.failure.as_deref() == Some("hookFailed")
    }

    /// Whether a suite failed only because tests in it did, or a suite around it.
    fn is_failure_of_others(&self) -> bool {
        match self.failure.as_deref() {
            Some(failure) => matches!(failure, "subtestsFailed" | "cancelledByParent"),
            None => self.error.is_empty() || self.error.contains(" subtest"),
        }
    }

    /// node reports a file that crashes, runs no tests or has a failing hook as a test with the
    /// file's name.
    fn is_named_after_file(&self) -> bool {
        *self.file == self.name
            || (self.line.is_none_or(|line| line == 1)
                && Path::new(&*self.file).ends_with(&self.name))
    }

    /// Its failure, against the tests inside these `titles` of its file.
    fn problem(&self, titles: Vec<String>) -> Problem {
        let message = format!("`{}` failed outside its tests", self.name);
        let file = self.file.clone();
        Problem::new(message, &self.error).within(Scope::Titles { file, titles })
    }

    fn into_record(self, titles: Vec<String>, outcome: Outcome) -> Record {
        // For TypeScript, node gives a line of the compiled text.
        let line = self.line.filter(|_| self.file.ends_with("js"));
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
    fn a_stream_that_is_cut_off_is_an_error() {
        let begin = r#"{"type":"test:begin","date":"2024-05-01T10:00:00Z"}"#;
        let pass = r#"{"type":"test:pass","name":"a","nesting":0,"file":"a.js"}"#;
        let read = |lines: &[&str]| describe("node.jsonl", &lines.join("\n"));
        assert_eq!(
            read(&[begin, pass, r#"{"type":"test:end"}"#]),
            ["Passed a.js a"]
        );
        for cut_off in [
            &[begin, pass][..],
            &[pass, &pass[..30]],
            &[&pass.replace('0', "1")],
        ] {
            assert_eq!(read(cut_off), ["error: it is cut short"]);
        }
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
