//! Reads the XML of NUnit 3 and later.

use super::{reported_name, text_in, value};
use crate::files::xml_tree::Element;
use crate::model::{Date, Outcome, Record, Scope};
use crate::results::formats::{Parsed, Problem};

/// What the suites around a test say of it.
#[derive(Clone, Copy, Default)]
struct Place<'a> {
    assembly: &'a str,
    /// A test's own `classname` is that of the class which declares it, and this may be an heir.
    fixture: &'a str,
}

pub fn read(run: &Element) -> Parsed {
    let mut parsed = Parsed::default();
    read_suite(run, Place::default(), &mut parsed);
    parsed
}

/// Gives whether anything in the suite failed.
fn read_suite<'a>(suite: &'a Element, mut place: Place<'a>, parsed: &mut Parsed) -> bool {
    let mut scope = Scope::Run;
    match value(suite, "type") {
        "Assembly" => place.assembly = value(suite, "name"),
        "TestFixture" => {
            // A source of fixtures may give each any `fullname`.
            place.fixture = suite
                .attribute("classname")
                .unwrap_or(value(suite, "fullname"));
        }
        _ => {}
    }
    if !place.fixture.is_empty() {
        let (class, prefix) = (place.fixture.to_owned(), String::new());
        scope = Scope::Class { class, prefix };
    }
    let mut holds_failure = false;
    for child in suite.children() {
        if child.name == "test-suite" {
            holds_failure |= read_suite(child, place, parsed);
        } else if child.name == "test-case" {
            let record = record(child, place);
            holds_failure |= record.outcome == Outcome::Failed;
            parsed.records.push(record);
        }
    }
    let has_failed = value(suite, "result").starts_with("Failed");
    let is_own = value(suite, "site") == "TearDown" || value(suite, "label") == "Cancelled";
    if has_failed && (is_own || !holds_failure) {
        let message = match value(suite, "name") {
            "" => "the run failed outside its tests".to_owned(),
            name => format!("`{name}` failed outside its tests"),
        };
        let problem = Problem::new(message, text_in(suite, &["failure"]));
        parsed.problems.push(problem.within(scope));
    }
    has_failed || holds_failure
}

fn record(case: &Element, place: Place) -> Record {
    let outcome = match value(case, "result") {
        "Passed" => Outcome::Passed,
        "Failed" => Outcome::Failed,
        "Skipped" | "Inconclusive" | "Warning" => Outcome::Skipped,
        _ => Outcome::Unfinished,
    };
    let class = match place.fixture {
        "" => value(case, "classname"),
        fixture => fixture,
    };
    let name = reported_name(
        place.assembly,
        class,
        value(case, "methodname"),
        value(case, "name"),
    );
    Record {
        date: Date::parse(value(case, "start-time")),
        ..Record::new(name, outcome, &text_in(case, &["failure", "reason"]))
    }
}
