//! A report as the JSON that the HTML page's script reads.

use serde::Serialize;

use super::records::{self, Pool, Problem, Row, Source, Text, Verdict};
use crate::actions::by_test::is_only_cover;
use crate::config::Config;
use crate::diagnostic::Span;
use crate::matrix::{Direction, Matrix, labels};
use crate::model::{Cell, Claim, ClaimKind, Outcome, TestId, fill};
use crate::render::join_non_empty;
use crate::render::links::{file_href, url_href};
use crate::render::locate::Locator;
use crate::render::report::by_test::{self, Untraced};
use crate::render::report::notes::{failure_text, reason};
use crate::render::report::state::{State, Tone};
use crate::render::report::{Report, scenarios};
use crate::results::verdict::{CellResult, Evidence, TestResult};

/// `revs` must stay first: `is_report` recognises a page by it.
#[derive(Serialize)]
struct Data<'a> {
    revs: &'a [String],
    roles: &'a [String],
    layers: Vec<&'a str>,
    /// Worst first.
    states: Vec<(&'static str, Tone)>,
    strings: Vec<String>,
    rows: Vec<Row>,
    verdicts: Vec<Verdict>,
    sources: Vec<Source>,
    cells: Vec<records::Cell>,
    /// The sources that are tests which cover nothing.
    untraced: Vec<usize>,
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

pub fn json(report: &Report, untraced: &Untraced, locator: &Locator) -> String {
    let matrix = &report.workspace.matrix;
    let mut builder = Builder {
        matrix,
        config: &report.workspace.project.config,
        locator,
        strings: Pool::default(),
        verdicts: Pool::default(),
        sources: Pool::default(),
    };
    let (mut rows, mut cells) = (Vec::new(), Vec::new());
    for of_row in (report.verdict.cells).chunk_by(|a, b| a.cell.row == b.cell.row) {
        cells.extend(of_row.iter().map(|it| builder.cell(rows.len(), it)));
        rows.push(builder.row(of_row[0].cell));
    }
    let data = Data {
        revs: matrix.axes.revs.names(),
        roles: matrix.axes.roles.names(),
        layers: matrix
            .hierarchy
            .layers
            .names
            .iter()
            .map(|it| &**it)
            .collect(),
        states: State::ALL.map(|state| (state.name(), state.tone())).into(),
        untraced: builder.untraced(untraced),
        strings: builder.strings.all,
        verdicts: builder.verdicts.all,
        sources: builder.sources.all,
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
    strings: Pool<String>,
    verdicts: Pool<Verdict>,
    sources: Pool<Source>,
}

impl Builder<'_> {
    fn text(&mut self, text: &str) -> Text {
        self.strings.add(text)
    }

    fn row(&mut self, cell: &Cell) -> Row {
        let requirement = self.matrix.requirement(cell);
        Row {
            id: self.text(&requirement.id),
            text: self.text(&requirement.text),
            level: self.text(requirement.level.name()),
            shown_level: self.text(requirement.shown_level()),
            area: self.text(&requirement.area),
            area_title: self.text(requirement.area_title.as_deref().unwrap_or_default()),
        }
    }

    fn cell(&mut self, row: usize, cell_result: &CellResult) -> records::Cell {
        let cell = cell_result.cell;
        records::Cell {
            row,
            rev: cell.rev,
            role: cell.role,
            verdict: self.verdict(cell_result),
            url: self.web_url(self.matrix.url(cell).as_deref()),
            labels: self.labels(cell),
            sources: self.sources(cell_result),
            layer: self.matrix.layer_of(cell).map_or(0, |layer| layer + 1),
            parents: self.relatives(cell, Direction::Up),
            children: self.relatives(cell, Direction::Down),
        }
    }

    fn verdict(&mut self, cell_result: &CellResult) -> usize {
        let cell = cell_result.cell;
        let issue_url = cell.issue().and_then(|issue| self.config.issue_link(issue));
        let verdict = Verdict {
            state: self.text(State::of(cell_result).name()),
            status: self.text(cell.status().name()),
            result: self.text(cell_result.result.map_or("", TestResult::name)),
            is_scored: cell.is_scored(),
            explanation: self.text(&reason(cell_result)),
            issue_url: self.web_url(issue_url.as_deref()),
        };
        self.verdicts.add(&verdict)
    }

    fn relatives(&mut self, cell: &Cell, direction: Direction) -> Vec<Text> {
        let ids = self.matrix.relative_ids(cell, direction).into_iter();
        ids.map(|id| self.text(id)).collect()
    }

    fn labels(&mut self, cell: &Cell) -> Vec<Text> {
        let mut texts = Vec::new();
        for (key, label) in self.matrix.labels(cell).iter() {
            for value in label.values().iter().flat_map(|it| labels::items(it)) {
                texts.push(self.text(&format!("{key}={value}")));
            }
        }
        texts
    }

    fn sources(&mut self, cell_result: &CellResult) -> Vec<usize> {
        let (cell, mut sources) = (cell_result.cell, Vec::new());
        for (test, evidence) in by_test::tests_of(cell_result) {
            let url = self.source_url(test.owner_name(), || {
                let mut claims = self.matrix.claims_on(cell);
                Some(
                    &claims
                        .find(|claim| self.is_annotation_on(test, claim, cell))?
                        .span,
                )
            });
            sources.push(Source {
                url: self.web_url(url.as_deref()),
                is_only_cover: !cell.tests.is_empty() && is_only_cover(test, cell),
                ..self.test(test, evidence, "")
            });
        }
        for claim in self.matrix.claims_on(cell) {
            if let ClaimKind::Link(verb) = claim.kind {
                let url = self.source_url(&claim.span.path, || Some(&claim.span));
                sources.push(Source {
                    url: self.web_url(url.as_deref()),
                    ..self.source(verb.name(), &claim.span.path)
                });
            }
        }
        sources.iter().map(|it| self.sources.add(it)).collect()
    }

    fn untraced(&mut self, untraced: &Untraced) -> Vec<usize> {
        let (axes, mut sources) = (&self.matrix.axes, Vec::new());
        for it in &untraced.with_results {
            let scope = by_test::scope(it, axes);
            sources.push(self.test(&it.evidence.test, Some(&it.evidence), &scope));
        }
        sources.extend(untraced.others.iter().map(|it| self.test(it, None, "")));
        sources.iter().map(|it| self.sources.add(it)).collect()
    }

    fn source(&mut self, verb: &str, name: &str) -> Source {
        let nothing = self.text("");
        Source {
            verb: self.text(verb),
            name: self.text(name),
            url: nothing,
            result: nothing,
            note: nothing,
            is_only_cover: false,
            problems: Vec::new(),
        }
    }

    fn test(&mut self, test: &TestId, evidence: Option<&Evidence>, scope: &str) -> Source {
        let source = self.source("covers", test.as_str());
        let Some(evidence) = evidence else {
            return source;
        };
        let counts = (evidence.seen.len() > 1).then(|| scenarios::checks(evidence.counts));
        let flaky = if evidence.is_flaky {
            "flaky, passed on a retry"
        } else {
            ""
        };
        Source {
            result: self.text(evidence.result.name()),
            note: self.text(&join_non_empty(
                &[scope, &counts.unwrap_or_default(), flaky],
                "; ",
            )),
            problems: self.problems(evidence),
            ..source
        }
    }

    fn problems(&mut self, evidence: &Evidence) -> Vec<Problem> {
        let seen = by_test::problems(evidence).into_iter();
        let seen = seen.map(|it| (&it.test, it.outcome, &*it.message));
        let absent = evidence
            .absent_cases
            .iter()
            .map(|it| (it, Outcome::Unfinished, ""));
        let problem = |(test, outcome, message): (&TestId, Outcome, &str)| Problem {
            name: self.text(by_test::case_name(test, &evidence.test)),
            outcome: self.text(match outcome {
                Outcome::Failed => TestResult::Failed.name(),
                Outcome::Warned => "warning",
                Outcome::Skipped => TestResult::Skipped.name(),
                _ => TestResult::NotRun.name(),
            }),
            message: self.text(&failure_text(message)),
        };
        seen.chain(absent).map(problem).collect()
    }

    /// Whether `claim` stands in the file of `test`, and makes that test cover `cell`.
    fn is_annotation_on(&self, test: &TestId, claim: &Claim, cell: &Cell) -> bool {
        let ClaimKind::Cover(cover) = &claim.kind else {
            return false;
        };
        *claim.span.path == *test.owner_name() && self.matrix.test_of(cover, cell) == *test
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
    fn web_url(&mut self, url: Option<&str>) -> Text {
        let href = url.filter(|url| url.contains("://")).and_then(url_href);
        self.text(&href.unwrap_or_default())
    }
}
