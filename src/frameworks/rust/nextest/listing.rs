//! Asks nextest which tests the user's filters leave out. Its results do not have those.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::super::arguments::{has_option, take_option};
use crate::frameworks::runner::Job;

/// The options of `nextest run` that `nextest list` refuses, and that take a value.
const RUN_OPTIONS: [&str; 13] = [
    "--test-threads",
    "--jobs",
    "-j",
    "--retries",
    "--flaky-result",
    "--no-tests",
    "--failure-output",
    "--success-output",
    "--status-level",
    "--final-status-level",
    "--show-progress",
    "--max-progress-running",
    "--message-format",
];

/// The same, with no value.
const RUN_FLAGS: [&str; 6] = [
    "--no-fail-fast",
    "--no-capture",
    "--nocapture",
    "--no-output-indent",
    "--hide-progress-bar",
    "--no-input-handler",
];

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Listing {
    /// By the id of the binary.
    rust_suites: BTreeMap<String, Suite>,
}

#[derive(Deserialize)]
struct Suite {
    testcases: BTreeMap<String, ListedTest>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct ListedTest {
    ignored: bool,
    filter_match: FilterMatch,
}

#[derive(Deserialize)]
struct FilterMatch {
    status: String,
}

/// Whether the `command` could leave out a test that its filtersets select. That takes a part of a
/// name, or an option such as `--partition`. Any word that is no option may be a part of a name.
pub fn may_filter(command: &[String]) -> bool {
    let mut words = command.to_vec();
    take_option(&mut words, &RUN_OPTIONS);
    take_option(&mut words, &["-E", "--features", "-F"]);
    let mut arguments = words.iter().skip_while(|word| *word != "run").skip(1);
    let is_run = words.iter().any(|word| word == "run");
    !is_run
        || arguments.any(|word| word == "--" || !word.starts_with('-'))
        || has_option(&words, &["--partition", "--run-ignored", "--rerun", "-R"])
}

impl Listing {
    /// The listing for the tests that `run_command` would run. `None` if nextest gives none.
    pub fn ask(run_command: &[String], job: &Job) -> Option<Self> {
        let mut command = run_command.to_vec();
        take_option(&mut command, &RUN_OPTIONS);
        command.retain(|word| !RUN_FLAGS.contains(&word.as_str()));
        let verb = command.iter().rposition(|word| word == "nextest")? + 1;
        command
            .get(verb)
            .filter(|word| matches!(word.as_str(), "run" | "r"))?;
        command.splice(
            verb..=verb,
            ["list", "--message-format=json"].map(String::from),
        );
        serde_json::from_str(&job.ask(&command).ok()?).ok()
    }

    /// Whether a test of the binary whose name starts with `prefix` is filtered out.
    pub fn leaves_out(&self, binary_id: &str, prefix: &str) -> bool {
        self.rust_suites.get(binary_id).is_none_or(|suite| {
            let from_first = suite.testcases.range(prefix.to_owned()..);
            let mut cases = from_first.take_while(|(name, _)| name.starts_with(prefix));
            cases.any(|(_, case)| !case.ignored && case.filter_match.status != "matches")
        })
    }
}
