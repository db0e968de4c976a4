//! The text of one Rust test binary. Tests can print into it, so it is believed only where it adds up.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::{Parsed, Problem};
use crate::frameworks::runner::LIBTEST_FILE;
use crate::model::{Outcome, Record, ReportedName};

pub fn read(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    path.ends_with(LIBTEST_FILE).then(|| Ok(parse(text)))
}

fn parse(text: &str) -> Parsed {
    static SUMMARY: LazyLock<Regex> =
        lazy_regex!(r"test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored;");
    let text = text.replace("\r\n", "\n");
    let (listing, failures) = text.split_once("\nfailures:\n").unwrap_or((&text, ""));
    let listing = listing
        .split_once("\nsuccesses:\n")
        .map_or(listing, |(listing, _)| listing);
    let mut outcomes = outcomes(listing);
    let failed = text
        .rsplit_once("\nfailures:\n")
        .into_iter()
        .flat_map(|(_, list)| list.lines().map_while(|line| line.strip_prefix("    ")));
    outcomes.extend(failed.map(|name| (name, Outcome::Failed)));

    let counted = [Outcome::Passed, Outcome::Failed, Outcome::Skipped].map(|wanted| {
        outcomes
            .values()
            .filter(|it| **it == wanted)
            .count()
            .to_string()
    });
    let problem = match SUMMARY
        .captures_iter(&text)
        .last()
        .map(|summary| summary.extract::<3>().1)
    {
        Some(summary) if summary == counted => None,
        Some(_) => Some("the lines of a test binary do not add up to its summary"),
        None if text.trim().is_empty() => None,
        None => Some("a test binary ended with no summary, as after a crash or an exit"),
    };
    let mut outputs = BTreeMap::new();
    outputs.extend(
        failures
            .split("\n---- ")
            .filter_map(|section| section.split_once(" stdout ----\n")),
    );
    let record = |(name, outcome): (&str, Outcome)| {
        let output = outputs.get(name).map_or("", |output| {
            output.split("\nfailures:\n").next().unwrap_or_default()
        });
        let is_believed = problem.is_none() || outcome == Outcome::Failed;
        Record::new(
            ReportedName::case("", name),
            if is_believed {
                outcome
            } else {
                Outcome::Unfinished
            },
            output,
        )
    };
    let problems = problem
        .iter()
        .map(|problem| Problem::new((*problem).to_owned(), listing.to_owned()))
        .collect();
    Parsed {
        records: outcomes.into_iter().map(record).collect(),
        problems,
    }
}

fn outcomes(listing: &str) -> BTreeMap<&str, Outcome> {
    static LINE: LazyLock<Regex> = lazy_regex!(r"test (\S+)(?: - should panic)? \.\.\. ?(.*)");
    let (mut outcomes, mut awaiting) = (BTreeMap::new(), None);
    for line in listing.lines() {
        // What a child process prints may come between a name and its verdict.
        let (name, verdict) = match LINE.captures(line).map(|found| found.extract::<2>().1) {
            Some([name, verdict]) => (Some(name), verdict),
            None => (awaiting, line),
        };
        let outcome = match verdict {
            "ok" => Outcome::Passed,
            _ if verdict.ends_with("FAILED") => Outcome::Failed,
            _ if verdict == "ignored" || verdict.starts_with("ignored, ") => Outcome::Skipped,
            _ if verdict.ends_with("ok") && awaiting.is_none() => Outcome::Passed,
            _ => Outcome::Unfinished,
        };
        awaiting = name.filter(|_| outcome == Outcome::Unfinished);
        outcomes.extend(name.map(|name| (name, outcome)));
    }
    outcomes
}
