//! One page that works offline. Every figure and link in it is worked out here; its script only filters and shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Value, context};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Report;
use crate::diagnostic::{Result, Span, shorten};
use crate::files::markdown::escape::{href, path_href};
use crate::model::{Cell, ClaimKind, Level, Status, Totals, fill, natural_order};
use crate::render::cells::grounds;
use crate::render::locate::Locator;
use crate::render::template::{self, Templates};
use crate::results::verdict::{CellResult, Score, TestResult};

const STYLE: &str = include_str!("../../../templates/html/report.css");
const SCRIPT: &str = include_str!("../../../templates/html/report.js");
/// A longer heat map shows nothing at a glance, and makes a browser slow to lay out the whole page.
const MOST_AREAS: usize = 200;

/// What the script reads. Cells repeat most of their strings, so each is an index into `strings`.
#[derive(Default, Serialize)]
struct Data<'a> {
    revs: &'a [String],
    roles: &'a [String],
    strings: Vec<String>,
    /// Id, text, level as counted, level as written, area, url.
    rows: Vec<[usize; 6]>,
    cells: Vec<CellData>,
    #[serde(skip)]
    known: FxHashMap<String, usize>,
}

/// Row, revision, role, status, result, scored, grounds, issue's url, labels, and for each test or link its
/// verb, name, url, result and message.
type CellData = (
    usize,
    usize,
    usize,
    usize,
    usize,
    u8,
    usize,
    usize,
    Vec<usize>,
    Vec<[usize; 5]>,
);

impl Data<'_> {
    fn text(&mut self, text: &str) -> usize {
        if let Some(&index) = self.known.get(text) {
            return index;
        }
        self.known.insert(text.to_owned(), self.strings.len());
        self.strings.push(text.to_owned());
        self.strings.len() - 1
    }
}

/// Some cells, summed up.
#[derive(Clone, Copy, Default)]
struct Sum(Totals, Score);

#[derive(Serialize)]
struct Figures {
    #[serde(flatten)]
    tally: Totals,
    score: Score,
    /// Passed where there are results, and else tested.
    good: usize,
    /// Failed, or missing.
    bad: usize,
}

impl Sum {
    fn add(&mut self, judged: &CellResult) {
        self.0.add(judged.cell);
        self.1.add_cell(judged);
    }

    fn figures(self, has_results: bool) -> Figures {
        let Self(tally, score) = self;
        let (good, failed) = if has_results {
            (score.passed, score.failed + score.partial)
        } else {
            (tally.tested, 0)
        };
        Figures {
            tally,
            score,
            good,
            bad: failed + tally.missing,
        }
    }
}

pub fn html(report: &Report, locator: &mut Locator) -> Result<String> {
    let (workspace, has_results) = (report.workspace, report.verdict.has_results());
    let (matrix, config) = (&workspace.matrix, &workspace.project.config);
    let (mut all, mut musts) = (Sum::default(), Sum::default());
    let mut columns = BTreeMap::<(usize, usize), [Sum; 2]>::new();
    let mut areas = FxHashMap::<&str, BTreeMap<(usize, usize), Sum>>::default();
    for judged in &report.verdict.cells {
        let (requirement, column) = (
            matrix.requirement(judged.cell),
            (judged.cell.rev, judged.cell.role),
        );
        let [column_musts, column_all] = columns.entry(column).or_default();
        let is_must = requirement.level.strength() == Level::Must;
        let of_musts = [&mut musts, column_musts].into_iter().filter(|_| is_must);
        [
            &mut all,
            column_all,
            areas
                .entry(&requirement.area)
                .or_default()
                .entry(column)
                .or_default(),
        ]
        .into_iter()
        .chain(of_musts)
        .for_each(|sum| sum.add(judged));
    }
    let mut areas: Vec<_> = areas.into_iter().collect();
    let heat = |sum: Option<&Sum>| sum.copied().unwrap_or_default().figures(has_results);
    let area_count = areas.len();
    areas.sort_by_cached_key(|(name, sums)| {
        let holes = sums
            .values()
            .map(|sum| heat(Some(sum)))
            .map(|it| it.tally.applies.saturating_sub(it.good));
        (Reverse(holes.sum::<usize>()), *name)
    });
    areas.truncate(MOST_AREAS);
    areas.sort_by(|a, b| natural_order(a.0, b.0));
    let area_lines: Vec<(&str, Vec<Figures>)> = areas
        .iter()
        .map(|(name, sums)| {
            (
                *name,
                columns
                    .keys()
                    .map(|column| heat(sums.get(column)))
                    .collect(),
            )
        })
        .collect();
    let total_lines = [0, 1].map(|at| {
        columns
            .values()
            .map(|sums| heat(Some(&sums[at])))
            .collect::<Vec<_>>()
    });
    let names: Vec<_> = columns
        .keys()
        .map(|(rev, role)| (matrix.axes.revs.name(*rev), matrix.axes.roles.name(*role)))
        .collect();

    // `<` never stands in the data, so nothing in it can close the script element.
    let data = serde_json::to_string(&data(report, locator))
        .unwrap_or_default()
        .replace('<', "\\u003c");
    let context = context! {
        title => config.title(),
        subject => config.subject.clone(),
        digest => workspace.digest().hex(),
        has_results,
        all => Serde(all.figures(has_results)),
        musts => Serde(musts.figures(has_results)),
        columns => Serde(names),
        total_lines => Serde(total_lines),
        area_count,
        area_lines => Serde(area_lines),
        revs => matrix.axes.revs.names().to_vec(),
        roles => matrix.axes.roles.names().to_vec(),
        statuses => Status::ALL.map(Status::name).to_vec(),
        results => TestResult::ALL.map(TestResult::name).to_vec(),
        style => Value::from_safe_string(STYLE.replace('\r', "")),
        script => Value::from_safe_string(SCRIPT.replace('\r', "")),
        data => Value::from_safe_string(data),
    };
    Templates::new(workspace).render(template::PAGE, context)
}

