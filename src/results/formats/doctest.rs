//! Reads the XML that doctest writes with `--reporters=xml`.

use std::error::Error;
use std::path::Path;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::Parsed;
use super::junit::attributes;
use crate::diagnostic::limits;
use crate::model::{Outcome, Record, ReportedName};

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let root = text
        .split_once("?>")
        .filter(|_| text.starts_with("<?xml"))?
        .1;
    let is_doctest = root.trim_start().starts_with("<doctest ");
    is_doctest.then(|| parse(text).map_err(|error| error.to_string()))
}

/// Refuses the JUnit XML of a doctest that shows a test which calls `FAIL` as passed.
pub fn check_junit_version(version: &str) -> Result<(), String> {
    let numbers: Vec<u32> = version
        .split('.')
        .map_while(|part| part.parse().ok())
        .collect();
    if numbers[..] < [2, 4, 11][..] {
        return Err(format!(
            "the JUnit XML of doctest {version} leaves out some failures, so use `--reporters=xml`"
        ));
    }
    Ok(())
}

fn parse(text: &str) -> Result<Parsed, Box<dyn Error>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    loop {
        match reader.read_event()? {
            Event::Start(tag) => parser.start_element(&tag)?,
            Event::End(tag) if tag.name().0 == "doctest" => return Ok(parser.records.into()),
            Event::End(tag) => parser.end_element(tag.name().0),
            Event::Text(text) => parser.add_text(&text),
            Event::GeneralRef(name) => {
                parser.add_text(&escape::unescape(&format!("&{};", &*name)).unwrap_or_default())
            }
            Event::Eof => return Err("it is cut short".into()),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Parser {
    records: Vec<Record>,
    /// The open test, and then its open subcases.
    open: Vec<Part>,
    file: Option<String>,
    /// Where the records of the open test start.
    first_record: usize,
    /// doctest's verdict on the open test. A test that a filter left out has none.
    has_passed: Option<bool>,
    in_failure: bool,
}

/// A test or a subcase.
struct Part {
    /// With the names of the parts around it.
    name: String,
    /// What failed directly in it.
    failure: Option<String>,
}

impl Parser {
    fn start_element(&mut self, tag: &BytesStart) -> Result<(), Box<dyn Error>> {
        let [name, file, kind, success, verdict] = attributes(
            tag,
            ["name", "filename", "type", "success", "test_case_success"],
        )?;
        let (name, kind) = (name.unwrap_or_default(), kind.unwrap_or_default());
        match tag.name().0 {
            "TestCase" => {
                self.open = vec![Part {
                    name,
                    failure: None,
                }];
                (self.file, self.first_record, self.has_passed) = (file, self.records.len(), None);
            }
            "SubCase" if self.open.len() >= limits::NESTING => {
                return Err("it nests too deeply".into());
            }
            "SubCase" => {
                let name = self
                    .open
                    .last()
                    .map(|outer| format!("{}/{name}", outer.name));
                self.open.extend(name.map(|name| Part {
                    name,
                    failure: None,
                }));
            }
            "Expression" if success.as_deref() == Some("false") && !kind.starts_with("WARN") => {
                self.start_failure(&kind)
            }
            "Message" if kind.ends_with("ERROR") => self.start_failure(""),
            "Exception" => self.start_failure(""),
            "OverallResultsAsserts" => self.has_passed = verdict.map(|verdict| verdict == "true"),
            _ => {}
        }
        Ok(())
    }

    fn start_failure(&mut self, assertion: &str) {
        self.in_failure = true;
        self.add_text(&format!("\n{assertion}"));
    }

    fn add_text(&mut self, text: &str) {
        if let Some(part) = self.open.last_mut().filter(|_| self.in_failure) {
            part.failure.get_or_insert_default().push_str(text);
        }
    }

    fn end_element(&mut self, name: &str) {
        match name {
            "Expression" | "Message" | "Exception" => self.in_failure = false,
            "SubCase" if self.open.len() > 1 => self.close_part(false),
            "TestCase" => self.close_test(),
            _ => {}
        }
    }

    fn close_part(&mut self, has_failed: bool) {
        let Some(Part { name, failure }) = self.open.pop() else {
            return;
        };
        let outcome = if has_failed || failure.is_some() {
            Outcome::Failed
        } else {
            Outcome::Passed
        };
        let name = ReportedName::Case {
            suites: [].into(),
            class: "doctest".to_owned(),
            name,
            file: self.file.clone(),
        };
        let words: Vec<&str> = failure
            .iter()
            .flat_map(|text| text.split_whitespace())
            .collect();
        self.records
            .push(Record::new(name, outcome, &words.join(" ")));
    }

    fn close_test(&mut self) {
        let Some(has_passed) = self.has_passed else {
            return self.records.truncate(self.first_record);
        };
        let subcases = &mut self.records[self.first_record..];
        let is_in_subcase = subcases
            .iter()
            .any(|record| record.outcome == Outcome::Failed);
        let has_own_failure = self.open.last().is_some_and(|test| test.failure.is_some());
        // A failure outside every subcase, as an exception is, may have cut any of them short.
        if has_own_failure || (!has_passed && !is_in_subcase) {
            subcases
                .iter_mut()
                .for_each(|record| record.outcome = Outcome::Failed);
            self.close_part(true);
        } else if subcases.is_empty() {
            self.close_part(false);
        }
    }
}
