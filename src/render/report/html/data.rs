//! The JSON that the HTML page's script reads.
//!
//! It is kept small, because a page may hold a million cells. Each string is stored once and named
//! by its index, and each record is an array of its fields. templates/html/report.js reads the
//! fields in the order that the `Serialize` implementations here write them.

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use crate::config::Config;
use crate::diagnostic::{Span, shorten};
use crate::matrix::{Direction, Matrix};
use crate::model::{Cell, Claim, ClaimKind, TestId, fill};
use crate::render::cells::explanation;
use crate::render::links::{file_href, url_href};
use crate::render::locate::Locator;
use crate::render::report::Report;
use crate::render::terminal::without_escapes;
use crate::results::verdict::{CellResult, TestResult};

const MAX_FAILURE_CHARS: usize = 2000;

/// `revs` must stay first: `is_report` recognises a page by it.
#[derive(Serialize)]
struct Data<'a> {
    revs: &'a [String],
    roles: &'a [String],
    strings: Vec<String>,
    rows: Vec<RowData>,
    cells: Vec<CellData>,
}

/// An index into `Data::strings`.
#[derive(Clone, Copy, Serialize)]
struct StringId(usize);

struct RowData {
    id: StringId,
    text: StringId,
    level: StringId,
    /// As the catalogue words it.
    shown_level: StringId,
    area: StringId,
    url: StringId,
}

struct CellData {
    /// An index into `Data::rows`.
    row: usize,
    rev: usize,
    role: usize,
    status: StringId,
    result: StringId,
    is_scored: bool,
    explanation: StringId,
    issue_url: StringId,
    labels: Vec<StringId>,
    sources: Vec<SourceData>,
    /// Counted from 1, and 0 in a project that has no parents.
    layer: usize,
    parents: Vec<StringId>,
    children: Vec<StringId>,
}

/// A test that covers a cell, or a file that is linked to it.
struct SourceData {
    verb: StringId,
    name: StringId,
    url: StringId,
    result: StringId,
    failure: StringId,
}

impl Serialize for RowData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [
            self.id,
            self.text,
            self.level,
            self.shown_level,
            self.area,
            self.url,
        ]
        .serialize(serializer)
    }
}

impl Serialize for CellData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut fields = serializer.serialize_seq(None)?;
        fields.serialize_element(&self.row)?;
        fields.serialize_element(&self.rev)?;
        fields.serialize_element(&self.role)?;
        fields.serialize_element(&self.status)?;
        fields.serialize_element(&self.result)?;
        fields.serialize_element(&u8::from(self.is_scored))?;
        fields.serialize_element(&self.explanation)?;
        fields.serialize_element(&self.issue_url)?;
        fields.serialize_element(&self.labels)?;
        fields.serialize_element(&self.sources)?;
        if self.layer > 0 {
            fields.serialize_element(&self.layer)?;
            fields.serialize_element(&self.parents)?;
            fields.serialize_element(&self.children)?;
        }
        fields.end()
    }
}

impl Serialize for SourceData {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        [self.verb, self.name, self.url, self.result, self.failure].serialize(serializer)
    }
}

#[derive(Default)]
struct Strings {
    all: Vec<String>,
    ids: FxHashMap<String, StringId>,
}

impl Strings {
    fn intern(&mut self, text: &str) -> StringId {
        if let Some(&id) = self.ids.get(text) {
            return id;
        }
        let id = StringId(self.all.len());
        self.ids.insert(text.to_owned(), id);
        self.all.push(text.to_owned());
        id
    }
}

/// The files that the page links to. There are none unless the config has a `source-url`.
pub fn html_files<'a>(report: &Report<'a>) -> Vec<&'a str> {
    let (matrix, config) = (&report.workspace.matrix, &report.workspace.project.config);
    let mut files = Vec::new();
    if config.source_url.is_none() {
        return files;
    }
    for cell in report.cells() {
        files.extend(cell.tests_to_run().map(TestId::owner_name));
        for claim in matrix.claims_on(cell) {
            if let ClaimKind::Link(_) = claim.kind {
                files.push(&claim.span.path);
            }
        }
    }
    files.retain(|name| !config.is_runner(name));
    files
}

pub fn json(report: &Report, locator: &Locator) -> String {
    let matrix = &report.workspace.matrix;
    let mut builder = Builder {
        matrix,
        config: &report.workspace.project.config,
        locator,
        strings: Strings::default(),
    };
    let mut rows = Vec::new();
    let mut cells = Vec::new();
    let by_row = report
        .verdict
        .cells
        .chunk_by(|a, b| a.cell.row == b.cell.row);
    for (row, row_cells) in by_row.enumerate() {
        rows.push(builder.row(row_cells[row_cells.len() - 1].cell));
        for cell_result in row_cells {
            cells.push(builder.cell(row, cell_result));
        }
    }
    let data = Data {
        revs: matrix.axes.revs.names(),
        roles: matrix.axes.roles.names(),
        strings: builder.strings.all,
        rows,
        cells,
    };
    let json = serde_json::to_string(&data).unwrap_or_default();
    // With no `<` in the data, nothing in it can close the script element.
    json.replace('<', "\\u003c")
}

