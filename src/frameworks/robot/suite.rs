//! The settings and tests of one file, and which of its text is comment and which is data.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexer::{Cell, Statement, lex};
use super::words::{english, is_test_setting, normalize};
use crate::files::line_start;

#[derive(Default)]
pub struct Suite<'a> {
    pub settings: Settings<'a>,
    pub tests: Vec<Test<'a>>,
    /// The steps of the file's own keywords, by their normalised names.
    pub keywords: FxHashMap<String, Vec<Vec<Cell<'a>>>>,
    /// The bodies of the sections that hold tests.
    pub test_sections: Vec<Range<usize>>,
    pub has_tests_and_tasks: bool,
    pub comments: Vec<Range<usize>>,
    pub data: Vec<Range<usize>>,
}

pub struct Test<'a> {
    pub name: &'a str,
    pub span: Range<usize>,
    pub settings: Settings<'a>,
    pub steps: Vec<Vec<Cell<'a>>>,
}

/// The cells of each setting, under its English name. The first cell is the name as it is written.
#[derive(Default)]
pub struct Settings<'a>(Vec<(&'static str, Vec<Cell<'a>>)>);

impl<'a> Settings<'a> {
    pub fn all(&self, name: &str) -> impl Iterator<Item = &[Cell<'a>]> {
        let named = self.0.iter().filter(move |(own, _)| *own == name);
        named.map(|(_, cells)| &cells[..])
    }

    /// Robot uses only the first of a setting that is given twice.
    pub fn get(&self, name: &str) -> Option<&[Cell<'a>]> {
        self.all(name).next()
    }

    /// The cells after the setting's name.
    pub fn values(&self, name: &str) -> Option<&[Cell<'a>]> {
        self.get(name)?.get(1..)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Settings,
    Tests,
    Tasks,
    Variables,
    Keywords,
    /// Comments, what stands before the first header, and a section that Robot does not know.
    Ignored,
}

impl Section {
    fn of(header: &str) -> Self {
        match english(header) {
            Some("*** Settings ***") => Self::Settings,
            Some("*** Test Cases ***") => Self::Tests,
            Some("*** Tasks ***") => Self::Tasks,
            Some("*** Variables ***") => Self::Variables,
            Some("*** Keywords ***") => Self::Keywords,
            _ => Self::Ignored,
        }
    }
}

impl<'a> Suite<'a> {
    pub fn read(text: &'a str) -> Self {
        let lexed = lex(text);
        let mut suite = Self::default();
        let mut kinds = Vec::new();
        let mut sections = (lexed.statements)
            .chunk_by(|_, next| !is_header(next))
            .peekable();
        while let Some(statements) = sections.next() {
            let end = sections.peek().map_or(text.len(), |it| it[0].start);
            let (section, body) = match statements {
                [header, body @ ..] if is_header(header) => {
                    (Section::of(header.cells[0].text), body)
                }
                _ => (Section::Ignored, statements),
            };
            if matches!(section, Section::Tests | Section::Tasks) {
                suite.test_sections.push(statements[0].start..end);
                suite.add_tests(body, end, &lexed.comments, text);
                kinds.push(section);
            } else {
                body.iter().for_each(|it| suite.add_other(it, section));
            }
            if section == Section::Keywords {
                suite.add_keywords(body);
            }
        }
        suite.has_tests_and_tasks = kinds.iter().any(|kind| *kind != kinds[0]);
        suite.comments.extend(lexed.comments);
        suite.comments.sort_by_key(|comment| comment.start);
        suite
    }

    /// Whether it imports DataDriver, which makes tests out of the first one and a table.
    pub fn is_data_driven(&self) -> bool {
        let mut libraries = self.settings.all("Library").filter_map(|it| it.get(1));
        libraries.any(|library| normalize(library.text) == "datadriver")
    }

    fn add_other(&mut self, statement: &Statement<'a>, section: Section) {
        if section == Section::Ignored {
            return self.add_comment(&statement.cells, statement);
        }
        let setting = self.classify(&statement.cells, statement);
        if section == Section::Settings {
            self.settings.0.extend(setting);
        }
    }

