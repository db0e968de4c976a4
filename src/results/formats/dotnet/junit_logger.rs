//! Reads the XML of `dotnet test --logger junit`, which has a crash only in its `<system-err>`.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::messages::{self, Message};
use crate::results::formats::{Parsed, junit};

pub fn read(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    static ASSEMBLY: LazyLock<Regex> =
        lazy_regex!(r#"^<testsuite name=["'][^"'>]*\.(dll|exe)["']"#);
    if !ASSEMBLY.is_match(&text[text.find("<testsuite ")?..]) {
        return None;
    }
    Some(junit::read(text, path)?.and_then(|mut parsed| {
        let document = super::parse(text, path)?;
        let suites = document.find_all("testsuite").into_iter();
        let logs = suites.filter_map(|suite| suite.child("system-err"));
        let lines = logs.flat_map(|log| log.text().lines());
        let logged: Vec<Message> = lines.filter_map(message).collect();
        messages::add_problems(&mut parsed, &logged);
        Ok(parsed)
    }))
}

/// The message that `line` is the start of.
fn message(line: &str) -> Option<Message<'_>> {
    let (level, text) = line.split_once(" - ")?;
    let is_error = level == "Error";
    (is_error || level == "Warning").then_some(Message { is_error, text })
}
