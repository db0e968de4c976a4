//! A report as a workbook that an auditor can file.

mod sheet;

use std::collections::BTreeMap;

use super::by_test::{self, Untraced};
use super::columns::{COLUMNS, Column, LABEL_PREFIX, label_values};
use super::notes::{failure_text, reason};
use super::state::{State, Tally, Tone};
use super::{Extras, Report, sources};
use crate::actions::by_test::is_only_cover;
use crate::actions::provenance::Commit;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::generated::WORKBOOK_MARK;
use crate::matrix::Digest;
use crate::model::{Cell, Claim, ClaimKind, Status, TestId};
use crate::render::join_non_empty;
use crate::results::Observation;
use crate::results::verdict::{CellResult, Evidence};
use sheet::{Field, Sheet};

pub struct Workbook {
    pub bytes: Vec<u8>,
    /// The end of the bytes. Two workbooks have the same if only their provenance differs.
    pub ending: String,
}

pub fn workbook(report: &Report, extras: &Extras, commit: Option<&Commit>) -> Result<Workbook> {
    let mut sheets = vec![
        summary(report),
        requirements(report),
        tests(report, extras),
        exceptions(report),
    ];
    let mut digest = Digest::default();
    for row in sheets.iter().flat_map(|sheet| &sheet.rows) {
        digest.add(
            Vec::from_iter(row.iter().map(Field::text))
                .iter()
                .map(String::as_str),
        );
    }
    sheets.push(provenance(report, extras, commit));
    let ending = digest.hex() + WORKBOOK_MARK;
    match sheet::save(
        report.workspace.project.config.title(),
        &sheets,
        ending.clone(),
    ) {
        Ok(bytes) => Ok(Workbook { bytes, ending }),
        Err(error) => {
            let message = format!("the report does not fit a workbook: {error}");
            let help = "select a part of it, such as one `--rev`, or write `.csv`";
            Diagnostic::error(Code::LimitExceeded, message, help).fail()
        }
    }
}

fn header<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}

fn verdict(state: State) -> Field {
    Field::Verdict(state.name(), state.tone())
}

/// The states that add up, for each layer, revision and role, and in each for every level.
fn summary(report: &Report) -> Sheet {
    let (matrix, cells) = (&report.workspace.matrix, &report.verdict.cells);
    let mut tallies = BTreeMap::<_, (&Cell, Tally)>::new();
    for cell_result in cells {
        let cell = cell_result.cell;
        for level in [None, Some(matrix.requirement(cell).level)] {
            let key = (matrix.layer_of(cell), cell.rev, cell.role, level);
            tallies
                .entry(key)
                .or_insert((cell, Tally::default()))
                .1
                .add(cell_result);
        }
    }
    let all = Tally::from_iter(cells);
    let states = Vec::from_iter(all.states());
    let row = |scope: String, level: &str, tally: Tally| {
        let mut row = vec![scope.into(), level.into(), Field::Count(tally.applies())];
        row.extend(states.iter().map(|state| Field::Count(tally.of(*state))));
        row.push(Field::Rate(tally.good(), tally.applies()));
        row.extend([tally.of(State::NotApplicable), tally.unscored].map(Field::Count));
        row
    };
    let whole = report.selection_line().unwrap_or("Everything".into());
    let doubt = if report.unread.is_empty() {
        ""
    } else {
        ", but some results were not read: see Provenance"
    };
    let mut rows = vec![row(format!("{whole}{doubt}"), "all", all)];
    for ((layer, .., level), (cell, tally)) in tallies {
        let layer = matrix.layer_name(layer).unwrap_or_default();
        let scope = join_non_empty(&[layer, &matrix.describe([cell])], " ");
        match (level, scope.is_empty()) {
            (None, true) => {}
            (None, false) => rows.push(row(scope, "all", tally)),
            (Some(level), true) => rows.push(row(whole.clone(), level.name(), tally)),
            (Some(level), false) => rows.push(row(scope, level.name(), tally)),
        }
    }
    let rate = if report.verdict.has_results() {
        "pass rate"
    } else {
        "coverage"
    };
    let mut names = header(["cells", "level", "apply"]);
    names.extend(states.iter().map(|state| state.name().to_owned()));
    names.extend(header([rate, "n/a", "not scored"]));
    Sheet {
        name: "Summary",
        header: names,
        rows,
    }
}

