//! Reads the `output.xml` of Robot Framework.

use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::junit::attributes;
use super::{Parsed, Problem};
use crate::model::{Date, Outcome, Record, ReportedName, Scope};

/// How far into a file its `<robot>` may be.
const MAX_PROLOGUE_BYTES: usize = 256;
/// What `rebot --merge` and the RetryFailed listener put in the message of a test that ran again.
const SIGNS_OF_RETRY: [&str; 2] = ["<span class=\"fail\">FAIL</span>", "[RETRY]"];

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let opening = &text.as_bytes()[..text.len().min(MAX_PROLOGUE_BYTES)];
    let is_robot =
        text.trim_start().starts_with('<') && memchr::memmem::find(opening, b"<robot ").is_some();
    is_robot.then(|| parse(text).map_err(|error| error.to_string()))
}

fn parse(text: &str) -> Result<Parsed, Box<dyn Error>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    loop {
        match reader.read_event()? {
            Event::Start(tag) => parser.start_element(&tag)?,
            Event::End(_) => parser.end_element()?,
            Event::Text(text) => parser.add_text(&text),
            Event::GeneralRef(name) => {
                parser.add_text(&escape::unescape(&format!("&{};", &*name)).unwrap_or_default());
            }
            Event::Eof if parser.open.is_empty() => return Ok(parser.parsed),
            Event::Eof => return Err("it is cut short".into()),
            _ => {}
        }
    }
}

#[derive(Default)]
struct Parser {
    parsed: Parsed,
    /// From the outermost in.
    open: Vec<Element>,
    /// The `source` of each suite so far, in the order in which they were opened.
    sources: Vec<Arc<str>>,
}

struct Element {
    kind: Kind,
    /// What its `<status>` says.
    status: Status,
    /// Whether its first step was a keyword that did not run. `None` until it has had a step.
    left_out_first_step: Option<bool>,
}

enum Kind {
    Suite(Suite),
    Test(ReportedName),
    /// The setup or the teardown of a suite.
    Hook(Suite),
    Keyword,
    /// A branch, a loop or any other step that is no keyword.
    Control,
    Status,
    /// An error from outside the tests, which is its status's message.
    Error,
    /// The list of those errors.
    Errors,
    Other,
}

#[derive(Clone)]
struct Suite {
    name: String,
    /// Its own position in `sources`, and how many records came before it.
    position: usize,
    first_record: usize,
}

#[derive(Default)]
struct Status {
    /// `None` if it did not run.
    outcome: Option<Outcome>,
    date: Option<Date>,
    message: String,
}

impl Parser {
    fn start_element(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        let mut status = Status::default();
        let kind = match (tag.name().0, self.open.last().map(|parent| &parent.kind)) {
            ("suite", _) => {
                let [name, source] = attributes(tag, ["name", "source"])?;
                self.sources.push(source.unwrap_or_default().into());
                Kind::Suite(Suite {
                    name: name.unwrap_or_default(),
                    position: self.sources.len() - 1,
                    first_record: self.parsed.records.len(),
                })
            }
            ("test", Some(Kind::Suite(suite))) => {
                let [name, line] = attributes(tag, ["name", "line"])?;
                Kind::Test(ReportedName::Titled {
                    file: self.sources[suite.position].clone(),
                    titles: vec![name.unwrap_or_default()],
                    line: line.and_then(|line| line.parse().ok()),
                })
            }
            ("kw", Some(Kind::Suite(suite))) => Kind::Hook(suite.clone()),
            ("kw", _) => Kind::Keyword,
            ("status", _) => {
                status = Status::of(tag)?;
                Kind::Status
            }
            ("errors", _) => Kind::Errors,
            ("msg", Some(Kind::Errors)) if is_error(tag)? => Kind::Error,
            ("if" | "try" | "for" | "while" | "group" | "variable", _) => Kind::Control,
            ("return" | "break" | "continue" | "error", _) => Kind::Control,
            _ => Kind::Other,
        };
        self.open.push(Element {
            kind,
            status,
            left_out_first_step: None,
        });
        Ok(())
    }

    fn add_text(&mut self, text: &str) {
        if let Some(element) = self.open.last_mut()
            && matches!(element.kind, Kind::Status | Kind::Error)
        {
            element.status.message += text;
        }
    }

