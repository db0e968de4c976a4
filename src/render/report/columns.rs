//! The columns of a table with a row for each cell, as the CSV and the workbook have.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::{Report, sources};
use crate::matrix::{Direction, Matrix};
use crate::model::{Cell, ManualRecord, today};
use crate::render::cells::join_tests;
use crate::results::verdict::{CellResult, TestResult};

pub const SOURCES: &str = "sources";
/// After the fixed columns comes one for each key of a label, with this before its name.
pub const LABEL_PREFIX: &str = "label: ";

#[derive(Clone, Copy, PartialEq)]
pub enum Column {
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
    Selection,
    Sources,
}

pub const COLUMNS: [(Column, &str); 20] = [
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
    (Column::Selection, "selection"),
    (Column::Sources, SOURCES),
];

impl Column {
    /// Whether some reports leave it out.
    pub fn is_optional(self) -> bool {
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
                | Self::Selection
                | Self::Sources
        )
    }

    pub fn is_in(self, report: &Report) -> bool {
        let axes = &report.workspace.matrix.axes;
        match self {
            Self::Rev => axes.revs.is_named(),
            Self::Role => axes.roles.is_named(),
            Self::Result | Self::Error | Self::Sources => report.verdict.has_results(),
            Self::Layer | Self::Parents | Self::Children => {
                !report.workspace.matrix.hierarchy.is_empty()
            }
            Self::Manual => report.cells().any(|cell| cell.record.is_some()),
            Self::Selection => !report.selection.is_empty(),
            _ => true,
        }
    }

    pub fn value<'a>(self, report: &Report<'a>, cell_result: &'a CellResult) -> Cow<'a, str> {
        let (matrix, cell) = (&report.workspace.matrix, cell_result.cell);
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
            Self::Selection => return report.selection.describe().into(),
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

/// What the cell has for each of the labels' `keys`.
pub fn label_values(matrix: &Matrix, cell: &Cell, keys: &[&str]) -> Vec<String> {
    let labels = matrix.labels(cell);
    let value = |key: &&str| labels.get(*key).map(|label| label.values().join(", "));
    keys.iter()
        .map(|key| value(key).unwrap_or_default())
        .collect()
}