/// The tests of a cell, each with its result.
fn tests_with_results(cell_result: &CellResult) -> String {
    let line = |(test, evidence): (&TestId, Option<&Evidence>)| match evidence {
        Some(evidence) => format!("{test} ({})", evidence.result.name()),
        None => test.to_string(),
    };
    Vec::from_iter(by_test::tests_of(cell_result).into_iter().map(line)).join("\n")
}

fn field(column: Column, report: &Report, cell_result: &CellResult) -> Field {
    let (state, status) = (State::of(cell_result), cell_result.cell.status());
    match (column, cell_result.result) {
        (Column::Tests, _) => tests_with_results(cell_result).into(),
        (Column::Reason, _) if cell_result.worst_child.is_some() => reason(cell_result).into(),
        (Column::Area, _) => {
            let row = report.workspace.matrix.requirement(cell_result.cell);
            join_non_empty(
                &[&*row.area, row.area_title.as_deref().unwrap_or_default()],
                ": ",
            )
            .into()
        }
        // A green `tested` beside a failure would mislead, and so would a green `passed` in a gap.
        (Column::Status, _) if status.name() == state.name() => verdict(state),
        (Column::Result, Some(result)) if State::from(result).tone() == state.tone() => {
            verdict(result.into())
        }
        _ => column.value(report, cell_result).into(),
    }
}

fn requirements(report: &Report) -> Sheet {
    let matrix = &report.workspace.matrix;
    let label_keys = Vec::from_iter(matrix.known_labels().into_keys());
    let mut columns = COLUMNS.to_vec();
    // The provenance has the last two.
    columns
        .retain(|(it, _)| it.is_in(report) && !matches!(it, Column::Selection | Column::Sources));
    let row = |cell_result: &CellResult| {
        let fixed = columns
            .iter()
            .map(|(column, _)| field(*column, report, cell_result));
        let labels = label_values(matrix, cell_result.cell, &label_keys).into_iter();
        fixed.chain(labels.map(Field::from)).collect()
    };
    let names = columns.iter().map(|(_, name)| (*name).to_owned());
    let labels = label_keys.iter().map(|key| format!("{LABEL_PREFIX}{key}"));
    Sheet {
        name: "Requirements",
        header: names.chain(labels).collect(),
        rows: report.verdict.cells.iter().map(row).collect(),
    }
    .without_empty_columns()
}

/// A row for each test and each cell that it covers, and then those of the tests that cover none.
fn tests(report: &Report, extras: &Extras) -> Sheet {
    let matrix = &report.workspace.matrix;
    let row = |test: &TestId, evidence: Option<&Evidence>, covered: [Field; 4]| {
        let mut row = vec![Field::from(test.as_str())];
        row.extend(covered);
        if report.verdict.has_results() {
            row.push(evidence.map_or("".into(), |it| verdict(it.result.into())));
            row.push(evidence.map(failures).unwrap_or_default().into());
        }
        row
    };
    let mut linked = Vec::new();
    for cell_result in &report.verdict.cells {
        linked.extend(
            by_test::tests_of(cell_result)
                .into_iter()
                .map(|it| (it, cell_result.cell)),
        );
    }
    linked.sort_by_key(|((test, _), _)| *test);
    let mut rows = Vec::new();
    for ((test, evidence), cell) in linked {
        let requirement = matrix.requirement(cell);
        let is_only = !cell.tests.is_empty() && is_only_cover(test, cell);
        let only = if is_only { "yes" } else { "no" };
        let covered = [
            &*requirement.id,
            &matrix.describe([cell]),
            &requirement.text,
            only,
        ];
        rows.push(row(test, evidence, covered.map(Field::from)));
    }
    let nothing = |scope: String| {
        [
            Field::Verdict("(nothing)", Tone::Warn),
            scope.into(),
            "".into(),
            "".into(),
        ]
    };
    let untraced = Untraced::new(report, extras);
    for it in &untraced.with_results {
        rows.push(row(
            &it.evidence.test,
            Some(&it.evidence),
            nothing(by_test::scope(it, &matrix.axes)),
        ));
    }
    rows.extend(
        untraced
            .others
            .iter()
            .map(|test| row(test, None, nothing(String::new()))),
    );
    let mut names = header(["test", "covers", "where", "text", "only cover"]);
    if report.verdict.has_results() {
        names.extend(header(["result", "messages"]));
    }
    Sheet {
        name: "Tests",
        header: names,
        rows,
    }
    .without_empty_columns()
}