    fn end_element(&mut self) -> Result<(), &'static str> {
        let (Some(element), Some(parent)) = (self.open.pop(), self.open.last_mut()) else {
            return Ok(());
        };
        let Element { kind, status, .. } = element;
        // In a real run, a step is left out only after another, or with the branch that holds it.
        if status.outcome == Some(Outcome::Passed) && element.left_out_first_step == Some(true) {
            return Err("it is of a dry run, in which no test is run");
        }
        match kind {
            Kind::Status => parent.status = status,
            Kind::Keyword | Kind::Control => {
                let was_left_out = matches!(kind, Kind::Keyword) && status.outcome.is_none();
                parent.left_out_first_step.get_or_insert(was_left_out);
            }
            Kind::Test(name) => self.parsed.records.push(status.into_record(name)),
            Kind::Hook(suite) => self.end_hook(&suite, &status),
            Kind::Error => self.add_load_error(&status.message),
            Kind::Suite(_) | Kind::Errors | Kind::Other => {}
        }
        Ok(())
    }

    /// Robot writes each test as it ends, so the file does not show what a teardown did to it.
    fn end_hook(&mut self, suite: &Suite, status: &Status) {
        match status.outcome {
            Some(Outcome::Failed) => {
                let message = format!("the suite `{}` failed outside its tests", suite.name);
                let problem = Problem::new(message, &status.message);
                let scopes = self.sources[suite.position..].iter().map(whole_file);
                (self.parsed.problems).extend(scopes.map(|scope| problem.clone().within(scope)));
            }
            Some(Outcome::Skipped) => {
                let records = self.parsed.records[suite.first_record..].iter_mut();
                for record in records.filter(|record| record.outcome == Outcome::Passed) {
                    record.outcome = Outcome::Skipped;
                    record.message.clone_from(&status.message);
                }
            }
            _ => {}
        }
    }

    /// An import or a setting that failed counts against its suite. One in a resource file may
    /// touch any suite. The other errors are what tests have logged.
    fn add_load_error(&mut self, error: &str) {
        let Some(rest) = error.strip_prefix("Error in file '") else {
            return;
        };
        let path = rest.split_once("' on line ").map(|(path, _)| path);
        let source = self.sources.iter().find(|source| Some(&***source) == path);
        let problem = Problem::new("Robot could not load all of a file", error);
        (self.parsed.problems).push(problem.within(source.map_or(Scope::Run, whole_file)));
    }
}

impl Status {
    fn of(tag: &BytesStart) -> quick_xml::Result<Self> {
        let [status, start, start_time] = attributes(tag, ["status", "start", "starttime"])?;
        Ok(Self {
            outcome: match status.as_deref() {
                Some("PASS") => Some(Outcome::Passed),
                Some("FAIL") => Some(Outcome::Failed),
                Some("SKIP") => Some(Outcome::Skipped),
                _ => None,
            },
            date: (start.or_else(|| with_dashes(&start_time?))).and_then(|it| Date::parse(&it)),
            message: String::new(),
        })
    }

    fn into_record(self, name: ReportedName) -> Record {
        let outcome = self.outcome.unwrap_or(Outcome::Unfinished);
        Record {
            date: self.date,
            was_retried: SIGNS_OF_RETRY.iter().any(|it| self.message.contains(it)),
            ..Record::new(name, outcome, &self.message)
        }
    }
}

/// Before version 7, Robot wrote a time as `20240131 12:00:00.000`.
fn with_dashes(time: &str) -> Option<String> {
    let (year, month, day) = (time.get(..4)?, time.get(4..6)?, time.get(6..8)?);
    Some(format!("{year}-{month}-{day}T{}", time.get(9..)?))
}

fn is_error(message: &BytesStart) -> quick_xml::Result<bool> {
    let [level] = attributes(message, ["level"])?;
    Ok(level.as_deref() == Some("ERROR"))
}

fn whole_file(source: &Arc<str>) -> Scope {
    Scope::Titles {
        file: source.clone(),
        titles: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use crate::results::formats::testing::describe;

    fn describe_suite(content: &str) -> Vec<String> {
        let xml = format!("<robot a=''><suite name='A' source='a.robot'>{content}</suite></robot>");
        describe("output.xml", &xml)
    }

    #[test]
    fn a_test_has_its_own_status_and_not_that_of_a_step() {
        let tests = "<test name='a' line='2'><kw><status status='FAIL'>caught</status></kw>\
                     <kw><status status='NOT RUN'/></kw><status status='PASS'/></test>\
                     <test name='b'><status status='FAIL'>1 &lt; 2</status></test><test name='c'/>";
        assert_eq!(
            describe_suite(tests),
            [
                "Passed a.robot:2 a",
                "Failed a.robot b: 1 < 2",
                "Unfinished a.robot c"
            ]
        );
    }

    #[test]
    fn a_teardown_that_skips_takes_the_passes_away() {
        let suite = "<test name='a'><status status='PASS'/></test>\
                     <kw type='TEARDOWN'><status status='SKIP'>why</status></kw>";
        assert_eq!(describe_suite(suite), ["Skipped a.robot a: why"]);
    }

    #[test]
    fn a_dry_run_or_a_broken_file_is_an_error() {
        let dry =
            "<test name='a'><kw><status status='NOT RUN'/></kw><status status='PASS'/></test>";
        assert!(describe_suite(dry)[0].starts_with("error: it is of a dry run"));
        assert_eq!(
            describe("output.xml", "<robot a=''><suite>"),
            ["error: it is cut short"]
        );
    }
}
