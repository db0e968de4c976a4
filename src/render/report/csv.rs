//! A report as CSV, with a row for each cell.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{Report, sources};
use crate::matrix::{Direction, Matrix};
use crate::model::{ManualRecord, Status, today};
use crate::render::cells::join_tests;
use crate::results::verdict::{CellResult, TestResult};

/// Without it, Excel reads UTF-8 as the system's code page.
const BOM: &str = "\u{feff}";
/// After the fixed columns comes one for each key of a label, with this before its name.
const LABEL_PREFIX: &str = "label: ";
const SOURCES: &str = "sources";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Id,
    Rev,
    Role,
    Level,
    Area,
    Text,
    Status,
    Result,
    Scored,
    Tests,
    Issue,
    Reason,
    Error,
    Url,
    Manual,
    Layer,
    Parents,
    Children,
    Sources,
}

const COLUMNS: [(Column, &str); 19] = [
    (Column::Id, "id"),
    (Column::Rev, "rev"),
    (Column::Role, "role"),
    (Column::Level, "level"),
    (Column::Area, "area"),
    (Column::Text, "text"),
    (Column::Status, "status"),
    (Column::Result, "result"),
    (Column::Scored, "scored"),
    (Column::Tests, "tests"),
    (Column::Issue, "issue"),
    (Column::Reason, "reason"),
    (Column::Error, "error"),
    (Column::Url, "url"),
    (Column::Manual, "manual"),
    (Column::Layer, "layer"),
    (Column::Parents, "parents"),
    (Column::Children, "children"),
    (Column::Sources, SOURCES),
];

impl Column {
    /// Whether some reports leave it out.
    fn is_optional(self) -> bool {
        matches!(
            self,
            Self::Rev
                | Self::Role
                | Self::Result
                | Self::Error
                | Self::Manual
                | Self::Layer
                | Self::Parents
                | Self::Children
                | Self::Sources
        )
    }

    fn is_in(self, report: &Report) -> bool {
        let axes = &report.workspace.matrix.axes;
        match self {
            Self::Rev => axes.revs.is_named(),
            Self::Role => axes.roles.is_named(),
            Self::Result | Self::Error | Self::Sources => report.verdict.has_results(),
            Self::Layer | Self::Parents | Self::Children => {
                !report.workspace.matrix.hierarchy.is_empty()
            }
            Self::Manual => report.cells().any(|cell| cell.record.is_some()),
            _ => true,
        }
    }

    fn value<'a>(self, matrix: &'a Matrix, cell_result: &'a CellResult) -> Cow<'a, str> {
        let cell = cell_result.cell;
        let requirement = matrix.requirement(cell);
        let text: &str = match self {
            Self::Id => &requirement.id,
            Self::Rev => matrix.rev(cell).unwrap_or_default(),
            Self::Role => matrix.role(cell).unwrap_or_default(),
            Self::Level => requirement.level.name(),
            Self::Area => &requirement.area,
            Self::Text => &requirement.text,
            Self::Status => cell.status().name(),
            Self::Result => cell_result.result.map_or("", TestResult::name),
            Self::Scored if cell.is_scored() => "yes",
            Self::Scored => "no",
            Self::Tests => return join_tests(&cell.tests, "\n").into(),
            Self::Issue => cell.issue().unwrap_or_default(),
            Self::Reason => cell.reason().unwrap_or_default(),
            Self::Error => first_error(cell_result).unwrap_or_default(),
            Self::Sources => return sources_of(cell_result).into(),
            Self::Layer => matrix.layer_name(matrix.layer_of(cell)).unwrap_or_default(),
            Self::Parents => return matrix.relative_ids(cell, Direction::Up).join("\n").into(),
            Self::Children => return matrix.relative_ids(cell, Direction::Down).join("\n").into(),
            Self::Manual => {
                return cell
                    .record
                    .as_deref()
                    .map(describe_record)
                    .unwrap_or_default()
                    .into();
            }
            Self::Url => return matrix.url(cell).unwrap_or_default(),
        };
        text.into()
    }
}

