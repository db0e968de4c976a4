//! Reads JUnit XML, in the dialects of nextest, pytest, Vitest, jest-junit, node, JUnit and GoogleTest.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::bats::{self, Hook};
use super::{Parsed, Problem, ctest, cucumber, doctest, go, playwright, printed, pytest};
use crate::diagnostic::limits;
use crate::frameworks::runner::SWIFTPM_SUITE;
use crate::model::{Date, Outcome, Record, ReportedName, Scope};

/// How far into a file its first `<testsuite>` or `<testsuites>` may be.
const MAX_PROLOGUE_BYTES: usize = 4096;

pub fn read(text: &str, _path: &Path) -> Option<Result<Parsed, String>> {
    let opening = &text.as_bytes()[..text.len().min(MAX_PROLOGUE_BYTES)];
    let is_junit = text.trim_start().starts_with('<')
        && memchr::memmem::find(opening, b"<testsuite").is_some();
    is_junit.then(|| parse(text).map_err(|error| error.to_string()))
}

/// The entities of a DOCTYPE are never expanded, so a file cannot grow as it is read.
fn parse(text: &str) -> Result<Parsed, Box<dyn Error>> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut parser = Parser::default();
    loop {
        match reader.read_event()? {
            Event::Start(tag) => parser.start_element(&tag)?,
            Event::End(tag) => parser.end_element(tag.name().0),
            Event::Text(text) => parser.add_text(&text),
            Event::CData(text) => parser.add_text(&text),
            Event::GeneralRef(name) => parser.add_entity(&name),
            Event::Comment(comment) => parser.read_comment(&comment),
            Event::Eof if parser.depth > 0 => return Err("it is cut short".into()),
            Event::Eof => {
                return Ok(Parsed {
                    records: parser.records,
                    problems: parser.problems,
                });
            }
            _ => {}
        }
    }
}

#[derive(Default)]
struct Parser {
    records: Vec<Record>,
    problems: Vec<Problem>,
    /// How many elements are open.
    depth: usize,
    /// The names of the open suites, from the outermost in.
    suites: Arc<[String]>,
    /// Each open `<testsuites>` and `<testsuite>`.
    open_suites: Vec<Suite>,
    /// The open `<testcase>`.
    case: Option<Case>,
    /// Whether a `<failure>`, `<error>` or `<skipped>` is open, whose text is the case's message.
    in_message: bool,
    /// Whether the `<system-out>` of one of CTest's cases is open.
    in_output: bool,
}