fn failures(evidence: &Evidence) -> String {
    let describe = |it: &Observation| {
        let case = by_test::case_name(&it.test, &evidence.test);
        join_non_empty(&[case, &failure_text(&it.message)], ": ")
    };
    Vec::from_iter(by_test::problems(evidence).into_iter().map(describe)).join("\n")
}

/// The cells whose status rests on what a person has said, and not on a test.
fn exceptions(report: &Report) -> Sheet {
    let matrix = &report.workspace.matrix;
    let row = |cell_result: &CellResult| {
        let cell = cell_result.cell;
        let kind = match cell.status() {
            Status::NotApplicable if cell.is_addressed() => "waiver",
            status @ (Status::Gap | Status::Suspect) => status.name(),
            _ if cell.record.is_some() => "manual",
            _ if !cell.is_scored() => "not scored",
            _ => return None,
        };
        let requirement = matrix.requirement(cell);
        let is_unscoring = |it: &&Claim| matches!(it.kind, ClaimKind::Unscored(_));
        let origin = match (&cell.record, matrix.claims_on(cell).find(is_unscoring)) {
            (Some(record), _) => &record.span,
            (None, Some(claim)) if cell.decided_by.is_none() => &claim.span,
            _ => matrix.span_of(cell),
        };
        Some(vec![
            requirement.id.as_str().into(),
            matrix.describe([cell]).into(),
            kind.into(),
            verdict(State::of(cell_result)),
            requirement.shown_level().into(),
            requirement.text.as_str().into(),
            reason(cell_result).into(),
            (&*origin.path).into(),
        ])
    };
    Sheet {
        name: "Exceptions",
        header: header([
            "id",
            "where",
            "exception",
            "state",
            "level",
            "text",
            "reason",
            "stated in",
        ]),
        rows: report.verdict.cells.iter().filter_map(row).collect(),
    }
    .without_empty_columns()
}

fn provenance(report: &Report, extras: &Extras, commit: Option<&Commit>) -> Sheet {
    let config = &report.workspace.project.config;
    let commit = match commit {
        Some(Commit {
            hash,
            has_changes: true,
        }) => format!("{hash}, with changes that are not committed"),
        Some(Commit { hash, .. }) => hash.clone(),
        None => "none".to_owned(),
    };
    let mut facts = vec![("Title", config.title().to_owned())];
    facts.extend(config.subject.clone().map(|subject| ("Subject", subject)));
    facts.extend([
        ("Commit", commit),
        (
            "Written by",
            format!("reqmatrix {}", env!("CARGO_PKG_VERSION")),
        ),
        (
            "Digest of the matrix",
            format!("sha256:{}", report.workspace.digest().hex()),
        ),
        ("Cells", report.selection_line().unwrap_or("All".into())),
    ]);
    if !report.verdict.has_results() {
        facts.push((
            "Results",
            "None were read, so “tested” means that a test is declared".into(),
        ));
    }
    facts.extend(
        report
            .sources
            .iter()
            .map(|it| ("Results", sources::describe(it))),
    );
    let findings = extras.findings.iter();
    facts.extend(findings.map(|it| ("Finding", format!("{}: {}", it.code.name(), it.message))));
    let rows = facts
        .into_iter()
        .map(|(name, value)| vec![name.into(), value.into()]);
    Sheet {
        name: "Provenance",
        header: header(["item", "value"]),
        rows: rows.collect(),
    }
}
