//! Reads the log of PHPUnit's `--log-events-text` for what its JUnit XML leaves out, which is the
//! failure of a hook before a class's first test or after its last.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::Parsed;
use crate::model::{Outcome, Record, ReportedName};

/// The name under which PHPUnit 9 reports such a failure, as a case of the class.
const HOOK_CASE: &str = "tearDownAfterClass";

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    text.starts_with("PHPUnit Started (")
        .then(|| Ok(failed_hooks(text).into()))
}

/// An event names the class that declares the hook, which the class that ran may have inherited.
fn failed_hooks(text: &str) -> Vec<Record> {
    static SUITE: LazyLock<Regex> = lazy_regex!(r"^Test Suite Started \(([^:]+), [0-9]+ tests?\)");
    static HOOK: LazyLock<Regex> =
        lazy_regex!(r"^(Before First|After Last) Test Method (Errored|Failed) \(");
    let (mut records, mut class) = (Vec::new(), String::new());
    let mut lines = text.lines().peekable();
    while let Some(line) = lines.next() {
        if let Some(suite) = SUITE.captures(line) {
            class = suite[1].replace('\\', ".");
        } else if HOOK.is_match(line) {
            let message = format!("{line}\n{}", lines.peek().unwrap_or(&""));
            let name = ReportedName::case(&class, HOOK_CASE);
            records.push(Record::new(name, Outcome::Failed, &message));
        }
    }
    records
}
