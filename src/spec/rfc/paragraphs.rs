//! Groups the lines of an RFC into paragraphs, and drops the header and footer of each page.

use std::ops::Range;

const FORM_FEED: char = '\u{c}';

/// The longest end of a footer after `[Page `: four digits and the bracket.
const MAX_PAGE_NUMBER_LENGTH: usize = "9999]".len();

pub struct Line<'a> {
    /// With its indent, and without space at its end.
    pub text: &'a str,
    /// Its bytes in the file, with the line break.
    pub range: Range<usize>,
}

impl Line<'_> {
    pub fn indent(&self) -> usize {
        self.text.bytes().take_while(|&byte| byte == b' ').count()
    }

    fn starts_item(&self) -> bool {
        split_marker(self.text.trim_start()).0.is_some()
    }
}

/// What stands between a line of text and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gap {
    Nothing,
    BlankLine,
    PageBreak,
}

/// The paragraphs of `text`. Each has at least one line.
pub fn split(text: &str) -> Vec<Vec<Line<'_>>> {
    let mut paragraphs: Vec<Vec<Line>> = Vec::new();
    let mut offset = 0;
    let mut gap = Gap::BlankLine;
    let mut expects_header = false;
    for raw in text.split_inclusive('\n') {
        let line = Line {
            text: raw.trim_end().trim_start_matches(FORM_FEED),
            range: offset..offset + raw.len(),
        };
        offset = line.range.end;
        let is_top_of_page = expects_header || raw.starts_with(FORM_FEED);
        let is_header = is_top_of_page && looks_like_header(line.text);
        let is_footer = is_footer(line.text);
        expects_header = is_footer
            || raw.starts_with(FORM_FEED) && !is_header
            || expects_header && line.text.is_empty();
        if is_footer {
            gap = Gap::PageBreak;
        } else if is_header || line.text.is_empty() {
            gap = gap.max(Gap::BlankLine);
        } else {
            match paragraphs.last_mut() {
                Some(last) if continues(last, gap, &line) => last.push(line),
                _ => paragraphs.push(vec![line]),
            }
            gap = Gap::Nothing;
        }
    }
    paragraphs
}

fn looks_like_header(line: &str) -> bool {
    line.starts_with("RFC ") || line.starts_with("Internet-Draft")
}

fn is_footer(line: &str) -> bool {
    line.ends_with(']')
        && line
            .rsplit_once("[Page ")
            .is_some_and(|(_, number)| number.len() <= MAX_PAGE_NUMBER_LENGTH)
}

/// Whether `line` is part of the `paragraph` before it.
fn continues(paragraph: &[Line], gap: Gap, line: &Line) -> bool {
    let (first, last) = (&paragraph[0], &paragraph[paragraph.len() - 1]);
    match gap {
        Gap::BlankLine => false,
        // A compact list has no blank line before its items.
        Gap::Nothing => {
            let is_first_item = last.text.ends_with(':');
            let is_next_item = first.starts_item() && line.indent() == first.indent();
            !(line.starts_item() && (is_first_item || is_next_item))
        }
        // A page may break in the middle of a sentence.
        Gap::PageBreak => {
            let is_finished = last.text.ends_with(['.', ':', '}', ';', '+']);
            !is_finished && last.indent() > 0 && line.indent() > 0 && !line.starts_item()
        }
    }
}

/// The bullet or number that `line` starts with, if any, and the rest of it.
pub fn split_marker(line: &str) -> (Option<&str>, &str) {
    match line.split_once(' ') {
        Some((word, rest)) if is_bullet(word) || is_item_number(word) => {
            (Some(word), rest.trim_start())
        }
        _ => (None, line),
    }
}

fn is_bullet(word: &str) -> bool {
    matches!(word, "-" | "*" | "o" | "+")
}

/// One letter or up to two digits, as in `a.`, `1)` and `(12)`.
fn is_item_number(word: &str) -> bool {
    let Some(label) = word.trim_start_matches('(').strip_suffix(['.', ')']) else {
        return false;
    };
    match label.as_bytes() {
        [only] => only.is_ascii_lowercase() || only.is_ascii_digit(),
        [tens, units] => tens.is_ascii_digit() && units.is_ascii_digit(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{split, split_marker};

    const PAGE_BREAK: &str = "\n\nAuthor   Standards Track   [Page 7]\n\u{c}\nRFC 1   Title\n\n";

    fn paragraphs(text: &str) -> Vec<Vec<&str>> {
        split(text)
            .iter()
            .map(|lines| lines.iter().map(|line| line.text.trim()).collect())
            .collect()
    }

    #[test]
    fn only_an_unfinished_sentence_continues_on_the_next_page() {
        assert_eq!(
            paragraphs(&format!(
                "   It MUST{PAGE_BREAK}   wait.{PAGE_BREAK}   Next."
            )),
            [vec!["It MUST", "wait."], vec!["Next."]]
        );
    }

    #[test]
    fn a_number_that_is_wrapped_to_the_start_of_a_line_is_not_an_item() {
        assert_eq!(
            paragraphs("   See Section\n   4. Then:\n   1. one\n   2. two"),
            [
                vec!["See Section", "4. Then:"],
                vec!["1. one"],
                vec!["2. two"]
            ]
        );
    }

    #[test]
    fn markers_are_bullets_and_short_numbers() {
        assert_eq!(split_marker("(12)  wait"), (Some("(12)"), "wait"));
        assert_eq!(split_marker("o wait"), (Some("o"), "wait"));
        assert_eq!(split_marker("2119. It"), (None, "2119. It"));
    }
}
