//! Reads the XML of xUnit 2 and later.

use super::{messages, reported_name, text_in, value};
use crate::files::xml_tree::Element;
use crate::model::{Date, Outcome, Record};
use crate::results::formats::Parsed;

pub fn read(assemblies: &Element) -> Parsed {
    let mut parsed = Parsed::default();
    for assembly in assemblies.children() {
        let [file, day, time] = ["name", "run-date", "run-time"].map(|it| value(assembly, it));
        let date = Date::parse(value(assembly, "start-rtf"))
            .or_else(|| Date::parse(&format!("{day}T{time}")));
        let tests = assembly.find_all("test").into_iter();
        parsed.records.extend(tests.map(|test| Record {
            date,
            ..record(test, file)
        }));
    }
    let classes = messages::classes_of(&parsed.records);
    for error in assemblies.find_all("error") {
        let owner = error.attribute("name").unwrap_or(value(error, "type"));
        let output = text_in(error, &["failure"]);
        parsed
            .problems
            .extend(messages::problems_of_hook(owner, &output, &classes));
    }
    parsed
}

fn record(test: &Element, assembly: &str) -> Record {
    let outcome = match value(test, "result") {
        "Pass" => Outcome::Passed,
        "Fail" => Outcome::Failed,
        "Skip" | "NotRun" => Outcome::Skipped,
        _ => Outcome::Unfinished,
    };
    let [class, method, title] = ["type", "method", "name"].map(|name| value(test, name));
    let name = reported_name(assembly, class, method, title);
    Record::new(name, outcome, &text_in(test, &["failure", "reason"]))
}
