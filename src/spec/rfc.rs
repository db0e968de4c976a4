//! The passages of an RFC in plain text, paginated or not.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::{Passage, Section};
use crate::files::markdown::anchor;
use crate::model::one_line;

static HEADING: LazyLock<Regex> =
    lazy_regex!(r"^(?:Appendix |Annex )?((?:[A-Z]|[0-9]+)(?:\.[0-9]+)*)[.:]? +(\S.*)$");

/// Lines with no blank one between them.
struct Paragraph<'a> {
    lines: Vec<&'a str>,
    start: usize,
    end: usize,
}

pub fn passages(text: &str) -> Vec<Passage> {
    let (mut passages, mut section) = (Vec::new(), Arc::new(Section::default()));
    // For each open list item, the column of its marker and of its text.
    let mut items: Vec<(usize, usize)> = Vec::new();
    for Paragraph { lines, start, end } in paragraphs(text) {
        let column = indent(lines[0]);
        let mut passage = Passage {
            range: start..end,
            ..Passage::default()
        };
        if let Some(heading) = (column == 0 && lines.len() <= 2)
            .then(|| heading(&joined(&lines), &section))
            .flatten()
        {
            section = Arc::new(heading);
            items.clear();
            continue;
        }
        passage.section = section.clone();
        if lines[0].trim_start().starts_with("+-") || lines[0].trim_start().starts_with("+=") {
            passages.extend(
                table_cells(&lines)
                    .into_iter()
                    .map(|(condition, text)| Passage {
                        text,
                        condition,
                        ..passage.clone()
                    }),
            );
            continue;
        }
        let (marker, words) = split_marker(&lines[0][column..]);
        // A definition is an item with no bullet, and an indented paragraph is one with no marker at all.
        let is_item = marker.is_some() || is_definition(words);
        items.retain(|&(marker_column, _)| marker_column < column);
        if is_item {
            items.push((column, lines[0].len() - words.len()));
        }
        let first: &[&str] = &[words];
        passage.text = joined(&[first, &lines[1..]].concat());
        passage.marker = is_item.then(|| marker.unwrap_or_default().to_owned());
        passage.depth = items.len().max(usize::from(column > BODY_INDENT));
        passages.push(passage);
    }
    passages
}

const BODY_INDENT: usize = 3;

fn indent(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

fn paragraphs(text: &str) -> Vec<Paragraph<'_>> {
    let mut paragraphs: Vec<Paragraph> = Vec::new();
    let (mut offset, mut after_blank, mut after_page) = (0, true, false);
    let mut awaits_header = false;
    for raw in text.split_inclusive('\n') {
        let (start, line) = (offset, raw.trim_end().trim_start_matches('\u{c}'));
        offset += raw.len();
        let is_footer = line.ends_with(']')
            && line
                .rsplit_once("[Page ")
                .is_some_and(|(_, number)| number.len() <= 5);
        let is_header = (awaits_header || raw.starts_with('\u{c}'))
            && (line.starts_with("RFC ") || line.starts_with("Internet-Draft"));
        (after_page, awaits_header) = (
            after_page || is_footer,
            is_footer || raw.starts_with('\u{c}') && !is_header || awaits_header && line.is_empty(),
        );
        if line.is_empty() || is_footer || is_header {
            after_blank = true;
            continue;
        }
        let opens_item = split_marker(line.trim_start()).0.is_some();
        let goes_on = |last: &Paragraph| {
            let previous = last.lines[last.lines.len() - 1];
            // A page may break in the middle of a sentence.
            let spans_pages = after_page
                && indent(line) > 0
                && indent(previous) > 0
                && !opens_item
                && !previous.ends_with(['.', ':', '}', ';', '+']);
            let is_next_item = opens_item
                && (previous.ends_with(':')
                    || indent(line) == indent(last.lines[0])
                        && split_marker(last.lines[0].trim_start()).0.is_some());
            spans_pages || !after_blank && !is_next_item
        };
        match paragraphs.last_mut().filter(|last| goes_on(last)) {
            Some(last) => {
                last.lines.push(line);
                last.end = offset;
            }
            None => paragraphs.push(Paragraph {
                lines: vec![line],
                start,
                end: offset,
            }),
        }
        (after_blank, after_page) = (false, false);
    }
    paragraphs
}

/// A line that ends inside a hyphenated word, or a path, goes on with no space.
fn joined(lines: &[&str]) -> String {
    let mut text = String::new();
    for line in lines {
        let is_broken = text
            .strip_suffix(['-', '/'])
            .is_some_and(|word| word.ends_with(char::is_alphanumeric))
            && !line.trim_start().starts_with("and ");
        text.extend([if is_broken { "" } else { " " }, line.trim()]);
    }
    one_line(&text)
}

fn heading(line: &str, before: &Section) -> Option<Section> {
    let is_appendix = |number: &str| number.starts_with(char::is_alphabetic);
    let numbered = HEADING.captures(line).map(|found| found.extract::<2>().1);
    let numbered = numbered.filter(|[number, _]| {
        !is_appendix(number)
            || number.contains('.')
            || line.starts_with("Appendix")
            || line.starts_with("Annex")
    });
    let Some([number, title]) = numbered else {
        let is_title =
            line.len() < 50 && !line.ends_with(['.', ':']) && !super::sentences::is_normative(line);
        return is_title.then(|| Section {
            title: line.into(),
            anchor: format!("name-{}", anchor(line)),
            chapter: line.into(),
        });
    };
    let chapter = if number.contains('.') {
        before.chapter.clone()
    } else {
        title.to_owned()
    };
    let anchor = format!(
        "{}-{number}",
        if is_appendix(number) {
            "appendix"
        } else {
            "section"
        }
    );
    (!title.ends_with('.') || !super::sentences::is_normative(title)).then(|| Section {
        title: title.to_owned(),
        anchor,
        chapter,
    })
}

fn split_marker(line: &str) -> (Option<&str>, &str) {
    let Some((word, rest)) = line.split_once(' ') else {
        return (None, line);
    };
    let label = word.trim_start_matches('(').strip_suffix(['.', ')']);
    let is_counter =
        label.is_some_and(|label| matches!(label.as_bytes(), [b'a'..=b'z' | b'0'..=b'9'] | [b'0'..=b'9', b'0'..=b'9']));
    if is_counter || matches!(word, "-" | "*" | "o" | "+") {
        (Some(word), rest.trim_start())
    } else {
        (None, line)
    }
}

/// "Term:  what it means", with the two spaces that xml2rfc puts there.
fn is_definition(line: &str) -> bool {
    line.split_once(":  ")
        .is_some_and(|(term, _)| !term.contains(". ") && term != "Note")
}

/// Each cell of a drawn table, with the first of its row.
fn table_cells(lines: &[&str]) -> Vec<(Option<String>, String)> {
    let mut cells = Vec::new();
    for row in lines
        .split(|line| line.trim_start().starts_with('+'))
        .filter(|row| !row.is_empty())
    {
        let parts: Vec<Vec<&str>> = row
            .iter()
            .map(|line| line.trim().trim_matches('|').split('|').collect())
            .collect();
        let column = |at: usize| {
            joined(
                &parts
                    .iter()
                    .filter_map(|line| line.get(at).copied())
                    .collect::<Vec<_>>(),
            )
        };
        cells.extend(
            (0..parts.iter().map(Vec::len).max().unwrap_or(0))
                .map(|at| ((at > 0).then(|| column(0)), column(at))),
        );
    }
    cells
}
