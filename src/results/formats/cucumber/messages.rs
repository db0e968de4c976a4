//! Reads Cucumber's messages, a stream of one JSON object a line.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;

use super::{Step, record};
use crate::model::{Date, Outcome, Record, ReportedName};
use crate::results::formats::{Parsed, Problem, first_object_contains, json_lines};

const OUTSIDE: &str = "the run failed outside its scenarios";

/// The messages that say something of results.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Message {
    GherkinDocument(Value),
    ParseError {
        message: String,
    },
    Pickle(Pickle),
    TestCase {
        id: String,
        pickle_id: String,
        test_steps: Vec<serde::de::IgnoredAny>,
    },
    TestCaseStarted {
        id: String,
        test_case_id: String,
        timestamp: Time,
    },
    TestStepFinished {
        test_case_started_id: String,
        test_step_result: StepResult,
    },
    TestRunHookFinished {
        result: StepResult,
    },
    TestRunFinished {
        success: Option<bool>,
        message: Option<String>,
        exception: Option<Value>,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pickle {
    id: String,
    uri: Arc<str>,
    name: String,
    /// That of its scenario, and then that of its row.
    ast_node_ids: Vec<String>,
}

#[derive(Deserialize)]
struct Time {
    seconds: i64,
    nanos: i32,
}

#[derive(Deserialize)]
struct StepResult {
    status: String,
    message: Option<String>,
}

/// A pickle that is to be run, with its last attempt.
#[derive(Default)]
struct TestCase {
    pickle_id: String,
    step_count: usize,
    attempts: usize,
    date: Option<Date>,
    results: Vec<StepResult>,
}

#[derive(Default)]
struct Run {
    /// The line of each scenario and row, by its id.
    lines: FxHashMap<String, usize>,
    pickles: FxHashMap<String, Pickle>,
    cases: Vec<TestCase>,
    /// Positions in `cases`, by the id of the case or of an attempt at it.
    positions: FxHashMap<String, usize>,
    problems: Vec<Problem>,
    /// `None` until the run has finished.
    is_success: Option<bool>,
}

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let has = |needle| first_object_contains(text, needle);
    (has("{\"meta\":") && has("\"protocolVersion\"")).then(|| {
        let mut run = Run::default();
        json_lines(text).for_each(|message| run.add(message));
        Ok(run.finish())
    })
}

impl Run {
    fn add(&mut self, message: Message) {
        match message {
            Message::GherkinDocument(document) => self.add_lines(&document),
            Message::ParseError { message } => self.add_problem("a feature is not valid", message),
            Message::Pickle(pickle) => drop(self.pickles.insert(pickle.id.clone(), pickle)),
            Message::TestCase {
                id,
                pickle_id,
                test_steps,
            } => {
                self.positions.insert(id, self.cases.len());
                self.cases.push(TestCase {
                    pickle_id,
                    step_count: test_steps.len(),
                    ..TestCase::default()
                });
            }
            Message::TestCaseStarted {
                id,
                test_case_id,
                timestamp,
            } => self.start_attempt(id, &test_case_id, &timestamp),
            Message::TestStepFinished {
                test_case_started_id,
                test_step_result,
            } => {
                if let Some(&at) = self.positions.get(&test_case_started_id) {
                    self.cases[at].results.push(test_step_result);
                }
            }
            Message::TestRunHookFinished { result } if result.status == "FAILED" => {
                self.add_problem(
                    "a hook of the run failed",
                    result.message.unwrap_or_default(),
                );
            }
            Message::TestRunHookFinished { .. } => {}
            Message::TestRunFinished {
                success,
                message,
                exception,
            } => {
                self.is_success = Some(success != Some(false));
                if exception.is_some() {
                    self.add_problem(OUTSIDE, message.unwrap_or_default());
                }
            }
        }
    }

    /// The JSON parser has bounded the depth of `node`.
    fn add_lines(&mut self, node: &Value) {
        if let (Some(id), Some(line)) = (node["id"].as_str(), node["location"]["line"].as_u64()) {
            self.lines
                .extend(line.try_into().map(|line| (id.to_owned(), line)));
        }
        match node {
            Value::Array(items) => items.iter().for_each(|item| self.add_lines(item)),
            Value::Object(fields) => fields.values().for_each(|field| self.add_lines(field)),
            _ => {}
        }
    }

    fn start_attempt(&mut self, id: String, case_id: &str, time: &Time) {
        let Some(&at) = self.positions.get(case_id) else {
            return;
        };
        self.positions.insert(id, at);
        let case = &mut self.cases[at];
        case.attempts += 1;
        case.results.clear();
        case.date = Timestamp::new(time.seconds, time.nanos)
            .ok()
            .and_then(Date::exact);
    }

    fn add_problem(&mut self, message: &str, output: String) {
        self.problems.push(Problem::new(message, output));
    }

    fn finish(mut self) -> Parsed {
        let records: Vec<Record> = self.cases.iter().filter_map(|it| self.record(it)).collect();
        let is_explained = !self.problems.is_empty()
            || (records.iter()).any(|record| record.outcome == Outcome::Failed);
        match self.is_success {
            None => self.add_problem("the run of Cucumber did not finish", String::new()),
            Some(false) if !is_explained => self.add_problem(OUTSIDE, String::new()),
            Some(_) => {}
        }
        let problems = self.problems;
        Parsed { records, problems }
    }

    fn record(&self, case: &TestCase) -> Option<Record> {
        let pickle = self.pickles.get(&case.pickle_id)?;
        let name = ReportedName::Titled {
            file: pickle.uri.clone(),
            titles: vec![pickle.name.clone()],
            line: (pickle.ast_node_ids.last()).and_then(|id| self.lines.get(id).copied()),
        };
        let step = |at: usize| {
            let result = case.results.get(at);
            Step {
                status: result.map_or("", |result| &result.status),
                message: result.and_then(|it| it.message.clone()).unwrap_or_default(),
            }
        };
        let steps: Vec<Step> = (0..case.step_count.max(case.results.len()))
            .map(step)
            .collect();
        Some(Record {
            date: case.date,
            was_retried: case.attempts > 1,
            ..record(name, &steps)
        })
    }
}
