//! The errors of the parsers and of serde, reworded as diagnostics.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, Edit, closest, did_you_mean};
use crate::files::Source;

const EMPTY_FILE_HELP: &str = "the file is empty; restore it, or remove it";

/// The text is not valid in its `format`.
pub fn syntax(source: &Source, range: Range<usize>, format: &str, message: &str) -> Diagnostic {
    let help = match hidden_cause(&source.text, range.start) {
        Some(help) => help,
        None if format == "JSON" && opens_comment(&source.text, range.start) => {
            "remove the comment, since JSON has none".to_owned()
        }
        None => format!("fix the {format} here"),
    };
    Diagnostic::error(Code::Syntax, format!("invalid {format}: {message}"), help)
        .at(&source.span(range))
}

/// The help for a cause that the parser's message does not show, for an error at `offset`.
fn hidden_cause(text: &str, offset: usize) -> Option<String> {
    if text.trim().is_empty() {
        return Some(EMPTY_FILE_HELP.to_owned());
    }
    if text.lines().any(|line| line.starts_with("<<<<<<< ")) {
        return Some("resolve the merge conflict".to_owned());
    }
    if text.trim_start().starts_with("```") {
        return Some("remove the Markdown code fence around the file's text".to_owned());
    }
    let (line, space) = odd_space_near(text, offset)?;
    Some(format!(
        "line {line} has U+{:04X}, which only looks like a space; replace it with a plain one",
        u32::from(space)
    ))
}

/// A space that is not ASCII, with its line. YAML notices such a fault only on the line after.
fn odd_space_near(text: &str, offset: usize) -> Option<(usize, char)> {
    let before = text.as_bytes().get(..offset)?;
    let index = memchr::memchr_iter(b'\n', before).count();
    let lines = text
        .lines()
        .enumerate()
        .take(index + 1)
        .skip(index.saturating_sub(1));
    let is_odd_space = |c: &char| c.is_whitespace() && !c.is_ascii();
    // One between two words belongs to a value, and does no harm.
    let is_beside_syntax = |line: &str, at: usize| {
        let before = line[..at].trim_end_matches(' ');
        before.is_empty()
            || before.ends_with([':', '=', '-', ',', '[', '{'])
            || line[at..].trim_start().starts_with([':', '='])
    };
    for (index, line) in lines {
        let first = line.char_indices().find(|(_, c)| is_odd_space(c));
        if let Some((_, space)) = first.filter(|&(at, _)| is_beside_syntax(line, at)) {
            return Some((index + 1, space));
        }
    }
    None
}

fn opens_comment(text: &str, offset: usize) -> bool {
    let rest = text.get(offset..).unwrap_or_default();
    ["//", "/*", "#"]
        .iter()
        .any(|leader| rest.starts_with(leader))
}

/// A value does not fit its type. serde says why only in a `message`, which has backticks around
/// what it found and then around each thing that it expected:
/// "unknown field `levl`, expected `id` or `level`".
pub fn from_serde(source: &Source, range: Range<usize>, message: &str) -> Diagnostic {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match quoted.as_slice() {
        [key, known @ ..] if message.starts_with("unknown field") => {
            unknown_key(source, range, key, known)
        }
        [value, known @ ..] if message.starts_with("unknown variant") => {
            unknown_value(source, range, value, known)
        }
        [key, ..] if message.starts_with("missing field") => {
            missing_key(key).at(&source.span(range))
        }
        _ if source.text.trim().is_empty() => Diagnostic {
            help: EMPTY_FILE_HELP.to_owned(),
            ..invalid_value(message).at(&source.span(range))
        },
        _ => invalid_value(message).at(&source.span(range)),
    }
}

pub fn unknown_key(source: &Source, range: Range<usize>, key: &str, known: &[&str]) -> Diagnostic {
    let help = did_you_mean(key, known.iter().copied());
    let error = Diagnostic::error(Code::UnknownKey, format!("unknown key `{key}`"), help);
    with_nearest_as_fix(error, source, range, key, known)
}

fn unknown_value(source: &Source, range: Range<usize>, value: &str, known: &[&str]) -> Diagnostic {
    let help = did_you_mean(value, known.iter().copied());
    let error = Diagnostic::error(Code::InvalidValue, format!("unknown value `{value}`"), help);
    with_nearest_as_fix(error, source, range, value, known)
}

fn missing_key(key: &str) -> Diagnostic {
    let message = format!("`{key}` is required here");
    Diagnostic::error(Code::InvalidValue, message, format!("add `{key}`"))
}

fn invalid_value(message: &str) -> Diagnostic {
    match message.split_once(", expected ") {
        Some((problem, expected)) => {
            Diagnostic::error(Code::InvalidValue, problem, format!("write {expected}"))
        }
        None => Diagnostic::error(Code::InvalidValue, message, "fix the value"),
    }
}

/// Points `error` at `word`, with a fix if the word is close to a `known` one.
fn with_nearest_as_fix(
    error: Diagnostic,
    source: &Source,
    range: Range<usize>,
    word: &str,
    known: &[&str],
) -> Diagnostic {
    let Some(word_range) = without_quotes(source, range.clone(), word) else {
        return error.at(&source.span(range));
    };
    let span = source.span(word_range);
    match closest(word, known.iter().copied()) {
        Some(nearest) => error.at(&span).with_fix(Edit::new(span, nearest)),
        None => error.at(&span),
    }
}

/// `range` less any quotes, provided that what is left is exactly `text`. It is not if the string
/// is written with escapes, or if the range covers more than the string.
pub fn without_quotes(source: &Source, range: Range<usize>, text: &str) -> Option<Range<usize>> {
    const QUOTES: [char; 2] = ['"', '\''];
    let written = source.text.get(range.clone())?;
    if written == text {
        return Some(range);
    }
    let inside = written.strip_prefix(QUOTES)?.strip_suffix(QUOTES)?;
    (inside == text).then(|| range.start + 1..range.end - 1)
}
