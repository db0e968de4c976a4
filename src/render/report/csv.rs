//! One row a cell, for a spreadsheet.

use super::Report;
use crate::verdict::TestResult;

pub fn csv(report: &Report) -> String {
    let matrix = &report.verdict.loaded.matrix;
    let keys: Vec<&str> = matrix.known_labels().into_keys().collect();
    let has_results = report.verdict.has_results();
    let columns = [
        ("id", true),
        ("rev", matrix.axes.revs.is_named()),
        ("role", matrix.axes.roles.is_named()),
        ("level", true),
        ("area", true),
        ("text", true),
        ("status", true),
        ("result", has_results),
        ("scored", true),
        ("tests", true),
        ("issue", true),
        ("reason", true),
        ("error", has_results),
        ("url", true),
    ];
    // Without the BOM, Excel reads UTF-8 as the system's code page.
    let mut writer =
        csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer("\u{feff}".as_bytes().to_vec());
    let mut write = |fixed: [&str; 14], labels: Vec<String>| {
        let shown = fixed.into_iter().zip(columns).filter(|(_, (_, is_shown))| *is_shown).map(|(field, _)| field);
        // Writing to memory cannot fail.
        let _ = writer.write_record(shown.chain(labels.iter().map(String::as_str)).map(as_text));
    };
    write(columns.map(|(name, _)| name), keys.iter().map(|key| format!("label: {key}")).collect());
    for judged in &report.verdict.cells {
        let (cell, requirement) = (judged.cell, matrix.requirement(judged.cell));
        let tests = cell.tests.iter().map(|test| test.as_str()).collect::<Vec<_>>().join("\n");
        let error = judged.evidence.iter().find_map(|evidence| evidence.error.as_deref());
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
            keys.iter().map(|key| labels.get(*key).map_or(String::new(), |it| it.values().join(", "))).collect(),
        );
    }
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

/// An apostrophe keeps a spreadsheet from running a formula, or from reading the id `1.10` as the number `1.1`.
fn as_text(field: &str) -> String {
    let is_numeric = !field.is_empty() && field.bytes().all(|byte| byte.is_ascii_digit() || b".eE".contains(&byte));
    let is_rewritten = is_numeric && field.parse::<f64>().is_ok_and(|number| number.to_string() != field);
    let field = field.replace(|c: char| c.is_control() && c != '\n', " ");
    if field.trim_start().starts_with(['=', '+', '-', '@']) || is_rewritten { format!("'{field}") } else { field }
}
