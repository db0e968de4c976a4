//! What the JUnit XML of bats's own formatter leaves unsaid. It gives a test that broke off the
//! verdict of the test before, and lays the failure of a hook on the last test.

use crate::model::{Outcome, Record, ReportedName};

/// The `<testsuite>` of one file.
pub struct Suite {
    /// Its `tests`, which counts each test that came to a verdict and each hook that failed.
    verdict_count: usize,
    /// Each with its `time` as it is written.
    cases: Vec<(Record, Option<String>)>,
}

/// What a hook that failed stands around.
pub enum Hook {
    File,
    Suite,
}

impl Suite {
    pub fn new(verdict_count: usize) -> Self {
        Self {
            verdict_count,
            cases: Vec::new(),
        }
    }

    pub fn add(&mut self, record: Record, time: Option<String>) {
        self.cases.push((record, time));
    }

    /// Its records, and any hook that failed with its output.
    pub fn finish(self) -> (Vec<Record>, Option<(Hook, String)>) {
        let hook = self.failed_hook();
        let test_count = self.verdict_count.saturating_sub(hook.iter().len());
        let lacks_verdicts = test_count < self.cases.len();
        let mut records: Vec<Record> = Vec::with_capacity(self.cases.len());
        let mut previous_time = None;
        for (mut record, time) in self.cases {
            let is_attempt = |last: &mut Record| {
                last.outcome == Outcome::Unfinished && is_same_test(last, &record)
            };
            record.was_retried |= records.pop_if(is_attempt).is_some();
            // A case that came to no verdict also repeats the time of the case before.
            if lacks_verdicts && record.outcome == Outcome::Passed && time == previous_time {
                record.outcome = Outcome::Unfinished;
            }
            previous_time = time;
            records.push(record);
        }
        (records, hook)
    }

    fn failed_hook(&self) -> Option<(Hook, String)> {
        let (last, _) = self.cases.last()?;
        let is_in = |hook: &str| {
            last.message
                .contains(&format!("from function `{hook}' in "))
        };
        let hook = if last.outcome != Outcome::Failed {
            return None;
        } else if is_in("teardown_suite") {
            Hook::Suite
        } else if is_in("teardown_file") || self.verdict_count > self.cases.len() {
            Hook::File
        } else {
            return None;
        };
        Some((hook, last.message.clone()))
    }
}

/// Before bats 1.10, the name of a later attempt has `begin` and a number in front.
fn is_same_test(earlier: &Record, later: &Record) -> bool {
    fn name(record: &Record) -> &str {
        let ReportedName::Case { name, .. } = &record.name else {
            return "";
        };
        let numbered = name
            .strip_prefix("begin ")
            .and_then(|it| it.split_once(' '));
        numbered.map_or(name, |(_, name)| name)
    }
    name(earlier) == name(later)
}