struct Builder<'a> {
    matrix: &'a Matrix,
    config: &'a Config,
    locator: &'a Locator,
    strings: Strings,
}

impl Builder<'_> {
    fn row(&mut self, newest: &Cell) -> RowData {
        let requirement = self.matrix.requirement(newest);
        RowData {
            id: self.strings.intern(&requirement.id),
            text: self.strings.intern(&requirement.text),
            level: self.strings.intern(requirement.level.name()),
            shown_level: self.strings.intern(requirement.shown_level()),
            area: self.strings.intern(&requirement.area),
            url: self.web_url(self.matrix.url(newest).as_deref()),
        }
    }

    fn cell(&mut self, row: usize, cell_result: &CellResult) -> CellData {
        let cell = cell_result.cell;
        let sources = self.sources(cell_result);
        let labels = self.labels(cell);
        let result = cell_result.result.map_or("", TestResult::name);
        let issue_url = cell.issue().and_then(|issue| self.config.issue_link(issue));
        CellData {
            row,
            rev: cell.rev,
            role: cell.role,
            status: self.strings.intern(cell.status().name()),
            result: self.strings.intern(result),
            is_scored: cell.is_scored(),
            explanation: self.strings.intern(explanation(cell).trim()),
            issue_url: self.web_url(issue_url.as_deref()),
            labels,
            sources,
            layer: self.matrix.layer_of(cell).map_or(0, |layer| layer + 1),
            parents: self.relatives(cell, Direction::Up),
            children: self.relatives(cell, Direction::Down),
        }
    }

    fn relatives(&mut self, cell: &Cell, direction: Direction) -> Vec<StringId> {
        let ids = self.matrix.relative_ids(cell, direction).into_iter();
        ids.map(|id| self.strings.intern(id)).collect()
    }

    fn labels(&mut self, cell: &Cell) -> Vec<StringId> {
        let mut ids = Vec::new();
        for (key, label) in self.matrix.labels(cell).iter() {
            for value in label.values() {
                ids.push(self.strings.intern(&format!("{key}={value}")));
            }
        }
        ids
    }

    fn sources(&mut self, cell_result: &CellResult) -> Vec<SourceData> {
        let mut sources = Vec::new();
        for test in cell_result.cell.tests_to_run() {
            sources.push(self.test_source(test, cell_result));
        }
        for claim in self.matrix.claims_on(cell_result.cell) {
            if let ClaimKind::Link(verb) = claim.kind {
                sources.push(self.link_source(verb.name(), &claim.span));
            }
        }
        sources
    }

    fn test_source(&mut self, test: &TestId, cell_result: &CellResult) -> SourceData {
        let cell = cell_result.cell;
        let mut claims = self.matrix.claims_on(cell);
        let url = self.source_url(test.owner_name(), || {
            let annotation = claims.find(|claim| self.is_annotation_on(test, claim, cell))?;
            Some(&annotation.span)
        });
        let mut all_evidence = cell_result.evidence.iter();
        let evidence = all_evidence.find(|evidence| evidence.test == *test);
        let result = evidence.map_or("", |evidence| evidence.result.name());
        let failure = evidence
            .and_then(|evidence| evidence.failures.first())
            .map(|failure| shorten(&without_escapes(&failure.message), MAX_FAILURE_CHARS));
        SourceData {
            verb: self.strings.intern("covers"),
            name: self.strings.intern(test.as_str()),
            url: self.web_url(url.as_deref()),
            result: self.strings.intern(result),
            failure: self.strings.intern(&failure.unwrap_or_default()),
        }
    }

    /// Whether `claim` stands in the file of `test`, and makes that test cover `cell`.
    fn is_annotation_on(&self, test: &TestId, claim: &Claim, cell: &Cell) -> bool {
        let ClaimKind::Cover(cover) = &claim.kind else {
            return false;
        };
        *claim.span.path == *test.owner_name() && self.matrix.test_of(cover, cell) == *test
    }

    fn link_source(&mut self, verb: &str, span: &Span) -> SourceData {
        let url = self.source_url(&span.path, || Some(span));
        SourceData {
            verb: self.strings.intern(verb),
            name: self.strings.intern(&span.path),
            url: self.web_url(url.as_deref()),
            result: self.strings.intern(""),
            failure: self.strings.intern(""),
        }
    }

    /// The config's `source-url`, filled in for `path` at the line of a span, or else at line 1.
    /// The span is looked for only if it is needed.
    fn source_url<'s>(
        &self,
        path: &str,
        find_span: impl FnOnce() -> Option<&'s Span>,
    ) -> Option<String> {
        let pattern = self.config.source_url.as_ref()?;
        if self.config.is_runner(path) {
            return None;
        }
        let line = find_span().and_then(|span| self.locator.line_number(span));
        let line = line.unwrap_or(1).to_string();
        let path = file_href(self.locator.in_repository(path));
        Some(fill(pattern, &[("path", &path), ("line", &line)]))
    }

    /// The page may be opened from anywhere, so only a full web address gets a link.
    fn web_url(&mut self, url: Option<&str>) -> StringId {
        let href = url.filter(|url| url.contains("://")).and_then(url_href);
        self.strings.intern(&href.unwrap_or_default())
    }
}