impl Parser {
    fn start_element(&mut self, tag: &BytesStart) -> Result<(), Box<dyn Error>> {
        if self.depth >= limits::NESTING {
            return Err(format!("it nests past the limit of {}", limits::NESTING).into());
        }
        self.depth += 1;
        match tag.name().0 {
            "testsuite" => {
                let [name, doctest_version] = attributes(tag, ["name", "doctest_version"])?;
                if let Some(version) = doctest_version {
                    doctest::check_junit_version(&version)?;
                }
                let mut suites = self.suites.to_vec();
                suites.push(name.unwrap_or_default());
                self.suites = suites.into();
                self.open_suite(tag)?;
            }
            "testsuites" => self.open_suite(tag)?,
            "testcase" => self.case = Some(self.open_case(tag)?),
            "property" => {
                if let Some(case) = &mut self.case
                    && let [Some(name), value] = attributes(tag, ["name", "value"])?
                {
                    if case.outcome == Outcome::Passed
                        && playwright::expects_failure(&name, &case.name)
                    {
                        case.outcome = Outcome::Skipped;
                    }
                    case.properties.extend(value.map(|value| (name, value)));
                }
            }
            "system-out" => self.in_output = self.case.as_ref().is_some_and(Case::is_of_ctest),
            // Surefire and nextest keep the failed attempts of a test that passed in the end.
            "flakyFailure" | "flakyError" => {
                if let Some(case) = &mut self.case {
                    case.was_retried = true;
                }
            }
            "failure" | "error" if self.case.is_none() => {
                let [message] = attributes(tag, ["message"])?;
                self.add_suite_problem(&message.unwrap_or_default());
            }
            // PHPUnit 9 writes a `<warning>` for a test that a misused mock broke off.
            "failure" | "error" | "skipped" | "warning" => {
                if let Some(case) = &mut self.case {
                    case.add_status(tag)?;
                    self.in_message = true;
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open_suite(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        let [name, file, timestamp, errors, tests] =
            attributes(tag, ["name", "file", "timestamp", "errors", "tests"])?;
        // Swift Testing counts an issue outside its tests among the failures.
        let [failures] = attributes(tag, ["failures"])?;
        let errors = failures
            .filter(|count| count != "0" && name.as_deref() == Some(SWIFTPM_SUITE))
            .or(errors);
        let [hostname] = attributes(tag, ["hostname"])?;
        let is_of_bats = name.is_some_and(|name| name.ends_with(".bats"));
        let outer = self.open_suites.last();
        let date = timestamp.and_then(|text| Date::parse(&text));
        self.open_suites.push(Suite {
            file,
            hostname,
            date: date.or(outer.and_then(|outer| outer.date)),
            has_errors: errors.is_some_and(|count| count.parse().is_ok_and(|count: u64| count > 0)),
            first_record: self.records.len(),
            first_problem: self.problems.len(),
            bats: tests
                .filter(|_| is_of_bats)
                .and_then(|count| count.parse().ok())
                .map(bats::Suite::new),
        });
        Ok(())
    }

    /// A suite that counts an error, and has no case to show for it, failed outside its tests.
    fn close_suite(&mut self) {
        let Some(suite) = self.open_suites.pop() else {
            return;
        };
        if let Some(bats) = suite.bats {
            let (records, hook) = bats.finish();
            self.records.extend(records);
            match hook {
                Some((Hook::File, output)) => self.add_suite_problem(&output),
                Some((Hook::Suite, output)) => self
                    .problems
                    .push(Problem::new("`teardown_suite` failed".to_owned(), &output)),
                None => {}
            }
        }
        // rspec_junit_formatter counts only the errors outside examples, so no case explains one.
        let is_of_rspec = self
            .suites
            .last()
            .is_some_and(|name| name.trim_end_matches(char::is_numeric) == "rspec");
        let is_explained = self.problems.len() > suite.first_problem
            || (!is_of_rspec && self.records[suite.first_record..].iter().any(has_failed));
        if suite.has_errors && !is_explained {
            self.add_suite_problem("");
        }
    }

    fn add_suite_problem(&mut self, output: &str) {
        let message = match self.suites.last() {
            Some(name) => format!("the suite `{name}` failed outside its tests"),
            None => "the run failed outside its tests".to_owned(),
        };
        let scope = match self.suites.last().map(String::as_str) {
            // GoogleTest puts a failure of a global environment into a suite of this name.
            Some("NonTestSuiteFailure") => Scope::Run,
            _ => Scope::Suites(self.suites.clone()),
        };
        self.problems
            .push(Problem::new(message, output).within(scope));
    }

    fn close_case(&mut self, mut case: Case) {
        let has_lost_verdict =
            case.outcome == Outcome::Passed && ctest::has_lost_verdict(&case.output);
        if case.is_of_ctest() {
            let mut program = Record::new(case.name.clone(), case.outcome, "");
            program.date = self.open_suites.last().and_then(|suite| suite.date);
            if let Some(printed) = printed::tests_of(&program, &case.output) {
                self.records.extend(printed.records);
                return self.problems.extend(printed.problems);
            }
            case.outcome = ctest::outcome(case.outcome, &case.message, &case.output);
            case.name = ctest::own_name(&case.name, &case.output).unwrap_or(case.name);
            if case.outcome == Outcome::Failed {
                case.message += ctest::failure_message(&case.output);
            }
        }
        // GoogleTest and Surefire give a failure in a suite's set-up or teardown a case with no name.
        if case.outcome == Outcome::Failed
            && matches!(&case.name, ReportedName::Case { name, .. } if name.is_empty())
        {
            return self.add_suite_problem(&case.message);
        }
        if case.outcome == Outcome::Failed {
            self.problems
                .extend(go::problem_of_case(&case.name, &case.message));
            self.problems.extend(pytest::problem_of(
                &case.name,
                &case.message[case.last_status..],
            ));
        }
        let mut record = Record::new(case.name, case.outcome, &case.message);
        record.date = self.open_suites.last().and_then(|suite| suite.date);
        record.was_retried = case.was_retried;
        record.has_lost_verdict = has_lost_verdict;
        record.properties = case.properties;
        if cucumber::is_row_left_out(&record) {
            return;
        }
        if let Some(bats) = self.open_suites.last_mut().and_then(|it| it.bats.as_mut()) {
            return bats.add(record, case.time);
        }
        if self
            .records
            .pop_if(|last| is_earlier_attempt(last, &record))
            .is_some()
        {
            record.was_retried = true;
        }
        self.records.push(record);
    }

    fn open_case(&self, tag: &BytesStart) -> Result<Case, Box<dyn Error>> {
        let [class, name, file, status, result, time] = attributes(
            tag,
            ["classname", "name", "file", "status", "result", "time"],
        )?;
        // pytest writes a case with no name for the test that it was stopped in.
        let name = name.ok_or("its run was interrupted in a test")?;
        let hostname = self
            .open_suites
            .last()
            .and_then(|suite| suite.hostname.as_deref());
        let name = playwright::without_project(name, hostname);
        // GoogleTest and CTest may give the outcome in an attribute alone.
        let outcome = match (status.as_deref(), result.as_deref()) {
            (Some("notrun" | "disabled" | "skipped"), _) => Outcome::Skipped,
            (_, Some("skipped" | "suppressed")) => Outcome::Skipped,
            // The plugin that `run` gives pytest adds the cases that were collected and did not run.
            (Some("deselected"), _) => Outcome::Unfinished,
            (Some("fail" | "failed"), _) => Outcome::Failed,
            (_, Some("completed")) if was_never_started(tag)? => Outcome::Unfinished,
            _ => Outcome::Passed,
        };
        Ok(Case {
            name: ReportedName::Case {
                suites: self.suites.clone(),
                class: class.unwrap_or_default(),
                name,
                file: file.or_else(|| self.open_suites.last()?.file.clone()),
            },
            outcome,
            message: String::new(),
            last_status: 0,
            has_status: status.is_some(),
            output: String::new(),
            was_retried: false,
            properties: Vec::new(),
            time,
        })
    }

    fn end_element(&mut self, name: &str) {
        self.depth = self.depth.saturating_sub(1);
        self.in_message = false;
        self.in_output = false;
        if name == "testsuite" || name == "testsuites" {
            self.close_suite();
        }
        if name == "testsuite"
            && let Some((_, outer)) = self.suites.split_last()
        {
            self.suites = outer.into();
        } else if name == "testcase"
            && let Some(case) = self.case.take()
        {
            self.close_case(case);
        }
    }

    fn add_text(&mut self, text: &str) {
        match &mut self.case {
            Some(case) if self.in_message => case.message += text,
            Some(case) if self.in_output => case.output += text,
            _ => {}
        }
    }

    /// Adds the character that `&name;` stands for, if it is one that XML itself defines.
    fn add_entity(&mut self, name: &str) {
        if self.in_message || self.in_output {
            self.add_text(&escape::unescape(&format!("&{name};")).unwrap_or_default());
        }
    }

    /// node writes a test that has subtests as a suite, with no place for a failure of its own. The
    /// only trace of one is the total in a closing comment, such as `<!-- fail 2 -->`.
    /// An error that comes after its test has ended is only a comment too.
    fn read_comment(&mut self, comment: &str) {
        if comment.contains(" generated asynchronous activity after the test ended") {
            self.add_suite_problem(comment);
        }
        if self.case.is_none()
            && let Some(total) = comment.trim().strip_prefix("fail ")
            && let Ok(total) = total.parse::<usize>()
            && total
                > self
                    .records
                    .iter()
                    .filter(|record| has_failed(record))
                    .count()
        {
            // Any suite that looks fine could be the test that failed.
            let suites = suites_without_failure(&self.records);
            self.records
                .extend(suites.into_iter().map(unfinished_node_test));
        }
    }
}

struct Suite {
    /// It stands in for the `file` of a case that has none.
    file: Option<String>,
    hostname: Option<String>,
    date: Option<Date>,
    has_errors: bool,
    /// How many records and problems came before it.
    first_record: usize,
    first_problem: usize,
    /// Its cases, if the formatter of bats wrote it.
    bats: Option<bats::Suite>,
}

struct Case {
    name: ReportedName,
    outcome: Outcome,
    message: String,
    /// Where in `message` the last `<failure>`, `<error>` or `<skipped>` starts.
    last_status: usize,
    has_status: bool,
    /// Its `<system-out>`, if it is one of CTest's.
    output: String,
    was_retried: bool,
    properties: Vec<(String, String)>,
    time: Option<String>,
}

impl Case {
    fn is_of_ctest(&self) -> bool {
        self.has_status
            && matches!(&self.name, ReportedName::Case { class, name, .. } if class == name)
    }

    /// Applies a `<failure>`, `<error>` or `<skipped>`. A case may have several.
    fn add_status(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        let [message, kind] = attributes(tag, ["message", "type"])?;
        // node gives a failing `todo` a `<skipped>` and then a `<failure>`, and does not count it as failed.
        let is_failing_todo =
            self.outcome == Outcome::Skipped && kind.as_deref() == Some("testCodeFailure");
        if tag.name().0 != "skipped" && !is_failing_todo {
            self.outcome = Outcome::Failed;
        } else if self.outcome != Outcome::Failed {
            self.outcome = Outcome::Skipped;
        }
        self.last_status = self.message.len();
        self.message += &message.or(kind).unwrap_or_default();
        self.message.push('\n');
        Ok(())
    }
}

/// pytest writes each attempt that pytest-rerunfailures repeated as a case with no failure, directly
/// before the next attempt. Its names are unique otherwise.
fn is_earlier_attempt(earlier: &Record, record: &Record) -> bool {
    let is_pytest =
        matches!(&record.name, ReportedName::Case { suites, .. } if suites[..] == ["pytest"]);
    is_pytest && earlier.outcome == Outcome::Passed && earlier.name == record.name
}

/// GoogleTest calls a test completed even if a global environment kept it from starting. It then
/// dates it to the epoch, in local time.
fn was_never_started(tag: &BytesStart) -> quick_xml::Result<bool> {
    let [timestamp] = attributes(tag, ["timestamp"])?;
    Ok(timestamp.is_some_and(|text| {
        (text.starts_with("1970-01-01T") || text.starts_with("1969-12-31T"))
            && text.ends_with(":00.000")
    }))
}

fn has_failed(record: &Record) -> bool {
    record.outcome == Outcome::Failed
}

/// The suites that have no failed case at any depth, each as its names from the outermost in.
fn suites_without_failure(records: &[Record]) -> Vec<Vec<String>> {
    let mut has_failure = BTreeMap::<&[String], bool>::new();
    for record in records {
        if let ReportedName::Case { suites, .. } = &record.name {
            for depth in 1..=suites.len() {
                *has_failure.entry(&suites[..depth]).or_default() |= has_failed(record);
            }
        }
    }
    has_failure.retain(|_, has_failure| !*has_failure);
    has_failure.into_keys().map(<[String]>::to_vec).collect()
}

/// The record that node would write for the suite with these `titles`, if that were a plain test.
fn unfinished_node_test(mut titles: Vec<String>) -> Record {
    let own_title = titles.pop().unwrap_or_default();
    let name = ReportedName::Case {
        suites: titles.into(),
        class: "test".into(),
        name: own_title,
        file: None,
    };
    Record::new(name, Outcome::Unfinished, "")
}

/// The value of each of the attributes called `names`.
pub fn attributes<const N: usize>(
    tag: &BytesStart,
    names: [&str; N],
) -> quick_xml::Result<[Option<String>; N]> {
    let mut values = [const { None }; N];
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        if let Some(index) = names.iter().position(|name| *name == attribute.key.0) {
            values[index] = Some(escape::unescape(&attribute.value)?.into_owned());
        }
    }
    Ok(values)
}

#[cfg(test)]
mod tests {
    use crate::results::formats::testing::describe;

    fn describe_suites(content: &str) -> Vec<String> {
        describe("r.xml", &format!("<testsuites>{content}</testsuites>"))
    }

    #[test]
    fn a_case_has_its_suites_and_its_file() {
        let xml = "<testsuite name='outer'><testcase classname='C' name='a &amp; b'/>
            <testsuite name='inner' file='s.js'><testcase name='c'/><testcase name='d' file='d.js'/>
            </testsuite></testsuite><testsuite name='next'><testcase name='e'/></testsuite>";
        assert_eq!(
            describe_suites(xml),
            [
                "Passed outer C a & b",
                "Passed s.js outer/inner c",
                "Passed d.js outer/inner d",
                "Passed next e"
            ]
        );
    }

    #[test]
    fn the_outcome_comes_from_elements_or_attributes() {
        let xml = "<testcase name='a'><error type='Timeout'/><skipped/></testcase>
            <testcase name='b'><skipped message='why'/></testcase>
            <testcase name='c'><skipped/><failure/></testcase>
            <testcase name='todo'><skipped/><failure type='testCodeFailure'/></testcase>
            <testcase name='d' status='notrun'/>
            <testcase name='e' status='run' result='suppressed'/>
            <testcase name='f' status='fail'/>";
        assert_eq!(
            describe_suites(xml),
            [
                "Failed a: Timeout",
                "Skipped b: why",
                "Failed c",
                "Skipped todo: testCodeFailure",
                "Skipped d",
                "Skipped e",
                "Failed f"
            ]
        );
    }

    #[test]
    fn a_message_is_the_text_of_the_failure_alone() {
        let xml = "<testcase name='a'><failure message='m'>1 &lt; 2&own;<![CDATA[ <b>]]></failure>
            <system-out>a log</system-out></testcase>";
        assert_eq!(describe_suites(xml), ["Failed a: m\n1 < 2 <b>"]);
    }

    #[test]
    fn a_failure_that_node_only_counts_leaves_each_clean_parent_unfinished() {
        let xml = "<testsuite name='clean'><testcase name='a'/></testsuite>
            <testsuite name='failed'><testcase name='b'><failure/></testcase></testsuite>";
        assert_eq!(
            describe_suites(&format!("{xml}<!-- fail 1 -->")),
            ["Passed clean a", "Failed failed b"]
        );
        assert_eq!(
            describe_suites(&format!("{xml}<!-- fail 2 -->")),
            ["Passed clean a", "Failed failed b", "Unfinished test clean"]
        );
    }

    #[test]
    fn a_broken_file_is_an_error() {
        assert_eq!(
            describe("r.xml", "<testsuite><testcase name='a'/>"),
            ["error: it is cut short"]
        );
        assert_eq!(
            describe_suites("<testcase time='0'/>"),
            ["error: its run was interrupted in a test"]
        );
        assert_eq!(
            describe_suites(&"<a>".repeat(200)),
            ["error: it nests past the limit of 200"]
        );
    }
}
