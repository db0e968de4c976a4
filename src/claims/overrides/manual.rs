//! Checks a `[[manual]]` entry, and makes its record.

use jiff::civil::Date;

use super::schema::{Manual, WrittenDate};
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::files::{Tree, paths};
use crate::model::{ManualRecord, one_line, today};

/// `span` is that of the whole entry.
pub fn record(entry: &Manual, span: &Span, tree: &Tree) -> Result<ManualRecord> {
    if entry.by.trim().is_empty() {
        return invalid("`by` is empty", "name who verified it", &span.of(&entry.by));
    }
    let date = day(&entry.date, span)?;
    // It is tomorrow already in the zones east of UTC.
    if today().tomorrow().is_ok_and(|tomorrow| tomorrow < date) {
        let help = "write the day on which it was done, and leave out what is only planned";
        return invalid(
            format!("{date} is in the future"),
            help,
            &span.of(&entry.date),
        );
    }
    let expires = entry
        .expires
        .as_ref()
        .map(|written| expiry(written, date, span));
    let evidence = entry
        .evidence
        .as_ref()
        .map(|written| evidence(written, span, tree));
    Ok(ManualRecord {
        method: entry.method,
        verdict: entry.verdict,
        by: one_line(&entry.by),
        date,
        evidence: evidence.transpose()?,
        expires: expires.transpose()?,
        span: span.clone(),
    })
}

fn day(written: &Spanned<WrittenDate>, entry: &Span) -> Result<Date> {
    let text = match &written.value {
        WrittenDate::Text(text) => text.trim().to_owned(),
        WrittenDate::Toml(date) => date.to_string(),
    };
    text.parse().or_else(|_| {
        let help = "write the year, the month and the day, as in 2027-01-02";
        invalid(format!("`{text}` is not a date"), help, &entry.of(written))
    })
}

fn expiry(written: &Spanned<WrittenDate>, date: Date, entry: &Span) -> Result<Date> {
    let last_day = day(written, entry)?;
    if last_day < date {
        let message = format!("this record would expire before its own date, {date}");
        return invalid(message, "correct one of the two", &entry.of(written));
    }
    Ok(last_day)
}

/// A path may end in a place within its file, as in `report.pdf#page=3`.
fn evidence(written: &Spanned<String>, entry: &Span, tree: &Tree) -> Result<String> {
    let text = written.trim();
    if text.contains("://") {
        return Ok(text.to_owned());
    }
    let path = paths::normalize(text);
    let file = path.rsplit_once('#').map_or(&*path, |(file, _)| file);
    let is_there = |path: &str| !path.is_empty() && tree.exists(path);
    if is_there(&path) || is_there(file) {
        return Ok(path);
    }
    let beside = paths::join(paths::folder(&entry.path), file);
    let help = if !file.is_empty() && is_there(&beside) {
        format!("a path starts at the project root: write `{beside}`")
    } else {
        "restore the file, or write its path from the project root, or a URL".to_owned()
    };
    let message = format!("the evidence `{text}` is not there");
    Diagnostic::error(Code::MissingEvidence, message, help)
        .at(&entry.of(written))
        .fail()
}

fn invalid<T>(message: impl Into<String>, help: &str, span: &Span) -> Result<T> {
    Diagnostic::error(Code::InvalidValue, message, help)
        .at(span)
        .fail()
}