fn describe_record(record: &ManualRecord) -> String {
    let expired = if record.has_expired(today()) {
        "expired: "
    } else {
        ""
    };
    format!("{expired}{}", record.describe())
}

fn first_error<'a>(cell_result: &'a CellResult) -> Option<&'a str> {
    let mut evidence = cell_result.evidence.iter();
    evidence.find_map(|evidence| evidence.error.as_deref())
}

fn sources_of(cell_result: &CellResult) -> String {
    let seen = cell_result
        .evidence
        .iter()
        .flat_map(|evidence| &evidence.seen);
    let files: BTreeSet<String> = seen
        .map(|observation| sources::describe(&observation.context.source))
        .collect();
    Vec::from_iter(files).join("\n")
}

/// A `report` of this format without its column of sources.
pub fn without_sources(report: &str) -> String {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(report.as_bytes());
    let mut writer = csv::Writer::from_writer(Vec::new());
    let mut column = None;
    for (number, row) in reader.records().flatten().enumerate() {
        if number == 0 {
            column = row.iter().position(|name| name == SOURCES);
        }
        let others = row
            .iter()
            .enumerate()
            .filter(|(position, _)| Some(*position) != column);
        let _ = writer.write_record(others.map(|(_, field)| field));
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

pub fn csv(report: &Report) -> String {
    let matrix = &report.workspace.matrix;
    let label_keys: Vec<&str> = matrix.known_labels().into_keys().collect();
    let mut columns = COLUMNS.to_vec();
    columns.retain(|(column, _)| column.is_in(report));
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(BOM.as_bytes().to_vec());

    let mut fields: Vec<Cow<str>> = columns.iter().map(|&(_, name)| name.into()).collect();
    for key in &label_keys {
        fields.push(format!("{LABEL_PREFIX}{key}").into());
    }
    write_row(&mut writer, &fields);

    for cell_result in &report.verdict.cells {
        fields.clear();
        for (column, _) in &columns {
            fields.push(column.value(matrix, cell_result));
        }
        let labels = matrix.labels(cell_result.cell);
        for key in &label_keys {
            let values = labels.get(*key).map(|label| label.values().join(", "));
            fields.push(values.unwrap_or_default().into());
        }
        write_row(&mut writer, &fields);
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

fn write_row(writer: &mut csv::Writer<Vec<u8>>, fields: &[Cow<str>]) {
    // Writing to memory cannot fail.
    let _ = writer.write_record(fields.iter().map(|field| as_spreadsheet_text(field)));
}

/// Adds an apostrophe where a spreadsheet would run the field as a formula, or change it.
fn as_spreadsheet_text(field: &str) -> String {
    let text = field.replace(|c: char| c.is_control() && c != '\n', " ");
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula || changes_as_a_number(field) {
        format!("'{text}")
    } else {
        text
    }
}

/// The id `1.10`, for one, would come back as `1.1`.
fn changes_as_a_number(field: &str) -> bool {
    let is_numeric = |byte: u8| byte.is_ascii_digit() || b".eE".contains(&byte);
    field.bytes().all(is_numeric)
        && field
            .parse::<f64>()
            .is_ok_and(|number| number.to_string() != field)
}

/// Whether `text` has the columns that `csv` writes and no other, and a status in every row.
pub fn is_csv_report(text: &str) -> bool {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let Ok(header) = reader.headers() else {
        return false;
    };
    let Some(status_index) = header.iter().position(|name| name == "status") else {
        return false;
    };
    if !is_report_header(header) {
        return false;
    }
    let is_status = |field: &str| Status::ALL.iter().any(|status| status.name() == field);
    reader
        .records()
        .all(|row| row.is_ok_and(|row| row.get(status_index).is_some_and(is_status)))
}

fn is_report_header(header: &csv::StringRecord) -> bool {
    let (optional, required): (Vec<_>, Vec<_>) = COLUMNS
        .into_iter()
        .partition(|(column, _)| column.is_optional());
    header
        .iter()
        .filter(|name| !name.starts_with(LABEL_PREFIX))
        .filter(|name| optional.iter().all(|(_, optional)| optional != name))
        .eq(required.into_iter().map(|(_, name)| name))
}
