//! The failures outside a test that .NET's libraries report only in words.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Outcome, Record, ReportedName, Scope};
use crate::results::formats::{Parsed, Problem};

/// What an adapter or the test platform has logged.
pub struct Message<'a> {
    pub is_error: bool,
    pub text: &'a str,
}

/// Adds a problem for each failure that the `messages` or the failed records speak of.
pub fn add_problems(parsed: &mut Parsed, messages: &[Message]) {
    let mut failed_hooks = Vec::new();
    let mut is_cause = false;
    for Message { is_error, text } in messages {
        if let Some(owner) = owner_of_failed_hook(text) {
            failed_hooks.push((owner, *text));
        } else if *is_error && !is_cause && !only_repeats_results(text) {
            let problem = Problem::new("the run failed outside its tests", *text);
            parsed.problems.push(problem);
        }
        // NUnit gives the cause of such a failure in a message of its own.
        is_cause = text.contains(" failed for test fixture ");
    }
    // xUnit 3 makes up a test for the failure, and MSTest may give it to a test of another class.
    for record in parsed
        .records
        .iter()
        .filter(|it| it.outcome == Outcome::Failed)
    {
        if let ReportedName::Case { name, .. } = &record.name {
            let owner =
                owner_of_failed_hook(name).or_else(|| owner_of_failed_hook(&record.message));
            failed_hooks.extend(owner.map(|owner| (owner, &*record.message)));
        }
    }
    failed_hooks.sort_by_key(|&(owner, _)| owner);
    failed_hooks.dedup_by_key(|&mut (owner, _)| owner);
    let classes = classes_of(&parsed.records);
    for (owner, output) in failed_hooks {
        parsed
            .problems
            .extend(problems_of_hook(owner, output, &classes));
    }
}

/// The class, test, collection or assembly whose set-up or clean-up `text` says has failed.
fn owner_of_failed_hook(text: &str) -> Option<&str> {
    static FAILURE: LazyLock<Regex> = lazy_regex!(concat!(
        r"\[Test (?:[A-Za-z]+ )?Cleanup Failure \((.*?)\)\]",
        r"|^(?:Set[uU]p|TearDown) failed for test fixture (.*)",
        r"|Class Cleanup method ([^ ]+)\.[^ .]+ failed",
        r"|(Assembly Cleanup) method [^ ]+ failed",
    ));
    let groups = FAILURE.captures(text)?;
    let owner = groups.iter().skip(1).flatten().next()?;
    Some(owner.as_str().trim())
}

/// The platform exits with 2 if a test failed, and with 8 if a filter left none to run.
fn only_repeats_results(error: &str) -> bool {
    error.trim_end().ends_with("[FAIL]")
        || ["2", "8"]
            .iter()
            .any(|code| error.starts_with(&format!("Exit code indicates failure: '{code}'")))
}

pub fn classes_of(records: &[Record]) -> BTreeSet<&str> {
    let classes = records.iter().filter_map(|record| match &record.name {
        ReportedName::Case { class, .. } if !class.is_empty() => Some(&**class),
        _ => None,
    });
    classes.collect()
}

/// It counts against each of the `classes` that `owner` is or is a test of, or else against the whole run.
pub fn problems_of_hook(owner: &str, output: &str, classes: &BTreeSet<&str>) -> Vec<Problem> {
    let is_owner = |class: &&&str| {
        // MSTest gives no namespace.
        class.rsplit(['.', '+']).next() == Some(owner)
            || owner
                .strip_prefix(**class)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let of_class = |&class: &&str| {
        let scope = Scope::Class {
            class: class.to_owned(),
            prefix: String::new(),
        };
        Problem::new(format!("`{class}` failed outside its tests"), output).within(scope)
    };
    let mut problems: Vec<Problem> = classes.iter().filter(is_owner).map(of_class).collect();
    if problems.is_empty() {
        problems.push(Problem::new(
            format!("`{owner}` failed outside its tests"),
            output,
        ));
    }
    problems
}