    fn add_keywords(&mut self, body: &[Statement<'a>]) {
        let keywords = body.chunk_by(|_, next| next.is_indented);
        for statements in keywords.filter(|it| !it[0].is_indented) {
            let rows = statements
                .iter()
                .map(|it| &it.cells[usize::from(!it.is_indented)..]);
            let steps = rows.filter(|cells| !cells.is_empty()).map(<[Cell]>::to_vec);
            self.keywords
                .insert(normalize(statements[0].cells[0].text), steps.collect());
        }
    }

    /// Adds the tests of a section that stops at `end`.
    fn add_tests(
        &mut self,
        body: &[Statement<'a>],
        end: usize,
        comments: &[Range<usize>],
        text: &str,
    ) {
        let mut tests = body.chunk_by(|_, next| next.is_indented).peekable();
        while let Some(statements) = tests.next() {
            let next = tests.peek().map_or(end, |it| it[0].start);
            if statements[0].is_indented {
                continue;
            }
            let mut test = self.read_test(statements);
            test.span.end = with_indented_comments(test.span.end..next, comments, text);
            self.tests.push(test);
        }
    }

    /// The first of `statements` opens with the test's name, and may hold a step or a setting too.
    fn read_test(&mut self, statements: &[Statement<'a>]) -> Test<'a> {
        let name = statements[0].cells[0];
        let mut test = Test {
            name: name.text,
            span: statements[0].start..name.end(),
            settings: Settings::default(),
            steps: Vec::new(),
        };
        for statement in statements {
            let cells = &statement.cells[usize::from(!statement.is_indented)..];
            let (Some(first), Some(last)) = (cells.first(), cells.last()) else {
                continue;
            };
            let last_line = statement.continuations.last();
            test.span.end = last_line.map_or(last.end(), |line| line.end);
            if is_test_setting(first.text) {
                test.settings.0.extend(self.classify(cells, statement));
            } else {
                self.data.extend(cells.iter().map(Cell::span));
                test.steps.push(cells.to_vec());
            }
        }
        test
    }

    /// Notes `cells` as comment or as data, and gives them back if they are a known setting.
    fn classify(
        &mut self,
        cells: &[Cell<'a>],
        statement: &Statement,
    ) -> Option<(&'static str, Vec<Cell<'a>>)> {
        let (name, values) = cells.split_first()?;
        let setting = english(name.text);
        match setting {
            Some("Documentation" | "[Documentation]") => self.add_comment(values, statement),
            Some("Test Tags" | "Default Tags" | "[Tags]" | "Metadata" | "[Metadata]") => {}
            _ => self.data.extend(cells.iter().map(Cell::span)),
        }
        Some((setting?, cells.to_vec()))
    }

    /// Adds a comment for each line of `cells`. The `...` of a later line serves as its leader.
    fn add_comment(&mut self, cells: &[Cell], statement: &Statement) {
        let later_lines = &statement.continuations;
        let is_on_first_line =
            |cell: &&Cell| later_lines.first().is_none_or(|it| cell.start < it.start);
        if let Some(last) = cells.iter().take_while(is_on_first_line).last() {
            self.comments.push(cells[0].start..last.end());
        }
        self.comments.extend(later_lines.iter().cloned());
    }
}

fn is_header(statement: &Statement) -> bool {
    !statement.is_indented && statement.cells[0].text.starts_with('*')
}

/// Where a test ends, given the `gap` from its last step to what follows it. The comments there are
/// its own for as long as they are indented.
fn with_indented_comments(gap: Range<usize>, comments: &[Range<usize>], text: &str) -> usize {
    let first = comments.partition_point(|comment| comment.start < gap.start);
    let is_own = |comment: &&Range<usize>| {
        let before = &text[line_start(text, comment.start)..comment.start];
        comment.start < gap.end && !["", " ", "| "].contains(&before)
    };
    let last = comments[first..].iter().take_while(is_own).last();
    last.map_or(gap.start, |comment| comment.end)
}