fn data<'a>(report: &Report<'a>, locator: &mut Locator) -> Data<'a> {
    let (matrix, config) = (&report.workspace.matrix, &report.workspace.project.config);
    let mut data = Data {
        revs: matrix.axes.revs.names(),
        roles: matrix.axes.roles.names(),
        ..Data::default()
    };
    let web = |url: Option<String>| {
        url.filter(|url| url.contains("://"))
            .and_then(|url| href("", &url))
            .unwrap_or_default()
    };
    let mut source_url = |path: &str, seen_at: Option<&Span>| {
        let pattern = config
            .source_url
            .as_ref()
            .filter(|_| !config.is_runner(path))?;
        let line = seen_at
            .and_then(|span| Some(locator.spot(span, None)?.line))
            .unwrap_or(1);
        Some(fill(
            pattern,
            &[
                ("path", &path_href("", &locator.in_repository(path))),
                ("line", &line.to_string()),
            ],
        ))
    };
    for cells in report
        .verdict
        .cells
        .chunk_by(|a, b| a.cell.row == b.cell.row)
    {
        let it = matrix.requirement(cells[0].cell);
        let url = web(it.url.as_deref().map(str::to_owned));
        let row = [
            &it.id,
            &it.text,
            it.level.name(),
            it.shown_level(),
            &it.area,
            &url,
        ]
        .map(|text| data.text(text));
        data.rows.push(row);
        for judged in cells {
            let cell: &Cell = judged.cell;
            let mut sources = Vec::new();
            for test in cell.tests_to_run() {
                let is_its_cover = |kind: &ClaimKind| matches!(kind, ClaimKind::Cover(cover) if matrix.test_of(cover, cell) == *test);
                let comment = || {
                    matrix.claims_on(cell).find(|claim| {
                        *claim.span.path == *test.owner_name() && is_its_cover(&claim.kind)
                    })
                };
                let url = web(config.source_url.as_ref().and_then(|_| {
                    source_url(test.owner_name(), comment().map(|claim| &claim.span))
                }));
                let evidence = judged
                    .evidence
                    .iter()
                    .find(|evidence| evidence.test == *test);
                let failure = evidence.and_then(|it| it.failures.first()).map(|it| {
                    shorten(&anstream::adapter::strip_str(&it.message).to_string(), 2000)
                });
                let result = evidence.map_or("", |it| it.result.name());
                sources.push(
                    [
                        "covers",
                        test.as_str(),
                        &url,
                        result,
                        &failure.unwrap_or_default(),
                    ]
                    .map(|text| data.text(text)),
                );
            }
            for claim in matrix.claims_on(cell) {
                let ClaimKind::Link(verb) = claim.kind else {
                    continue;
                };
                let url = web(source_url(&claim.span.path, Some(&claim.span)));
                sources.push(
                    [verb.name(), &claim.span.path, &url, "", ""].map(|text| data.text(text)),
                );
            }
            let labels = matrix
                .labels(cell)
                .iter()
                .flat_map(|(key, it)| {
                    it.values()
                        .iter()
                        .map(move |value| format!("{key}={value}"))
                })
                .map(|it| data.text(&it))
                .collect();
            let issue = web(cell.issue().and_then(|issue| config.issue_link(issue)));
            let [status, result, why, issue] = [
                cell.status().name(),
                judged.result.map_or("", TestResult::name),
                grounds(cell).trim(),
                &issue,
            ]
            .map(|text| data.text(text));
            data.cells.push((
                data.rows.len() - 1,
                cell.rev,
                cell.role,
                status,
                result,
                u8::from(cell.is_scored()),
                why,
                issue,
                labels,
                sources,
            ));
        }
    }
    data
}
