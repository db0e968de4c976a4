//! One row a cell, for a spreadsheet.

use super::Report;
use crate::model::Status;
use crate::results::verdict::TestResult;

const COLUMNS: [&str; 14] = [
    "id", "rev", "role", "level", "area", "text", "status", "result", "scored", "tests", "issue",
    "reason", "error", "url",
];
/// A project with no revisions, roles or results has none of these.
const OPTIONAL_COLUMNS: [&str; 4] = ["rev", "role", "result", "error"];
const LABEL_PREFIX: &str = "label: ";

/// Whether `text` has the columns that `csv` writes and no other, and a status in every row.
pub(super) fn is_csv_report(text: &str) -> bool {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let Ok(header) = reader.headers().cloned() else {
        return false;
    };
    let is_fixed =
        |name: &&str| !OPTIONAL_COLUMNS.contains(name) && !name.starts_with(LABEL_PREFIX);
    let Some(status) = header.iter().position(|name| name == "status") else {
        return false;
    };
    let has_status = |row: &csv::StringRecord| {
        Status::ALL
            .iter()
            .any(|known| row.get(status) == Some(known.name()))
    };
    header
        .iter()
        .filter(is_fixed)
        .eq(COLUMNS.into_iter().filter(is_fixed))
        && reader
            .records()
            .all(|row| row.is_ok_and(|row| has_status(&row)))
}

pub fn csv(report: &Report) -> String {
    let matrix = &report.workspace.matrix;
    let keys: Vec<&str> = matrix.known_labels().into_keys().collect();
    let has_results = report.verdict.has_results();
    let is_shown = |column: &str| match column {
        "rev" => matrix.axes.revs.is_named(),
        "role" => matrix.axes.roles.is_named(),
        "result" | "error" => has_results,
        _ => true,
    };
    // Without the BOM, Excel reads UTF-8 as the system's code page.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer("\u{feff}".as_bytes().to_vec());
    let mut write = |fixed: [&str; 14], labels: Vec<String>| {
        let shown = fixed
            .into_iter()
            .zip(COLUMNS)
            .filter(|(_, column)| is_shown(column))
            .map(|(field, _)| field);
        // Writing to memory cannot fail.
        let _ = writer.write_record(shown.chain(labels.iter().map(String::as_str)).map(as_text));
    };
    write(
        COLUMNS,
        keys.iter()
            .map(|key| format!("{LABEL_PREFIX}{key}"))
            .collect(),
    );
    for judged in &report.verdict.cells {
        let (cell, requirement) = (judged.cell, matrix.requirement(judged.cell));
        let tests = cell
            .tests
            .iter()
            .map(|test| test.as_str())
            .collect::<Vec<_>>()
            .join("\n");
        let error = judged
            .evidence
            .iter()
            .find_map(|evidence| evidence.error.as_deref());
        let fields = [
            Some(&*requirement.id),
            matrix.rev(cell),
            matrix.role(cell),
            Some(requirement.level.name()),
            Some(&requirement.area),
            Some(&requirement.text),
            Some(cell.status().name()),
            judged.result.map(TestResult::name),
            Some(if cell.is_scored() { "yes" } else { "no" }),
            Some(&tests),
            cell.issue(),
            cell.reason(),
            error,
            requirement.url.as_deref(),
        ];
        let labels = matrix.labels(cell);
        write(
            fields.map(Option::unwrap_or_default),
            keys.iter()
                .map(|key| {
                    labels
                        .get(*key)
                        .map_or(String::new(), |it| it.values().join(", "))
                })
                .collect(),
        );
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// An apostrophe keeps a spreadsheet from running a formula, or from reading the id `1.10` as the number `1.1`.
fn as_text(field: &str) -> String {
    let is_numeric = !field.is_empty()
        && field
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b".eE".contains(&byte));
    let is_rewritten = is_numeric
        && field
            .parse::<f64>()
            .is_ok_and(|number| number.to_string() != field);
    let field = field.replace(|c: char| c.is_control() && c != '\n', " ");
    if field.trim_start().starts_with(['=', '+', '-', '@']) || is_rewritten {
        format!("'{field}")
    } else {
        field
    }
}
