//! What a single line is.

use super::attributes::is_attribute_list;
use crate::files::markup::line::{Line, leading};

#[derive(Clone, Copy, PartialEq)]
pub enum Delimited {
    Code,
    Comment,
    /// An example, a sidebar, a quote or an open block.
    Compound,
    /// With the character that its delimiter starts with.
    Table(char),
}

pub fn delimiter(line: &Line) -> Option<Delimited> {
    let first = line.text.chars().next().filter(|_| line.indent == 0)?;
    if matches!(first, '|' | ',' | ':') {
        let rest = line.slice(1..line.text.len());
        return (rest.text.len() >= 3 && rest.repeated() == Some('='))
            .then_some(Delimited::Table(first));
    }
    match (line.repeated(), line.text.len()) {
        _ if line
            .text
            .strip_prefix("```")
            .is_some_and(|info| !info.contains('`')) =>
        {
            Some(Delimited::Code)
        }
        (Some('-'), 2) | (Some('=' | '*' | '_'), 4..) => Some(Delimited::Compound),
        (Some('-' | '.' | '+'), 4..) => Some(Delimited::Code),
        (Some('/'), 4..) => Some(Delimited::Comment),
        _ => None,
    }
}

/// The delimited block that `lines` open with, and the part of it between the delimiters.
pub fn delimited<'l, 'a>(lines: &'l [Line<'a>]) -> (&'l [Line<'a>], &'l [Line<'a>]) {
    let closer = if lines[0].text.starts_with('`') {
        "```"
    } else {
        lines[0].text
    };
    let content = leading(&lines[1..], |line| line.text != closer || line.indent > 0);
    (&lines[..lines.len().min(content.len() + 2)], content)
}

/// The level and the title.
pub fn heading<'a>(line: &Line<'a>) -> Option<(usize, Line<'a>)> {
    let (marker, title) = line.split_word();
    let is_marker = matches!(marker.repeated(), Some('=' | '#')) && marker.text.len() <= 6;
    if !is_marker || line.indent > 0 || title.is_blank() {
        return None;
    }
    let unclosed = title
        .text
        .strip_suffix(marker.text)
        .filter(|rest| rest.ends_with(' '));
    Some((
        marker.text.len(),
        title.part(0..unclosed.unwrap_or(title.text).len()),
    ))
}

/// The older form of a heading, whose underline would otherwise open a block.
pub fn underlined_level(lines: &[Line]) -> Option<usize> {
    let [title, underline, ..] = lines else {
        return None;
    };
    let level = 1 + "=-~^+".find(underline.repeated()?)?;
    let fits = title.text.chars().count().abs_diff(underline.text.len()) <= 1;
    let is_title = title.indent == 0 && title.text.starts_with(char::is_alphanumeric);
    (fits && is_title && underline.text.len() > 2).then_some(level)
}

/// A comment, or a directive of the preprocessor. Either may stand inside any other block.
pub fn is_invisible(line: &Line) -> bool {
    let is_comment = line.text.starts_with("//") && !line.text.starts_with("///");
    line.indent == 0 && (is_comment || is_block_macro(line))
}

/// Such as `include::a.adoc[]` or `image::a.png[]`.
fn is_block_macro(line: &Line) -> bool {
    line.text.ends_with(']')
        && line.text.split_once("::").is_some_and(|(name, rest)| {
            !name.is_empty()
                && name.chars().all(|c| c.is_ascii_lowercase())
                && !rest.starts_with(' ')
        })
}

/// The path of `include::PATH[]`.
pub fn included_path<'a>(line: &Line<'a>) -> Option<Line<'a>> {
    let (path, _) = line.strip_prefix("include::")?.split_once("[")?;
    is_invisible(line).then_some(path)
}

/// Whether the include on `line` takes all of its file, and not only some tagged or numbered lines.
pub fn includes_whole_file(line: &Line) -> bool {
    let options = line.text.split_once('[').map_or("", |(_, options)| options);
    !["tag=", "tags=", "lines="]
        .iter()
        .any(|option| options.contains(option))
}

/// `:name: value`.
pub fn is_attribute_entry(line: &Line) -> bool {
    let word = line.split_word().0.text;
    let name = word
        .strip_prefix(':')
        .and_then(|rest| rest.strip_suffix(':'));
    name.is_some_and(|name| !name.is_empty() && !name.contains(':'))
}

pub fn is_break(line: &Line) -> bool {
    matches!(line.text, "'''" | "<<<" | "---" | "***" | "- - -" | "* * *")
}

pub fn ends_paragraph(line: &Line) -> bool {
    line.is_blank() || line.text == "+" || delimiter(line).is_some() || is_attribute_list(line)
}

pub struct Item<'a> {
    /// The items of one list have the same marker.
    pub marker: &'a str,
    pub is_ordered: bool,
    /// If it is written.
    pub number: Option<u64>,
    pub term: Option<Line<'a>>,
    pub text: Line<'a>,
}

pub fn item<'a>(line: &Line<'a>) -> Option<Item<'a>> {
    let (word, text) = line.split_word();
    let number = word
        .text
        .strip_suffix('.')
        .and_then(|digits| digits.parse().ok());
    let is_ordered = number.is_some() || word.repeated() == Some('.');
    let is_bullet = word.repeated() == Some('*') || matches!(word.text, "-" | "•");
    if text.is_blank() || !(is_ordered || is_bullet) {
        return description(line);
    }
    let unchecked = ["[ ] ", "[x] ", "[*] "]
        .iter()
        .find_map(|box_| text.strip_prefix(box_));
    Some(Item {
        marker: if number.is_some() { "1." } else { word.text },
        is_ordered,
        number,
        term: None,
        text: unchecked.unwrap_or(text),
    })
}

/// `term:: text`.
fn description<'a>(line: &Line<'a>) -> Option<Item<'a>> {
    let mut end = 0;
    let word = line.text.split([' ', '\t']).find(|word| {
        end += word.len() + 1;
        word.ends_with("::") || word.ends_with(";;")
    })?;
    let marker = ["::::", ":::", "::", ";;"]
        .into_iter()
        .find(|marker| word.ends_with(marker))?;
    let term = line.part(0..end - 1 - marker.len());
    (!term.is_blank() && !is_invisible(line)).then(|| Item {
        marker,
        is_ordered: false,
        number: None,
        term: Some(term),
        text: line.after(end - 1),
    })
}
