//! A report as CSV, with a row for each cell.

use std::borrow::Cow;

use super::Report;
use super::columns::{COLUMNS, LABEL_PREFIX, SOURCES, label_values};
use crate::model::Status;

/// Without it, Excel reads UTF-8 as the system's code page.
const BOM: &str = "\u{feff}";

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
            fields.push(column.value(report, cell_result));
        }
        let labels = label_values(matrix, cell_result.cell, &label_keys);
        fields.extend(labels.into_iter().map(Cow::from));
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
